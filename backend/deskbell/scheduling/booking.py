"""A booking as people see it, and finding them."""

from datetime import datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

import asyncpg
from msgspec import Struct
from msgspec.structs import replace

from deskbell.infra.codec import from_json
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.pages import DEFAULT_SIZE, Page, page_of, position_of
from deskbell.scheduling.deposits import Deposit
from deskbell.scheduling.needs import total_price
from deskbell.scheduling.tables import Answer, BookingStatus
from deskbell.tenants.business import Business

STANDING = ("confirmed", "awaiting_approval", "awaiting_payment")
"""The statuses of a visit that is still to happen."""


class Line(Struct, frozen=True, kw_only=True):
    """One service of a booking."""

    service: str
    service_name: str
    staff: str | None
    staff_name: str | None
    calendar_id: UUID
    start: datetime
    end: datetime
    remote: bool
    price: Decimal | None
    """For one seat."""
    currency: str


class Booking(Struct, frozen=True, kw_only=True):
    id: UUID
    status: BookingStatus
    service: str
    """The first line's, like `staff`. The names beside them are those of all lines."""
    service_name: str
    staff: str | None
    staff_name: str | None
    start: datetime
    """In the business's zone, like every time here."""
    end: datetime
    arrives_from: datetime | None
    """With `arrives_by`, the window that the customer was told."""
    arrives_by: datetime | None
    lines: tuple[Line, ...]
    session_id: UUID | None
    """The session of a class in which it has `seats`."""
    seats: int
    remote: bool
    price: Decimal | None
    """Of all lines and seats."""
    currency: str
    deposit: Deposit | None
    name: str
    email: str | None
    phone: str | None
    timezone: str | None
    language: str | None
    answers: tuple[Answer, ...]
    sequence: int
    was_confirmed: bool
    overridden: bool
    past_cap: bool
    """It was made past the caps on visitors, and so began as a request."""
    conversation_id: UUID | None

    @property
    def visit(self) -> str:
        return f"{self.service_name} with {self.staff_name}" if self.staff_name else self.service_name

    @property
    def told_start(self) -> datetime:
        return self.arrives_from or self.start

    @property
    def told_end(self) -> datetime:
        return self.arrives_by or self.end


_BOOKINGS = """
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


def _booking(row: asyncpg.Record, business: Business) -> Booking:
    fields: dict[str, Any] = dict(row)
    for edge in ("start", "end", "arrives_from", "arrives_by"):
        fields[edge] = row[edge] and row[edge].astimezone(business.zone)
    fields["answers"] = from_json(row["answers"], tuple[Answer, ...])
    if deposit := row["deposit"] and from_json(row["deposit"], Deposit):
        fields["deposit"] = replace(deposit, pay_by=deposit.pay_by.astimezone(business.zone))
    lines = fields["lines"] = tuple(
        replace(line, start=line.start.astimezone(business.zone), end=line.end.astimezone(business.zone))
        for line in from_json(row["lines"], list[Line])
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
    return [_booking(row, business) for row in await tx.sql.fetch(f"{_BOOKINGS} WHERE {where}", *arguments)]


async def get_booking(tx: Transaction, business: Business, booking_id: UUID) -> Booking:
    if found := await find_bookings(tx, business, "b.id = $1", booking_id):
        return found[0]
    raise NotFound("There is no such booking.")


async def bookings_made_in(tx: Transaction, business: Business, conversation_id: UUID) -> list[Booking]:
    where = "b.conversation_id = $1 AND b.status <> 'held' ORDER BY b.starts_at"
    return await find_bookings(tx, business, where, conversation_id)


async def bookings_of(tx: Transaction, business: Business, contact_id: UUID) -> list[Booking]:
    """A contact's latest few, latest first."""
    where = "b.contact_id = $1 AND b.status <> 'held' ORDER BY b.starts_at DESC LIMIT $2"
    return await find_bookings(tx, business, where, contact_id, DEFAULT_SIZE)


async def bookings_between(
    tx: Transaction, business: Business, start: datetime, end: datetime
) -> list[Booking]:
    """What a calendar shows: all that touch this time, but for holds and cancelled ones."""
    where = """b.status = ANY($3) AND b.starts_at >= $1::timestamptz - interval '24 hours'
               AND b.starts_at < $2 AND b.ends_at > $1 ORDER BY b.starts_at, b.id"""
    return await find_bookings(tx, business, where, start, end, [*STANDING, "completed", "no_show"])


async def count_requests(tx: Transaction) -> int:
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
    limit: int = DEFAULT_SIZE,
) -> Page[Booking]:
    """By start: those from `beyond` on or, going backwards, those before it."""
    position = position_of(cursor) if cursor else (beyond, UUID(int=0)) if beyond else ()
    sign, order = ("<", "DESC") if backwards else (">", "ASC")
    after = f"AND (b.starts_at, b.id) {sign} ($3, $4)" if position else ""
    where = f"b.status = $1 {after} ORDER BY b.starts_at {order}, b.id {order} LIMIT $2"
    found = await find_bookings(tx, business, where, status, limit + 1, *position)
    return page_of(found, limit, lambda booking: (booking.start, booking.id))
