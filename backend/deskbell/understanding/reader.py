"""`understand` turns a typed message into commands. Nothing after it looks at the visitor's words."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterator
from typing import TYPE_CHECKING, get_args

from msgspec.structs import replace

from deskbell.infra.model_loading import ModelMissing
from deskbell.infra.text import one_line, printable
from deskbell.understanding import commands as c
from deskbell.understanding.addresses import address_in
from deskbell.understanding.commands import Command, Commands
from deskbell.understanding.consent import has_a_foreign_word, is_foreign, with_consent
from deskbell.understanding.contact import with_contact
from deskbell.understanding.context import Context, Detail
from deskbell.understanding.fallback import read_without_model
from deskbell.understanding.labels import Act
from deskbell.understanding.matcher import load_matcher, words_in
from deskbell.understanding.options import early_answers, option_chosen, with_pick
from deskbell.understanding.people import (
    contact_in,
    party_in,
    staff_commands,
    staff_in,
    with_head_count,
    with_staff_names,
)
from deskbell.understanding.questions import question_in, with_question
from deskbell.understanding.reading import DOUBT_FROM, LIKELY, SURE, Reading, Span
from deskbell.understanding.safety import danger_in
from deskbell.understanding.services import service_commands, service_named
from deskbell.understanding.spotting import longest_said, telling_words
from deskbell.understanding.tagger import load_tagger
from deskbell.understanding.times import time_commands, when_in
from deskbell.understanding.vocabulary import PLAIN

if TYPE_CHECKING:
    from deskbell.infra.model import Model
    from deskbell.understanding.model_reader import History

SPAN_SURE = 0.8
FOREIGN_HUMAN_FROM = 0.35
"""Low, since whoever cannot be read is best served by a person anyway."""

_WRONG: dict[Act, Detail] = {
    "wrong_time": "when", "wrong_service": "service", "wrong_staff": "staff", "wrong_name": "name",
    "wrong_email": "email", "wrong_phone": "phone", "wrong_address": "address",
}  # fmt: skip
_PLAIN_ACTS: dict[Act, Command] = {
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
_RIVALS: tuple[tuple[Act, ...], ...] = (
    ("book", "move", "cancel"),
    ("book", "team"),
    ("for_other", "for_me"),
    ("solved", "failed"),
)
_GIVING_UP: tuple[Act, ...] = ("drop", "later", "cancel")
_TICKET = re.compile(r"\b(?:T-?|ticket #?)(\d{1,9})\b", re.IGNORECASE)
_ERROR_CODE = re.compile(r"[^\W\d]-?\d|\d{3}")
# Phones are pasted with invisible marks, and with spaces and hyphens that do not break.
_INVISIBLE = re.compile(r"[\u00ad\u200b\u200e\u200f\u2060-\u2069\ufeff]|(?<=[\d ()+-])[\u200c\u200d]")
_ODD_SPACE = re.compile(r"[^\S\n]")
_ODD_HYPHEN = re.compile(r"[\u2010-\u2012\u2212]|(?<=\d{3})\u2013(?=\d{3})")


class Understood(Commands):
    """A message's commands, and who read it."""

    def __init__(self, reading: Reading, context: Context, *more: Command) -> None:
        super().__init__([*_commands(reading, context), *more], reading.text)
        self.read_by = reading.read_by
        self.sure = _is_sure(reading, self, context)


def warm_up() -> None:
    """Does now what the first message would otherwise wait for."""
    load_matcher()
    load_tagger().read("hello", "open")


def read(text: str, context: Context) -> Reading:
    """The local reading. It blocks for some milliseconds."""
    reading = _without_rivals(load_tagger().read(_tidied(text), context.expecting))
    if FOREIGN_HUMAN_FROM <= reading.score("human") < SURE and is_foreign(reading.text):
        reading = replace(reading, acts={**reading.acts, "human": SURE})
    return _with_shapes(_without_mere_thanks(reading, context), context)


def _tidied(text: str) -> str:
    return _ODD_HYPHEN.sub("-", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", printable(text)))).strip()


def _without_rivals(reading: Reading) -> Reading:
    """Acts are scored one by one, but of some only the likeliest can be meant."""
    acts = dict(reading.acts)
    for rivals in _RIVALS:
        best = max(rivals, key=reading.score)
        acts |= {act: DOUBT_FROM for act in rivals if act != best and LIKELY <= acts[act] < SURE}
    return replace(reading, acts=acts)


def _without_mere_thanks(reading: Reading, context: Context) -> Reading:
    """After an answer, a yes is none if it would be only thanks or a nod with nothing asked."""
    if not (context.just_answered and context.expecting in ("summary", "cancelling") and reading.has("yes")):
        return reading
    unasked = load_tagger().read(reading.text, "open")
    if unasked.has("yes") or not unasked.has("nod", "thanks", "praise"):
        return reading
    return replace(
        reading, acts={**reading.acts, "yes": 0.0, "nod": unasked.score("nod", "thanks", "praise")}
    )


def _with_shapes(reading: Reading, context: Context) -> Reading:
    for with_shape in (with_contact, with_pick, with_question, with_staff_names):
        reading = with_shape(reading, context)
    return with_head_count(reading)


async def understand(
    text: str,
    context: Context,
    model: "Model | None" = None,
    history: "Callable[[], Awaitable[History]] | None" = None,
) -> Understood:
    """The language model, if there is one, reads what the local reader is not sure of."""

    def read_locally() -> tuple[Reading, Understood]:
        try:
            return (reading := read(text, context)), Understood(reading, context)
        except ModelMissing:
            reading = read_without_model(_tidied(text), context)
            # A danger in other words than the template's would go unheard, so the emergency line is given.
            unheard = [] if reading.spans else [c.Danger("medical", confidence=0)]
            return reading, Understood(reading, context, c.Unread(confidence=0), *unheard)

    local, understood = await asyncio.to_thread(read_locally)
    if understood.sure or not model:
        return understood
    # Imported late, since it brings the database with it and `deskbell understand` has neither.
    from deskbell.understanding.model_reader import read_with_model

    turns = await history() if history else ()
    second = await read_with_model(model, local, context, turns, leans_to_yes=understood.has(c.Affirm))
    if not second:
        return understood
    return await asyncio.to_thread(Understood, _with_shapes(second, context), context)


def _commands(reading: Reading, context: Context) -> list[Command]:
    # Safety comes first, so that nothing can return before it.
    danger, contact = danger_in(reading, context), contact_in(reading, context)
    if danger and danger.sure:
        return [danger, *filter(None, [contact])]
    commands = [*_acts(reading, context), *filter(None, [contact, question_in(reading, context)])]
    if context.expecting in ("text", "problem", "review", "fix") and not _leaves_the_question(
        reading, context
    ):
        commands += _free_answer(reading, context)
    else:
        commands += _details(reading, context)
    commands = with_consent(reading, context, commands)
    return [*filter(None, [danger]), *commands]


def _leaves_the_question(reading: Reading, context: Context) -> bool:
    """Whether it corrects the booking or asks for one, in place of answering."""
    if context.expecting == "text":
        refused = (service_named(reading, span, context.services) for span in reading.stated("notsvc"))
        if any(key in context.chosen_services for key in refused):
            return True
        return reading.score("change") >= SURE and bool(reading.find("when", "svc", "staff", "addsvc"))
    return reading.score("book") >= SURE and not reading.has("fault")


def _acts(reading: Reading, context: Context) -> Iterator[Command]:
    for act, command in _PLAIN_ACTS.items():
        if reading.has(act):
            # The reader may be sure that they are giving up, and torn between the ways of saying so.
            is_torn = act in _GIVING_UP and reading.read_by == "local"
            chance = min(sum(map(reading.score, _GIVING_UP)), 1) if is_torn else reading.score(act)
            yield replace(command, confidence=chance, words=reading.text)
    denies_a_fix = reading.has("failed") or (context.expecting == "fix" and reading.has("no"))
    is_a_request = reading.has("ticket") or (reading.has("get_help") and reading.has("fault"))
    if is_a_request and (needs := reading.find("need")):
        # The problem, without the request that came with it.
        yield c.Fault(words=reading.text[needs[0].start : None if needs[0].start else needs[-1].end])
    elif reading.has("fault") or (denies_a_fix and _ERROR_CODE.search(reading.text)):
        yield c.Fault(confidence=reading.score("fault", "failed", "no"), words=reading.text)
    if reading.has("ticket_status"):
        number = _TICKET.search(reading.text)
        yield c.Status("ticket", number and f"T-{int(number[1])}", confidence=reading.score("ticket_status"))
    yield from (c.Revise(detail) for act, detail in _WRONG.items() if reading.has(act))


def _free_answer(reading: Reading, context: Context) -> Iterator[Command]:
    """Where the words are the answer, "brakes squeal since Monday" chooses no service and no day."""
    if option := option_chosen(reading, context):
        yield c.SetAnswer(option)
    yield from _picks(reading) if context.options else ()
    yield from (c.Retitle(words=reading.quote(span).strip("\"“”'")) for span in reading.find("text"))
    yield from (
        each for each in early_answers(reading, context) if isinstance(each, c.SetAnswer) and each.option
    )
    told = reading.without(reading.find("q")).strip(" ,.")
    if re.search(r"\w", told):
        yield c.SetAnswer(
            words=reading.text if context.expecting != "text" or not reading.find("q") else one_line(told)
        )


def _details(reading: Reading, context: Context) -> Iterator[Command]:
    is_choosing_one = context.expecting == "cancelling" or context.asks_which_booking
    if reading.has("cancel", "move") or is_choosing_one:
        yield from filter(None, [_which_booking(reading, context)])
        if (reading.has("cancel") or context.asks_which_booking) and not reading.has("move", "book"):
            yield from _picks(reading)
            return
    option = option_chosen(reading, context)
    services = [] if option or context.expecting == "address" else [*service_commands(reading, context)]
    if reading.has("book") or reading.has("same", "straight_after"):
        same, after = reading.has("same"), reading.has("straight_after")
        yield c.Start("booking", same, after, confidence=reading.score("book"), words=reading.text)
    details = [
        *([c.SetAnswer(option)] if option else []),
        *services,
        *staff_commands(reading, context),
        *time_commands(reading, context),
        *filter(None, [party_in(reading), address_in(reading, context)]),
        *_picks(reading),
        *early_answers(reading, context),
    ]
    yield from details
    if (
        reading.has("change")
        and not details
        and not reading.find("name", "email", "phone")
        and not reading.has(*_WRONG)
    ):
        yield c.Revise()
    for span in reading.find("need", "note"):
        if not any(
            each in span and each.end - each.start > (span.end - span.start) / 2
            for each in reading.find("svc", "addr")
        ):
            yield c.Note(
                span.role == "need", words=reading.quote(span).strip(" ,."), confidence=span.confidence
            )


def _picks(reading: Reading) -> list[c.Pick]:
    return [c.Pick(int(str(span.meaning))) for span in reading.find("pick")]


def _which_booking(reading: Reading, context: Context) -> c.WhichBooking | None:
    times = reading.find("oldwhen") or (reading.find("when") if not reading.has("move") else [])
    found = when_in(reading, times, context)
    named = reading.find("svc", "pastsvc", "notsvc")
    staff = [key for span in reading.find("staff") for key in staff_in(reading, span, context)]
    name = next(map(reading.quote, reading.find("guest", "person", "name")), None)
    is_choosing = context.asks_which_booking or (context.expecting == "cancelling" and reading.has("yes"))
    spelt_out = list[str]()
    if is_choosing and not (times or staff or named or name or reading.find("pick")):
        # A bare "Leo's" or "the colour" is more than the tagger can place.
        words = [word for word in words_in(reading.text) if len(word) > 2 and word not in PLAIN]
        name = words[0] if len(words) == 1 else None
        spelt_out = [
            each.key for each in context.services if longest_said(telling_words(reading.text), each.names)
        ]
        named = [] if any(map(reading.has, reading.acts)) else [Span("svc", 0, len(reading.text))]
    services = spelt_out or filter(None, (service_named(reading, span, context.services) for span in named))
    clues = c.WhichBooking(found.when if found else None, tuple(services), next(iter(staff), None), name)
    return clues if clues != c.WhichBooking() else None


def _is_sure(reading: Reading, commands: Commands, context: Context) -> bool:
    if any(danger.sure for danger in commands.all(c.Danger)):
        return True
    unanswered = context.expecting == "choice" and not commands.has(c.SetAnswer, c.Pick, c.Ask, c.Skip)
    unplaced = any(
        ask.topics and not ask.services and reading.find("svc", "need") for ask in commands.all(c.Ask)
    )
    settled = ["yes"] if any(each.sure for each in commands.all(c.Affirm)) else []
    return not (
        commands.is_empty
        or any(DOUBT_FROM <= chance < SURE for act, chance in reading.acts.items() if act not in settled)
        or any(span.confidence < SPAN_SURE for span in reading.spans)
        or any(not each.sure for each in commands if not isinstance(each, c.Note))
        or commands.has(c.Clarify)
        or unanswered
        or unplaced
        or is_foreign(reading.without(reading.find("name", "guest", "staff", "addr", "email")))
        # The tagger is apt to take words that it does not know for a name.
        or any(has_a_foreign_word(reading.quote(span)) for span in reading.find("name"))
    )
