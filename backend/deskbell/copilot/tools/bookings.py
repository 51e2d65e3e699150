"""Moving, handing over and cancelling bookings."""

from datetime import date
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from deskbell.copilot.caller import Caller
from deskbell.copilot.commands import Command, writes
from deskbell.copilot.results import Change, Result
from deskbell.copilot.tools.diary import MOST_BOOKINGS, BookingRow, Clock, Name, moment_at, row_of
from deskbell.copilot.tools.naming import key_of
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.text import counted
from deskbell.mail.outbox import can_send
from deskbell.scheduling.booking import Booking, get_booking
from deskbell.scheduling.occupying import TimeNotFree, lock_calendars
from deskbell.scheduling.service import BookingService
from deskbell.tenants.business import Business, load_business


def _subject(business: Business, booking: Booking) -> str:
    return f"{booking.name}, {booking.service_name}, {business.labels.short_moment(booking.start)}"


async def service_for(caller: Caller, *, notify: bool) -> BookingService:
    """With the settings as they are now: an earlier step may have blocked time."""
    business = await load_business(caller.tx)
    await lock_calendars(caller.tx)
    return BookingService.for_staff(caller.tx, caller.runtime.settings, business, notify=notify)


def how_told(service: BookingService, booking: Booking) -> str:
    if not (settings := service.settings):
        return "The customer gets no email"
    if not booking.email:
        return "Tell the customer yourself: there is no email address"
    return (
        f"Email to {booking.email}"
        if can_send(settings)
        else "Tell the customer yourself: mail is not set up"
    )


class MoveBooking(Command, frozen=True, tag="move_booking"):
    """To another time, and emails the customer."""

    label = "Move a booking"
    booking: UUID
    day: date
    time: Clock
    staff: Name | None = None
    tell_customer: bool = True


@writes(MoveBooking, BookingRow)
async def move_booking(caller: Caller, call: MoveBooking) -> Result:
    service = await service_for(caller, notify=call.tell_customer)
    business, start = service.business, moment_at(caller, call.day, call.time)
    old, staff = await get_booking(caller.tx, business, call.booking), key_of(business, call.staff)
    new = await service.move(old.id, start, staff=staff)
    subject, when = _subject(business, old), business.labels.short_moment
    facts = [("Time", when(old.start), when(new.start)), ("With", old.staff_name, new.staff_name)]
    changes = [Change(subject, what, before, after) for what, before, after in facts if before != after]
    changes.append(Change(subject, how_told(service, new)))
    return Result(f"Moved {new.name} to {when(new.start)}.", row_of(new), "bookings", tuple(changes))


class Reassigned(Struct, frozen=True):
    moved: list[UUID]
    not_moved: list[UUID]


class ReassignBookings(Command, frozen=True, tag="reassign_bookings"):
    """At the same times, to `to` or whoever is free, and emails the customers. Class seats stay."""

    label = "Give bookings to someone else"
    bookings: Annotated[list[UUID], Meta(min_length=1, max_length=MOST_BOOKINGS)]
    instead_of: Name | None = None
    to: Name | None = None
    tell_customers: bool = True


@writes(ReassignBookings, Reassigned)
async def reassign_bookings(caller: Caller, call: ReassignBookings) -> Result:
    service = await service_for(caller, notify=call.tell_customers)
    business, tx = service.business, caller.tx
    to, away = key_of(business, call.to), key_of(business, call.instead_of)
    done, changes = Reassigned([], []), list[Change]()
    for booking_id in dict.fromkeys(call.bookings):
        old = await get_booking(tx, business, booking_id)
        subject = _subject(business, old)
        try:
            async with tx.all_or_nothing():
                new = await service.reassign(old.id, to, instead_of=away)
                if away and any(line.staff == away for line in new.lines):
                    raise Conflict("Nobody else can take all of this booking.")
        except (Conflict, BadInput) as refusal:
            busy = "They are not free then." if to else "Nobody else is free then."
            why = busy if isinstance(refusal, TimeNotFree) else refusal
            done.not_moved.append(old.id)
            changes.append(Change(subject, f"Can’t be moved, and stays as it is. {why}", warns=True))
            continue
        done.moved.append(old.id)
        told = how_told(service, new)
        changes += [Change(subject, "With", old.staff_name, new.staff_name), Change(subject, told)]
    left = f", and left {len(done.not_moved)} that can’t be moved" if done.not_moved else ""
    return Result(f"Moved {counted(len(done.moved), 'booking')}{left}.", done, changes=tuple(changes))


class CancelBooking(Command, frozen=True, tag="cancel_booking"):
    """Cancels it, and emails the customer."""

    label = "Cancel a booking"
    booking: UUID
    tell_customer: bool = True


@writes(CancelBooking, BookingRow)
async def cancel_booking(caller: Caller, call: CancelBooking) -> Result:
    service = await service_for(caller, notify=call.tell_customer)
    business = service.business
    old = await get_booking(caller.tx, business, call.booking)
    new, subject = await service.cancel(old.id), _subject(business, old)
    changes = [Change(subject, "Status", old.status.replace("_", " "), "cancelled")]
    if old.deposit and old.deposit.status == "paid":
        changes.append(
            Change(subject, "Refund", after=business.labels.price(old.deposit.amount, old.currency))
        )
    changes.append(Change(subject, how_told(service, new)))
    return Result(f"Cancelled {new.name}’s booking.", row_of(new), "bookings", tuple(changes))


TOOLS = (move_booking, reassign_bookings, cancel_booking)
