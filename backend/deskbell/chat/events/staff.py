"""Staff's events: taking a chat over, replying, handing it back, and resolving it through its ticket."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from uuid import UUID

from msgspec.structs import replace

from deskbell.accounts.queries import find_member
from deskbell.accounts.schemas import parse_display_name
from deskbell.chat.decision import Decision
from deskbell.chat.next_question import offer_to_continue
from deskbell.chat.state import ChatState
from deskbell.chat.turn import TurnEvent, TurnOutcome, run_locking_turn, run_turn
from deskbell.contacts.service import mark_contacted
from deskbell.conversations.jobs import EMAIL_UNSEEN_REPLIES
from deskbell.conversations.queries import has_message, lock_conversation
from deskbell.conversations.schemas import (
    Attachments,
    Card,
    ChatQuestion,
    Conversation,
    NewMessage,
    TurnTrace,
)
from deskbell.conversations.service import clean_text
from deskbell.database.transaction import Transaction
from deskbell.escalation.assignment import claim_conversation, track_hand_off
from deskbell.escalation.queries import close_escalations, get_open_escalations, record_first_reply
from deskbell.flows.context import TurnContext
from deskbell.helpdesk.service import hand_case_to_staff
from deskbell.infra.edit_conflicts import idempotency_id
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tickets.queries import get_ticket, list_tickets
from deskbell.tickets.schemas import TicketChanges, TicketFilters
from deskbell.tickets.service import update_ticket
from deskbell.tickets.tables import Ticket

UNSEEN_EMAIL_DELAY = timedelta(minutes=2)


@dataclass
class StaffEvent(TurnEvent):
    """An action by staff. It raises the conversation's version, so a reply being prepared is dropped."""

    conversation_id: UUID
    act: Callable[[TurnContext], Awaitable[None]]

    async def open(self, tx: Transaction) -> Conversation:
        return await lock_conversation(tx, self.conversation_id)

    async def apply(self, context: TurnContext, chat: ChatState, decision: Decision) -> TurnOutcome | None:
        await self.act(context)
        if not context.replies:
            return None
        question = ChatQuestion(None, "") if context.conversation.staffed_by else offer_to_continue(context)
        context.reply(question.text, question.chips)
        return replace(chat.memory, asked=question.key, misses=0, closed_case=None), question


def _announce(context: TurnContext, key: str, **values: object) -> None:
    context.reply(context.words(key, **values), card=Card("progress"))


async def _join(context: TurnContext, person: str, name: str | None) -> None:
    """Puts `person` in the chat. The visitor is told only `name`, or else a team member's display name."""
    conversation = context.conversation
    member = await find_member(context.tx, person)
    name = name or (member.name if member else None)
    if not conversation.staffed_by:
        await hand_case_to_staff(context.tx, conversation, context.now)
    if not conversation.staffed_by or name != conversation.staff_name:
        _announce(context, "staff_joined_by_name" if name else "staff_joined", name=name)
    if member and conversation.staffed_by != member.email:
        await claim_conversation(context.tx, conversation, member.email)
    conversation.staffed_by, conversation.staff_name = member.email if member else person, name
    if conversation.status == "resolved":
        conversation.status = "open"


async def take_over(
    runtime: Runtime, business: Business, conversation_id: UUID, person: str, *, name: str = ""
) -> None:
    join = partial(_join, person=person, name=parse_display_name(name))
    await run_locking_turn(StaffEvent(runtime, business, conversation_id, join))


async def reply_as_staff(
    runtime: Runtime,
    business: Business,
    conversation_id: UUID,
    person: str,
    text: str,
    client_id: str = "",
    *,
    name: str = "",
) -> None:
    """Sends a reply, which takes the chat over. Sent again with the same `client_id`, it does nothing."""
    text = clean_text(runtime.settings, text, "reply")
    shown_name = parse_display_name(name)
    # The space keeps it apart from visitors' ids, which have none.
    sent_as = f"staff {idempotency_id(client_id, person, text)}" if client_id else None

    async def reply(context: TurnContext) -> None:
        if sent_as and await has_message(context.tx, conversation_id, sent_as):
            return
        await _join(context, person, shown_name)
        signed = Attachments(staff_name=context.conversation.staff_name)
        trace = TurnTrace(author=context.conversation.staffed_by)
        context.replies.append(
            NewMessage(role="staff", text=text, attachments=signed, client_id=sent_as, trace=trace)
        )
        await record_first_reply(context.tx, conversation_id, context.now)
        await mark_contacted(context.tx, context.conversation.contact_id)
        await EMAIL_UNSEEN_REPLIES.enqueue(context.tx, conversation_id, UNSEEN_EMAIL_DELAY)

    await run_locking_turn(StaffEvent(runtime, business, conversation_id, reply))


async def hand_back(
    runtime: Runtime, business: Business, conversation_id: UUID, *, resolved: bool = False
) -> None:
    """Returns the chat to the assistant. If it is `resolved`, the visitor's next message reopens it."""
    await run_locking_turn(StaffEvent(runtime, business, conversation_id, _resolve if resolved else _release))


async def _release(context: TurnContext) -> None:
    conversation = context.conversation
    if conversation.staffed_by:
        _announce(context, "handed_back")
    conversation.staffed_by = None
    conversation.status = "open"
    await close_escalations(context.tx, conversation.id, context.now)


async def _resolve(context: TurnContext) -> None:
    await _release(context)
    context.conversation.status = "resolved"
    filters = TicketFilters(conversation_id=context.conversation.id, origin="hand_off", status="unfinished")
    for ticket in (await list_tickets(context.tx, filters)).items:
        await update_ticket(context.tx, ticket.id, TicketChanges(status="resolved"))


async def change_ticket(
    runtime: Runtime,
    business: Business,
    id_or_ref: UUID | str,
    changes: TicketChanges,
    by: str | None = None,
) -> None:
    async with runtime.database.transaction(business.id) as tx:
        await change_ticket_in_transaction(runtime, business, tx, id_or_ref, changes, by)


async def change_ticket_in_transaction(
    runtime: Runtime,
    business: Business,
    tx: Transaction,
    id_or_ref: UUID | str,
    changes: TicketChanges,
    by: str | None = None,
) -> tuple[Ticket, bool]:
    """Updates a ticket, and returns it with whether that resolved its chat.

    Finishing a hand-off resolves its chat, or the next call for help would join a closed ticket. So does
    finishing the last ticket of a chat that a person has.
    """
    chat_id = (await get_ticket(tx, id_or_ref)).conversation_id
    # Before the ticket, in the order that a turn takes them.
    conversation = await lock_conversation(tx, chat_id) if chat_id else None
    was_finished = (await get_ticket(tx, id_or_ref, lock=True)).finished if conversation else False
    async with track_hand_off(tx, id_or_ref):
        ticket = await update_ticket(tx, id_or_ref, changes, by)
    if not conversation or not ticket.finished:
        return ticket, False
    if escalation := (await get_open_escalations(tx, [conversation.id])).get(conversation.id):
        ends_chat = escalation.ticket_id == ticket.id
    else:
        unfinished = TicketFilters(conversation_id=conversation.id, status="unfinished")
        may_end = bool(conversation.staffed_by) and not was_finished
        ends_chat = may_end and not (await list_tickets(tx, unfinished, limit=1)).items
    if ends_chat:
        await run_turn(StaffEvent(runtime, business, conversation.id, _resolve), within=tx)
    return ticket, ends_chat
