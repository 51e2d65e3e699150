"""Tools that list, move, reassign and cancel bookings, find and block times, and cover classes."""

from datetime import date, datetime, time, timedelta
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from deskbell.availability.spans import from_minute, merge_spans, to_minute
from deskbell.availability.visits import build_visit
from deskbell.availability.working_hours import staff_hours, working_periods
from deskbell.bookings.availability import check_date_range, list_free_starts, load_booked_visit
from deskbell.bookings.queries.bookings import get_booking, list_bookings_between
from deskbell.bookings.queries.classes import list_upcoming_sessions
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.schemas import ACTIVE_STATUSES, Booking, BookingStatus, ClassSession, TimeNotFree
from deskbell.bookings.service import BookingService
from deskbell.business_settings.edits import add_time_off
from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.tools.base import (
    ChangeLine,
    ToolInput,
    ToolResult,
    read_tool,
    resolve_service,
    resolve_staff,
    resolve_staff_key,
    write_tool,
)
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.text import pluralize
from deskbell.mail.service import can_send_email
from deskbell.tenants.business import Business, Calendar
from deskbell.tenants.queries import load_business
from deskbell.understanding.vocabulary import normalized_words

MAX_BOOKINGS = 100
MAX_FREE_TIMES = 40
MAX_DISTANCE_FROM_TODAY = timedelta(days=3660)

Name = Annotated[str, Meta(min_length=1, max_length=200)]
TimeOfDay = Annotated[str, Meta(pattern=r"^(([01]?\d|2[0-3]):[0-5]\d|24:00)\Z")]


class BookingBrief(Struct, frozen=True):
    id: UUID
    customer: str
    visit: str
    start: datetime
    status: BookingStatus


class BookingBriefList(Struct, frozen=True):
    ids: list[UUID]
    items: list[BookingBrief]


def summarize_booking(booking: Booking) -> BookingBrief:
    return BookingBrief(booking.id, booking.name, booking.visit, booking.start, booking.status)


def summarize_bookings(bookings: list[Booking]) -> BookingBriefList:
    return BookingBriefList([each.id for each in bookings], [*map(summarize_booking, bookings)])


def local_datetime(caller: CopilotCaller, day: date, clock: str) -> datetime:
    if abs(day - caller.today) > MAX_DISTANCE_FROM_TODAY:
        raise BadInput("Choose a day within ten years of today.")
    hours, minutes = map(int, clock.split(":"))
    return datetime.combine(day, time(), caller.business.zone) + timedelta(hours=hours, minutes=minutes)


class PeriodInput(ToolInput, frozen=True):
    """From a time on the first day to a time on the last."""

    day: date
    last_day: date | None = None
    from_time: TimeOfDay | None = None
    to_time: TimeOfDay | None = None
    staff: Name | None = None

    def bounds(self, caller: CopilotCaller) -> tuple[datetime, datetime]:
        last = self.last_day or self.day
        check_date_range((self.day, last))
        start = local_datetime(caller, self.day, self.from_time or "00:00")
        end = local_datetime(caller, last, self.to_time or "24:00")
        if end <= start:
            raise BadInput("That ends before it begins.")
        return start, end

    def describe_days(self, business: Business) -> str:
        return " to ".join(dict.fromkeys(map(business.labels.day, (self.day, self.last_day or self.day))))

    def describe(self, business: Business) -> str:
        times = f", {self.from_time or '00:00'} to {self.to_time or '24:00'}"
        return self.describe_days(business) + (times if self.from_time or self.to_time else "")


class ListBookingsInput(PeriodInput, frozen=True, tag="list_bookings"):
    """Bookings by start."""

    label = "List bookings"
    customer: Name | None = None
    still_to_come: bool = False


@read_tool(ListBookingsInput, BookingBriefList)
async def list_bookings(caller: CopilotCaller, call: ListBookingsInput) -> ToolResult:
    business = caller.business
    person = resolve_staff(business, call.staff) if call.staff else None
    async with caller.transaction() as tx:
        found = [
            each
            for each in await list_bookings_between(tx, business, *call.bounds(caller))
            if not person or any(line.calendar_id == person.id for line in each.lines)
            if " ".join(normalized_words(call.customer or "")) in " ".join(normalized_words(each.name))
            if not call.still_to_come or (each.status in ACTIVE_STATUSES and each.end > caller.now)
        ]
    number = pluralize(len(found), "booking") if found else "No bookings"
    number += " to come" if call.still_to_come else ""
    text = f"{number}{f' with {person.name}' if person else ''} for {call.describe(business)}."
    more = f" These are the first {MAX_BOOKINGS}." if len(found) > MAX_BOOKINGS else ""
    return ToolResult(text + more, summarize_bookings(found[:MAX_BOOKINGS]), "bookings" if found else None)


class ViewBookingInput(ToolInput, frozen=True, tag="view_booking"):
    """One booking."""

    label = "Show a booking"
    booking: UUID


@read_tool(ViewBookingInput, BookingBrief)
async def view_booking(caller: CopilotCaller, call: ViewBookingInput) -> ToolResult:
    async with caller.transaction() as tx:
        booking = await get_booking(tx, caller.business, call.booking)
    return ToolResult(f"This is {booking.name}’s booking.", summarize_booking(booking), "bookings")


class FreeTimesOfDay(Struct, frozen=True):
    day: date
    times: str


class FoundTimes(Struct, frozen=True):
    day: date | None
    """`day` and `time` are those of the first free time."""
    time: str | None
    days: list[FreeTimesOfDay]
    shown: list[datetime]


class FindTimesInput(PeriodInput, frozen=True, tag="find_times"):
    """Free times for a service, or for moving a booking. Gives the first as day and time."""

    label = "Find free times"
    needs_one_of = ("service", "booking")
    service: Name | None = None
    booking: UUID | None = None


@read_tool(FindTimesInput, FoundTimes)
async def find_times(caller: CopilotCaller, call: FindTimesInput) -> ToolResult:
    business, (start, end) = caller.business, call.bounds(caller)
    staff, days = resolve_staff_key(business, call.staff), (call.day, call.last_day or call.day)
    async with caller.transaction() as tx:
        if call.booking:
            booking = await get_booking(tx, business, call.booking)
            visit = await load_booked_visit(tx, business, booking, staff)
        elif call.service:
            visit = build_visit(business, [(resolve_service(business, call.service).key, staff)])
        else:
            raise BadInput("Say which service the times are for.")
        minutes = await list_free_starts(tx, business, visit, days, caller.now, call.booking)
    free = [each for minute in minutes if start <= (each := from_minute(minute, business.zone)) < end]
    first = free[:MAX_FREE_TIMES]
    by_day = [
        FreeTimesOfDay(day, " ".join(f"{each:%H:%M}" for each in first if each.date() == day))
        for day in sorted({each.date() for each in first})
    ]
    what = f"for {visit.first.name} for {call.describe(business)}"
    if not free:
        return ToolResult(f"No free times {what}.", FoundTimes(None, None, [], []))
    times = FoundTimes(free[0].date(), f"{free[0]:%H:%M}", by_day, first)
    more = f" These are the first {MAX_FREE_TIMES}." if len(free) > MAX_FREE_TIMES else ""
    return ToolResult(f"{pluralize(len(free), 'free time')} {what}.{more}", times, "times")


class BlockTimeInput(PeriodInput, frozen=True, tag="block_time"):
    """Time off, for everyone unless staff is given. Gives the bookings in it, which stay."""

    label = "Block time"


@write_tool(BlockTimeInput, BookingBriefList, role="admin")
async def block_time(caller: CopilotCaller, call: BlockTimeInput) -> ToolResult:
    start, end = call.bounds(caller)
    person = resolve_staff(caller.business, call.staff) if call.staff else None
    when = f"{start:%Y-%m-%d %H:%M} to {end:%Y-%m-%d %H:%M}"
    business = await add_time_off(caller.tx, when, person.key if person else None)
    inside = [
        each
        for each in await list_bookings_between(caller.tx, business, start, end)
        if each.status in ACTIVE_STATUSES and each.end > caller.now
        if not person or any(line.calendar_id == person.id for line in each.lines)
    ]
    who, words = (person and person.name) or "Everyone", call.describe(business)
    changes = [ChangeLine(who, "Time off", after=words)]
    if inside:
        count = pluralize(len(inside), "booking")
        changes.append(ChangeLine(who, f"{count} in that time will stay as booked"))
    text = f"Blocked {words}{f' for {who}' if person else ''}."
    return ToolResult(text, summarize_bookings(inside), changes=tuple(changes))


def _describe_booking(business: Business, booking: Booking) -> str:
    return f"{booking.name}, {booking.service_name}, {business.labels.short_moment(booking.start)}"


async def _open_service(caller: CopilotCaller, *, notify: bool) -> BookingService:
    """Opens a BookingService on the settings as they are now: an earlier step may have blocked time."""
    business = await load_business(caller.tx)
    await lock_bookings(caller.tx)
    return BookingService.for_staff(caller.tx, caller.runtime.settings, business, notify=notify)


def _describe_email(service: BookingService, booking: Booking) -> str:
    if not (settings := service.settings):
        return "The customer gets no email"
    if not booking.email:
        return "Tell the customer yourself: there is no email address"
    if not can_send_email(settings):
        return "Tell the customer yourself: mail is not set up"
    return f"Email to {booking.email}"


class MoveBookingInput(ToolInput, frozen=True, tag="move_booking"):
    """To another time, and emails the customer."""

    label = "Move a booking"
    booking: UUID
    day: date
    time: TimeOfDay
    staff: Name | None = None
    tell_customer: bool = True


@write_tool(MoveBookingInput, BookingBrief)
async def move_booking(caller: CopilotCaller, call: MoveBookingInput) -> ToolResult:
    service = await _open_service(caller, notify=call.tell_customer)
    business, start = service.business, local_datetime(caller, call.day, call.time)
    old, staff = await get_booking(caller.tx, business, call.booking), resolve_staff_key(business, call.staff)
    new = await service.move(old.id, start, staff=staff)
    subject, when = _describe_booking(business, old), business.labels.short_moment
    facts = [("Time", when(old.start), when(new.start)), ("With", old.staff_name, new.staff_name)]
    changes = [ChangeLine(subject, what, before, after) for what, before, after in facts if before != after]
    changes.append(ChangeLine(subject, _describe_email(service, new)))
    return ToolResult(
        f"Moved {new.name} to {when(new.start)}.", summarize_booking(new), "bookings", tuple(changes)
    )


class ReassignedBookings(Struct, frozen=True):
    moved: list[UUID]
    not_moved: list[UUID]


class ReassignBookingsInput(ToolInput, frozen=True, tag="reassign_bookings"):
    """At the same times, to `to` or whoever is free, and emails the customers. Class seats stay."""

    label = "Give bookings to someone else"
    bookings: Annotated[list[UUID], Meta(min_length=1, max_length=MAX_BOOKINGS)]
    instead_of: Name | None = None
    to: Name | None = None
    tell_customers: bool = True


@write_tool(ReassignBookingsInput, ReassignedBookings)
async def reassign_bookings(caller: CopilotCaller, call: ReassignBookingsInput) -> ToolResult:
    service = await _open_service(caller, notify=call.tell_customers)
    business, tx = service.business, caller.tx
    to, away = resolve_staff_key(business, call.to), resolve_staff_key(business, call.instead_of)
    done, changes = ReassignedBookings([], []), list[ChangeLine]()
    for booking_id in dict.fromkeys(call.bookings):
        old = await get_booking(tx, business, booking_id)
        subject = _describe_booking(business, old)
        try:
            async with tx.savepoint():
                new = await service.reassign(old.id, to, instead_of=away)
                if away and any(line.staff == away for line in new.lines):
                    raise Conflict("Nobody else can take all of this booking.")
        except (Conflict, BadInput) as error:
            busy = "They are not free then." if to else "Nobody else is free then."
            reason = busy if isinstance(error, TimeNotFree) else error
            done.not_moved.append(old.id)
            changes.append(ChangeLine(subject, f"Can’t be moved, and stays as it is. {reason}", warns=True))
            continue
        done.moved.append(old.id)
        email = _describe_email(service, new)
        changes += [ChangeLine(subject, "With", old.staff_name, new.staff_name), ChangeLine(subject, email)]
    left = f", and left {len(done.not_moved)} that can’t be moved" if done.not_moved else ""
    return ToolResult(f"Moved {pluralize(len(done.moved), 'booking')}{left}.", done, changes=tuple(changes))


class CancelBookingInput(ToolInput, frozen=True, tag="cancel_booking"):
    """Cancels it, and emails the customer."""

    label = "Cancel a booking"
    booking: UUID
    tell_customer: bool = True


@write_tool(CancelBookingInput, BookingBrief)
async def cancel_booking(caller: CopilotCaller, call: CancelBookingInput) -> ToolResult:
    service = await _open_service(caller, notify=call.tell_customer)
    business = service.business
    old = await get_booking(caller.tx, business, call.booking)
    new, subject = await service.cancel(old.id), _describe_booking(business, old)
    changes = [ChangeLine(subject, "Status", old.status.replace("_", " "), "cancelled")]
    if old.deposit and old.deposit.status == "paid":
        refund = business.labels.price(old.deposit.amount, old.currency)
        changes.append(ChangeLine(subject, "Refund", after=refund))
    changes.append(ChangeLine(subject, _describe_email(service, new)))
    return ToolResult(f"Cancelled {new.name}’s booking.", summarize_booking(new), "bookings", tuple(changes))


class CoveredClasses(Struct, frozen=True):
    covered: list[UUID]
    not_covered: list[UUID]
    shown: list[UUID]
    """The bookings that changed, by which erasing a customer finds this result."""


class CoverClassesInput(PeriodInput, frozen=True, tag="cover_classes"):
    """Gives staff's classes to `to` or another teacher who is free, and emails those who are coming."""

    label = "Find substitutes for classes"
    needs_one_of = ("staff",)
    to: Name | None = None
    tell_customers: bool = True


async def list_classes_to_cover(
    caller: CopilotCaller, tx: Transaction, call: CoverClassesInput
) -> list[ClassSession]:
    if not call.staff:
        raise BadInput("Say whose classes need a substitute.")
    away = resolve_staff(caller.business, call.staff)
    start, end = call.bounds(caller)
    return await list_upcoming_sessions(tx, caller.business, away.id, start, end, caller.now)


def _is_at_work(business: Business, teacher: Calendar, session: ClassSession) -> bool:
    """A class may lie outside the opening hours, so only hours of their own rule someone out."""
    if (hours := staff_hours(teacher)) is None:
        return True
    periods = merge_spans(working_periods(business, hours, (session.start.date(), session.end.date())))
    return any(a <= to_minute(session.start) and to_minute(session.end) <= b for a, b in periods)


async def _assign_substitute(
    service: BookingService, session: ClassSession, to: str | None
) -> tuple[Calendar, list[Booking]]:
    """Gives the session to `to`, or else to a free teacher who teaches it and is at work then."""
    business = service.business
    able = business.calendars_for(business.service(session.service))
    at_work = (each for each in able if _is_at_work(business, each, session))
    for teacher in [resolve_staff(business, to)] if to else at_work:
        if teacher.key and teacher.id != session.calendar_id:
            try:
                return teacher, await service.substitute_teacher(session.id, teacher.key)
            except Conflict:
                if to:
                    raise
    raise Conflict("Nobody else is free then." if len(able) > 1 else "Nobody else teaches it.")


@write_tool(CoverClassesInput, CoveredClasses)
async def cover_classes(caller: CopilotCaller, call: CoverClassesInput) -> ToolResult:
    service = await _open_service(caller, notify=call.tell_customers)
    business = service.business
    done, changes = CoveredClasses([], [], []), list[ChangeLine]()
    for session in await list_classes_to_cover(caller, caller.tx, call):
        subject = f"{session.service_name}, {business.labels.short_moment(session.start)}"
        try:
            teacher, seats = await _assign_substitute(service, session, call.to)
        except Conflict as error:
            done.not_covered.append(session.id)
            changes.append(ChangeLine(subject, f"Has no substitute, and stays as it is. {error}", warns=True))
            continue
        done.covered.append(session.id)
        changes.append(ChangeLine(subject, "With", session.staff_name, teacher.name))
        for seat in seats:
            done.shown.append(seat.id)
            changes.append(ChangeLine(subject, seat.name, after=_describe_email(service, seat)))
    total = pluralize(len(done.covered) + len(done.not_covered), "class session")
    return ToolResult(f"Found a substitute for {len(done.covered)} of {total}.", done, changes=tuple(changes))


BOOKING_TOOLS = (
    list_bookings,
    view_booking,
    find_times,
    block_time,
    move_booking,
    reassign_bookings,
    cancel_booking,
    cover_classes,
)
