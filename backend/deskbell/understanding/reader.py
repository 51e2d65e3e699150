"""`understand` turns a visitor's message into commands, asking the LLM when the local reader is unsure."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterator
from typing import TYPE_CHECKING, get_args

from msgspec.structs import replace

from deskbell.embeddings.loader import ModelMissing
from deskbell.infra.text import one_line, strip_unprintable
from deskbell.understanding import commands as c
from deskbell.understanding.commands import Command, Commands
from deskbell.understanding.context import Detail, ReaderContext
from deskbell.understanding.extractors.consent import apply_consent, has_foreign_word, is_foreign
from deskbell.understanding.extractors.contact import add_contact_spans, extract_address, extract_contact
from deskbell.understanding.extractors.options import add_pick_span, extract_early_answers, extract_option
from deskbell.understanding.extractors.people import (
    add_party_size_span,
    add_staff_spans,
    extract_party,
    extract_staff,
    match_staff_spans,
)
from deskbell.understanding.extractors.questions import add_question_span, extract_question
from deskbell.understanding.extractors.safety import detect_danger
from deskbell.understanding.extractors.services import extract_services, match_service
from deskbell.understanding.extractors.times import extract_times, parse_time_spans
from deskbell.understanding.fallback import read_without_tagger
from deskbell.understanding.matcher import load_matcher
from deskbell.understanding.phrases import longest_phrase_match, significant_words
from deskbell.understanding.reading import DOUBT_THRESHOLD, LIKELY, SURE, Act, MessageReading, Span
from deskbell.understanding.tagger import load_tagger
from deskbell.understanding.vocabulary import PLAIN_WORDS, normalized_words

if TYPE_CHECKING:
    from deskbell.llm.client import LLM
    from deskbell.understanding.llm_reader import RecentTurns


MIN_SURE_SPAN_CONFIDENCE = 0.8
FOREIGN_HANDOFF_THRESHOLD = 0.35
"""Low, since whoever cannot be read is best served by a person anyway."""

_DETAIL_BY_WRONG_ACT: dict[Act, Detail] = {
    "wrong_time": "when", "wrong_service": "service", "wrong_staff": "staff", "wrong_name": "name",
    "wrong_email": "email", "wrong_phone": "phone", "wrong_address": "address",
}  # fmt: skip
_COMMAND_BY_ACT: dict[Act, Command] = {
    "no": c.Deny(),
    "skip": c.Skip(),
    "unsure": c.Skip(does_not_know=True),
    "drop": c.Cancel(),
    "later": c.Cancel(for_now=True),
    "keep": c.Keep(),
    "cancel": c.Start("cancel"),
    "move": c.Start("move"),
    "wait_join": c.Start("waitlist"),
    "wait_leave": c.Start("leave_waitlist"),
    "get_help": c.Start("help"),
    "ticket": c.Start("ticket"),
    "summarize": c.Start("summary"),
    "my_booking": c.Status("booking"),
    "wait_status": c.Status("waitlist"),
    "cheapest": c.Pick("cheapest"),
    "both": c.Pick("both"),
    "other_services": c.Pick("others"),
    "flood": c.Emergency(flood=True),
    "urgent": c.Emergency(),
    **{reason: c.Handoff(reason) for reason in get_args(c.HandoffReason)},
    **{outcome: c.Report(outcome) for outcome in get_args(c.Outcome)},
    **{kind: c.Chat(kind) for kind in get_args(c.ChatKind)},
}
_EXCLUSIVE_ACTS: tuple[tuple[Act, ...], ...] = (
    ("book", "move", "cancel"),
    ("book", "team"),
    ("for_other", "for_me"),
    ("solved", "failed"),
)
_GIVE_UP_ACTS: tuple[Act, ...] = ("drop", "later", "cancel")
_TICKET = re.compile(r"\b(?:T-?|ticket #?)(\d{1,9})\b", re.IGNORECASE)
_ERROR_CODE = re.compile(r"[^\W\d]-?\d|\d{3}")
# Phones are pasted with invisible marks, and with spaces and hyphens that do not break.
_INVISIBLE = re.compile(r"[\u00ad\u200b\u200e\u200f\u2060-\u2069\ufeff]|(?<=[\d ()+-])[\u200c\u200d]")
_ODD_SPACE = re.compile(r"[^\S\n]")
_ODD_HYPHEN = re.compile(r"[\u2010-\u2012\u2212]|(?<=\d{3})\u2013(?=\d{3})")


class UnderstoodMessage(Commands):
    """A message's commands, and who read it."""

    def __init__(self, reading: MessageReading, context: ReaderContext, *more: Command) -> None:
        super().__init__([*_build_commands(reading, context), *more], reading.text)
        self.read_by = reading.read_by
        self.sure = _is_sure(reading, self, context)


def warm_up() -> None:
    """Loads the models, so that the first message does not wait for them."""
    load_matcher()
    load_tagger().read("hello", "open")


def read_message(text: str, context: ReaderContext) -> MessageReading:
    """Reads a message with the local tagger. It blocks for some milliseconds."""
    reading = _suppress_rival_acts(load_tagger().read(_normalize_text(text), context.expecting))
    if FOREIGN_HANDOFF_THRESHOLD <= reading.score("human") < SURE and is_foreign(reading.text):
        reading = replace(reading, acts={**reading.acts, "human": SURE})
    return _add_pattern_spans(_downgrade_polite_yes(reading, context), context)


def _normalize_text(text: str) -> str:
    return _ODD_HYPHEN.sub("-", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", strip_unprintable(text)))).strip()


def _suppress_rival_acts(reading: MessageReading) -> MessageReading:
    """Of acts that exclude each other, demotes the unsure ones that are not the likeliest."""
    acts = dict(reading.acts)
    for rivals in _EXCLUSIVE_ACTS:
        best = max(rivals, key=reading.score)
        acts |= {act: DOUBT_THRESHOLD for act in rivals if act != best and LIKELY <= acts[act] < SURE}
    return replace(reading, acts=acts)


def _downgrade_polite_yes(reading: MessageReading, context: ReaderContext) -> MessageReading:
    """Turns a yes after an answered question into a nod, if it would read as thanks out of context."""
    if not (context.just_answered and context.expecting in ("summary", "cancelling") and reading.has("yes")):
        return reading
    unasked = load_tagger().read(reading.text, "open")
    if unasked.has("yes") or not unasked.has("nod", "thanks", "praise"):
        return reading
    nod = unasked.score("nod", "thanks", "praise")
    return replace(reading, acts={**reading.acts, "yes": 0.0, "nod": nod})


def _add_pattern_spans(reading: MessageReading, context: ReaderContext) -> MessageReading:
    for add_spans in (add_contact_spans, add_pick_span, add_question_span, add_staff_spans):
        reading = add_spans(reading, context)
    return add_party_size_span(reading)


async def understand(
    text: str,
    context: ReaderContext,
    llm: "LLM | None" = None,
    history: "Callable[[], Awaitable[RecentTurns]] | None" = None,
) -> UnderstoodMessage:
    """Reads a message locally, then with the LLM if there is one and the local reader is unsure."""

    def read_locally() -> tuple[MessageReading, UnderstoodMessage]:
        try:
            return (reading := read_message(text, context)), UnderstoodMessage(reading, context)
        except ModelMissing:
            reading = read_without_tagger(_normalize_text(text), context)
            # A danger in other words than the template's would go unheard, so the emergency line is given.
            unheard = [] if reading.spans else [c.Danger("medical", confidence=0)]
            return reading, UnderstoodMessage(reading, context, c.Unread(confidence=0), *unheard)

    local, understood = await asyncio.to_thread(read_locally)
    if understood.sure or not llm:
        return understood
    # Imported late, since it brings the database with it and `deskbell understand` has neither.
    from deskbell.understanding.llm_reader import read_with_llm

    turns = await history() if history else ()
    second = await read_with_llm(llm, local, context, turns, leans_to_yes=understood.has(c.Affirm))
    if not second:
        return understood
    return await asyncio.to_thread(UnderstoodMessage, _add_pattern_spans(second, context), context)


def _build_commands(reading: MessageReading, context: ReaderContext) -> list[Command]:
    # Safety comes first, so that nothing can return before it.
    danger = detect_danger(reading, context)
    contact = extract_contact(reading, context)
    if danger and danger.sure:
        return [danger, *filter(None, [contact])]
    commands = list(_act_commands(reading, context))
    commands += filter(None, [contact, extract_question(reading, context)])
    if context.expecting in ("text", "problem", "review", "fix") and not _changes_subject(reading, context):
        commands += _free_text_commands(reading, context)
    else:
        commands += _detail_commands(reading, context)
    commands = apply_consent(reading, context, commands)
    return [*filter(None, [danger]), *commands]


def _changes_subject(reading: MessageReading, context: ReaderContext) -> bool:
    """Whether it corrects the booking or asks for one, in place of answering."""
    if context.expecting == "text":
        refused = (match_service(reading, span, context.services) for span in reading.find_stated("notsvc"))
        if any(key in context.chosen_services for key in refused):
            return True
        return reading.score("change") >= SURE and bool(reading.find("when", "svc", "staff", "addsvc"))
    return reading.score("book") >= SURE and not reading.has("fault")


def _act_commands(reading: MessageReading, context: ReaderContext) -> Iterator[Command]:
    for act, command in _COMMAND_BY_ACT.items():
        if reading.has(act):
            # The reader may be sure that they are giving up, and split between the ways of saying so.
            is_giving_up = act in _GIVE_UP_ACTS and reading.read_by == "local"
            confidence = reading.total_score(*_GIVE_UP_ACTS) if is_giving_up else reading.score(act)
            yield replace(command, confidence=confidence, words=reading.text)
    denies_a_fix = reading.has("failed") or (context.expecting == "fix" and reading.has("no"))
    is_a_request = reading.has("ticket") or (reading.has("get_help") and reading.has("fault"))
    if is_a_request and (needs := reading.find("need")):
        # The problem, without the request that came with it.
        yield c.Fault(words=reading.text[needs[0].start : None if needs[0].start else needs[-1].end])
    elif reading.has("fault") or (denies_a_fix and _ERROR_CODE.search(reading.text)):
        yield c.Fault(confidence=reading.score("fault", "failed", "no"), words=reading.text)
    number = _TICKET.search(reading.text)
    # That a ticket's problem is still there is about that ticket, and no reason for another.
    if reading.has("ticket_status") or (number and reading.has("failed") and context.expecting != "fix"):
        confidence = reading.score("ticket_status", "failed")
        yield c.Status("ticket", number and f"T-{int(number[1])}", confidence=confidence)
    yield from (c.Revise(detail) for act, detail in _DETAIL_BY_WRONG_ACT.items() if reading.has(act))


def _free_text_commands(reading: MessageReading, context: ReaderContext) -> Iterator[Command]:
    """Commands for a free-text answer, in which "brakes squeal since Monday" sets no service or day."""
    if option := extract_option(reading, context):
        yield c.SetAnswer(option)
    yield from _pick_commands(reading) if context.options else ()
    yield from (c.Retitle(words=reading.quote(span).strip("\"“”'")) for span in reading.find("text"))
    for answer in extract_early_answers(reading, context):
        if isinstance(answer, c.SetAnswer) and answer.option:
            yield answer
    statement = reading.text_without(reading.find("q")).strip(" ,.")
    if re.search(r"\w", statement):
        drops_question = context.expecting == "text" and reading.find("q")
        yield c.SetAnswer(words=one_line(statement) if drops_question else reading.text)


def _detail_commands(reading: MessageReading, context: ReaderContext) -> Iterator[Command]:
    is_choosing_one = context.expecting == "cancelling" or context.asks_which_booking
    if reading.has("cancel", "move") or is_choosing_one:
        yield from filter(None, [_extract_booking_clues(reading, context)])
        if (reading.has("cancel") or context.asks_which_booking) and not reading.has("move", "book"):
            yield from _pick_commands(reading)
            return
    option = extract_option(reading, context)
    services = [] if option or context.expecting == "address" else [*extract_services(reading, context)]
    if reading.has("book", "same", "straight_after"):
        same = reading.has("same")
        after = reading.has("straight_after")
        yield c.Start("booking", same, after, confidence=reading.score("book"), words=reading.text)
    details = [
        *([c.SetAnswer(option)] if option else []),
        *services,
        *extract_staff(reading, context),
        *extract_times(reading, context),
        *filter(None, [extract_party(reading), extract_address(reading, context)]),
        *_pick_commands(reading),
        *extract_early_answers(reading, context),
    ]
    yield from details
    names_a_detail = details or reading.find("name", "email", "phone") or reading.has(*_DETAIL_BY_WRONG_ACT)
    if reading.has("change") and not names_a_detail:
        yield c.Revise()
    named = reading.find("svc", "addr")
    for span in reading.find("need", "note"):
        if not any(each in span and each.end - each.start > (span.end - span.start) / 2 for each in named):
            words = reading.quote(span).strip(" ,.")
            yield c.Note(span.role == "need", words=words, confidence=span.confidence)


def _pick_commands(reading: MessageReading) -> list[c.Pick]:
    return [c.Pick(int(str(span.meaning))) for span in reading.find("pick")]


def _extract_booking_clues(reading: MessageReading, context: ReaderContext) -> c.WhichBooking | None:
    times = reading.find("oldwhen") or (reading.find("when") if not reading.has("move") else [])
    found = parse_time_spans(reading, times, context)
    named = reading.find("svc", "pastsvc", "notsvc")
    staff = match_staff_spans(reading, reading.find("staff"), context)
    name = next(map(reading.quote, reading.find("guest", "person", "name")), None)
    is_choosing = context.asks_which_booking or (context.expecting == "cancelling" and reading.has("yes"))
    spelt_out = list[str]()
    if is_choosing and not (times or staff or named or name or reading.find("pick")):
        # A bare "Leo's" or "the colour" is more than the tagger can place.
        words = [word for word in normalized_words(reading.text) if len(word) > 2 and word not in PLAIN_WORDS]
        name = words[0] if len(words) == 1 else None
        significant = significant_words(reading.text)
        spelt_out = [each.key for each in context.services if longest_phrase_match(significant, each.names)]
        named = [] if reading.has_any_act else [Span("svc", 0, len(reading.text))]
    services = spelt_out or filter(None, (match_service(reading, span, context.services) for span in named))
    clues = c.WhichBooking(found.when if found else None, tuple(services), next(iter(staff), None), name)
    return clues if clues != c.WhichBooking() else None


def _is_sure(reading: MessageReading, commands: Commands, context: ReaderContext) -> bool:
    if any(danger.sure for danger in commands.all(c.Danger)):
        return True
    unanswered = context.expecting == "choice" and not commands.has(c.SetAnswer, c.Pick, c.Ask, c.Skip)
    asks_about_unmatched = any(ask.topics and not ask.services for ask in commands.all(c.Ask))
    unplaced = asks_about_unmatched and reading.find("svc", "need")
    settled = ["yes"] if any(each.sure for each in commands.all(c.Affirm)) else []
    return not (
        commands.is_empty
        or any(DOUBT_THRESHOLD <= score < SURE for act, score in reading.acts.items() if act not in settled)
        or any(span.confidence < MIN_SURE_SPAN_CONFIDENCE for span in reading.spans)
        or any(not each.sure for each in commands if not isinstance(each, c.Note))
        or commands.has(c.Clarify)
        or unanswered
        or unplaced
        or is_foreign(reading.text_without(reading.find("name", "guest", "staff", "addr", "email")))
        # The tagger is apt to take words that it does not know for a name.
        or any(has_foreign_word(reading.quote(span)) for span in reading.find("name"))
    )
