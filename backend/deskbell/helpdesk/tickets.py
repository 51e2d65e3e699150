"""Joining and reopening a ticket, confirming its fix, drafting an entry from it, and all its details."""

from uuid import UUID

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from deskbell.conversations.context import ConversationContext
from deskbell.conversations.queries import lock_conversation
from deskbell.database.transaction import Transaction
from deskbell.escalation.assignment import track_hand_off
from deskbell.escalation.service import reopen_hand_off
from deskbell.helpdesk.notifications import notify_team_of_reopening, send_receipt, update_reporter
from deskbell.helpdesk.queries import count_fixes, mark_verified_by_staff
from deskbell.helpdesk.schemas import FixCounts
from deskbell.infra.errors import Conflict
from deskbell.knowledge.schemas import parse_content
from deskbell.knowledge.service import create_entry, delete_entry
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tickets.queries import (
    count_affected,
    find_mirror,
    find_report,
    find_ticket,
    get_ticket,
    list_children,
    list_comments,
    list_links,
    list_reports,
    list_visitor_tickets,
)
from deskbell.tickets.redaction import get_ticket_contact, redact
from deskbell.tickets.reporters import add_report, notify_reporters
from deskbell.tickets.schemas import (
    Comment,
    ListedTicket,
    MirrorState,
    RelatedTicket,
    TicketChanges,
    TicketFindings,
    TicketLink,
    TicketReport,
)
from deskbell.tickets.service import save_ticket, ticket_revision, update_ticket
from deskbell.tickets.tables import Ticket

MAX_ENTRY_FIELD_LENGTH = 10_000


async def join_ticket(context: ConversationContext, ticket_id: UUID, problem: str) -> None:
    """Adds the visitor's report to a public ticket that they were offered."""
    tx, conversation = context.tx, context.conversation
    if not (ticket := await find_ticket(tx, ticket_id, lock=True)):
        raise Conflict(context.words("ticket_gone"))
    is_new = not await find_report(tx, ticket.id, conversation.id)
    await add_report(tx, ticket, conversation.id, problem)
    await save_ticket(tx, ticket)
    if ticket.finished:  # Since it was offered.
        await notify_reporters(tx, ticket)
    elif is_new:
        await send_receipt(context, ticket)


async def follow_tickets_by_email(context: ConversationContext) -> None:
    """Sends the receipts to a visitor who has just given or corrected their address, and counts again."""
    tx = context.tx
    for listed in await list_visitor_tickets(tx, context.conversation):
        if listed.origin != "hand_off" and not listed.finished:
            ticket = await get_ticket(tx, listed.id, lock=True)
            ticket.affected = await count_affected(tx, ticket.id, context.conversation)
            await tx.save(ticket)
            await send_receipt(context, ticket)


async def reopen_as_visitor(context: ConversationContext, ticket_id: UUID, note: str = "") -> None:
    """Reopens a ticket of the visitor's, and says so. One that is open again already only gets the note."""
    tx, conversation = context.tx, context.conversation
    await lock_conversation(tx, conversation.id)  # Before the ticket, in the order that staff lock them.
    ticket = await get_ticket(tx, ticket_id, lock=True)
    if not ticket.finished and not note:
        return
    report = await add_report(tx, ticket, conversation.id)
    report.reopened_at, report.reopen_note = context.now, note
    await tx.save(report, ticket)
    tx.notify(tx.tenant_id)
    if not ticket.finished:
        return
    if ticket.origin == "hand_off" and ticket.conversation_id == conversation.id:
        await reopen_hand_off(context, ticket)
    async with track_hand_off(tx, ticket.id):
        ticket = await update_ticket(tx, ticket.id, TicketChanges(status="open"))
    await update_reporter(context, ticket, report)
    await notify_team_of_reopening(context, ticket, note)
    context.remark("ticket_reopened", ticket=ticket.reference)


async def confirm_fix(tx: Transaction, id_or_reference: UUID | str, user: str) -> None:
    ticket = await get_ticket(tx, id_or_reference, lock=True)
    if not ticket.finished:
        raise Conflict("Resolve the ticket first.")
    ticket.checked_by = ticket.checked_by or user
    await save_ticket(tx, ticket)
    await mark_verified_by_staff(tx, ticket.id)


async def draft_entry_from_ticket(
    runtime: Runtime, business: Business, id_or_reference: UUID | str, author: str
) -> UUID:
    """Drafts an entry from a resolved ticket, once. It is internal, because it quotes a visitor."""
    async with runtime.database.transaction(business.id) as tx:
        ticket = await get_ticket(tx, id_or_reference)
        contact = await get_ticket_contact(tx, ticket)
    if ticket.entry_id:
        return ticket.entry_id
    if not ticket.finished or not ticket.resolution:
        raise Conflict("Resolve the ticket first, and write down how it was fixed.")
    findings = ticket.findings or TicketFindings()
    quoted = {
        "title": ticket.title,
        "symptoms": findings.problem or ticket.description,
        "cause": findings.diagnosis,
        "remedy": ticket.resolution,
    }
    fields = {name: redact(text, contact)[:MAX_ENTRY_FIELD_LENGTH] for name, text in quoted.items()}
    fields |= {"kind": "known_issue", "status": "draft", "audience": "internal", "source": ticket.reference}
    entry = await create_entry(runtime, business, parse_content(fields), author, f"From {ticket.reference}")
    async with runtime.database.transaction(business.id) as tx:
        ticket = await get_ticket(tx, ticket.id, lock=True)
        entry_id = ticket.entry_id = ticket.entry_id or entry.id
        await save_ticket(tx, ticket)
    if entry_id != entry.id:  # Someone else was quicker.
        await delete_entry(runtime, business, entry.id)
    return entry_id


class MirrorStatus(Struct, frozen=True):
    state: MirrorState
    repository: str
    number: int | None
    url: str | None
    error: str | None


class TicketDetails(ListedTicket, frozen=True):
    revision: str
    finished: bool
    checked_by: str | None
    entry_id: UUID | None
    fixes: FixCounts
    mirror: MirrorStatus | None
    comments: list[Comment]
    children: list[RelatedTicket]
    links: list[TicketLink]
    reports: list[TicketReport]


async def load_ticket_details(tx: Transaction, ticket: Ticket) -> TicketDetails:
    mirror = await find_mirror(tx, ticket.id)
    return TicketDetails(
        **asdict(msgspec.convert(ticket, ListedTicket, from_attributes=True)),
        revision=ticket_revision(ticket),
        finished=ticket.finished,
        checked_by=ticket.checked_by,
        entry_id=ticket.entry_id,
        fixes=await count_fixes(tx, ticket_id=ticket.id),
        mirror=msgspec.convert(mirror, MirrorStatus, from_attributes=True) if mirror else None,
        comments=await list_comments(tx, ticket),
        children=await list_children(tx, ticket),
        links=await list_links(tx, ticket),
        reports=await list_reports(tx, ticket),
    )
