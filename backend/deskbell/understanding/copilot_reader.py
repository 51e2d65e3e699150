"""Turns a message to the copilot into one typed command, with the same tagger as the chat."""

import asyncio
import re
from collections.abc import Mapping
from functools import cached_property

from msgspec.structs import replace

from deskbell.understanding import commands as c
from deskbell.understanding import copilot_commands as cc
from deskbell.understanding.context import ReaderContext
from deskbell.understanding.copilot_commands import (
    NewTime,
    RequestedPeriod,
    extract_period,
    extract_queried_period,
    extract_time_off,
    retag_as_wanted_time,
)
from deskbell.understanding.extractors.people import match_staff_name
from deskbell.understanding.extractors.services import match_service
from deskbell.understanding.extractors.times import parse_time_spans, parse_wanted_time
from deskbell.understanding.matcher import MATCH_THRESHOLD, exact_matches
from deskbell.understanding.reader import MIN_SURE_SPAN_CONFIDENCE, read_message
from deskbell.understanding.reading import ACTS, DOUBT_THRESHOLD, LIKELY, Act, MessageReading, Role, Span
from deskbell.understanding.vocabulary import normalized_words

TICKET_PATTERN = r"(?:ticket\s+(?:t-?|#)?|t-?|#)(\d{1,9})"

STATUS_WORDS = (
    dict.fromkeys(("open", "reopen", "re-open"), "open")
    | dict.fromkeys(("in progress", "in_progress"), "in_progress")
    | dict.fromkeys(("resolve", "resolved", "solved", "done", "fixed", "sorted"), "resolved")
    | dict.fromkeys(("close", "closed"), "closed")
)
STATUS_FILTER_WORDS = (
    STATUS_WORDS
    | dict.fromkeys(("escalated", "escalations"), "escalated")
    | dict.fromkeys(("unfinished", "unresolved", "outstanding"), "unfinished")
    | {"overdue": "overdue"}
)
"""What a list can be narrowed to."""
PRIORITY_NAMES = {"urgent": "P1", "high": "P2", "normal": "P3", "medium": "P3", "low": "P4"}
PRIORITY_WORDS = PRIORITY_NAMES | {
    f"p{level}{plural}": f"P{level}" for level in "1234" for plural in ("", "s")
}
ASSIGNEE_WORDS = dict.fromkeys(("my", "mine", "myself", "to me", "for me", "with me"), "me") | dict.fromkeys(
    ("unassign", "unassigned", "nobody"), "nobody"
)

_TICKET_REFERENCE = re.compile(rf"(?<!\w){TICKET_PATTERN}\b", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"(?<![\w:/.-])(\d{1,9})(?![\w:/-])")
_NEGATION = re.compile(r"\b(?:not|no longer|never|isnt|dont)\b|n['’]t\b", re.IGNORECASE)

RUNNER_UP_THRESHOLD = 0.25
MAX_SURE_WORDS = 25
"""A longer message is likely to ask for more than one command holds."""
MAX_STRAY_WORDS = 3
MIN_COMMAND_SCORE = 0.35
"""A command scored this high is tried when no LLM answers. At worst it reads or drafts in vain."""

_COMMAND_ACTS: tuple[Act, ...] = tuple(act for act in ACTS if act.startswith("c_"))
_LOOKUP_ACTS: tuple[Act, ...] = ("c_customer", "c_booking")
_BARE_ACTS: tuple[Act, ...] = ("c_diary", "c_ticket", "c_customer")
"""What a day, a ticket's number or a name is taken for when it stands alone."""
_SMALL_TALK: dict[Act, c.Command] = {
    "yes": c.Affirm(),
    "no": c.Deny(),
    "drop": c.Cancel(),
    "thanks": c.Chat("thanks"),
    "hello": c.Chat("hello"),
}
_NAME_ROLES: tuple[Role, ...] = ("guest", "staff", "person", "name")
_VERIFIED_ROLES: tuple[Role, ...] = (*_NAME_ROLES, "when")
"""The business's own names and the date grammar check these, so the reader need not be sure of them."""
_POSSESSIVE = re.compile(r"['’]s?$")


def extract_ticket_references(text: str) -> tuple[str, ...]:
    """Finds ticket references. Bare numbers count only where no ticket is named in full."""
    numbers = _TICKET_REFERENCE.findall(text) or _BARE_NUMBER.findall(text)
    return tuple(dict.fromkeys(f"T-{int(number)}" for number in numbers))


def _match_field_value(text: str, values: Mapping[str, str]) -> str | None:
    """Finds the one value that the text names, unless it is negated: "not urgent" names no priority."""
    named = {value for word, value in values.items() if re.search(rf"\b{word}\b", text, re.IGNORECASE)}
    return named.pop() if len(named) == 1 and not _NEGATION.search(text) else None


async def understand_staff(text: str, context: ReaderContext) -> cc.StaffMessage:
    return await asyncio.to_thread(lambda: build_staff_message(read_message(text, context), context))


def build_staff_message(reading: MessageReading, context: ReaderContext) -> cc.StaffMessage:
    details = _MessageDetails(reading, context)
    return cc.StaffMessage(
        text=reading.text,
        command=_choose_command(reading, details),
        left_out=details.quoted("note"),
        is_only_details=_is_only_details(reading, details),
        booking=details.booking,
        tickets=details.tickets,
        period=details.period,
        new_time=NewTime(retag_as_wanted_time(reading, "oldwhen"), context),
        staff=details.staff,
        service=details.service,
    )


def _is_only_details(reading: MessageReading, details: "_MessageDetails") -> bool:
    asks_for_more = reading.has("several", *(act for act in _COMMAND_ACTS if act not in _BARE_ACTS))
    return not asks_for_more and len(details.untagged.split()) <= MAX_STRAY_WORDS


def _choose_command(reading: MessageReading, details: "_MessageDetails") -> c.Command | None:
    scores = {act: reading.score(act) for act in _COMMAND_ACTS}
    # "Find Mia" may be after her record or her booking, and either answer leads to the other.
    likelier, other = sorted(_LOOKUP_ACTS, key=reading.score, reverse=True)
    scores[likelier] = min(scores[likelier] + scores.pop(other), 1)
    act, runner_up, *_ = sorted(scores, key=scores.__getitem__, reverse=True)
    if reading.has("several"):
        return cc.Unsupported("several", confidence=LIKELY)
    talk = max(_SMALL_TALK, key=reading.score)
    if scores[act] < (LIKELY if reading.has(talk) else MIN_COMMAND_SCORE):
        is_only_talk = reading.has(talk) and not reading.find("pick")
        return replace(_SMALL_TALK[talk], confidence=reading.score(talk)) if is_only_talk else None
    command = _build_command(act, details)
    unverified = [span for span in reading.spans if span.role not in _VERIFIED_ROLES]
    is_doubtful = (
        scores[runner_up] >= RUNNER_UP_THRESHOLD
        or reading.score("several", "no") >= DOUBT_THRESHOLD
        or reading.find("note")
        or any(span.confidence < MIN_SURE_SPAN_CONFIDENCE for span in unverified)
        or len(reading.text_without(reading.find("text")).split()) > MAX_SURE_WORDS
        or getattr(command, "period", RequestedPeriod()).unclear
    )
    return replace(command, confidence=LIKELY if is_doubtful else min(scores[act], command.confidence))


def _build_command(act: Act, details: "_MessageDetails") -> c.Command:
    match act:
        case "c_customer":
            return cc.FindCustomer(details.contact or details.quoted(*_NAME_ROLES))
        case "c_booking" | "c_diary":
            # Only the business's own names tell "Ana's bookings" from "Mia's bookings".
            if not details.customer and (act == "c_diary" or details.staff):
                return cc.ListBookings(details.period_asked, details.staff)
            return cc.FindBooking(details.booking)
        case "c_move":
            return details.move
        case "c_cancel":
            return cc.CancelBooking(details.booking)
        case "c_free":
            return cc.FindTimes(details.period, details.staff, details.service)
        case "c_block":
            return cc.BlockTime(details.time_off, details.staff or details.quoted(*_NAME_ROLES))
        case "c_away":
            return cc.ReportAbsence(details.time_off, details.staff or details.quoted(*_NAME_ROLES))
        case "c_wiki":
            # An LLM words an answer to a question better than a list of entries does.
            query = details.quoted("text")
            return cc.SearchKnowledge(query or details.reading.text, confidence=1 if query else LIKELY)
        case "c_book":
            return cc.Unsupported("book")
        case "c_undo" | "c_figures":
            return cc.Unsupported("undo" if act == "c_undo" else "figures", confidence=LIKELY)
    return _build_ticket_command(act, details)


def _build_ticket_command(act: Act, details: "_MessageDetails") -> c.Command:
    words = details.untagged
    text = details.quoted("text")
    assignee = details.quoted("staff", "person") or _match_field_value(words, ASSIGNEE_WORDS)
    match act:
        case "c_tickets":
            status = _match_field_value(words, STATUS_FILTER_WORDS)
            priority = _match_field_value(words, PRIORITY_WORDS)
            # With no filter found, one may have been missed.
            confidence = 1 if status or priority or assignee else LIKELY
            return cc.ListTickets(details.period_asked, status, priority, assignee, confidence=confidence)
        case "c_search":
            return cc.SearchTickets(details.period_asked, text or details.quoted(*_NAME_ROLES, "svc"))
        case "c_update":
            status = _match_field_value(words, STATUS_WORDS)
            return cc.UpdateTicket(details.tickets, status, _match_field_value(words, PRIORITY_WORDS))
        case "c_assign":
            return cc.AssignTicket(details.tickets, assignee)
        case "c_comment":
            return cc.CommentOnTicket(details.tickets, text)
        case "c_new":
            return cc.CreateTicket(text)
    return cc.ShowTicket(details.tickets)


class _MessageDetails:
    """What a reading's spans mean at this business."""

    def __init__(self, reading: MessageReading, context: ReaderContext) -> None:
        self.reading = reading
        self.context = context
        self.untagged = reading.text_without([span for span in reading.spans if span.role != "q"])
        self.pick = next((int(str(span.meaning)) for span in reading.find("pick")), None)
        self.contact = next((span.meaning for span in reading.find("email", "phone")), None)
        # A number alone is a place in a list, or the answer to "Which ticket?".
        numbered = reading.text if reading.text.isdecimal() else self.untagged
        self.tickets = cc.TicketClues(extract_ticket_references(numbered), self.pick)

    def quoted(self, *roles: Role) -> str | None:
        return next(map(self._words, self.reading.find(*roles)), None)

    def _words(self, span: Span) -> str:
        words = self.reading.quote(span).strip(' "“”')
        return _POSSESSIVE.sub("", words) if span.role in _NAME_ROLES else words

    def _staff_key(self, span: Span) -> str:
        keys = match_staff_name(self._words(span), self.context.staff)
        return keys[0] if len(keys) == 1 else self._words(span)

    def _is_staff_name(self, span: Span) -> bool:
        words = {*normalized_words(self._words(span))}
        return any(words <= {*normalized_words(" ".join(each.names))} for each in self.context.staff)

    @cached_property
    def _customer_span(self) -> Span | None:
        """The customer's name. The tagger does not know the staff, so it may be tagged as staff."""
        others = [span for span in self.reading.find(*_NAME_ROLES) if not self._is_staff_name(span)]
        guests = [span for span in others if span.role != "staff"]
        strangers = [span for span in others if not match_staff_name(self._words(span), self.context.staff)]
        if self.reading.score("c_move", "c_cancel", "c_booking") >= MIN_COMMAND_SCORE:
            return next(iter(guests + self.reading.find("guest") + strangers), None)
        return next(iter(guests), None)

    @cached_property
    def customer(self) -> str | None:
        return self._words(self._customer_span) if self._customer_span else None

    @cached_property
    def named_staff(self) -> list[str]:
        named = [
            self._staff_key(span)
            for span in self.reading.find(*_NAME_ROLES)
            if span != self._customer_span and (span.role == "staff" or self._is_staff_name(span))
        ]
        # A name that the reader missed must not turn one person's time off into everyone's.
        words = {*normalized_words(self.untagged)}
        return named or [
            each.key for each in self.context.staff if {*normalized_words(each.names[0])[:1]} & words
        ]

    @cached_property
    def staff(self) -> str | None:
        return next(iter(self.named_staff), None)

    @cached_property
    def service(self) -> str | None:
        menu = self.context.services
        spans = self.reading.find("svc")
        tagged = (match_service(self.reading, span, menu, MATCH_THRESHOLD) for span in spans)
        return next(filter(None, (*exact_matches(self.reading.text, menu), *tagged)), None)

    @cached_property
    def period(self) -> RequestedPeriod:
        return extract_period(retag_as_wanted_time(self.reading, "oldwhen"), self.context)

    @cached_property
    def period_asked(self) -> RequestedPeriod:
        reading = retag_as_wanted_time(self.reading, "oldwhen", "otherwhen")
        return extract_queried_period(reading, self.context)

    @cached_property
    def time_off(self) -> RequestedPeriod:
        reading = retag_as_wanted_time(self.reading, "oldwhen", "otherwhen", "notwhen", "after")
        return extract_time_off(reading, self.context)

    @cached_property
    def booking(self) -> cc.BookingClues:
        found = parse_wanted_time(retag_as_wanted_time(self.reading, "oldwhen"), self.context)
        when = found.when if found else None
        return cc.BookingClues(self.customer, when, self.staff, self.service, self.pick)

    @cached_property
    def move(self) -> cc.MoveBooking:
        old = parse_time_spans(self.reading, self.reading.find("oldwhen"), self.context)
        # "Move Ana's 3pm to Ben": with no customer named, the first colleague says whose booking it is.
        has_owner = len(self.named_staff) > 1 or (old and not self.customer)
        owner, others = (self.staff, self.named_staff[1:]) if has_owner else (None, self.named_staff)
        return cc.MoveBooking(
            cc.BookingClues(self.customer, old.when if old else None, owner, self.service, self.pick),
            NewTime(retag_as_wanted_time(self.reading), self.context),
            next(reversed(others), None),
            next(map(self._staff_key, self.reading.find("notstaff")), None),
        )
