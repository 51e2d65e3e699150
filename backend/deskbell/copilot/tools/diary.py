"""What is booked, what is free, and blocking time."""

from datetime import date, datetime, time, timedelta
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from deskbell.copilot.caller import Caller
from deskbell.copilot.commands import Command, reads, writes
from deskbell.copilot.results import Change, Result
from deskbell.copilot.tools.naming import key_of, person_named, service_named
from deskbell.infra.errors import BadInput
from deskbell.infra.text import counted
from deskbell.scheduling.as_booked import booked_visit
from deskbell.scheduling.availability import check_days, list_free_starts
from deskbell.scheduling.booking import STANDING, Booking, bookings_between, get_booking
from deskbell.scheduling.needs import visit_of
from deskbell.scheduling.spans import moment_of
from deskbell.scheduling.tables import BookingStatus
from deskbell.setup.schedule import add_time_off
from deskbell.tenants.business import Business
from deskbell.understanding.matcher import words_in

MOST_BOOKINGS = 100
MOST_TIMES = 40
FURTHEST = timedelta(days=3660)

Name = Annotated[str, Meta(min_length=1, max_length=200)]
Clock = Annotated[str, Meta(pattern=r"^(([01]?\d|2[0-3]):[0-5]\d|24:00)\Z")]


class BookingRow(Struct, frozen=True):
    id: UUID
    customer: str
    visit: str
    start: datetime
    status: BookingStatus


class Bookings(Struct, frozen=True):
    ids: list[UUID]
    items: list[BookingRow]


def row_of(booking: Booking) -> BookingRow:
    return BookingRow(booking.id, booking.name, booking.visit, booking.start, booking.status)


def bookings_of(found: list[Booking]) -> Bookings:
    return Bookings([each.id for each in found], [*map(row_of, found)])


def moment_at(caller: Caller, day: date, clock: str) -> datetime:
    if abs(day - caller.today) > FURTHEST:
        raise BadInput("Choose a day within ten years of today.")
    hours, minutes = map(int, clock.split(":"))
    return datetime.combine(day, time(), caller.business.zone) + timedelta(hours=hours, minutes=minutes)


class Stretch(Command, frozen=True):
    """From a time on the first day to a time on the last."""

    day: date
    last_day: date | None = None
    from_time: Clock | None = None
    to_time: Clock | None = None
    staff: Name | None = None

    def edges(self, caller: Caller) -> tuple[datetime, datetime]:
        last = self.last_day or self.day
        check_days((self.day, last))
        start = moment_at(caller, self.day, self.from_time or "00:00")
        end = moment_at(caller, last, self.to_time or "24:00")
        if end <= start:
            raise BadInput("That ends before it begins.")
        return start, end

    def in_words(self, business: Business) -> str:
        days = " to ".join(dict.fromkeys(map(business.labels.day, (self.day, self.last_day or self.day))))
        part = f", {self.from_time or '00:00'} to {self.to_time or '24:00'}"
        return days + (part if self.from_time or self.to_time else "")


class ListBookings(Stretch, frozen=True, tag="list_bookings"):
    """Bookings by start."""

    label = "List bookings"
    customer: Name | None = None
    still_to_come: bool = False


@reads(ListBookings, Bookings)
async def list_bookings(caller: Caller, call: ListBookings) -> Result:
    business = caller.business
    person = person_named(business, call.staff) if call.staff else None
    async with caller.transaction() as tx:
        found = [
            each
            for each in await bookings_between(tx, business, *call.edges(caller))
            if not person or any(line.calendar_id == person.id for line in each.lines)
            if " ".join(words_in(call.customer or "")) in " ".join(words_in(each.name))
            if not call.still_to_come or (each.status in STANDING and each.end > caller.now)
        ]
    number = counted(len(found), "booking") if found else "No bookings"
    number += " to come" if call.still_to_come else ""
    text = f"{number}{f' with {person.name}' if person else ''} for {call.in_words(business)}."
    more = f" These are the first {MOST_BOOKINGS}." if len(found) > MOST_BOOKINGS else ""
    return Result(text + more, bookings_of(found[:MOST_BOOKINGS]), "bookings" if found else None)


class ViewBooking(Command, frozen=True, tag="view_booking"):
    """One booking."""

    label = "Show a booking"
    booking: UUID


@reads(ViewBooking, BookingRow)
async def view_booking(caller: Caller, call: ViewBooking) -> Result:
    async with caller.transaction() as tx:
        booking = await get_booking(tx, caller.business, call.booking)
    return Result(f"This is {booking.name}’s booking.", row_of(booking), "bookings")


class FreeDay(Struct, frozen=True):
    day: date
    times: str


class FreeTimes(Struct, frozen=True):
    day: date | None
    """With `time`, the first that is free."""
    time: str | None
    days: list[FreeDay]
    shown: list[datetime]


class FindTimes(Stretch, frozen=True, tag="find_times"):
    """Free times for a service, or for moving a booking. Gives the first as day and time."""

    label = "Find free times"
    needs_one_of = ("service", "booking")
    service: Name | None = None
    booking: UUID | None = None


@reads(FindTimes, FreeTimes)
async def find_times(caller: Caller, call: FindTimes) -> Result:
    business, (start, end) = caller.business, call.edges(caller)
    staff, days = key_of(business, call.staff), (call.day, call.last_day or call.day)
    async with caller.transaction() as tx:
        if call.booking:
            visit = await booked_visit(tx, business, await get_booking(tx, business, call.booking), staff)
        elif call.service:
            visit = visit_of(business, [(service_named(business, call.service).key, staff)])
        else:
            raise BadInput("Say which service the times are for.")
        minutes = await list_free_starts(tx, business, visit, days, caller.now, call.booking)
    free = [each for minute in minutes if start <= (each := moment_of(minute, business.zone)) < end]
    first = free[:MOST_TIMES]
    by_day = [
        FreeDay(day, " ".join(f"{each:%H:%M}" for each in first if each.date() == day))
        for day in sorted({each.date() for each in first})
    ]
    what = f"for {visit.first.name} for {call.in_words(business)}"
    if not free:
        return Result(f"No free times {what}.", FreeTimes(None, None, [], []))
    times = FreeTimes(free[0].date(), f"{free[0]:%H:%M}", by_day, first)
    more = f" These are the first {MOST_TIMES}." if len(free) > MOST_TIMES else ""
    return Result(f"{counted(len(free), 'free time')} {what}.{more}", times, "times")


class BlockTime(Stretch, frozen=True, tag="block_time"):
    """Time off, for everyone unless staff is given. Gives the bookings in it, which stay."""

    label = "Block time"


@writes(BlockTime, Bookings, role="admin")
async def block_time(caller: Caller, call: BlockTime) -> Result:
    start, end = call.edges(caller)
    person = person_named(caller.business, call.staff) if call.staff else None
    when = f"{start:%Y-%m-%d %H:%M} to {end:%Y-%m-%d %H:%M}"
    business = await add_time_off(caller.tx, when, person.key if person else None)
    inside = [
        each
        for each in await bookings_between(caller.tx, business, start, end)
        if each.status in STANDING and each.end > caller.now
        if not person or any(line.calendar_id == person.id for line in each.lines)
    ]
    who, words = (person and person.name) or "Everyone", call.in_words(business)
    changes = [Change(who, "Time off", after=words)]
    if inside:
        changes.append(Change(who, f"{counted(len(inside), 'booking')} in that time will stay as booked"))
    text = f"Blocked {words}{f' for {who}' if person else ''}."
    return Result(text, bookings_of(inside), changes=tuple(changes))


TOOLS = (list_bookings, view_booking, find_times, block_time)
