"""Tickets follow their people: who gets one is told, a new name is taken over, and who leaves lets go."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlencode
from uuid import UUID

from sqlmodel import col, select

from deskbell.infra.database import Transaction
from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.infra.text import counted
from deskbell.mail.letter import Letter
from deskbell.mail.outbox import post
from deskbell.tenants.business import Business, find_business
from deskbell.tenants.team import ASSIGNEES_CHANGED, list_members
from deskbell.tickets.assignees import staff_of
from deskbell.tickets.editing import save_ticket
from deskbell.tickets.tables import UNFINISHED, Ticket

MOST_LISTED = 20

_RENAME = """
    UPDATE tickets SET assignee = new FROM unnest($1::text[], $2::text[]) AS names (old, new)
    WHERE assignee = old AND old <> new
"""
_TOLD = """
    UPDATE tickets SET assignee_untold = false WHERE assignee = $1 AND assignee_untold
    RETURNING number, priority, status
"""


@asynccontextmanager
async def following_staff(tx: Transaction) -> AsyncIterator[None]:
    """Around a change to the staff."""
    before = await staff_of(tx)
    yield
    after = await staff_of(tx)
    kept = before.keys() & after.keys()
    await tx.sql.execute(_RENAME, [before[key].name for key in kept], [after[key].name for key in kept])
    if before.keys() - kept:
        await ASSIGNEES_CHANGED.enqueue(tx, tx.tenant_id)


def _letter(runtime: Runtime, business: Business, to: str, tickets: list[tuple[int, str]]) -> Letter:
    """With no titles, which may quote a customer."""
    what = f"T-{tickets[0][0]}" if len(tickets) == 1 else counted(len(tickets), "ticket")
    return Letter(
        kind="assigned",
        sender_name=business.profile.name,
        to=to,
        subject=f"Assigned to you: {what}",
        heading="Assigned to you",
        opening=f"You have been given {what} at {business.profile.name}.",
        rows=tuple((f"T-{number}", priority) for number, priority in tickets[:MOST_LISTED]),
        button=("Open your tickets", _address(runtime, business, to)),
    )


def _address(runtime: Runtime, business: Business, assignee: str) -> str:
    query = urlencode({"status": "unfinished", "assignee": assignee})
    return f"{runtime.settings.public_url}/dashboard/{business.slug}/tickets?{query}"


async def _catch_up(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    business = await find_business(runtime.database, tenant_id)
    async with runtime.database.transaction(tenant_id) as tx:
        members = [each.email for each in await list_members(tx)]
        here = [*members, *(each.name for each in (await staff_of(tx)).values())]
        left = select(Ticket).where(col(Ticket.status).in_(UNFINISHED), col(Ticket.assignee).not_in(here))
        for ticket in await tx.all(left.with_for_update(key_share=True)):
            ticket.assignee = None
            await save_ticket(tx, ticket)
        for email in members:
            rows = await tx.sql.fetch(_TOLD, email)
            if tickets := sorted(
                (number, priority) for number, priority, status in rows if status in UNFINISHED
            ):
                await post(tx, runtime.settings, _letter(runtime, business, email, tickets))


FOLLOW_ASSIGNEES = Job(ASSIGNEES_CHANGED.name, _catch_up, at_once=1)
