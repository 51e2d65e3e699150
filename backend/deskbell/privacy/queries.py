"""SQL for erasure, retention and closing an account."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from deskbell.bookings.queries.bookings import find_bookings
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.schemas import ACTIVE_STATUSES, Booking
from deskbell.database.transaction import Transaction
from deskbell.infra.ids import hash_token
from deskbell.tenants.business import Business
from deskbell.tickets.tables import Ticket

DEPOSIT_PENDING = "(d.watching OR d.status IN ('due', 'refunding'))"
"""SQL about `d`, a deposit for which Stripe has yet to give its last word."""
DEPOSIT_UNSETTLED = f"({DEPOSIT_PENDING} OR d.status IN ('refund_failed', 'unknown') OR d.dispute = 'open')"
"""Or which waits for the owner."""

FROM_UPCOMING_BOOKINGS = "FROM bookings WHERE status = ANY($1) AND starts_at > $2"

RETENTION_BATCH_SIZE = 500

# An id starts with the time at which its row was added.
_FIRST_ID_AT_CUTOFF = (
    "rpad(lpad(to_hex((extract(epoch FROM $1::timestamptz) * 1000)::bigint), 12, '0'), 32, '0')::uuid"
)
# For each table, what is too old at $1. Each may keep those below it, so they go in this order.
EXPIRY_CONDITIONS = {
    "tickets": """updated_at < $1 AND status IN ('resolved', 'closed')
        AND NOT EXISTS (SELECT FROM comments WHERE ticket_id = old.id AND created_at >= $1)""",
    "bookings": f"""starts_at < $1 AND ends_at < $1 AND coalesce(follow_up_at, $1) <= $1
        AND NOT EXISTS (SELECT FROM deposits d WHERE booking_id = old.id AND {DEPOSIT_UNSETTLED})""",
    "waitlist": "latest < $1",
    "conversations": """updated_at < $1
        AND NOT EXISTS (SELECT FROM tickets WHERE conversation_id = old.id)
        AND NOT EXISTS (SELECT FROM bookings WHERE conversation_id = old.id AND ends_at >= $1)""",
    # A complaint is what keeps reminders and recalls from its contact.
    "emails": """created_at < $1 AND status <> 'queued' AND NOT (status = 'complained'
        AND EXISTS (SELECT FROM contacts WHERE email_key = lower(old."to")))""",
    "tasks": "done_at < $1",
    "tool_runs": "created_at < $1 AND conversation_id IS NULL",
    "copilot_exchanges": "created_at < $1",
    # An imported regular has an old date, and their visits stayed in the other system.
    "contacts": f"""created_at < $1 AND id < {_FIRST_ID_AT_CUTOFF}
        AND NOT EXISTS (SELECT FROM bookings WHERE contact_id = old.id)
        AND NOT EXISTS (SELECT FROM conversations WHERE contact_id = old.id)
        AND NOT EXISTS (SELECT FROM waitlist WHERE contact_id = old.id)""",
}


async def delete_tickets(tx: Transaction, ids: Sequence[UUID]) -> None:
    """The newest leaves an empty ticket behind, or its number would be given out again."""
    await tx.sql.execute("SELECT pg_advisory_xact_lock(5, hashtext($1))", tx.tenant_id.hex)
    newest = await tx.sql.fetchrow("SELECT id, number FROM tickets ORDER BY number DESC LIMIT 1")
    await tx.sql.execute("DELETE FROM tickets WHERE id = ANY($1)", ids)
    await tx.sql.execute("DELETE FROM tasks WHERE page = ANY($1)", [f"tickets/{each}" for each in ids])
    if newest and newest["id"] in ids:
        number = newest["number"]
        await tx.save(
            Ticket(tenant_id=tx.tenant_id, number=number, origin="staff", title="Erased", status="closed")
        )


async def delete_conversations(tx: Transaction, ids: Sequence[UUID]) -> None:
    """Messages, photos, notes, cases, tool runs, unanswered questions and proposed wordings go with them."""
    await tx.sql.execute("DELETE FROM conversations WHERE id = ANY($1)", ids)
    tx.notify(tx.tenant_id, *ids[:100])  # A notification holds about twice as many.


async def fetch_ids(tx: Transaction, query: str, *arguments: object) -> list[UUID]:
    return [row[0] for row in await tx.sql.fetch(query, *arguments)]


async def count_upcoming_bookings(tx: Transaction, now: datetime) -> int:
    return int(await tx.sql.fetchval(f"SELECT count(*) {FROM_UPCOMING_BOOKINGS}", ACTIVE_STATUSES, now))


async def is_slug_retired(tx: Transaction, slug: str) -> bool:
    """A closed business's website may still carry its widget, which must not become a stranger's."""
    return bool(
        await tx.sql.fetchval("SELECT true FROM retired_slugs WHERE fingerprint = $1", hash_token(slug))
    )


async def list_ticket_ids(tx: Transaction, chats: list[UUID]) -> list[UUID]:
    return await fetch_ids(tx, "SELECT id FROM tickets WHERE conversation_id = ANY($1)", chats)


async def filter_bookings(
    tx: Transaction, business: Business, ids: Sequence[UUID], which: str, now: datetime
) -> list[Booking]:
    return await find_bookings(
        tx, business, f"b.id = ANY($1) AND {which} ORDER BY b.starts_at", ids, ACTIVE_STATUSES, now
    )


async def lock_for_erasure(tx: Transaction, chats: Sequence[UUID]) -> None:
    """In the order in which a turn takes them."""
    await tx.sql.execute("SELECT FROM conversations WHERE id = ANY($1) ORDER BY id FOR UPDATE", chats)
    await lock_bookings(tx)


async def get_retention_months(tx: Transaction) -> int | None:
    """None is for ever."""
    months: int | None = await tx.sql.fetchval("SELECT keep_months FROM tenants WHERE id = $1", tx.tenant_id)
    return months


async def delete_expired_batch(tx: Transaction, table: str, before: datetime) -> int:
    if table == "bookings":
        await lock_bookings(tx)
    expired = f"SELECT id FROM {table} old WHERE {EXPIRY_CONDITIONS[table]} LIMIT $2 FOR UPDATE SKIP LOCKED"
    if not (ids := await fetch_ids(tx, expired, before, RETENTION_BATCH_SIZE)):
        return 0
    if table == "tickets":
        await delete_tickets(tx, ids)
    elif table == "conversations":
        await delete_conversations(tx, ids)
    else:
        await tx.sql.execute(f"DELETE FROM {table} WHERE id = ANY($1)", ids)
    return len(ids)
