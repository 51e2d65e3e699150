"""Writing new bookings and holds, with their lines and their time, in one statement."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from uuid import UUID

from asyncpg import ExclusionViolationError, UniqueViolationError
from msgspec import Struct

from deskbell.infra.codec import to_json
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict
from deskbell.scheduling.fitting import Rules
from deskbell.scheduling.needs import Plan, Visit
from deskbell.scheduling.occupying import plan_times
from deskbell.scheduling.spans import moment_of
from deskbell.scheduling.tables import BookingStatus, Customer
from deskbell.tenants.business import Business

Row = dict[str, object]


class Request(Struct, frozen=True, kw_only=True):
    visit: Visit
    start: datetime
    """One of the listed times: for an arrival window, its beginning."""
    customer: Customer
    conversation_id: UUID | None = None
    rules: Rules = "all"
    """Fewer are an owner's decision. Under "overlap" the booking is marked as overridden."""
    client_hash: str | None = None
    """The visitor whose caps it counts towards."""
    past_cap: bool = False
    """So it needs approval, unless a deposit is paid."""


class NewBooking(Struct, frozen=True):
    id: UUID
    request: Request
    plan: Plan
    status: BookingStatus
    held_until: datetime | None = None
    contact_id: UUID | None = None


class Overlap(Conflict):
    """The database's own refusal. Unlike TimeNotFree, it has ended the transaction."""


_INSERT = """
    WITH booked AS (
        INSERT INTO bookings SELECT * FROM json_populate_recordset(NULL::bookings, $1::text::json)
    ), lines AS (
        INSERT INTO booking_lines SELECT * FROM json_populate_recordset(NULL::booking_lines, $2::text::json)
    )
    INSERT INTO occupancies SELECT * FROM json_populate_recordset(NULL::occupancies, $3::text::json)
"""


async def store(tx: Transaction, business: Business, bookings: Sequence[NewBooking], now: datetime) -> None:
    """Call under the lock, with lapsed holds forgotten."""
    tables = (
        [_booking(business, new, now) for new in bookings],
        [row for new in bookings for row in _lines(business, new)],
        [row for new in bookings for row in _occupancies(business, new)],
    )
    try:
        await tx.sql.execute(_INSERT, *map(to_json, tables))
    except (ExclusionViolationError, UniqueViolationError):
        raise Overlap("That time has just been taken.") from None


def _booking(business: Business, new: NewBooking, now: datetime) -> Row:
    plan, customer = new.plan, new.request.customer
    return {
        "tenant_id": business.id,
        "id": new.id,
        "created_at": now,
        "status": new.status,
        "held_until": new.held_until,
        "was_confirmed": new.status == "confirmed",
        "overridden": new.request.rules == "overlap",
        **dict(zip(("starts_at", "ends_at", "arrives_from", "arrives_by"), plan_times(plan), strict=True)),
        "session_id": plan.session_id,
        "seats": plan.seats,
        "sequence": 0,
        "name": customer.attendee.name or "",
        "email": customer.attendee.email,
        "phone": customer.attendee.phone,
        "timezone": customer.timezone if all(line.service.remote for line in plan.lines) else None,
        "language": customer.language,
        "answers": customer.answers,
        "contact_id": new.contact_id,
        "conversation_id": new.request.conversation_id,
        "client_hash": new.request.client_hash,
        "past_cap": new.request.past_cap or None,
    }


def _lines(business: Business, new: NewBooking) -> Iterator[Row]:
    for position, line in enumerate(new.plan.lines):
        service, pause = line.service, line.service.processing
        yield {
            "tenant_id": business.id,
            "booking_id": new.id,
            "position": position,
            "service_id": business.service_ids[service.key],
            "service_name": service.name,
            "calendar_id": line.calendar.id,
            "starts_at": moment_of(line.start),
            "minutes": service.minutes,
            "buffer_before": service.buffer_before,
            "buffer_after": service.buffer_after,
            "travel_minutes": service.travel_minutes,
            "processing_after": pause and pause.after,
            "processing_minutes": pause and pause.minutes,
            "remote": service.remote,
            "price": service.price,
            "currency": business.profile.currency,
        }


def _occupancies(business: Business, new: NewBooking) -> Iterator[Row]:
    holder = {"tenant_id": business.id, "booking_id": new.id, "held_until": new.held_until}
    for calendar_id, spans in new.plan.occupied.items():
        for starts, ends in spans:
            yield {**holder, "calendar_id": calendar_id, "starts": starts, "ends": ends}
