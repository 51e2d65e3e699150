"""The writes behind service.py's changes to a booking: its status, time, details and note."""

from datetime import datetime

from deskbell.availability.spans import from_minute
from deskbell.availability.visits import Visit, VisitPart, VisitPlan
from deskbell.bookings.availability import find_plan, load_booked_visit
from deskbell.bookings.cancellation_policy import cancel_deposit
from deskbell.bookings.queries.bookings import booking_time_columns, get_booking
from deskbell.bookings.queries.busy_times import delete_occupancies, insert_occupancies
from deskbell.bookings.queries.classes import get_session
from deskbell.bookings.schemas import Booking, BookingAnswer, BookingDetails, BookingStatus, TimeNotFree
from deskbell.database.transaction import Transaction
from deskbell.infra.codec import to_json
from deskbell.infra.errors import Conflict
from deskbell.tenants.business import Business, Calendar
from deskbell.webhooks.deliveries import emit_webhook_event

_UPDATE_DETAILS = """
    UPDATE bookings SET name = $2, email = $3, phone = $4, seats = $5, answers = $6::text::jsonb,
                        sequence = sequence + was_confirmed::int,
                        readdressed = readdressed OR lower(email) <> lower(coalesce($3::varchar, '')) IS TRUE
    WHERE id = $1
"""


async def set_status(
    tx: Transaction, booking: Booking, status: BookingStatus, *, keep_deposit: bool = False
) -> None:
    if status == "cancelled" and booking.deposit:
        await cancel_deposit(tx, booking.id, booking.deposit, keep=keep_deposit)
    if status in ("cancelled", "no_show"):
        await delete_occupancies(tx, booking.id)
    await tx.sql.execute(
        """UPDATE bookings SET status = $2, was_confirmed = was_confirmed OR $2 = 'confirmed',
                               sequence = sequence + (was_confirmed AND $2 IN ('confirmed', 'cancelled'))::int
           WHERE id = $1""",
        *(booking.id, status),
    )


async def undo_no_show(tx: Transaction, business: Business, booking: Booking, now: datetime) -> None:
    """Of a no-show: its seats, or its own people, even if they have left since, and any free units."""
    gone = Conflict("Its time has gone to someone else since, so it stays a no-show.")
    if booking.session_id:
        session = await get_session(tx, business, booking.session_id, now)
        if session.cancelled:
            raise Conflict("This session is cancelled.")
        if session.seats_taken + booking.seats > session.seats:
            raise gone
        return
    parts = zip((await load_booked_visit(tx, business, booking)).parts, booking.lines, strict=True)
    visit = Visit([VisitPart(part.service, [Calendar(line.calendar_id, None)]) for part, line in parts])
    try:
        plan = await find_plan(tx, business, visit, booking.start, now, rules="overlap")
    except TimeNotFree:
        raise gone from None
    async with tx.savepoint():
        await insert_occupancies(tx, plan.occupied, booking_id=booking.id)


async def apply_plan(
    tx: Transaction, booking: Booking, plan: VisitPlan, status: BookingStatus, *, overridden: bool
) -> None:
    async with tx.savepoint():
        await delete_occupancies(tx, booking.id)
        await insert_occupancies(tx, plan.occupied, booking_id=booking.id)
    await tx.sql.executemany(
        """UPDATE booking_lines SET calendar_id = $3, starts_at = $4, minutes = $5
           WHERE booking_id = $1 AND position = $2""",
        [
            (booking.id, position, line.calendar.id, from_minute(line.start), line.service.minutes)
            for position, line in enumerate(plan.lines)
        ],
    )
    await tx.sql.execute(
        """UPDATE bookings SET starts_at = $2, ends_at = $3, arrives_from = $4, arrives_by = $5, status = $6,
                               session_id = $7, overridden = $8, accepted_clashes = NULL,
                               sequence = sequence + was_confirmed::int
           WHERE id = $1""",
        *(booking.id, *booking_time_columns(plan), status, plan.session_id, overridden),
    )


def booking_details(booking: Booking) -> BookingDetails:
    return BookingDetails(**{name: getattr(booking, name) for name in BookingDetails.__struct_fields__})


def booking_address(booking: Booking) -> str | None:
    return next((each.value for each in booking.answers if each.kind == "address"), None)


def find_answer(booking: Booking, label: str) -> str | None:
    return next((each.value for each in booking.answers if (each.label, each.kind) == (label, "text")), None)


def replace_answer(answers: tuple[BookingAnswer, ...], new: BookingAnswer) -> tuple[BookingAnswer, ...]:
    """In place of the first with its label and kind, or else at the end."""
    for index, each in enumerate(answers):
        if (each.label, each.kind) == (new.label, new.kind):
            return (*answers[:index], new, *answers[index + 1 :])
    return (*answers, new)


async def max_seats(tx: Transaction, business: Business, booking: Booking, now: datetime) -> int:
    """Its own, and those that are on sale. To act on it, call under the lock."""
    if not booking.session_id:
        return booking.seats
    session = await get_session(tx, business, booking.session_id, now)
    one_more = Visit((await load_booked_visit(tx, business, booking)).parts)
    try:
        await find_plan(tx, business, one_more, booking.start, now, rules="off_grid")
    except TimeNotFree:
        return booking.seats
    return booking.seats + max(session.seats - session.seats_taken, 0)


async def update_details(
    tx: Transaction, business: Business, old: Booking, details: BookingDetails, now: datetime
) -> None:
    """Call under the lock."""
    if details.seats > old.seats and details.seats > await max_seats(tx, business, old, now):
        raise TimeNotFree
    await tx.sql.execute(
        _UPDATE_DETAILS,
        old.id,
        details.name,
        details.email,
        details.phone,
        details.seats,
        to_json(details.answers),
    )


async def update_note(tx: Transaction, business: Business, booking: Booking, note: BookingAnswer) -> Booking:
    """Call under the lock."""
    change = "UPDATE bookings SET answers = $2::text::jsonb WHERE id = $1"
    await tx.sql.execute(change, booking.id, to_json(replace_answer(booking.answers, note)))
    new = await get_booking(tx, business, booking.id)
    tx.notify(business.id)
    if new.was_confirmed:
        await emit_webhook_event(tx, "booking.updated", new.id, new)
    return new
