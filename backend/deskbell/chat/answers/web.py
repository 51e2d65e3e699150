"""Answers from a web search, which are always marked as such."""

import re
from datetime import timedelta

from deskbell.chat.answers.llm import SourcePassage, write_answer
from deskbell.chat.context import PlanningContext
from deskbell.chat.decision import ChatAnswer
from deskbell.chat.state import PastQuestion
from deskbell.conversations.schemas import AnswerSource
from deskbell.helpdesk.schemas import WebAnswer
from deskbell.infra.errors import Unavailable
from deskbell.infra.text import strip_unprintable, truncate
from deskbell.knowledge.ranking.passages import plain_text
from deskbell.llm.client import Prompt
from deskbell.llm.schemas import LLMUnavailable
from deskbell.rate_limits import RateLimit, hit_limit
from deskbell.web.search import MAX_RESULTS, is_http_url, search_searxng

WEB_SEARCH_LIMIT = RateLimit(what="web searches", window=timedelta(hours=1), per_client=30, per_business=1000)
MAX_QUERY_LENGTH = 400
MAX_SEARCH_TOKENS = 8000
"""A reasoning model spends thousands between its searches, before the first word of its answer."""

_INSTRUCTIONS = "Search the web, and answer in the asker's language, in at most three plain sentences."
# Whatever it is asked, OpenAI's tool cites in Markdown: "At noon. ([tides.example](https://…))".
_LINK = re.compile(r"\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)")
_CITATION = re.compile(rf" ?\((?:{_LINK.pattern}[,; ]*)+\)")


async def run_web_search(context: PlanningContext, question: str) -> WebAnswer:
    async with context.transaction() as tx:
        await hit_limit(tx, WEB_SEARCH_LIMIT, context.client)
    search = _search_with_searxng if context.runtime.settings.searxng_url else _search_with_llm
    try:
        return WebAnswer(*await search(context, truncate(question, MAX_QUERY_LENGTH)))
    except LLMUnavailable as error:
        raise Unavailable(f"The web search failed: {error}") from error


async def answer_from_web(context: PlanningContext, question: str) -> ChatAnswer:
    words = context.chat.words
    try:
        found = await run_web_search(context, question)
    except Unavailable:
        return ChatAnswer(outcome="unknown", text=words("web_unavailable"))
    if not found.sources:
        return ChatAnswer(outcome="unknown", text=words("web_nothing"), asked=PastQuestion.of(question))
    marked = words("web_answer", answer=found.text)
    asked = PastQuestion.of(question, marked)
    return ChatAnswer(outcome="web", text=marked, sources=found.sources, asked=asked)


def _web_source(title: str, url: str) -> AnswerSource:
    return AnswerSource(url, truncate(title or url, 120), "web", url)


async def _search_with_searxng(context: PlanningContext, query: str) -> tuple[str, tuple[AnswerSource, ...]]:
    results = await search_searxng(context.runtime.settings, query)
    passages = [
        SourcePassage(_web_source(each.title, each.url), truncate(each.content or "", 600))
        for each in results
    ]
    return await write_answer(context, query, passages) if passages else ("", ())


async def _search_with_llm(context: PlanningContext, query: str) -> tuple[str, tuple[AnswerSource, ...]]:
    if not context.llm:
        raise LLMUnavailable("not for this message")
    prompt = Prompt("web search", _INSTRUCTIONS, [("user", query)], MAX_SEARCH_TOKENS)
    reply = await context.llm.search_web(prompt)
    sources = {url: _web_source(title, url) for title, url in reply.links if is_http_url(url)}
    # The links are shown as its sources.
    text = plain_text(_LINK.sub(r"\1", _CITATION.sub("", reply.text)))
    return strip_unprintable(text), tuple(sources.values())[:MAX_RESULTS]
