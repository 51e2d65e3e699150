"""Deleting what is older than a business wants to keep. What is still in use stays, whatever its age."""

from datetime import datetime
from uuid import UUID

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.jobs import Chore, Job
from deskbell.infra.runtime import Runtime
from deskbell.scheduling.occupying import lock_calendars
from deskbell.setup.privacy.removing import MONEY_UNSETTLED, delete_chats, delete_tickets, ids_from

MOST_MONTHS = 120
BATCH = 500

# An id starts with the time at which its row was added.
_FIRST_ID = "rpad(lpad(to_hex((extract(epoch FROM $1::timestamptz) * 1000)::bigint), 12, '0'), 32, '0')::uuid"
# For each table, what is too old at $1. Each may keep those below it, so they go in this order.
_EXPIRED = {
    "tickets": """updated_at < $1 AND status IN ('resolved', 'closed')
        AND NOT EXISTS (SELECT FROM comments WHERE ticket_id = old.id AND created_at >= $1)""",
    "bookings": f"""starts_at < $1 AND ends_at < $1 AND coalesce(follow_up_at, $1) <= $1
        AND NOT EXISTS (SELECT FROM deposits d WHERE booking_id = old.id AND {MONEY_UNSETTLED})""",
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
    "contacts": f"""created_at < $1 AND id < {_FIRST_ID}
        AND NOT EXISTS (SELECT FROM bookings WHERE contact_id = old.id)
        AND NOT EXISTS (SELECT FROM conversations WHERE contact_id = old.id)
        AND NOT EXISTS (SELECT FROM waitlist WHERE contact_id = old.id)""",
}


async def months_kept(tx: Transaction) -> int | None:
    """None is for ever."""
    months: int | None = await tx.sql.fetchval("SELECT keep_months FROM tenants WHERE id = $1", tx.tenant_id)
    return months


async def keep_for(tx: Transaction, months: int | None) -> None:
    """Nothing is deleted before the next night's round, so a slip can be put right."""
    if months is not None and not 1 <= months <= MOST_MONTHS:
        raise BadInput(f"Choose from 1 to {MOST_MONTHS} months.")
    await tx.sql.execute("UPDATE tenants SET keep_months = $2 WHERE id = $1", tx.tenant_id, months)


async def _delete_batch(tx: Transaction, table: str, before: datetime) -> int:
    if table == "bookings":
        await lock_calendars(tx)
    expired = f"SELECT id FROM {table} old WHERE {_EXPIRED[table]} LIMIT $2 FOR UPDATE SKIP LOCKED"
    if not (ids := await ids_from(tx, expired, before, BATCH)):
        return 0
    if table == "tickets":
        await delete_tickets(tx, ids)
    elif table == "conversations":
        await delete_chats(tx, ids)
    else:
        await tx.sql.execute(f"DELETE FROM {table} WHERE id = ANY($1)", ids)
    return len(ids)


async def _delete_expired(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    """Stops at the first full batch and queues itself again, so other work gets its turn."""
    limit = "SELECT $2::timestamptz - keep_months * interval '1 month' FROM tenants WHERE id = $1"
    for table in _EXPIRED:
        async with runtime.database.transaction(tenant_id) as tx:
            if not (before := await tx.sql.fetchval(limit, tenant_id, clock.now())):
                return
            if await _delete_batch(tx, table, before) == BATCH:
                await DELETE_EXPIRED.enqueue(tx, tenant_id)
                return


async def start_round(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        tenants = await ids_from(tx, "SELECT id FROM tenants WHERE keep_months IS NOT NULL")
    for tenant_id in tenants:
        async with runtime.database.transaction(tenant_id) as tx:
            await DELETE_EXPIRED.enqueue(tx, tenant_id)


DELETE_EXPIRED = Job("retention.delete", _delete_expired, at_once=1)
APPLY_RETENTION = Chore("retention.round", "29 2 * * *", start_round)
