"""Visitors' reports on a ticket: who is affected by it, and so must hear what becomes of it."""

from collections.abc import Iterable
from uuid import UUID

from deskbell.database.transaction import Transaction
from deskbell.infra.text import strip_unprintable
from deskbell.jobs.queue import Signal
from deskbell.tasks.queries import remove_task
from deskbell.tickets import queries
from deskbell.tickets.schemas import MAX_REPORT_LENGTH
from deskbell.tickets.tables import Ticket, TicketReportRow

TICKET_STATUS_CHANGED = Signal("chat.ticket_news")
"""A ticket was finished or reopened, and some who reported it may not know."""


async def add_report(
    tx: Transaction, ticket: Ticket, conversation_id: UUID, text: str = ""
) -> TicketReportRow:
    """Records a chat's report, or adds to its earlier one. The caller has the ticket locked, and saves it."""
    report = await queries.find_report(tx, ticket.id, conversation_id) or TicketReportRow(
        tenant_id=tx.tenant_id, ticket_id=ticket.id, conversation_id=conversation_id
    )
    if (text := strip_unprintable(text)) not in report.text:
        report.text = f"{report.text}\n\n{text}".strip()[:MAX_REPORT_LENGTH]
    await tx.save(report)
    ticket.affected = await queries.count_affected(tx, ticket.id)
    return report


async def recount_affected(tx: Transaction, ticket_ids: Iterable[UUID]) -> None:
    """For when reports have been deleted, or two of them may have turned out to be one person's."""
    for ticket_id in ticket_ids:
        if ticket := await queries.find_ticket(tx, ticket_id, lock=True):
            ticket.affected = await queries.count_affected(tx, ticket_id)
            await tx.save(ticket)


def reopened_task_key(ticket: Ticket) -> str:
    return f"reopened {ticket.id}"


async def notify_reporters(tx: Transaction, ticket: Ticket) -> None:
    """Queues word that the ticket is finished, or is open again."""
    if ticket.affected:
        await TICKET_STATUS_CHANGED.enqueue(tx, ticket.id)
    if ticket.finished:
        await remove_task(tx, reopened_task_key(ticket))
