"""Tools that move, reassign and cancel bookings, and find substitutes for classes."""

from datetime import date
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from deskbell.availability.spans import merge_spans, to_minute
from deskbell.availability.working_hours import staff_hours, working_periods
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.queries.classes import find_sessions
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.schemas import Booking, ClassSession, TimeNotFree
from deskbell.bookings.service import BookingService
from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.tools.base import (
    ChangeLine,
    ToolInput,
    ToolResult,
    resolve_staff,
    resolve_staff_key,
    write_tool,
)
from deskbell.copilot.tools.calendar import (
    MAX_BOOKINGS,
    BookingBrief,
    Name,
    PeriodInput,
    TimeOfDay,
    local_datetime,
    to_booking_brief,
)
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.text import pluralize
from deskbell.mail.service import can_send_email
from deskbell.tenants.business import Business, Calendar
from deskbell.tenants.queries import load_business

_UPCOMING_SESSIONS = """NOT s.cancelled AND s.calendar_id = $2 AND s.starts_at > $1 AND s.starts_at < $4
              AND s.starts_at + s.minutes * interval '1 minute' > $3"""


def _describe_booking(business: Business, booking: Booking) -> str:
    return f"{booking.name}, {booking.service_name}, {business.labels.short_moment(booking.start)}"


async def open_booking_service(caller: CopilotCaller, *, notify: bool) -> BookingService:
    """With the settings as they are now: an earlier step may have blocked time."""
    business = await load_business(caller.tx)
    await lock_bookings(caller.tx)
    return BookingService.for_staff(caller.tx, caller.runtime.settings, business, notify=notify)


def describe_notification(service: BookingService, booking: Booking) -> str:
    if not (settings := service.settings):
        return "The customer gets no email"
    if not booking.email:
        return "Tell the customer yourself: there is no email address"
    return (
        f"Email to {booking.email}"
        if can_send_email(settings)
        else "Tell the customer yourself: mail is not set up"
    )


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
    service = await open_booking_service(caller, notify=call.tell_customer)
    business, start = service.business, local_datetime(caller, call.day, call.time)
    old, staff = await get_booking(caller.tx, business, call.booking), resolve_staff_key(business, call.staff)
    new = await service.move(old.id, start, staff=staff)
    subject, when = _describe_booking(business, old), business.labels.short_moment
    facts = [("Time", when(old.start), when(new.start)), ("With", old.staff_name, new.staff_name)]
    changes = [ChangeLine(subject, what, before, after) for what, before, after in facts if before != after]
    changes.append(ChangeLine(subject, describe_notification(service, new)))
    return ToolResult(
        f"Moved {new.name} to {when(new.start)}.", to_booking_brief(new), "bookings", tuple(changes)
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
    service = await open_booking_service(caller, notify=call.tell_customers)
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
        except (Conflict, BadInput) as refusal:
            busy = "They are not free then." if to else "Nobody else is free then."
            why = busy if isinstance(refusal, TimeNotFree) else refusal
            done.not_moved.append(old.id)
            changes.append(ChangeLine(subject, f"Can’t be moved, and stays as it is. {why}", warns=True))
            continue
        done.moved.append(old.id)
        told = describe_notification(service, new)
        changes += [ChangeLine(subject, "With", old.staff_name, new.staff_name), ChangeLine(subject, told)]
    left = f", and left {len(done.not_moved)} that can’t be moved" if done.not_moved else ""
    return ToolResult(f"Moved {pluralize(len(done.moved), 'booking')}{left}.", done, changes=tuple(changes))


class CancelBookingInput(ToolInput, frozen=True, tag="cancel_booking"):
    """Cancels it, and emails the customer."""

    label = "Cancel a booking"
    booking: UUID
    tell_customer: bool = True


@write_tool(CancelBookingInput, BookingBrief)
async def cancel_booking(caller: CopilotCaller, call: CancelBookingInput) -> ToolResult:
    service = await open_booking_service(caller, notify=call.tell_customer)
    business = service.business
    old = await get_booking(caller.tx, business, call.booking)
    new, subject = await service.cancel(old.id), _describe_booking(business, old)
    changes = [ChangeLine(subject, "Status", old.status.replace("_", " "), "cancelled")]
    if old.deposit and old.deposit.status == "paid":
        changes.append(
            ChangeLine(subject, "Refund", after=business.labels.price(old.deposit.amount, old.currency))
        )
    changes.append(ChangeLine(subject, describe_notification(service, new)))
    return ToolResult(f"Cancelled {new.name}’s booking.", to_booking_brief(new), "bookings", tuple(changes))


BOOKING_TOOLS = (move_booking, reassign_bookings, cancel_booking)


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
    return await find_sessions(
        tx, caller.business, caller.now, _UPCOMING_SESSIONS, away.id, *call.bounds(caller)
    )


def _is_at_work(business: Business, teacher: Calendar, session: ClassSession) -> bool:
    """A class may lie outside the opening hours, so only hours of their own rule someone out."""
    if (hours := staff_hours(teacher)) is None:
        return True
    periods = merge_spans(working_periods(business, hours, (session.start.date(), session.end.date())))
    return any(a <= to_minute(session.start) and to_minute(session.end) <= b for a, b in periods)


async def _assign_substitute(
    service: BookingService, session: ClassSession, to: str | None
) -> tuple[Calendar, list[Booking]]:
    """Only an owner's own choice may be someone who does not teach it, or is outside their hours."""
    business = service.business
    able = business.calendars_for(business.service(session.service))
    teachers = [resolve_staff(business, to)] if to else [x for x in able if _is_at_work(business, x, session)]
    for teacher in teachers:
        if teacher.key and teacher.id != session.calendar_id:
            try:
                return teacher, await service.substitute_teacher(session.id, teacher.key)
            except Conflict:
                if to:
                    raise
    raise Conflict("Nobody else is free then." if len(able) > 1 else "Nobody else teaches it.")


@write_tool(CoverClassesInput, CoveredClasses)
async def cover_classes(caller: CopilotCaller, call: CoverClassesInput) -> ToolResult:
    service = await open_booking_service(caller, notify=call.tell_customers)
    business, done, changes = service.business, CoveredClasses([], [], []), list[ChangeLine]()
    for session in await list_classes_to_cover(caller, caller.tx, call):
        subject = f"{session.service_name}, {business.labels.short_moment(session.start)}"
        try:
            teacher, seats = await _assign_substitute(service, session, call.to)
        except Conflict as refusal:
            done.not_covered.append(session.id)
            changes.append(
                ChangeLine(subject, f"Has no substitute, and stays as it is. {refusal}", warns=True)
            )
            continue
        done.covered.append(session.id)
        changes.append(ChangeLine(subject, "With", session.staff_name, teacher.name))
        for seat in seats:
            done.shown.append(seat.id)
            changes.append(ChangeLine(subject, seat.name, after=describe_notification(service, seat)))
    total = pluralize(len(done.covered) + len(done.not_covered), "class session")
    return ToolResult(f"Found a substitute for {len(done.covered)} of {total}.", done, changes=tuple(changes))


CLASS_TOOLS = (cover_classes,)
