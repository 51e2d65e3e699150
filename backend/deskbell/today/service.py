"""Gathers what a business should look at now."""

from datetime import datetime, timedelta

from deskbell.availability.spans import days_span, from_minute
from deskbell.bookings.collisions import count_collisions
from deskbell.bookings.queries.bookings import count_awaiting_approval, list_bookings, list_bookings_between
from deskbell.calendars.queries import list_connected_links
from deskbell.contacts.queries import list_contacts
from deskbell.conversations.queries import count_conversations
from deskbell.database.transaction import Transaction
from deskbell.flows.versions import load_draft
from deskbell.flows.wording_proposals import list_proposals
from deskbell.helpdesk.queries import count_approvals
from deskbell.tenants.business import Business
from deskbell.today.queries import count_tasks, list_open_tasks
from deskbell.today.schemas import EscalatedConversation, PendingCounts, TodaySummary

MAX_ITEMS_LISTED = 5
NEW_LEAD_AGE = timedelta(days=7)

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


async def get_today_summary(
    tx: Transaction, business: Business, now: datetime, *, as_admin: bool = True
) -> TodaySummary:
    start, end = map(from_minute, days_span(business.today(now), business.today(now), business.zone))
    visits = await list_bookings_between(tx, business, start, end)
    later = [] if visits else (await list_bookings(tx, business, beyond=end, limit=1)).items
    leads = await list_contacts(tx, "lead", limit=MAX_ITEMS_LISTED)
    ((unanswered, drafts, has_had_chats),) = await tx.sql.fetch(_COUNTS)
    tasks_open, tasks_done = await count_tasks(tx, now, as_admin=as_admin)
    return TodaySummary(
        visits=visits,
        next_visit=next(iter(later), None),
        waiting=PendingCounts(
            tasks=tasks_open,
            escalations=await count_conversations(tx, "escalated"),
            approvals=await count_approvals(tx),
            requests=await count_awaiting_approval(tx),
            clashes=await count_collisions(tx, business, now),
            failing_calendars=sum(bool(link.problem) for link in await list_connected_links(tx)),
            unanswered_questions=unanswered,
            proposed_wordings=len(await list_proposals(tx, business)),
            draft_entries=drafts,
            template_changes=len((await load_draft(tx)).changes),
        ),
        escalated=[
            EscalatedConversation(*row)
            for row in await tx.sql.fetch(_ESCALATED_CONVERSATIONS, MAX_ITEMS_LISTED)
        ],
        tasks=await list_open_tasks(tx, business, now, as_admin=as_admin, limit=MAX_ITEMS_LISTED)
        if tasks_open
        else [],
        tasks_done=tasks_done,
        new_leads=[lead for lead in leads.items if lead.created_at > now - NEW_LEAD_AGE],
        has_had_chats=has_had_chats,
    )
