"""Answers from the business's settings, else from its knowledge, or says plainly that it cannot."""

import re
from uuid import UUID

from msgspec.structs import replace

from deskbell.chat.answer import Answer
from deskbell.chat.facts import state_facts
from deskbell.chat.memory import Asked
from deskbell.chat.thinking import Thinking
from deskbell.chat.web import answer_from_the_web
from deskbell.chat.writing import Passage, write_answer, write_from
from deskbell.conversations.messages import Chip, Source
from deskbell.conversations.wording import Wording
from deskbell.infra.errors import NotFound
from deskbell.infra.text import shortened
from deskbell.knowledge.entry import Entry
from deskbell.knowledge.listing import get_visible_entry
from deskbell.knowledge.ranking.passages import split_passages
from deskbell.knowledge.ranking.words import FILLER, stems
from deskbell.knowledge.retrieval import Found, Hit, search_knowledge
from deskbell.understanding.commands import Ask
from deskbell.understanding.questions import ABOUT_A_SERVICE
from deskbell.understanding.vocabulary import PLAIN

LONGEST_LABEL = 90
WORTH_SUGGESTING = 0.02
"""The confidence under which a runner-up is only noise."""
WORTH_INTERRUPTING = 0.45
BEYOND_DOUBT = 0.9

_UNTELLING = FILLER | {*stems(" ".join(PLAIN))}
# These ask for some side of the subject, which its passage can give without using the word.
_NO_NEW_SUBJECT = FILLER | {*stems("also even too then much long many often far cost take include work")}
_YES_OR_NO = re.compile(r"(?:yes|no)[,.!]", re.IGNORECASE)
_CLOSED_QUESTION = re.compile(
    r"(?:^|[.,!?] |\b(?:and|but|so|also) )(?:is|are|am|do|does|can|could|may|will|would|should|have|has)\b",
    re.IGNORECASE,
)


async def answer_question(thinking: Thinking, ask: Ask) -> Answer:
    question, questions = ask.context or ask.words, thinking.chat.memory.questions
    if thinking.web:
        return await answer_from_the_web(thinking, question)
    found = await _search_whole_then_part(thinking, question, ask.words)
    if ask.follows and questions and questions[-1].answer and not questions[-1].topics:
        whole = f"{questions[-1].question} {question}"
        again = await _search(thinking, whole)
        if _is_better(again, found, question) and not (ask.topics and ask.services):
            return await _from_knowledge(thinking, again, question, whole)
    return _from_settings(thinking, ask, found) or await _from_knowledge(
        thinking, found, question, question, ask
    )


def _is_better(with_history: Found, alone: Found, question: str) -> bool:
    """The earlier question finds its own answer again, which is no answer to "and wifi?"."""
    if with_history.outcome != "answer":
        return False
    subject, hit = set(stems(question)) - _NO_NEW_SUBJECT, with_history.hits[0]
    covered = subject <= set(stems(f"{hit.title} {hit.passage}"))
    return covered and (
        not subject or alone.outcome != "answer" or with_history.confidence >= alone.confidence
    )


async def _search(thinking: Thinking, question: str, within: str = "") -> Found:
    """`within` is the whole message, which may name a product that this part does not."""
    scope = thinking.scope_for(within or question)
    return await search_knowledge(thinking.runtime, thinking.business, question, thinking.today, scope)


async def _search_whole_then_part(thinking: Thinking, whole: str, part: str) -> Found:
    """What leads up to a question mostly says what it is about, but may bring in other subjects."""
    found = await _search(thinking, whole)
    if found.outcome == "answer" or stems(part) == stems(whole):
        return found
    alone = await _search(thinking, part, whole)
    return alone if alone.outcome == "answer" else found


def _from_settings(thinking: Thinking, ask: Ask, found: Found) -> Answer | None:
    chat, business, topics = thinking.chat, thinking.business, {*ask.topics}
    is_known = found.outcome == "answer"
    spoken_of = chat.last_services or chat.flow.state.services
    keys = ask.services or (
        spoken_of if topics & ABOUT_A_SERVICE and ask.described and "offered" not in topics else ()
    )
    services = [business.services[key] for key in keys if key in business.services]
    if not services and topics & {"price", "duration"} and (chat.flow.template.help_first or chat.case):
        return None  # They mean the product or the fix, not a call about it.
    # The owner's own words say more than a list, or than a service that is only guessed at.
    is_precise = topics & {"hours", "address", "phone"} or (
        topics & {"price", "duration"} and len(services) == 1
    )
    if (
        not is_precise
        and not ask.place
        and (is_known or (found.outcome == "suggest" and not services and not ask.described))
    ):
        return None
    if not ask.services and chat.flow.held_with and services == chat.flow.services:
        held = zip(services, chat.flow.held_with, strict=True)
        services = [replace(service.by(person.key), by_staff=()) for service, person in held]
    if not ask.services and len(services) > 1:
        ask = replace(ask, together=chat.memory.last_together or not chat.last_services)
    if not (facts := state_facts(chat.flow, chat.words, ask, services, thinking.now, is_known=is_known)):
        return None
    if ask.services and ask.described and not ask.follows and "price" in topics and len(services) == 1:
        facts = chat.words("closest_service", fact=facts)
    return Answer(
        outcome="fact",
        text=facts,
        # The owner may have written more on this than the settings hold.
        chips=(_chip_for(found.hits[0]),)
        if found.outcome != "unknown" and found.tier != "broad" and found.confidence >= WORTH_INTERRUPTING
        else (),
        found=found,
        asked=Asked.of(ask.words, facts, ask.topics),
        about_service=str(services[0].key)
        if len(services) == 1 and topics & (ABOUT_A_SERVICE | {"services"})
        else None,
    )


async def _from_knowledge(
    thinking: Thinking, found: Found, question: str, searched: str, ask: Ask | None = None
) -> Answer:
    words, asked = thinking.chat.words, Asked.of(searched)
    if found.outcome != "answer":
        # Where the ranking is unsure, a language model may still see that one of the best answers it.
        passages = [_passage(hit) for hit in found.hits]
        if (
            passages
            and (not ask or ask.was_asked)
            and (written := await write_from(thinking, question, passages))
        ):
            text, sources = written
            return Answer(
                outcome="answer", text=text, sources=sources, found=found, asked=Asked.of(searched, text)
            )
        if found.outcome == "suggest":
            return as_a_suggestion(thinking, found, asked)
        line = "not_listed" if ask and "offered" in ask.topics and not ask.services else "unknown"
        return Answer(outcome="unknown", text=words(line), found=found, asked=asked, is_gap=True)
    likely = _likely(found)
    text, sources = await write_answer(thinking, question, [*map(_passage, likely)])
    best = likely[0]
    asked = Asked.of(searched, text).told_from(best.id, best.passage)
    if text == best.passage and best.confidence < BEYOND_DOUBT and not covers(best, searched):
        text = words("closest_entry", title=best.title, text=text)
    elif text == best.passage and _YES_OR_NO.match(text) and not _asks_the_same(question, best.title):
        text = f"{best.title}\n{text}"  # Alone, its "Yes" would seem to answer what the visitor said.
    return Answer(outcome="answer", text=text, sources=sources, found=found, asked=asked)


def _passage(hit: Hit) -> Passage:
    return Passage(Source(str(hit.id), hit.title, url=hit.url), hit.passage or hit.title)


def _likely(found: Found) -> list[Hit]:
    return [found.hits[0], *(hit for hit in found.hits[1:] if hit.confidence >= WORTH_SUGGESTING)]


def as_a_suggestion(thinking: Thinking, found: Found, asked: Asked | None) -> Answer:
    chips = tuple(map(_chip_for, _likely(found)))
    text = thinking.chat.words("suggest" if len(chips) > 1 else "suggest_one")
    asked = asked and Asked.of(asked.question)
    return Answer(outcome="suggest", text=text, chips=chips, found=found, asked=asked, is_gap=True)


def at_most_the_likeliest(suggestion: Answer, words: Wording) -> Answer:
    """Beside a booking's own choices or an apology, a long shot only gets in the way."""
    if (suggestion.confidence or 0) < WORTH_INTERRUPTING:
        return replace(suggestion, outcome="unknown", text=words("unknown"), chips=())
    return replace(suggestion, text=words("suggest_one"), chips=suggestion.chips[:1])


def covers(hit: Hit, text: str) -> bool:
    """Whether the entry has most of the message's telling words."""
    telling = set(stems(text)) - _UNTELLING
    return not telling or 2 * len(telling - set(stems(f"{hit.title} {hit.passage}"))) < len(telling)


def _asks_the_same(question: str, title: str) -> bool:
    return bool(_CLOSED_QUESTION.search(question)) and set(stems(title)) - FILLER <= set(stems(question))


def _chip_for(hit: Hit) -> Chip:
    return Chip(f"entry:{hit.id}", shortened(hit.title, LONGEST_LABEL))


async def answer_with_entry(thinking: Thinking, entry_id: UUID) -> Answer:
    """For a suggestion that was tapped: the passage that was found, or else the entry's first."""
    async with thinking.transaction() as tx:
        entry = await get_visible_entry(tx, entry_id, thinking.today)
    title, questions = entry.content.title, thinking.chat.memory.questions
    found = await _search(thinking, questions[-1].question if questions else title)
    passages = [hit.passage for hit in found.hits if hit.id == entry_id and hit.passage]
    text = next(iter(passages or [each.text for each in split_passages(entry.content.text)]), title)
    return _quoting(entry, text)


async def tell_more(thinking: Thinking, earlier: Asked) -> Answer | None:
    """The passage after the one last told, if its entry has one."""
    if not earlier.entry:
        return None
    try:
        async with thinking.transaction() as tx:
            entry = await get_visible_entry(tx, earlier.entry, thinking.today)
    except NotFound:
        return None
    passages = [each.text for each in split_passages(entry.content.text)]
    told = [index for index, text in enumerate(passages) if text.startswith(earlier.passage)]
    rest = passages[told[-1] + 1 :] if told else []
    return _quoting(entry, rest[0]) if rest else None


def _quoting(entry: Entry, text: str) -> Answer:
    source = Source(str(entry.id), entry.content.title, url=entry.url)
    asked = Asked.of(source.title, text).told_from(entry.id, text)
    return Answer(outcome="answer", text=text, sources=(source,), asked=asked)
