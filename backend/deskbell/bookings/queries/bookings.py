"""Reads, inserts and updates bookings.

Reading and inserting are raw, since each is one statement across several tables on the hot path of booking.
So are the updates that are shorter that way, and that of `deposits`, a table that billing defines.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

import asyncpg
from asyncpg import ExclusionViolationError, UniqueViolationError
from msgspec.structs import asdict, replace
from sqlmodel import Integer, cast, col, func, select, update

from deskbell.availability.spans import from_minute
from deskbell.availability.visits import VisitPlan, total_price
from deskbell.bookings.queries.busy_times import occupancy_rows, replace_occupancies
from deskbell.bookings.schemas import (
    ACTIVE_STATUSES,
    Booking,
    BookingAnswer,
    BookingDetails,
    BookingLine,
    BookingStatus,
    Deposit,
    LineTimes,
    OverlapError,
    PlannedBooking,
)
from deskbell.bookings.tables import BookingLineRow, BookingRow, IdempotencyKey
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, build_page, decode_cursor
from deskbell.database.transaction import Transaction
from deskbell.infra.codec import from_json, to_json
from deskbell.infra.errors import NotFound
from deskbell.tenants.business import Business
from deskbell.tenants.services_and_staff import Service
from deskbell.tenants.tables import ServiceRow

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

_INSERT_BOOKINGS = """
    WITH booked AS (
        INSERT INTO bookings SELECT * FROM json_populate_recordset(NULL::bookings, $1::text::json)
    ), lines AS (
        INSERT INTO booking_lines SELECT * FROM json_populate_recordset(NULL::booking_lines, $2::text::json)
    )
    INSERT INTO occupancies SELECT * FROM json_populate_recordset(NULL::occupancies, $3::text::json)
"""

# OFFSET 0 keeps each subquery a look-up by key, where a join might read the whole history.
_SELECT_LINE_TIMES = """
    SELECT b.id, b.session_id, b.overridden, b.accepted_clashes, calendar_id,
           start - travel_minutes * (b.session_id IS NULL)::int, start + minutes
    FROM bookings b, LATERAL (
        SELECT calendar_id, (date_part('epoch', starts_at) / 60)::int AS start, minutes, travel_minutes
        FROM booking_lines WHERE booking_id = b.id OFFSET 0
    ) line
    WHERE b.status = ANY($1) AND b.starts_at > $2::timestamptz - interval '1 day'
      AND start + minutes > date_part('epoch', $2) / 60
"""

_SELECT_PROCESSING_TIMES = """
    SELECT booking_id, position, processing_after, processing_minutes FROM booking_lines
    WHERE booking_id = ANY($1) AND processing_minutes IS NOT NULL
"""


# Calendar invites count changes from the first confirmation on.
_NEXT_SEQUENCE = BookingRow.sequence + cast(BookingRow.was_confirmed, Integer)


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
    rows = await tx.sql.fetch(f"{_SELECT_BOOKINGS} WHERE {where}", *arguments)
    return [_booking_from_row(row, business) for row in rows]


async def get_booking(tx: Transaction, business: Business, booking_id: UUID) -> Booking:
    if found := await find_bookings(tx, business, "b.id = $1", booking_id):
        return found[0]
    raise NotFound("There is no such booking.")


async def list_bookings_by_id(tx: Transaction, business: Business, ids: Sequence[UUID]) -> list[Booking]:
    """Those that exist, by start."""
    return await find_bookings(tx, business, "b.id = ANY($1) ORDER BY b.starts_at, b.id", ids) if ids else []


async def list_active_bookings(tx: Transaction, business: Business) -> list[Booking]:
    where = "b.status = ANY($1) ORDER BY b.starts_at, b.name"
    return await find_bookings(tx, business, where, ACTIVE_STATUSES)


async def list_active_bookings_at(
    tx: Transaction, business: Business, starts: Sequence[datetime]
) -> list[Booking]:
    where = "b.status = ANY($1) AND b.starts_at = ANY($2)"
    return await find_bookings(tx, business, where, ACTIVE_STATUSES, starts)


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
        AND ($6::timestamptz IS NULL OR b.starts_at >= $6 AND b.starts_at < $7)
        ORDER BY b.starts_at LIMIT $8"""
    start, end = between or (None, None)
    return await find_bookings(
        tx, business, where, ACTIVE_STATUSES, now, name, contact_ids, ids, start, end, limit
    )


async def list_conversation_bookings(
    tx: Transaction, business: Business, conversation_id: UUID
) -> list[Booking]:
    where = "b.conversation_id = $1 AND b.status <> 'held' ORDER BY b.starts_at"
    return await find_bookings(tx, business, where, conversation_id)


async def latest_bookings_by_conversation(
    tx: Transaction, business: Business, conversation_ids: Sequence[UUID]
) -> dict[UUID | None, Booking]:
    where = "b.conversation_id = ANY($1) AND b.status <> 'held' ORDER BY b.created_at, b.id"
    return {each.conversation_id: each for each in await find_bookings(tx, business, where, conversation_ids)}


async def list_bookings_for_email(
    tx: Transaction, business: Business, email: str, now: datetime, limit: int
) -> list[Booking]:
    """The upcoming bookings of the contact with this address."""
    where = """b.contact_id = (SELECT id FROM contacts WHERE email_key = $1) AND b.status = ANY($2)
               AND b.ends_at > $3 ORDER BY b.starts_at LIMIT $4"""
    return await find_bookings(tx, business, where, email.lower(), ACTIVE_STATUSES, now, limit)


async def list_staff_bookings(
    tx: Transaction, business: Business, calendar_id: UUID, start: datetime, end: datetime
) -> list[Booking]:
    """One staff member's confirmed bookings that may overlap this period."""
    where = """b.was_confirmed AND b.status <> 'cancelled'
        AND b.starts_at > $2::timestamptz - interval '24 hours' AND b.starts_at < $3
        AND EXISTS (SELECT FROM booking_lines WHERE booking_id = b.id AND calendar_id = $1) ORDER BY b.id"""
    return await find_bookings(tx, business, where, calendar_id, start, end)


async def list_contact_bookings(tx: Transaction, business: Business, contact_id: UUID) -> list[Booking]:
    """One page of a contact's bookings, latest first."""
    where = "b.contact_id = $1 AND b.status <> 'held' ORDER BY b.starts_at DESC LIMIT $2"
    return await find_bookings(tx, business, where, contact_id, DEFAULT_PAGE_SIZE)


async def list_bookings_between(
    tx: Transaction, business: Business, start: datetime, end: datetime
) -> list[Booking]:
    """The bookings that overlap this period, except for holds and cancelled ones."""
    where = """b.status = ANY($3) AND b.starts_at >= $1::timestamptz - interval '24 hours'
               AND b.starts_at < $2 AND b.ends_at > $1 ORDER BY b.starts_at, b.id"""
    return await find_bookings(tx, business, where, start, end, [*ACTIVE_STATUSES, "completed", "no_show"])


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


async def count_awaiting_approval(tx: Transaction) -> int:
    return int(await tx.sql.fetchval("SELECT count(*) FROM bookings WHERE status = 'awaiting_approval'"))


async def list_processing_times(
    tx: Transaction, ids: Sequence[UUID]
) -> dict[tuple[UUID, int], tuple[int, int]]:
    """By booking and line: after how many minutes processing begins, and how many it takes."""
    rows = await tx.sql.fetch(_SELECT_PROCESSING_TIMES, ids)
    return {(id_, position): (after, minutes) for id_, position, after, minutes in rows}


async def list_line_times(tx: Transaction, now: datetime, booking_id: UUID | None) -> list[LineTimes]:
    """The lines that have not ended, of one active booking or of all."""
    if booking_id:
        rows = await tx.sql.fetch(f"{_SELECT_LINE_TIMES} AND b.id = $3", ACTIVE_STATUSES, now, booking_id)
    else:
        rows = await tx.sql.fetch(_SELECT_LINE_TIMES, ACTIVE_STATUSES, now)
    return [LineTimes(*row) for row in rows]


async def list_booked_lines(tx: Transaction, booking_id: UUID) -> list[tuple[BookingLineRow, Service]]:
    """Each line with its service as it is now, archived or not."""
    query = select(BookingLineRow).filter_by(booking_id=booking_id).order_by(col(BookingLineRow.position))
    lines = await tx.all(query.execution_options(populate_existing=True))
    rows = await tx.all(select(ServiceRow).where(col(ServiceRow.id).in_([line.service_id for line in lines])))
    services = {row.id: row.service for row in rows}
    return [(line, services[line.service_id]) for line in lines]


async def get_created_at(tx: Transaction, booking_id: UUID) -> datetime:
    [created_at] = await tx.all(select(BookingRow.created_at).filter_by(id=booking_id))
    return created_at


async def find_idempotency_key(tx: Transaction, key: bytes) -> IdempotencyKey | None:
    return await tx.first(select(IdempotencyKey).filter_by(key=key))


async def insert_bookings(
    tx: Transaction, business: Business, bookings: Sequence[PlannedBooking], now: datetime
) -> None:
    """Call under the lock, after deleting expired holds."""
    rows = [_booking_row(business, new, now) for new in bookings]
    lines = [row for new in bookings for row in _line_rows(business, new)]
    occupancies = []
    for new in bookings:
        occupancies += occupancy_rows(tx, new.plan.occupied, booking_id=new.id, held_until=new.held_until)
    try:
        await tx.sql.execute(_INSERT_BOOKINGS, to_json(rows), to_json(lines), to_json(occupancies))
    except (ExclusionViolationError, UniqueViolationError):
        raise OverlapError("That time has just been taken.") from None


async def discard_query_plans(tx: Transaction) -> None:
    """Call before a bulk insert, or foreign keys are checked by plans made for a much smaller table."""
    await tx.sql.execute("DISCARD PLANS")


def _plan_columns(plan: VisitPlan) -> dict[str, object]:
    first, last = map(from_minute, plan.arrival) if plan.arrival else (None, None)
    return {
        "starts_at": from_minute(plan.start),
        "ends_at": from_minute(plan.end),
        "arrives_from": first,
        "arrives_by": last,
        "session_id": plan.session_id,
    }


def _booking_row(business: Business, new: PlannedBooking, now: datetime) -> dict[str, object]:
    plan = new.plan
    customer = new.request.customer
    return {
        "tenant_id": business.id,
        "id": new.id,
        "created_at": now,
        "status": new.status,
        "held_until": new.held_until,
        "was_confirmed": new.status == "confirmed",
        "overridden": new.request.rules == "overlap_only",
        **_plan_columns(plan),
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


def _line_rows(business: Business, new: PlannedBooking) -> Iterator[dict[str, object]]:
    for position, line in enumerate(new.plan.lines):
        service = line.service
        pause = line.service.processing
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


async def _update_booking(tx: Transaction, booking_id: UUID, **columns: object) -> None:
    await tx.execute(update(BookingRow).filter_by(id=booking_id).values(columns))


async def update_status(tx: Transaction, booking_id: UUID, status: BookingStatus) -> None:
    query = """UPDATE bookings SET status = $2, was_confirmed = was_confirmed OR $2 = 'confirmed',
        sequence = sequence + (was_confirmed AND $2 IN ('confirmed', 'cancelled'))::int WHERE id = $1"""
    await tx.sql.execute(query, booking_id, status)


async def update_plan(
    tx: Transaction, booking_id: UUID, plan: VisitPlan, status: BookingStatus, *, overridden: bool
) -> None:
    """Gives the booking a new time or new staff. Raises TimeNotFree."""
    await replace_occupancies(tx, plan, booking_id=booking_id)
    await tx.sql.executemany(
        """UPDATE booking_lines SET calendar_id = $3, starts_at = $4, minutes = $5
           WHERE booking_id = $1 AND position = $2""",
        [
            (booking_id, position, line.calendar.id, from_minute(line.start), line.service.minutes)
            for position, line in enumerate(plan.lines)
        ],
    )
    columns = _plan_columns(plan) | {"status": status, "overridden": overridden}
    await _update_booking(tx, booking_id, accepted_clashes=None, sequence=_NEXT_SEQUENCE, **columns)


async def update_details(tx: Transaction, booking_id: UUID, details: BookingDetails) -> None:
    is_new_address = func.lower(BookingRow.email) != func.lower(details.email or "")
    readdressed = col(BookingRow.readdressed) | is_new_address.is_(True)
    await _update_booking(tx, booking_id, sequence=_NEXT_SEQUENCE, readdressed=readdressed, **asdict(details))


async def update_answers(tx: Transaction, booking_id: UUID, answers: tuple[BookingAnswer, ...]) -> None:
    await _update_booking(tx, booking_id, answers=answers)


async def set_contact(tx: Transaction, booking_id: UUID, contact_id: UUID | None) -> None:
    await _update_booking(tx, booking_id, contact_id=contact_id)


async def set_accepted_collisions(tx: Transaction, booking_id: UUID, keys: list[str]) -> None:
    await _update_booking(tx, booking_id, accepted_clashes=keys)


async def mark_overridden(tx: Transaction, booking_id: UUID) -> None:
    await _update_booking(tx, booking_id, overridden=True)


async def update_deposit(
    tx: Transaction,
    booking_id: UUID,
    *,
    status: str | None = None,
    moved_late: bool = False,
    hours: float | None = None,
) -> None:
    """Sets the status, the late move or the refund notice in hours, whichever is given."""
    query = """UPDATE deposits SET status = coalesce($2, status), moved_late = moved_late OR $3,
               refund_hours = coalesce($4, refund_hours), version = version + 1 WHERE booking_id = $1"""
    await tx.sql.execute(query, booking_id, status, moved_late, hours)


def _start_order(booking: Booking) -> tuple[datetime, UUID]:
    # Two moments of one zone compare by their clocks, which repeat an hour in autumn.
    return booking.start.astimezone(UTC), booking.id


async def list_bookings_by_statuses(
    tx: Transaction,
    business: Business,
    statuses: Iterable[BookingStatus],
    *,
    beyond: datetime | None,
    backwards: bool,
    cursor: str | None,
) -> Page[Booking]:
    """Merges a page of each status, in the order of `list_bookings`."""
    found: list[Booking] = []
    for status in statuses:
        page = await list_bookings(
            tx,
            business,
            status,
            beyond=beyond,
            backwards=backwards,
            cursor=cursor,
            limit=DEFAULT_PAGE_SIZE + 1,
        )
        found += page.items
    return build_page(sorted(found, key=_start_order, reverse=backwards), DEFAULT_PAGE_SIZE, _start_order)
