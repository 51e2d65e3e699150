"""A ticket with all that is kept beside it, confirming its fix, and drafting an entry from it."""

from uuid import UUID

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from deskbell.database.transaction import Transaction
from deskbell.helpdesk.queries import count_fixes, mark_verified_by_staff
from deskbell.helpdesk.schemas import FixCounts
from deskbell.infra.errors import Conflict
from deskbell.knowledge.schemas import parse_content
from deskbell.knowledge.service import create_entry, delete_entry
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tickets.queries import find_mirror, get_ticket, list_children, list_comments, list_links
from deskbell.tickets.redaction import get_ticket_contact, redact
from deskbell.tickets.schemas import (
    Comment,
    ListedTicket,
    MirrorState,
    RelatedTicket,
    TicketFindings,
    TicketLink,
)
from deskbell.tickets.service import save_ticket, ticket_revision
from deskbell.tickets.tables import Ticket

MAX_ENTRY_FIELD_LENGTH = 10_000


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
    )
