"""Tools that list bookings, find free times and block time."""

from datetime import date, datetime, time, timedelta
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from deskbell.availability.spans import from_minute
from deskbell.availability.visits import build_visit
from deskbell.bookings.availability import check_date_range, list_free_starts, load_booked_visit
from deskbell.bookings.queries.bookings import get_booking, list_bookings_between
from deskbell.bookings.schemas import ACTIVE_STATUSES, Booking, BookingStatus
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
from deskbell.infra.errors import BadInput
from deskbell.infra.text import pluralize
from deskbell.tenants.business import Business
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


def to_booking_brief(booking: Booking) -> BookingBrief:
    return BookingBrief(booking.id, booking.name, booking.visit, booking.start, booking.status)


def to_booking_brief_list(found: list[Booking]) -> BookingBriefList:
    return BookingBriefList([each.id for each in found], [*map(to_booking_brief, found)])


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

    def describe(self, business: Business) -> str:
        days = " to ".join(dict.fromkeys(map(business.labels.day, (self.day, self.last_day or self.day))))
        part = f", {self.from_time or '00:00'} to {self.to_time or '24:00'}"
        return days + (part if self.from_time or self.to_time else "")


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
    return ToolResult(text + more, to_booking_brief_list(found[:MAX_BOOKINGS]), "bookings" if found else None)


class ViewBookingInput(ToolInput, frozen=True, tag="view_booking"):
    """One booking."""

    label = "Show a booking"
    booking: UUID


@read_tool(ViewBookingInput, BookingBrief)
async def view_booking(caller: CopilotCaller, call: ViewBookingInput) -> ToolResult:
    async with caller.transaction() as tx:
        booking = await get_booking(tx, caller.business, call.booking)
    return ToolResult(f"This is {booking.name}’s booking.", to_booking_brief(booking), "bookings")


class FreeTimesOfDay(Struct, frozen=True):
    day: date
    times: str


class FoundTimes(Struct, frozen=True):
    day: date | None
    """With `time`, the first that is free."""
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
            visit = await load_booked_visit(
                tx, business, await get_booking(tx, business, call.booking), staff
            )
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
        changes.append(
            ChangeLine(who, f"{pluralize(len(inside), 'booking')} in that time will stay as booked")
        )
    text = f"Blocked {words}{f' for {who}' if person else ''}."
    return ToolResult(text, to_booking_brief_list(inside), changes=tuple(changes))


CALENDAR_TOOLS = (list_bookings, view_booking, find_times, block_time)
