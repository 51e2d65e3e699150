"""Reads and inserts bookings and holds."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

import asyncpg
from asyncpg import ExclusionViolationError, UniqueViolationError
from msgspec.structs import replace

from deskbell.availability.spans import from_minute
from deskbell.availability.visits import VisitPlan, total_price
from deskbell.bookings.schemas import (
    ACTIVE_STATUSES,
    Booking,
    BookingAnswer,
    BookingLine,
    BookingStatus,
    Deposit,
    Hold,
    OverlapError,
    PlannedBooking,
)
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, build_page, decode_cursor
from deskbell.database.transaction import Transaction
from deskbell.infra.codec import from_json, to_json
from deskbell.infra.errors import NotFound
from deskbell.tenants.business import Business

_SELECT_BOOKINGS = """
    SELECT b.id, b.status, b.starts_at AS start, b.ends_at AS end, b.arrives_from, b.arrives_by, b.session_id,
           b.seats, b.name, b.email, b.phone, b.timezone, b.language, b.answers::text, b.sequence,
           b.was_confirmed, b.overridden, b.past_cap IS TRUE AS past_cap, b.conversation_id,
           (SELECT json_agg(line)::text FROM (
                SELECT s.key AS service, l.service_name, c.person ->> 'key' AS staff,
                       c.person ->> 'name' AS staff_name, l.calendar_id, l.starts_at AS start,
                       l.starts_at + l.minutes * interval '1 minute' AS end,
                       l.remote, l.price::text, l.currency
                FROM booking_lines l
                JOIN services s ON s.id = l.service_id
                JOIN calendars c ON c.id = l.calendar_id
                WHERE l.booking_id = b.id ORDER BY l.position
           ) line) AS lines,
           (SELECT to_json(deposit)::text FROM (
                SELECT amount::text, status, pay_by, refund_hours, moved_late, refunded::text, dispute
                FROM deposits WHERE booking_id = b.id
           ) deposit) AS deposit
    FROM bookings b
"""

JsonRow = dict[str, object]

_INSERT_BOOKINGS = """
    WITH booked AS (
        INSERT INTO bookings SELECT * FROM json_populate_recordset(NULL::bookings, $1::text::json)
    ), lines AS (
        INSERT INTO booking_lines SELECT * FROM json_populate_recordset(NULL::booking_lines, $2::text::json)
    )
    INSERT INTO occupancies SELECT * FROM json_populate_recordset(NULL::occupancies, $3::text::json)
"""

SELECT_PROCESSING_TIMES = """
    SELECT booking_id, position, processing_after, processing_minutes FROM booking_lines
    WHERE booking_id = ANY($1) AND processing_minutes IS NOT NULL
"""


def _booking_from_row(row: asyncpg.Record, business: Business) -> Booking:
    fields: dict[str, Any] = dict(row)
    for edge in ("start", "end", "arrives_from", "arrives_by"):
        fields[edge] = row[edge] and row[edge].astimezone(business.zone)
    fields["answers"] = from_json(row["answers"], tuple[BookingAnswer, ...])
    if deposit := row["deposit"] and from_json(row["deposit"], Deposit):
        fields["deposit"] = replace(deposit, pay_by=deposit.pay_by.astimezone(business.zone))
    lines = fields["lines"] = tuple(
        replace(line, start=line.start.astimezone(business.zone), end=line.end.astimezone(business.zone))
        for line in from_json(row["lines"], list[BookingLine])
    )
    return Booking(
        service=lines[0].service,
        service_name=" + ".join(line.service_name for line in lines),
        staff=lines[0].staff,
        staff_name=", ".join(dict.fromkeys(line.staff_name for line in lines if line.staff_name)) or None,
        remote=all(line.remote for line in lines),
        price=total_price([line.price for line in lines], row["seats"]),
        currency=lines[0].currency,
        **fields,
    )


async def find_bookings(tx: Transaction, business: Business, where: str, *arguments: object) -> list[Booking]:
    """`where` is SQL about `b`, a row of bookings, and may go on to order and limit."""
    return [
        _booking_from_row(row, business)
        for row in await tx.sql.fetch(f"{_SELECT_BOOKINGS} WHERE {where}", *arguments)
    ]


async def get_booking(tx: Transaction, business: Business, booking_id: UUID) -> Booking:
    if found := await find_bookings(tx, business, "b.id = $1", booking_id):
        return found[0]
    raise NotFound("There is no such booking.")


async def list_bookings_by_id(tx: Transaction, business: Business, ids: Sequence[UUID]) -> list[Booking]:
    """Those that exist, by start."""
    return await find_bookings(tx, business, "b.id = ANY($1) ORDER BY b.starts_at, b.id", ids) if ids else []


async def list_active_bookings(tx: Transaction, business: Business) -> list[Booking]:
    return await find_bookings(
        tx, business, "b.status = ANY($1) ORDER BY b.starts_at, b.name", ACTIVE_STATUSES
    )


async def list_active_bookings_at(
    tx: Transaction, business: Business, starts: Sequence[datetime]
) -> list[Booking]:
    return await find_bookings(
        tx, business, "b.status = ANY($1) AND b.starts_at = ANY($2)", ACTIVE_STATUSES, starts
    )


async def list_upcoming_bookings(
    tx: Transaction,
    business: Business,
    now: datetime,
    limit: int,
    *,
    name: str | None = None,
    contact_ids: Sequence[UUID] | None = None,
    ids: Sequence[UUID] | None = None,
    between: tuple[datetime, datetime] | None = None,
) -> list[Booking]:
    """Active bookings that have not ended, by start. With `name` and `contact_ids`, either may match."""
    where = """b.status = ANY($1) AND b.ends_at > $2
        AND ($3::text IS NULL AND $4::uuid[] IS NULL OR b.contact_id = ANY($4)
             OR EXISTS (SELECT words_of($3)) AND ARRAY(SELECT words_of($3)) <@ ARRAY(SELECT words_of(b.name)))
        AND ($5::uuid[] IS NULL OR b.id = ANY($5))
        AND ($6::timestamptz IS NULL OR b.starts_at >= $6 AND b.starts_at < $7) ORDER BY b.starts_at LIMIT $8"""
    start, end = between or (None, None)
    return await find_bookings(
        tx, business, where, ACTIVE_STATUSES, now, name, contact_ids, ids, start, end, limit
    )


async def list_processing_times(
    tx: Transaction, ids: Sequence[UUID]
) -> dict[tuple[UUID, int], tuple[int, int]]:
    """By booking and line: after how many minutes processing begins, and how many it takes."""
    rows = await tx.sql.fetch(SELECT_PROCESSING_TIMES, ids)
    return {(id_, position): (after, minutes) for id_, position, after, minutes in rows}


async def list_conversation_bookings(
    tx: Transaction, business: Business, conversation_id: UUID
) -> list[Booking]:
    where = "b.conversation_id = $1 AND b.status <> 'held' ORDER BY b.starts_at"
    return await find_bookings(tx, business, where, conversation_id)


async def list_contact_bookings(tx: Transaction, business: Business, contact_id: UUID) -> list[Booking]:
    """A contact's latest few, latest first."""
    where = "b.contact_id = $1 AND b.status <> 'held' ORDER BY b.starts_at DESC LIMIT $2"
    return await find_bookings(tx, business, where, contact_id, DEFAULT_PAGE_SIZE)


async def list_bookings_between(
    tx: Transaction, business: Business, start: datetime, end: datetime
) -> list[Booking]:
    """What a calendar shows: all that touch this time, but for holds and cancelled ones."""
    where = """b.status = ANY($3) AND b.starts_at >= $1::timestamptz - interval '24 hours'
               AND b.starts_at < $2 AND b.ends_at > $1 ORDER BY b.starts_at, b.id"""
    return await find_bookings(tx, business, where, start, end, [*ACTIVE_STATUSES, "completed", "no_show"])


async def count_awaiting_approval(tx: Transaction) -> int:
    count: int = await tx.sql.fetchval("SELECT count(*) FROM bookings WHERE status = 'awaiting_approval'")
    return count


async def list_bookings(
    tx: Transaction,
    business: Business,
    status: BookingStatus = "confirmed",
    *,
    beyond: datetime | None = None,
    backwards: bool = False,
    cursor: str | None = None,
    limit: int = DEFAULT_PAGE_SIZE,
) -> Page[Booking]:
    """By start: those from `beyond` on or, going backwards, those before it."""
    position = decode_cursor(cursor) if cursor else (beyond, UUID(int=0)) if beyond else ()
    sign, order = ("<", "DESC") if backwards else (">", "ASC")
    after = f"AND (b.starts_at, b.id) {sign} ($3, $4)" if position else ""
    where = f"b.status = $1 {after} ORDER BY b.starts_at {order}, b.id {order} LIMIT $2"
    found = await find_bookings(tx, business, where, status, limit + 1, *position)
    return build_page(found, limit, lambda booking: (booking.start, booking.id))


async def insert_bookings(
    tx: Transaction, business: Business, bookings: Sequence[PlannedBooking], now: datetime
) -> None:
    """Call under the lock, with lapsed holds forgotten."""
    tables = (
        [_booking_row(business, new, now) for new in bookings],
        [row for new in bookings for row in _line_rows(business, new)],
        [row for new in bookings for row in _occupancy_rows(business, new)],
    )
    try:
        await tx.sql.execute(_INSERT_BOOKINGS, *map(to_json, tables))
    except (ExclusionViolationError, UniqueViolationError):
        raise OverlapError("That time has just been taken.") from None


def _booking_row(business: Business, new: PlannedBooking, now: datetime) -> JsonRow:
    plan, customer = new.plan, new.request.customer
    return {
        "tenant_id": business.id,
        "id": new.id,
        "created_at": now,
        "status": new.status,
        "held_until": new.held_until,
        "was_confirmed": new.status == "confirmed",
        "overridden": new.request.rules == "overlap",
        **dict(
            zip(
                ("starts_at", "ends_at", "arrives_from", "arrives_by"),
                booking_time_columns(plan),
                strict=True,
            )
        ),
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


def _line_rows(business: Business, new: PlannedBooking) -> Iterator[JsonRow]:
    for position, line in enumerate(new.plan.lines):
        service, pause = line.service, line.service.processing
        yield {
            "tenant_id": business.id,
            "booking_id": new.id,
            "position": position,
            "service_id": business.service_ids[service.key],
            "service_name": service.name,
            "calendar_id": line.calendar.id,
            "starts_at": from_minute(line.start),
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


def _occupancy_rows(business: Business, new: PlannedBooking) -> Iterator[JsonRow]:
    holder = {"tenant_id": business.id, "booking_id": new.id, "held_until": new.held_until}
    for calendar_id, spans in new.plan.occupied.items():
        for starts, ends in spans:
            yield {**holder, "calendar_id": calendar_id, "starts": starts, "ends": ends}


async def delete_expired_holds(tx: Transaction, now: datetime) -> None:
    """Call under the lock."""
    await tx.sql.execute("DELETE FROM bookings WHERE status = 'held' AND held_until <= $1", now)


def booking_time_columns(plan: VisitPlan) -> tuple[datetime, datetime, datetime | None, datetime | None]:
    """For a booking's `starts_at`, `ends_at`, `arrives_from` and `arrives_by`."""
    first, last = map(from_minute, plan.arrival) if plan.arrival else (None, None)
    return from_minute(plan.start), from_minute(plan.end), first, last


async def find_hold(tx: Transaction, conversation_id: UUID) -> Hold | None:
    query = "SELECT id, created_at, held_until FROM bookings WHERE conversation_id = $1 AND status = 'held'"
    row = await tx.sql.fetchrow(query, conversation_id)
    return Hold(*row) if row else None
