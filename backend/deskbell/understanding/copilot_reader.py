"""Turns a message to the copilot into one typed command, with the same trained reader as the chat."""

import asyncio
import re
from functools import cached_property

from msgspec.structs import replace

from deskbell.understanding import commands as c
from deskbell.understanding import copilot_commands as cc
from deskbell.understanding.context import Context
from deskbell.understanding.labels import ACTS, Act
from deskbell.understanding.matcher import TAKEN_FROM, named_exactly, words_in
from deskbell.understanding.people import staff_named
from deskbell.understanding.periods import (
    NewTime,
    Period,
    as_wanted,
    period_asked_about,
    period_in,
    period_off,
)
from deskbell.understanding.reader import SPAN_SURE, read
from deskbell.understanding.reading import DOUBT_FROM, LIKELY, Reading, Role, Span
from deskbell.understanding.services import service_named
from deskbell.understanding.ticket_fields import (
    ASSIGNEES,
    PRIORITIES,
    STANDINGS,
    STATUSES,
    references_in,
    value_in,
)
from deskbell.understanding.times import wanted_when, when_in

RUNNER_UP_FROM = 0.25
MAX_SURE_WORDS = 25
"""A longer message is likely to ask for more than one command holds."""
MAX_STRAY_WORDS = 3
WORTH_TRYING = 0.35
"""A command scored this high is tried when no language model answers. At worst it reads or drafts in vain."""

_COMMAND_ACTS: tuple[Act, ...] = tuple(act for act in ACTS if act.startswith("c_"))
_LOOKUPS: tuple[Act, ...] = ("c_customer", "c_booking")
_BARE_ACTS: tuple[Act, ...] = ("c_diary", "c_ticket", "c_customer")
"""What a day, a ticket's number or a name is taken for when it stands alone."""
_SMALL_TALK: dict[Act, c.Command] = {
    "yes": c.Affirm(),
    "no": c.Deny(),
    "drop": c.Cancel(),
    "thanks": c.Chat("thanks"),
    "hello": c.Chat("hello"),
}
_NAMES: tuple[Role, ...] = ("guest", "staff", "person", "name")
_CHECKED: tuple[Role, ...] = (*_NAMES, "when")
"""The business's own names and the date grammar check these, so the reader need not be sure of them."""
_POSSESSIVE = re.compile(r"['’]s?$")


async def understand_staff(text: str, context: Context) -> cc.StaffMessage:
    return await asyncio.to_thread(lambda: staff_message(read(text, context), context))


def staff_message(reading: Reading, context: Context) -> cc.StaffMessage:
    details = _Details(reading, context)
    return cc.StaffMessage(
        text=reading.text,
        command=_command(reading, details),
        left_out=details.quoted("note"),
        is_only_details=_is_only_details(reading, details),
        booking=details.booking,
        tickets=details.tickets,
        period=details.period,
        new_time=NewTime(as_wanted(reading, "oldwhen"), context),
        staff=details.staff,
        service=details.service,
    )


def _is_only_details(reading: Reading, details: "_Details") -> bool:
    asks_for_more = reading.has("several", *(act for act in _COMMAND_ACTS if act not in _BARE_ACTS))
    return not asks_for_more and len(details.untagged.split()) <= MAX_STRAY_WORDS


def _command(reading: Reading, details: "_Details") -> c.Command | None:
    scores = {act: reading.score(act) for act in _COMMAND_ACTS}
    # "Find Mia" may be after her record or her booking, and either answer leads to the other.
    likelier, other = sorted(_LOOKUPS, key=reading.score, reverse=True)
    scores[likelier] = min(scores[likelier] + scores.pop(other), 1)
    act, runner_up, *_ = sorted(scores, key=scores.__getitem__, reverse=True)
    if reading.has("several"):
        return cc.Unsupported("several", confidence=LIKELY)
    talk = max(_SMALL_TALK, key=reading.score)
    if scores[act] < (LIKELY if reading.has(talk) else WORTH_TRYING):
        is_only_talk = reading.has(talk) and not reading.find("pick")
        return replace(_SMALL_TALK[talk], confidence=reading.score(talk)) if is_only_talk else None
    command = _command_for(act, details)
    is_doubtful = (
        scores[runner_up] >= RUNNER_UP_FROM
        or reading.score("several", "no") >= DOUBT_FROM
        or reading.find("note")
        or any(span.confidence < SPAN_SURE for span in reading.spans if span.role not in _CHECKED)
        or len(reading.without(reading.find("text")).split()) > MAX_SURE_WORDS
        or getattr(command, "period", Period()).unclear
    )
    return replace(command, confidence=LIKELY if is_doubtful else min(scores[act], command.confidence))


def _command_for(act: Act, said: "_Details") -> c.Command:
    match act:
        case "c_customer":
            return cc.FindCustomer(said.contact or said.quoted(*_NAMES))
        case "c_booking" | "c_diary":
            # Only the business's own names tell "Ana's bookings" from "Mia's bookings".
            is_diary = not said.customer and (act == "c_diary" or said.staff)
            return (
                cc.ListBookings(said.period_asked, said.staff) if is_diary else cc.FindBooking(said.booking)
            )
        case "c_move":
            return said.move
        case "c_cancel":
            return cc.CancelBooking(said.booking)
        case "c_free":
            return cc.FindTimes(said.period, said.staff, said.service)
        case "c_block":
            return cc.BlockTime(said.time_off, said.staff or said.quoted(*_NAMES))
        case "c_away":
            return cc.ReportAbsence(said.time_off, said.staff or said.quoted(*_NAMES))
        case "c_wiki":
            # A language model words an answer to a question better than a list of entries does.
            query = said.quoted("text")
            return cc.SearchKnowledge(query or said.reading.text, confidence=1 if query else LIKELY)
        case "c_book":
            return cc.Unsupported("book")
        case "c_undo" | "c_figures":
            return cc.Unsupported("undo" if act == "c_undo" else "figures", confidence=LIKELY)
    return _ticket_command(act, said)


def _ticket_command(act: Act, said: "_Details") -> c.Command:
    words, text = said.untagged, said.quoted("text")
    assignee = said.quoted("staff", "person") or value_in(words, ASSIGNEES)
    match act:
        case "c_tickets":
            status, priority = value_in(words, STANDINGS), value_in(words, PRIORITIES)
            # With no filter found, one may have been missed.
            chance = 1 if status or priority or assignee else LIKELY
            return cc.ListTickets(said.period_asked, status, priority, assignee, confidence=chance)
        case "c_search":
            return cc.SearchTickets(said.period_asked, text or said.quoted(*_NAMES, "svc"))
        case "c_update":
            return cc.UpdateTicket(said.tickets, value_in(words, STATUSES), value_in(words, PRIORITIES))
        case "c_assign":
            return cc.AssignTicket(said.tickets, assignee)
        case "c_comment":
            return cc.CommentOnTicket(said.tickets, text)
        case "c_new":
            return cc.CreateTicket(text)
    return cc.ShowTicket(said.tickets)


class _Details:
    """What a reading's spans mean at this business."""

    def __init__(self, reading: Reading, context: Context) -> None:
        self.reading, self.context = reading, context
        self.untagged = reading.without([span for span in reading.spans if span.role != "q"])
        self.pick = next((int(str(span.meaning)) for span in reading.find("pick")), None)
        self.contact = next((span.meaning for span in reading.find("email", "phone")), None)
        # A number alone is a place in a list, or the answer to "Which ticket?".
        numbered = reading.text if reading.text.isdecimal() else self.untagged
        self.tickets = cc.TicketClues(references_in(numbered), self.pick)

    def quoted(self, *roles: Role) -> str | None:
        return next(map(self._words, self.reading.find(*roles)), None)

    def _words(self, span: Span) -> str:
        words = self.reading.quote(span).strip(' "“”')
        return _POSSESSIVE.sub("", words) if span.role in _NAMES else words

    def _colleague(self, span: Span) -> str:
        keys = staff_named(self._words(span), self.context.staff)
        return keys[0] if len(keys) == 1 else self._words(span)

    def _is_all_of_a_colleagues_name(self, span: Span) -> bool:
        said = {*words_in(self._words(span))}
        return any(said <= {*words_in(" ".join(each.names))} for each in self.context.staff)

    @cached_property
    def _customer_span(self) -> Span | None:
        """The reader cannot know who works here, so a name tagged as staff may be a customer's."""
        others = [span for span in self.reading.find(*_NAMES) if not self._is_all_of_a_colleagues_name(span)]
        guests = [span for span in others if span.role != "staff"]
        strangers = [span for span in others if not staff_named(self._words(span), self.context.staff)]
        if self.reading.score("c_move", "c_cancel", "c_booking") >= WORTH_TRYING:
            return next(iter(guests + self.reading.find("guest") + strangers), None)
        return next(iter(guests), None)

    @cached_property
    def customer(self) -> str | None:
        return self._words(self._customer_span) if self._customer_span else None

    @cached_property
    def colleagues(self) -> list[str]:
        named = [
            self._colleague(span)
            for span in self.reading.find(*_NAMES)
            if span != self._customer_span
            and (span.role == "staff" or self._is_all_of_a_colleagues_name(span))
        ]
        # A name that the reader missed must not turn one person's time off into everyone's.
        words = {*words_in(self.untagged)}
        return named or [each.key for each in self.context.staff if {*words_in(each.names[0])[:1]} & words]

    @cached_property
    def staff(self) -> str | None:
        return next(iter(self.colleagues), None)

    @cached_property
    def service(self) -> str | None:
        menu = self.context.services
        tagged = (service_named(self.reading, span, menu, TAKEN_FROM) for span in self.reading.find("svc"))
        return next(filter(None, (*named_exactly(self.reading.text, menu), *tagged)), None)

    @cached_property
    def period(self) -> Period:
        return period_in(as_wanted(self.reading, "oldwhen"), self.context)

    @cached_property
    def period_asked(self) -> Period:
        return period_asked_about(as_wanted(self.reading, "oldwhen", "otherwhen"), self.context)

    @cached_property
    def time_off(self) -> Period:
        return period_off(as_wanted(self.reading, "oldwhen", "otherwhen", "notwhen", "after"), self.context)

    @cached_property
    def booking(self) -> cc.BookingClues:
        found = wanted_when(as_wanted(self.reading, "oldwhen"), self.context)
        return cc.BookingClues(
            self.customer, found.when if found else None, self.staff, self.service, self.pick
        )

    @cached_property
    def move(self) -> cc.MoveBooking:
        old = when_in(self.reading, self.reading.find("oldwhen"), self.context)
        # "Move Ana's 3pm to Ben": with no customer named, the first colleague says whose booking it is.
        has_owner = len(self.colleagues) > 1 or (old and not self.customer)
        owner, others = (self.staff, self.colleagues[1:]) if has_owner else (None, self.colleagues)
        return cc.MoveBooking(
            cc.BookingClues(self.customer, old.when if old else None, owner, self.service, self.pick),
            NewTime(as_wanted(self.reading), self.context),
            next(reversed(others), None),
            next(map(self._colleague, self.reading.find("notstaff")), None),
        )
