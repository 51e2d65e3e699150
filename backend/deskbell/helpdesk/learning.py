"""A resolved ticket becomes a draft entry of the knowledge."""

from uuid import UUID

from deskbell.infra.errors import Conflict
from deskbell.infra.runtime import Runtime
from deskbell.knowledge.entries import create_entry, delete_entry
from deskbell.knowledge.entry import parse_content
from deskbell.tenants.business import Business
from deskbell.tickets.editing import save_ticket
from deskbell.tickets.redacting import contact_behind, without_contact
from deskbell.tickets.tables import Findings
from deskbell.tickets.tickets import get_ticket

LONGEST_NOTE = 10_000


async def draft_entry(runtime: Runtime, business: Business, id_or_reference: UUID | str, author: str) -> UUID:
    """Internal and a draft, because it quotes a visitor and the findings. Asking again gives the same one."""
    async with runtime.database.transaction(business.id) as tx:
        ticket = await get_ticket(tx, id_or_reference)
        contact = await contact_behind(tx, ticket)
    if ticket.entry_id:
        return ticket.entry_id
    if not ticket.finished or not ticket.resolution:
        raise Conflict("Resolve the ticket first, and write down how it was fixed.")
    findings = ticket.findings or Findings()
    quoted = {
        "title": ticket.title,
        "symptoms": findings.problem or ticket.description,
        "cause": findings.diagnosis,
        "remedy": ticket.resolution,
    }
    fields = {name: without_contact(text, contact)[:LONGEST_NOTE] for name, text in quoted.items()}
    fields |= {"kind": "known_issue", "status": "draft", "audience": "internal", "source": ticket.reference}
    entry = await create_entry(runtime, business, parse_content(fields), author, f"From {ticket.reference}")
    async with runtime.database.transaction(business.id) as tx:
        ticket = await get_ticket(tx, ticket.id, lock=True)
        kept = ticket.entry_id = ticket.entry_id or entry.id
        await save_ticket(tx, ticket)
    if kept != entry.id:  # Someone else was quicker.
        await delete_entry(runtime, business, entry.id)
    return kept
