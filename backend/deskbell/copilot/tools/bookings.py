"""Bookings."""

from datetime import date, datetime
from uuid import UUID

from msgspec import Struct

from deskbell.copilot.caller import Caller
from deskbell.copilot.commands import Command, reads, writes
from deskbell.copilot.results import Change, Result
from deskbell.scheduling.booking import Booking, bookings_between
from deskbell.scheduling.changing import cancel
from deskbell.scheduling.spans import moment_of, whole_days


class BookingRow(Struct, frozen=True):
    id: UUID
    customer: str
    visit: str
    start: datetime


class Bookings(Struct, frozen=True):
    ids: list[UUID]
    items: list[BookingRow]


def _row(booking: Booking) -> BookingRow:
    return BookingRow(booking.id, booking.name, booking.visit, booking.start)


class ListBookings(Command, frozen=True, tag="list_bookings"):
    """The bookings of a day."""

    label = "List bookings"
    day: date


@reads(ListBookings, Bookings)
async def list_bookings(caller: Caller, call: ListBookings) -> Result:
    start, end = map(moment_of, whole_days(call.day, call.day, caller.business.zone))
    async with caller.transaction() as tx:
        rows = [*map(_row, await bookings_between(tx, caller.business, start, end))]
    return Result(f"Bookings that day: {len(rows)}.", Bookings([row.id for row in rows], rows), "bookings")


class CancelBooking(Command, frozen=True, tag="cancel_booking"):
    """Cancels a booking. Its customer is told."""

    label = "Cancel a booking"
    booking: UUID


@writes(CancelBooking, BookingRow)
async def cancel_booking(caller: Caller, call: CancelBooking) -> Result:
    booking = await cancel(caller.tx, caller.business, call.booking)
    when = caller.business.labels.short_moment(booking.start)
    change = Change(f"{booking.name}, {booking.visit}, {when}", "Cancelled")
    return Result(f"Cancelled {booking.name}’s booking.", _row(booking), changes=(change,))


TOOLS = (list_bookings, cancel_booking)
