"""SQL for the Today page and the task list. All raw: the page is opened often, and its time is measured."""

from datetime import datetime, timedelta
from uuid import UUID

from deskbell.bookings.queries.bookings import list_bookings_by_id
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import NotFound
from deskbell.tenants.business import Business
from deskbell.today.schemas import EscalatedConversation, ListedTask

MAX_TASKS_LISTED = 200
UNDO_WINDOW = timedelta(days=1)

_SELECT_TASKS = """
    SELECT t.id, t.created_at, t.done_at, t.title, t.detail, t.page, t.contact_id, t.conversation_id,
           coalesce(b.name, c.name, chat.name) AS name, coalesce(b.phone, c.phone, chat.phone) AS phone,
           coalesce(b.email, c.email, chat.email) AS email, t.booking_id,
           (SELECT id FROM emails WHERE id = t.email_id AND status <> 'queued' AND expires_at > $1
           ) AS unsent_email_id
    FROM tasks t
    LEFT JOIN bookings b ON b.id = t.booking_id
    LEFT JOIN contacts c ON c.id = coalesce(t.contact_id, b.contact_id)
    LEFT JOIN conversations chat ON chat.id = t.conversation_id
    WHERE (NOT t.for_admins OR $2)
"""

_ESCALATED_CONVERSATIONS = """
    SELECT c.id, coalesce(c.name, c.email, c.phone), e.reason, e.priority, e.created_at, e.reply_due_at,
           c.staffed_by
    FROM conversations c, LATERAL (
        SELECT reason, priority, created_at,
               (SELECT reply_due_at FROM tickets WHERE id = ticket_id AND replied_at IS NULL)
        FROM escalations WHERE conversation_id = c.id AND resolved_at IS NULL ORDER BY id DESC LIMIT 1
    ) e
    WHERE c.status = 'escalated'
    ORDER BY e.reply_due_at IS NULL, e.priority <> 'urgent', e.reply_due_at, e.created_at LIMIT $1
"""
_COUNTS = """
    SELECT (SELECT count(DISTINCT lower(text)) FROM unanswered_questions),
           (SELECT count(*) FROM entries WHERE status = 'draft'),
           EXISTS (SELECT FROM conversations WHERE preview IS NOT NULL)
"""


async def _find_tasks(
    tx: Transaction, business: Business, now: datetime, as_admin: bool, where: str, *arguments: object
) -> list[ListedTask]:
    records = await tx.sql.fetch(f"{_SELECT_TASKS} AND {where}", now, as_admin, *arguments)
    rows = [dict(record) for record in records]
    ids = [row.pop("booking_id") for row in rows]
    found = await list_bookings_by_id(tx, business, [each for each in ids if each])
    bookings = {each.id: each for each in found}
    return [ListedTask(**row, booking=bookings.get(key)) for row, key in zip(rows, ids, strict=True)]


async def list_open_tasks(
    tx: Transaction, business: Business, now: datetime, *, as_admin: bool, limit: int = MAX_TASKS_LISTED
) -> list[ListedTask]:
    """Lists the open tasks. Those about a booking come first, by its time."""
    where = "t.done_at IS NULL ORDER BY b.ends_at < $1, b.starts_at, t.id LIMIT $3"
    return await _find_tasks(tx, business, now, as_admin, where, limit)


async def list_done_tasks(
    tx: Transaction, business: Business, now: datetime, *, as_admin: bool
) -> list[ListedTask]:
    where = "t.done_at > $3 ORDER BY t.done_at DESC LIMIT $4"
    return await _find_tasks(tx, business, now, as_admin, where, now - UNDO_WINDOW, MAX_TASKS_LISTED)


async def get_task(
    tx: Transaction, business: Business, task_id: UUID, now: datetime, *, as_admin: bool
) -> ListedTask:
    if found := await _find_tasks(tx, business, now, as_admin, "t.id = $3", task_id):
        return found[0]
    raise NotFound("This task has changed, or is no longer needed.")


async def count_tasks(tx: Transaction, now: datetime, *, as_admin: bool) -> tuple[int, int]:
    """Counts the open tasks, and those done within `UNDO_WINDOW`."""
    query = """SELECT count(*) FILTER (WHERE done_at IS NULL), count(done_at) FROM tasks
               WHERE (NOT for_admins OR $1) AND (done_at IS NULL OR done_at > $2)"""
    ((still_open, done),) = await tx.sql.fetch(query, as_admin, now - UNDO_WINDOW)
    return still_open, done


async def list_escalated_conversations(tx: Transaction, limit: int) -> list[EscalatedConversation]:
    return [EscalatedConversation(*row) for row in await tx.sql.fetch(_ESCALATED_CONVERSATIONS, limit)]


async def fetch_counts(tx: Transaction) -> tuple[int, int, bool]:
    """Counts unanswered questions and draft entries, and says whether any visitor has written yet."""
    ((unanswered, drafts, has_had_chats),) = await tx.sql.fetch(_COUNTS)
    return unanswered, drafts, has_had_chats
