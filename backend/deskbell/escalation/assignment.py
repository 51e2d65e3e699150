"""Assigns conversations. A conversation and its unfinished hand-off tickets always have one assignee."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from uuid import UUID

from msgspec import UNSET, UnsetType

from deskbell.accounts.queries import find_member
from deskbell.accounts.team import ASSIGNEES_CHANGED
from deskbell.conversations.queries import lock_conversation, set_assignee
from deskbell.conversations.schemas import Conversation
from deskbell.database.transaction import Transaction
from deskbell.infra.text import one_line
from deskbell.tickets.assignees import resolve_assignee
from deskbell.tickets.queries import get_ticket, list_tickets
from deskbell.tickets.schemas import NOBODY, TicketFilters
from deskbell.tickets.service import ASSIGNMENT_EMAIL_DELAY, save_ticket


async def assign_conversation(
    tx: Transaction, conversation_id: UUID, person: str | None, by: str | None = None
) -> str | None:
    """Assigns it to someone, by email address or name, or to nobody. Returns the assignee as recorded.

    A team member is emailed, unless they did it themselves.
    """
    conversation = await lock_conversation(tx, conversation_id)
    name = one_line(person or "")
    assignee = await resolve_assignee(tx, name) if name else None
    if assignee != conversation.assignee:
        notify = bool(assignee and assignee != by and await find_member(tx, assignee))
        await _assign(tx, conversation_id, assignee, notify=notify)
    return assignee


async def resolve_assignee_filter(tx: Transaction, text: str) -> str | UnsetType | None:
    """Reads the `assignee` of `InboxFilters` from a name, an email address, `nobody` or nothing."""
    if not (name := one_line(text)):
        return UNSET
    return None if name == NOBODY else await resolve_assignee(tx, name)


async def claim_conversation(tx: Transaction, conversation: Conversation, email: str) -> None:
    """Gives a locked conversation to the team member who took it over, unless it has an assignee."""
    if not conversation.assignee:
        await _assign(tx, conversation.id, email)


@asynccontextmanager
async def track_hand_off(tx: Transaction, id_or_reference: UUID | str) -> AsyncIterator[None]:
    """Wraps a change to a ticket, and keeps its assignee and its conversation's the same.

    The conversation follows a hand-off that is reassigned, and one that is reopened follows the conversation.
    """
    ticket = await get_ticket(tx, id_or_reference)
    assignee, was_finished = ticket.assignee, ticket.finished
    yield
    if ticket.origin != "hand_off" or not ticket.conversation_id or (was_finished and ticket.finished):
        return
    if ticket.assignee != assignee:
        await _assign(tx, ticket.conversation_id, ticket.assignee)  # The ticket's own email says so.
    elif was_finished:
        await _align_hand_offs(tx, ticket.conversation_id)


async def _assign(
    tx: Transaction, conversation_id: UUID, assignee: str | None, *, notify: bool = False
) -> None:
    await set_assignee(tx, conversation_id, assignee, notify=notify)
    if notify:
        await ASSIGNEES_CHANGED.enqueue(tx, tx.tenant_id, ASSIGNMENT_EMAIL_DELAY)
    await _align_hand_offs(tx, conversation_id)


async def _align_hand_offs(tx: Transaction, conversation_id: UUID) -> None:
    """Gives a conversation's unfinished hand-offs to its assignee, with no email of their own."""
    assignee = (await lock_conversation(tx, conversation_id)).assignee
    filters = TicketFilters(conversation_id=conversation_id, origin="hand_off", status="unfinished")
    for listed in (await list_tickets(tx, filters)).items:
        if listed.assignee != assignee:
            ticket = await get_ticket(tx, listed.id, lock=True)
            ticket.assignee, ticket.assignee_untold = assignee, False
            await save_ticket(tx, ticket)
