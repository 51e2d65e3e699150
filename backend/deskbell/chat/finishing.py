"""Changing a ticket, and what that means for the chat that it came from."""

from uuid import UUID

from deskbell.chat.takeover import hand_back_in
from deskbell.conversations.conversation import lock_conversation
from deskbell.escalation.escalating import open_escalations
from deskbell.infra.database import Transaction
from deskbell.infra.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tickets.editing import TicketChanges, update_ticket
from deskbell.tickets.tables import Ticket
from deskbell.tickets.tickets import get_ticket


async def change_ticket(
    runtime: Runtime,
    business: Business,
    id_or_reference: UUID | str,
    changes: TicketChanges,
    by: str | None = None,
) -> None:
    async with runtime.database.transaction(business.id) as tx:
        await change_ticket_in(runtime, business, tx, id_or_reference, changes, by)


async def change_ticket_in(
    runtime: Runtime,
    business: Business,
    tx: Transaction,
    id_or_reference: UUID | str,
    changes: TicketChanges,
    by: str | None = None,
) -> tuple[Ticket, bool]:
    """Finishing a hand-off resolves its chat, or the next call for help would join a closed ticket.

    Returns the ticket, and whether its chat was resolved.
    """
    if chat_id := (await get_ticket(tx, id_or_reference)).conversation_id:
        await lock_conversation(tx, chat_id)  # Before the ticket, in the order that a turn takes them.
    ticket = await update_ticket(tx, id_or_reference, changes, by)
    if not chat_id or not ticket.finished:
        return ticket, False
    escalation = (await open_escalations(tx, [chat_id])).get(chat_id)
    if ends_chat := bool(escalation and escalation.ticket_id == ticket.id):
        await hand_back_in(runtime, business, tx, chat_id, resolved=True)
    return ticket, ends_chat
