"""For tickets and chats: notifies new assignees, follows renamed staff, and unassigns those who have left."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from uuid import UUID

from deskbell.accounts.queries import list_members
from deskbell.accounts.team import ASSIGNEES_CHANGED
from deskbell.conversations.emails import assigned_chats_email
from deskbell.conversations.queries import (
    clear_former_staff_names,
    mark_conversations_notified,
    rename_conversation_assignees,
    unassign_conversations,
)
from deskbell.database.transaction import Transaction
from deskbell.mail.service import queue_emails
from deskbell.runtime import Runtime
from deskbell.tenants.queries import load_staff
from deskbell.tenants.service import get_business
from deskbell.tickets import queries
from deskbell.tickets.emails import assignment_email
from deskbell.tickets.service import save_ticket


@asynccontextmanager
async def track_staff_changes(tx: Transaction) -> AsyncIterator[None]:
    """Wraps a change to the staff, so that tickets and chats follow those who are renamed or removed."""
    before = await load_staff(tx)
    yield
    after = await load_staff(tx)
    kept = before.keys() & after.keys()
    old_names, new_names = [before[key].name for key in kept], [after[key].name for key in kept]
    await rename_conversation_assignees(tx, old_names, new_names)
    await queries.rename_assignees(tx, old_names, new_names)
    if before.keys() - kept:
        await ASSIGNEES_CHANGED.enqueue(tx, tx.tenant_id)


async def sync_assignees(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    business = await get_business(runtime.database, tenant_id)
    async with runtime.database.transaction(tenant_id) as tx:
        members = [each.email for each in await list_members(tx)]
        staff = [each.name for each in (await load_staff(tx)).values()]
        # Chats before tickets, in the order that a turn locks them.
        await unassign_conversations(tx, keep=members + staff)
        await clear_former_staff_names(tx, members)
        for email in members:
            if chats := await mark_conversations_notified(tx, email):
                await queue_emails(
                    tx, runtime.settings, assigned_chats_email(runtime.settings, business, email, chats)
                )
        for ticket in await queries.lock_tickets_of_former_assignees(tx, members + staff):
            ticket.assignee = None
            await save_ticket(tx, ticket)
        for email in members:
            if tickets := await queries.mark_assignee_notified(tx, email):
                await queue_emails(tx, runtime.settings, assignment_email(runtime, business, email, tickets))
