"""Deleting records with all that hangs on them, for erasure and for the retention period alike."""

from collections.abc import Sequence
from uuid import UUID

from deskbell.infra.database import Transaction
from deskbell.tickets.tables import Ticket

MONEY_UNDER_WAY = "(d.watching OR d.status IN ('due', 'refunding'))"
"""SQL about `d`, a deposit for which Stripe has yet to give its last word."""
MONEY_UNSETTLED = f"({MONEY_UNDER_WAY} OR d.status IN ('refund_failed', 'unknown') OR d.dispute = 'open')"
"""Or which waits for the owner."""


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


async def delete_chats(tx: Transaction, ids: Sequence[UUID]) -> None:
    """Messages, photos, notes, cases, tool runs, unanswered questions and proposed wordings go with them."""
    await tx.sql.execute("DELETE FROM conversations WHERE id = ANY($1)", ids)
    tx.announce(tx.tenant_id, *ids[:100])  # A notification holds about twice as many.


async def ids_from(tx: Transaction, query: str, *arguments: object) -> list[UUID]:
    return [row[0] for row in await tx.sql.fetch(query, *arguments)]
