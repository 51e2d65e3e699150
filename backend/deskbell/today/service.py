"""Gathers what a business should look at now."""

from datetime import datetime, timedelta
from uuid import UUID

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
from deskbell.infra.errors import Conflict
from deskbell.tenants.business import Business
from deskbell.today.queries import (
    count_tasks,
    fetch_counts,
    get_task,
    list_escalated_conversations,
    list_open_tasks,
)
from deskbell.today.schemas import PendingCounts, TodaySummary

MAX_ITEMS_LISTED = 5
NEW_LEAD_AGE = timedelta(days=7)


async def get_today_summary(
    tx: Transaction, business: Business, now: datetime, *, as_admin: bool = True
) -> TodaySummary:
    start, end = map(from_minute, days_span(business.today(now), business.today(now), business.zone))
    visits = await list_bookings_between(tx, business, start, end)
    later = [] if visits else (await list_bookings(tx, business, beyond=end, limit=1)).items
    leads = await list_contacts(tx, "lead", limit=MAX_ITEMS_LISTED)
    unanswered, drafts, has_had_chats = await fetch_counts(tx)
    tasks_open, tasks_done = await count_tasks(tx, now, as_admin=as_admin)
    tasks = []
    if tasks_open:
        tasks = await list_open_tasks(tx, business, now, as_admin=as_admin, limit=MAX_ITEMS_LISTED)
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
        escalated=await list_escalated_conversations(tx, MAX_ITEMS_LISTED),
        tasks=tasks,
        tasks_done=tasks_done,
        new_leads=[lead for lead in leads.items if lead.created_at > now - NEW_LEAD_AGE],
        has_had_chats=has_had_chats,
    )


async def get_unsent_email_id(
    tx: Transaction, business: Business, task_id: UUID, now: datetime, *, as_admin: bool
) -> UUID:
    task = await get_task(tx, business, task_id, now, as_admin=as_admin)
    if not task.unsent_email_id:
        raise Conflict("This task has no email that can be sent again.")
    return task.unsent_email_id
