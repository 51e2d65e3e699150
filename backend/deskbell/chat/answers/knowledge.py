"""Answers a question from the business's settings or knowledge, or says that it cannot."""

import re
from uuid import UUID

from msgspec.structs import replace

from deskbell.chat.answers.facts import describe_facts
from deskbell.chat.answers.llm import SourcePassage, write_answer, write_with_llm
from deskbell.chat.answers.web import answer_from_web
from deskbell.chat.context import PlanningContext
from deskbell.chat.decision import ChatAnswer
from deskbell.chat.state import PastQuestion
from deskbell.conversations.schemas import AnswerSource, Chip
from deskbell.conversations.wording import Wording
from deskbell.infra.errors import NotFound
from deskbell.infra.text import truncate
from deskbell.knowledge.ranking.index import STOP_WORDS, stems
from deskbell.knowledge.ranking.passages import split_passages
from deskbell.knowledge.schemas import Entry
from deskbell.knowledge.search import KnowledgeHit, KnowledgeResult, search_knowledge
from deskbell.knowledge.service import get_visible_entry
from deskbell.understanding.commands import Ask
from deskbell.understanding.extractors.questions import SERVICE_TOPICS
from deskbell.understanding.vocabulary import PLAIN_WORDS

MAX_CHIP_LABEL_LENGTH = 90
MIN_SUGGESTION_CONFIDENCE = 0.02
"""The confidence under which a runner-up is only noise."""
MIN_INTERRUPTION_CONFIDENCE = 0.45
CERTAIN_CONFIDENCE = 0.9

_STOP_WORDS = STOP_WORDS | {*stems(" ".join(PLAIN_WORDS))}
# These ask for some side of the subject, which its passage can give without using the word.
_FOLLOW_UP_WORDS = STOP_WORDS | {*stems("also even too then much long many often far cost take include work")}
_YES_OR_NO = re.compile(r"(?:yes|no)[,.!]", re.IGNORECASE)
_CLOSED_QUESTION = re.compile(
    r"(?:^|[.,!?] |\b(?:and|but|so|also) )(?:is|are|am|do|does|can|could|may|will|would|should|have|has)\b",
    re.IGNORECASE,
)


async def answer_question(context: PlanningContext, ask: Ask) -> ChatAnswer:
    question = ask.context or ask.words
    questions = context.chat.memory.questions
    if context.web:
        return await answer_from_web(context, question)
    found = await _search_whole_then_part(context, question, ask.words)
    if ask.follows and questions and questions[-1].answer and not questions[-1].topics:
        whole = f"{questions[-1].question} {question}"
        again = await _search(context, whole)
        if _is_better_with_history(again, found, question) and not (ask.topics and ask.services):
            return await _answer_from_knowledge(context, again, question, whole)
    fact = _answer_from_settings(context, ask, found)
    return fact or await _answer_from_knowledge(context, found, question, question, ask)


def _is_better_with_history(with_history: KnowledgeResult, alone: KnowledgeResult, question: str) -> bool:
    """Whether searching with the earlier question answers this one, and not just that one again."""
    if with_history.outcome != "answer":
        return False
    subject = set(stems(question)) - _FOLLOW_UP_WORDS
    hit = with_history.hits[0]
    if not subject <= set(stems(f"{hit.title} {hit.passage}")):
        return False
    return not subject or alone.outcome != "answer" or with_history.confidence >= alone.confidence


async def _search(context: PlanningContext, question: str, within: str = "") -> KnowledgeResult:
    """Searches the knowledge. `within` is the whole message, which may name a product."""
    scope = context.scope_for(within or question)
    return await search_knowledge(context.runtime, context.business, question, context.today, scope)


async def _search_whole_then_part(context: PlanningContext, whole: str, part: str) -> KnowledgeResult:
    """Searches for a question with its lead-in, and then alone, since that may bring in other subjects."""
    found = await _search(context, whole)
    if found.outcome == "answer" or stems(part) == stems(whole):
        return found
    alone = await _search(context, part, whole)
    return alone if alone.outcome == "answer" else found


def _answer_from_settings(context: PlanningContext, ask: Ask, found: KnowledgeResult) -> ChatAnswer | None:
    chat, business = context.chat, context.business
    topics = {*ask.topics}
    is_known = found.outcome == "answer"
    refers_back = topics & SERVICE_TOPICS and ask.described and "offered" not in topics
    keys = ask.services or ((chat.last_services or chat.flow.state.services) if refers_back else ())
    services = [business.services[key] for key in keys if key in business.services]
    asks_terms = topics & {"price", "duration"}
    if asks_terms and not services and (chat.flow.template.help_first or chat.case):
        return None  # They mean the product or the fix, not a call about it.
    # The owner's own words say more than a list, or than a service that is only guessed at.
    is_precise = ask.place or topics & {"hours", "address", "phone"} or (asks_terms and len(services) == 1)
    if not is_precise and (is_known or (found.outcome == "suggest" and not services and not ask.described)):
        return None
    if not ask.services and chat.flow.held_calendars and services == chat.flow.services:
        held = zip(services, chat.flow.held_calendars, strict=True)
        services = [replace(service.for_staff(person.key), by_staff=()) for service, person in held]
    if not ask.services and len(services) > 1:
        ask = replace(ask, together=chat.memory.last_together or not chat.last_services)
    if not (facts := describe_facts(chat.flow, ask, services, context.now, is_known=is_known)):
        return None
    if ask.services and ask.described and not ask.follows and "price" in topics and len(services) == 1:
        facts = chat.words("closest_service", fact=facts)
    # The owner may have written more on this than the settings hold.
    is_likely = found.outcome != "unknown" and found.confidence >= MIN_INTERRUPTION_CONFIDENCE
    is_about_one_service = len(services) == 1 and topics & (SERVICE_TOPICS | {"services"})
    return ChatAnswer(
        outcome="fact",
        text=facts,
        chips=(_entry_chip(found.hits[0]),) if is_likely and found.tier != "broad" else (),
        found=found,
        asked=PastQuestion.of(ask.words, facts, ask.topics),
        about_service=str(services[0].key) if is_about_one_service else None,
    )


async def _answer_from_knowledge(
    context: PlanningContext, found: KnowledgeResult, question: str, searched: str, ask: Ask | None = None
) -> ChatAnswer:
    words = context.chat.words
    asked = PastQuestion.of(searched)
    if found.outcome != "answer":
        # Where the ranking is unsure, the LLM may still see that one of the best answers it.
        passages = [_hit_passage(hit) for hit in found.hits]
        is_a_question = not ask or ask.was_asked
        if passages and is_a_question and (written := await write_with_llm(context, question, passages)):
            text, sources = written
            asked = PastQuestion.of(searched, text)
            return ChatAnswer(outcome="answer", text=text, sources=sources, found=found, asked=asked)
        if found.outcome == "suggest":
            return suggest_entries(context, found, asked)
        line = "not_listed" if ask and "offered" in ask.topics and not ask.services else "unknown"
        return ChatAnswer(outcome="unknown", text=words(line), found=found, asked=asked, is_gap=True)
    likely = _likely_hits(found)
    text, sources = await write_answer(context, question, [*map(_hit_passage, likely)])
    best = likely[0]
    asked = PastQuestion.of(searched, text).with_passage(best.id, best.passage)
    if text == best.passage and best.confidence < CERTAIN_CONFIDENCE and not hit_covers(best, searched):
        text = words("closest_entry", title=best.title, text=text)
    elif text == best.passage and _YES_OR_NO.match(text) and not _is_same_question(question, best.title):
        text = f"{best.title}\n{text}"  # Alone, its "Yes" would seem to answer what the visitor said.
    return ChatAnswer(outcome="answer", text=text, sources=sources, found=found, asked=asked)


def _hit_passage(hit: KnowledgeHit) -> SourcePassage:
    return SourcePassage(AnswerSource(str(hit.id), hit.title, url=hit.url), hit.passage or hit.title)


def _likely_hits(found: KnowledgeResult) -> list[KnowledgeHit]:
    return [found.hits[0], *(hit for hit in found.hits[1:] if hit.confidence >= MIN_SUGGESTION_CONFIDENCE)]


def suggest_entries(
    context: PlanningContext, found: KnowledgeResult, asked: PastQuestion | None
) -> ChatAnswer:
    chips = tuple(map(_entry_chip, _likely_hits(found)))
    text = context.chat.words("suggest" if len(chips) > 1 else "suggest_one")
    asked = asked and PastQuestion.of(asked.question)
    return ChatAnswer(outcome="suggest", text=text, chips=chips, found=found, asked=asked, is_gap=True)


def keep_best_suggestion(suggestion: ChatAnswer, words: Wording) -> ChatAnswer:
    """Keeps only the best suggestion, and none if it is a long shot that would get in the way."""
    if (suggestion.confidence or 0) < MIN_INTERRUPTION_CONFIDENCE:
        return replace(suggestion, outcome="unknown", text=words("unknown"), chips=())
    return replace(suggestion, text=words("suggest_one"), chips=suggestion.chips[:1])


def hit_covers(hit: KnowledgeHit, text: str) -> bool:
    """Whether the entry has most of the message's telling words."""
    telling = set(stems(text)) - _STOP_WORDS
    return not telling or 2 * len(telling - set(stems(f"{hit.title} {hit.passage}"))) < len(telling)


def _is_same_question(question: str, title: str) -> bool:
    return bool(_CLOSED_QUESTION.search(question)) and set(stems(title)) - STOP_WORDS <= set(stems(question))


def _entry_chip(hit: KnowledgeHit) -> Chip:
    return Chip(f"entry:{hit.id}", truncate(hit.title, MAX_CHIP_LABEL_LENGTH))


async def answer_with_entry(context: PlanningContext, entry_id: UUID) -> ChatAnswer:
    """Answers with a suggested entry that was tapped: the passage that was found, or else its first."""
    async with context.transaction() as tx:
        entry = await get_visible_entry(tx, entry_id, context.today)
    title, questions = entry.content.title, context.chat.memory.questions
    found = await _search(context, questions[-1].question if questions else title)
    passages = [hit.passage for hit in found.hits if hit.id == entry_id and hit.passage]
    text = next(iter(passages or [each.text for each in split_passages(entry.content.text)]), title)
    return _quote_entry(entry, text)


async def answer_with_next_passage(context: PlanningContext, earlier: PastQuestion) -> ChatAnswer | None:
    """The passage after the one last told, if its entry has one."""
    if not earlier.entry:
        return None
    try:
        async with context.transaction() as tx:
            entry = await get_visible_entry(tx, earlier.entry, context.today)
    except NotFound:
        return None
    passages = [each.text for each in split_passages(entry.content.text)]
    told = [index for index, text in enumerate(passages) if text.startswith(earlier.passage)]
    rest = passages[told[-1] + 1 :] if told else []
    return _quote_entry(entry, rest[0]) if rest else None


def _quote_entry(entry: Entry, text: str) -> ChatAnswer:
    source = AnswerSource(str(entry.id), entry.content.title, url=entry.url)
    asked = PastQuestion.of(source.title, text).with_passage(entry.id, text)
    return ChatAnswer(outcome="answer", text=text, sources=(source,), asked=asked)
