"""What a business should look at now."""

from datetime import datetime, timedelta
from uuid import UUID

from msgspec import Struct

from deskbell.calendars.links import connected_links
from deskbell.contacts.listing import ListedContact, list_contacts
from deskbell.conversations.inbox import count_conversations
from deskbell.escalation.tables import Priority, Reason
from deskbell.flows.drafts import load_draft
from deskbell.flows.proposals import list_proposals
from deskbell.helpdesk.runs import count_approvals
from deskbell.infra.database import Transaction
from deskbell.overview.tasks import ListedTask, count_tasks, open_tasks
from deskbell.scheduling.booking import Booking, bookings_between, count_requests, list_bookings
from deskbell.scheduling.collisions import count_collisions
from deskbell.scheduling.spans import moment_of, whole_days
from deskbell.tenants.business import Business

MOST_LISTED = 5
NEW_FOR = timedelta(days=7)

_ESCALATED = """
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


class Escalated(Struct, frozen=True):
    conversation_id: UUID
    visitor: str | None
    reason: Reason
    priority: Priority
    since: datetime
    reply_due_at: datetime | None
    """None once someone has replied."""
    staffed_by: str | None


class Waiting(Struct, frozen=True, kw_only=True):
    """How many of each thing need a person."""

    tasks: int
    escalations: int
    approvals: int
    requests: int
    clashes: int
    failing_calendars: int
    unanswered_questions: int
    proposed_wordings: int
    """Customers' words for a service, to add or dismiss."""
    draft_entries: int
    template_changes: int
    """Saved in the draft, and not yet published."""


class Today(Struct, frozen=True, kw_only=True):
    visits: list[Booking]
    next_visit: Booking | None
    """The first after today, when today has none."""
    waiting: Waiting
    escalated: list[Escalated]
    """The most pressing: emergencies, then by deadline, then those already replied to."""
    tasks: list[ListedTask]
    """The most pressing."""
    tasks_done: int
    """In the last day."""
    new_leads: list[ListedContact]
    has_had_chats: bool


async def look_at_today(
    tx: Transaction, business: Business, now: datetime, *, as_admin: bool = True
) -> Today:
    start, end = map(moment_of, whole_days(business.today(now), business.today(now), business.zone))
    visits = await bookings_between(tx, business, start, end)
    later = [] if visits else (await list_bookings(tx, business, beyond=end, limit=1)).items
    leads = await list_contacts(tx, "lead", limit=MOST_LISTED)
    ((unanswered, drafts, has_had_chats),) = await tx.sql.fetch(_COUNTS)
    tasks_open, tasks_done = await count_tasks(tx, now, as_admin=as_admin)
    return Today(
        visits=visits,
        next_visit=next(iter(later), None),
        waiting=Waiting(
            tasks=tasks_open,
            escalations=await count_conversations(tx, "escalated"),
            approvals=await count_approvals(tx),
            requests=await count_requests(tx),
            clashes=await count_collisions(tx, business, now),
            failing_calendars=sum(bool(link.problem) for link in await connected_links(tx)),
            unanswered_questions=unanswered,
            proposed_wordings=len(await list_proposals(tx, business)),
            draft_entries=drafts,
            template_changes=len((await load_draft(tx)).changes),
        ),
        escalated=[Escalated(*row) for row in await tx.sql.fetch(_ESCALATED, MOST_LISTED)],
        tasks=await open_tasks(tx, business, now, as_admin=as_admin, limit=MOST_LISTED) if tasks_open else [],
        tasks_done=tasks_done,
        new_leads=[lead for lead in leads.items if lead.created_at > now - NEW_FOR],
        has_had_chats=has_had_chats,
    )
