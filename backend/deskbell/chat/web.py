"""Answers from the web, for a visitor who has switched to it. They are always marked as such."""

import re
from datetime import timedelta

from deskbell.chat.answer import Answer
from deskbell.chat.memory import Asked
from deskbell.chat.thinking import Thinking
from deskbell.chat.writing import Passage, write_answer
from deskbell.conversations.messages import Source
from deskbell.helpdesk.agent import WebAnswer
from deskbell.infra.errors import Unavailable
from deskbell.infra.limits import Limit, spend
from deskbell.infra.model import ModelUnavailable, Prompt
from deskbell.infra.text import printable, shortened
from deskbell.infra.web_search import MOST_RESULTS, is_web_address, search_searxng
from deskbell.knowledge.ranking.passages import plain_text

SEARCHES = Limit(what="web searches", window=timedelta(hours=1), per_client=30, per_business=1000)
LONGEST_QUERY = 400
MAX_SEARCH_TOKENS = 8000
"""A reasoning model spends thousands between its searches, before the first word of its answer."""

_INSTRUCTIONS = "Search the web, and answer in the asker's language, in at most three plain sentences."
# Whatever it is asked, OpenAI's tool cites in Markdown: "At noon. ([tides.example](https://…))".
_LINK = re.compile(r"\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)")
_CITATION = re.compile(rf" ?\((?:{_LINK.pattern}[,; ]*)+\)")


async def search_the_web(thinking: Thinking, question: str) -> WebAnswer:
    async with thinking.transaction() as tx:
        await spend(tx, SEARCHES, thinking.client)
    search = _with_searxng if thinking.runtime.settings.searxng_url else _with_the_model
    try:
        return WebAnswer(*await search(thinking, shortened(question, LONGEST_QUERY)))
    except ModelUnavailable as error:
        raise Unavailable(f"The web search failed: {error}") from error


async def answer_from_the_web(thinking: Thinking, question: str) -> Answer:
    words = thinking.chat.words
    try:
        found = await search_the_web(thinking, question)
    except Unavailable:
        return Answer(outcome="unknown", text=words("web_unavailable"))
    if not found.sources:
        return Answer(outcome="unknown", text=words("web_nothing"), asked=Asked.of(question))
    marked = words("web_answer", answer=found.text)
    return Answer(outcome="web", text=marked, sources=found.sources, asked=Asked.of(question, marked))


def _source(title: str, url: str) -> Source:
    return Source(url, shortened(title or url, 120), "web", url)


async def _with_searxng(thinking: Thinking, query: str) -> tuple[str, tuple[Source, ...]]:
    results = await search_searxng(thinking.runtime.settings, query)
    passages = [
        Passage(_source(each.title, each.url), shortened(each.content or "", 600)) for each in results
    ]
    return await write_answer(thinking, query, passages) if passages else ("", ())


async def _with_the_model(thinking: Thinking, query: str) -> tuple[str, tuple[Source, ...]]:
    if not thinking.model:
        raise ModelUnavailable("not for this message")
    prompt = Prompt("web search", _INSTRUCTIONS, [("user", query)], MAX_SEARCH_TOKENS)
    reply = await thinking.model.search_web(prompt)
    sources = {url: _source(title, url) for title, url in reply.links if is_web_address(url)}
    # The links are shown as its sources.
    text = plain_text(_LINK.sub(r"\1", _CITATION.sub("", reply.text)))
    return printable(text), tuple(sources.values())[:MOST_RESULTS]
