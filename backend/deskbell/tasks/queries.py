"""Adds, removes and ticks off tasks, such as a failure to look into or a customer to phone.

The SQL is raw: bookings add and remove tasks, and `Task` refers to tables of higher layers.
"""

from datetime import datetime
from uuid import UUID

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import NotFound
from deskbell.infra.ids import new_id

# A record may have been deleted since the work that failed began.
_UPSERT_TASK = """
    INSERT INTO tasks (tenant_id, id, created_at, key, title, detail, page, for_admins,
                       booking_id, contact_id, conversation_id, email_id)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8,
            (SELECT id FROM bookings WHERE id = $9), (SELECT id FROM contacts WHERE id = $10),
            (SELECT id FROM conversations WHERE id = $11), (SELECT id FROM emails WHERE id = $12))
    ON CONFLICT (tenant_id, key) DO UPDATE
    SET id = $2, created_at = $3, title = $5, detail = $6, page = $7, for_admins = $8, done_at = NULL,
        booking_id = excluded.booking_id, contact_id = excluded.contact_id,
        conversation_id = excluded.conversation_id, email_id = excluded.email_id
"""


async def add_task(
    tx: Transaction,
    key: str,
    title: str,
    detail: str | None = None,
    *,
    booking_id: UUID | None = None,
    contact_id: UUID | None = None,
    conversation_id: UUID | None = None,
    email_id: UUID | None = None,
    page: str | None = None,
    for_admins: bool = False,
) -> None:
    """Adds a task, or replaces the one with the same `key`, ticked off or not. Put no personal data in a key.

    Today adds the name and number from the booking, contact or chat, and links to it. `page` is another
    address to link to, within the business's dashboard. `email_id` offers to send that email again.
    """
    task = key, title, detail, page, for_admins
    subjects = booking_id, contact_id, conversation_id, email_id
    await tx.sql.execute(_UPSERT_TASK, tx.tenant_id, new_id(), clock.now(), *task, *subjects)
    tx.notify(tx.tenant_id)


async def remove_task(tx: Transaction, *keys: str) -> None:
    """Deletes tasks whose cause has gone, so that nobody acts on them in vain."""
    if await tx.sql.fetchval("DELETE FROM tasks WHERE key = ANY($1) RETURNING true", keys):
        tx.notify(tx.tenant_id)


async def set_task_done(tx: Transaction, task_id: UUID, *, done: bool, as_admin: bool) -> None:
    """Ticks or unticks a task. A replaced one has a new id, so nobody ticks off what they have not seen."""
    change = "UPDATE tasks SET done_at = $2 WHERE id = $1 AND (NOT for_admins OR $3) RETURNING true"
    if not await tx.sql.fetchval(change, task_id, clock.now() if done else None, as_admin):
        raise NotFound("This task has changed, or is no longer needed.")
    tx.notify(tx.tenant_id)


async def has_task_since(tx: Transaction, key: str, since: datetime) -> bool:
    """Whether the task is open, or was ticked off after `since`."""
    query = "SELECT true FROM tasks WHERE key = $1 AND (done_at IS NULL OR done_at > $2)"
    return bool(await tx.sql.fetchval(query, key, since))


async def is_email_task_done(tx: Transaction, email_id: UUID) -> bool | None:
    """None if the email has no task."""
    query = "SELECT done_at IS NOT NULL FROM tasks WHERE email_id = $1"
    is_done: bool | None = await tx.sql.fetchval(query, email_id)
    return is_done


async def delete_email_tasks(tx: Transaction, email_id: UUID, *, only_open: bool = False) -> None:
    query = "DELETE FROM tasks WHERE email_id = $1 AND (done_at IS NULL OR NOT $2)"
    await tx.sql.execute(query, email_id, only_open)
