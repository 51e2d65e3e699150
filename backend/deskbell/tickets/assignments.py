"""Keeps assignments up to date: notifies new assignees, follows renamed staff, and unassigns those who
have left.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from uuid import UUID

from sqlmodel import col, select

from deskbell.accounts.queries import list_members
from deskbell.accounts.team import ASSIGNEES_CHANGED
from deskbell.database.transaction import Transaction
from deskbell.mail.service import queue_emails
from deskbell.runtime import Runtime
from deskbell.tenants.service import get_business
from deskbell.tickets.assignees import load_staff
from deskbell.tickets.emails import assignment_email
from deskbell.tickets.schemas import UNFINISHED_STATUSES
from deskbell.tickets.service import save_ticket
from deskbell.tickets.tables import Ticket

_RENAME_ASSIGNEES = """
    UPDATE tickets SET assignee = new FROM unnest($1::text[], $2::text[]) AS names (old, new)
    WHERE assignee = old AND old <> new
"""
_MARK_NOTIFIED = """
    UPDATE tickets SET assignee_untold = false WHERE assignee = $1 AND assignee_untold
    RETURNING number, priority, status
"""


@asynccontextmanager
async def track_staff_changes(tx: Transaction) -> AsyncIterator[None]:
    """Around a change to the staff."""
    before = await load_staff(tx)
    yield
    after = await load_staff(tx)
    kept = before.keys() & after.keys()
    await tx.sql.execute(
        _RENAME_ASSIGNEES, [before[key].name for key in kept], [after[key].name for key in kept]
    )
    if before.keys() - kept:
        await ASSIGNEES_CHANGED.enqueue(tx, tx.tenant_id)


async def sync_assignees(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    business = await get_business(runtime.database, tenant_id)
    async with runtime.database.transaction(tenant_id) as tx:
        members = [each.email for each in await list_members(tx)]
        here = [*members, *(each.name for each in (await load_staff(tx)).values())]
        left = select(Ticket).where(
            col(Ticket.status).in_(UNFINISHED_STATUSES), col(Ticket.assignee).not_in(here)
        )
        for ticket in await tx.all(left.with_for_update(key_share=True)):
            ticket.assignee = None
            await save_ticket(tx, ticket)
        for email in members:
            rows = await tx.sql.fetch(_MARK_NOTIFIED, email)
            if tickets := sorted(
                (number, priority) for number, priority, status in rows if status in UNFINISHED_STATUSES
            ):
                await queue_emails(tx, runtime.settings, assignment_email(runtime, business, email, tickets))
