"""Answers from the business's settings, else from its knowledge, or says plainly that it cannot."""

import re
from collections.abc import Sequence
from uuid import UUID

from msgspec.structs import replace

from deskbell.chat import follow_ups
from deskbell.chat.answer import Answer
from deskbell.chat.facts import state_coverage, state_facts
from deskbell.chat.memory import Asked, Chat
from deskbell.chat.service_facts import describe_services, state_whether_remote
from deskbell.chat.thinking import Thinking
from deskbell.chat.web import answer_from_the_web
from deskbell.chat.writing import Passage, write_answer
from deskbell.conversations.messages import Chip, Source
from deskbell.conversations.wording import Wording
from deskbell.infra.errors import NotFound
from deskbell.infra.text import shortened
from deskbell.knowledge.entry import Entry
from deskbell.knowledge.listing import get_visible_entry
from deskbell.knowledge.ranking.passages import split_passages
from deskbell.knowledge.ranking.words import FILLER, stems
from deskbell.knowledge.retrieval import Found, Hit, search_knowledge
from deskbell.tenants.profile import Service
from deskbell.understanding.reading import Reading
from deskbell.understanding.remarks import MOST_READ, Remark, names_no_subject, rough_topics
from deskbell.understanding.words import words_of

LONGEST_LABEL = 90
WORTH_SUGGESTING = 0.02
"""The confidence under which a runner-up is only noise."""
WORTH_INTERRUPTING = 0.45
BEYOND_DOUBT = 0.9

_YES_OR_NO = re.compile(r"(?:yes|no)[,.!]", re.IGNORECASE)
_CLOSED_QUESTION = re.compile(
    r"(?:^|[.,!?] |\b(?:and|but|so|also) )(?:is|are|am|do|does|can|could|may|will|would|should|have|has)\b",
    re.IGNORECASE,
)


async def answer_question(thinking: Thinking, reading: Reading, question: str) -> Answer:
    """The `question` may be a whole message, of which `reading.question` is the part that asks."""
    if thinking.web:
        return await answer_from_the_web(thinking, question)
    found = await _search_whole_then_part(thinking, question, reading.question or question)
    if earlier := follow_ups.followed(thinking.chat.memory, question):
        if not earlier.topics:
            whole = f"{earlier.question} {question}"
            again = await _search(thinking, whole)
            if follow_ups.is_better(again, found, question) and not (reading.topics and reading.services):
                return await _from_knowledge(thinking, again, question, whole)
        elif not reading.topics:
            reading = follow_ups.on_the_same_topics(reading, earlier, question, thinking)
    return _from_settings(thinking, reading, question, found) or await _from_knowledge(
        thinking, found, question, question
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


def _from_settings(thinking: Thinking, reading: Reading, question: str, found: Found) -> Answer | None:
    chat, business = thinking.chat, thinking.business
    about = (chat.memory.about_service,) if chat.memory.about_service else chat.flow.state.services
    meant = () if "services" in reading.topics else about
    services = [business.services[key] for key in reading.services or meant if key in business.services]
    if found.outcome != "answer" and not reading.topics and not chat.case:
        reading = replace(reading, topics=rough_topics(question, names_a_service=bool(reading.services)))
        if reading.topics and not services:
            services = [business.services[key] for key in chat.last_services]
    if chat.flow.template.help_first and not services and reading.topics == ("price",):
        return None  # They mean the product, not a call about it.
    if chat.case and not services and "duration" in reading.topics:
        return None  # "How long will it take?" is about the fix.
    if not reading.services and chat.flow.held_with and services == chat.flow.services:
        held = zip(services, chat.flow.held_with, strict=True)
        services = [replace(service.by(person.key), by_staff=()) for service, person in held]
    if not reading.services and len(services) > 1:
        reading = replace(reading, all_services=True)
    facts = state_coverage(business, chat.words, question, known=found.outcome == "answer")
    facts = facts or state_facts(business, chat.words, reading, services, thinking.today)
    if not facts and found.outcome != "answer" and not chat.case:
        facts = _loosely_asked(chat, reading, question, services)
    if not facts:
        return None
    if reading.guessed and "price" in reading.topics and len(services) == 1:
        facts = chat.words("closest_service", fact=facts)
    about_one = len(services) == 1 and {"price", "duration", "services"} & {*reading.topics}
    return Answer(
        outcome="fact",
        text=facts,
        # The owner may have written more on this than the settings hold.
        chips=(_chip_for(found.hits[0]),) if found.outcome == "answer" and found.tier != "broad" else (),
        found=found,
        asked=Asked.of(question, facts, reading.topics),
        about_service=str(services[0].key) if about_one else None,
    )


def _loosely_asked(chat: Chat, reading: Reading, question: str, services: Sequence[Service]) -> str | None:
    business, remark = chat.flow.business, Remark(question)
    if remark.says("roughly_where"):
        return state_whether_remote(business, chat.words, services)
    if remark.says("roughly_what") and (reading.services or names_no_subject(question)):
        shown = [each for key, each in business.services.items() if key in chat.flow.state.services_shown]
        compares = remark.says("compares") and len(services) < 2
        return describe_services(business, chat.words, shown if compares or not services else services)
    return None


async def _from_knowledge(thinking: Thinking, found: Found, question: str, searched: str) -> Answer:
    words, asked = thinking.chat.words, Asked.of(searched)
    if found.outcome == "unknown":
        return Answer(outcome="unknown", text=words("unknown"), found=found, asked=asked, is_gap=True)
    if found.outcome == "suggest":
        return as_a_suggestion(thinking, found, asked)
    likely = _likely(found)
    passages = [
        Passage(Source(str(hit.id), hit.title, url=hit.url), hit.passage or hit.title) for hit in likely
    ]
    text, sources = await write_answer(thinking, question, passages)
    best = likely[0]
    asked = Asked.of(searched, text).told_from(best.id, best.passage)
    if text == best.passage and best.confidence < BEYOND_DOUBT and not covers(best, searched):
        text = words("closest_entry", title=best.title, text=text)
    elif text == best.passage and _YES_OR_NO.match(text) and not _asks_the_same(question, best.title):
        text = f"{best.title}\n{text}"  # Alone, its "Yes" would seem to answer what the visitor said.
    return Answer(outcome="answer", text=text, sources=sources, found=found, asked=asked)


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
    telling = (
        set(stems(" ".join(word.typed for word in words_of(text[:MOST_READ]) if word.has_content))) - FILLER
    )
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
