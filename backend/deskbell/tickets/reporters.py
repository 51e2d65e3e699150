"""Visitors' reports on a ticket: who is affected by it, and so must hear what becomes of it."""

from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.text import strip_unprintable
from deskbell.jobs.queue import Signal
from deskbell.tasks.queries import remove_task
from deskbell.tickets import queries
from deskbell.tickets.schemas import MAX_REPORT_LENGTH
from deskbell.tickets.tables import Ticket, TicketReportRow

TICKET_STATUS_CHANGED = Signal("chat.ticket_news")
"""A ticket was finished or reopened, and some who reported it may not know."""

LINK_LIFETIME = timedelta(days=90)
"""How long a reporter's link works after the last change to a finished ticket."""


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


async def list_link_addresses(tx: Transaction, report_id: UUID) -> list[str | None]:
    """The address that a report's link must be signed for, or none once the link has expired."""
    if not (email := await queries.find_reporter_email(tx, report_id)):
        return []
    ticket = await queries.get_ticket(tx, (await queries.get_report(tx, report_id)).ticket_id)
    has_expired = ticket.finished and ticket.updated_at + LINK_LIFETIME < clock.now()
    return [] if has_expired else [email]


def reopened_task_key(ticket: Ticket) -> str:
    return f"reopened {ticket.id}"


async def notify_reporters(tx: Transaction, ticket: Ticket) -> None:
    """Queues word that the ticket is finished, or is open again."""
    if ticket.affected:
        await TICKET_STATUS_CHANGED.enqueue(tx, ticket.id)
    if ticket.finished:
        await remove_task(tx, reopened_task_key(ticket))
