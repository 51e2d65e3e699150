"""Staff's events: taking a chat over, replying, handing it back, and resolving it through its ticket."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from uuid import UUID

from msgspec.structs import replace

from deskbell.chat.decision import Decision
from deskbell.chat.next_question import offer_to_continue
from deskbell.chat.state import ChatState
from deskbell.chat.turn import TurnEvent, TurnOutcome, run_turn
from deskbell.contacts.service import mark_contacted
from deskbell.conversations.jobs import EMAIL_UNSEEN_REPLIES
from deskbell.conversations.queries import lock_conversation
from deskbell.conversations.schemas import Card, ChatQuestion, Conversation, NewMessage, TurnTrace
from deskbell.database.transaction import Transaction
from deskbell.escalation.queries import close_escalations, get_open_escalations, record_first_reply
from deskbell.flows.context import TurnContext
from deskbell.helpdesk.service import hand_case_to_staff
from deskbell.infra.edit_conflicts import idempotency_id
from deskbell.infra.errors import BadInput, TooLarge
from deskbell.infra.text import strip_unprintable
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tickets.queries import get_ticket, list_tickets
from deskbell.tickets.schemas import TicketChanges, TicketFilters
from deskbell.tickets.service import update_ticket
from deskbell.tickets.tables import Ticket

UNSEEN_EMAIL_DELAY = timedelta(minutes=2)


class StaffEvent(TurnEvent):
    """Storing raises the conversation's version, so a reply that is being thought out is dropped."""

    def __init__(
        self,
        runtime: Runtime,
        business: Business,
        conversation_id: UUID,
        act: Callable[[TurnContext], Awaitable[None]],
    ) -> None:
        super().__init__(runtime, business)
        self.conversation_id, self.act = conversation_id, act

    async def open(self, tx: Transaction) -> Conversation:
        return await lock_conversation(tx, self.conversation_id)

    async def apply(self, context: TurnContext, chat: ChatState, decision: Decision) -> TurnOutcome | None:
        await self.act(context)
        if not context.replies:
            return None
        question = ChatQuestion(None, "") if context.conversation.staffed_by else offer_to_continue(context)
        context.reply(question.text, question.chips)
        return replace(chat.memory, asked=question.key, misses=0, closed_case=None), question


def _announce(context: TurnContext, key: str) -> None:
    context.reply(context.words(key), card=Card("progress"))


async def _assign_staff(context: TurnContext, person: str) -> None:
    conversation = context.conversation
    if not conversation.staffed_by:
        await hand_case_to_staff(context.tx, conversation, context.now)
        _announce(context, "staff_joined")
    conversation.staffed_by = person
    conversation.status = "open" if conversation.status == "resolved" else conversation.status


async def take_over(runtime: Runtime, business: Business, conversation_id: UUID, person: str) -> None:
    async with runtime.database.transaction(business.id) as tx:
        await run_turn(
            StaffEvent(runtime, business, conversation_id, lambda context: _assign_staff(context, person)),
            within=tx,
        )


async def reply_as_staff(
    runtime: Runtime, business: Business, conversation_id: UUID, person: str, text: str, client_id: str = ""
) -> None:
    """Replying takes the chat over. Sent again with the same `client_id`, it does nothing."""
    if len(text) > runtime.settings.max_message_length:
        raise TooLarge(f"A reply can be at most {runtime.settings.max_message_length:,} characters long.")
    if not (text := strip_unprintable(text)):
        raise BadInput("The reply is empty.")
    # The space keeps it apart from visitors' ids, which have none.
    sent_as = f"staff {idempotency_id(client_id, person, text)}" if client_id else None

    async def reply(context: TurnContext) -> None:
        earlier = "SELECT true FROM messages WHERE conversation_id = $1 AND client_id = $2"
        if await context.tx.sql.fetchval(earlier, conversation_id, sent_as):
            return
        await _assign_staff(context, person)
        context.replies.append(
            NewMessage(role="staff", text=text, client_id=sent_as, trace=TurnTrace(author=person))
        )
        await record_first_reply(context.tx, conversation_id, context.now)
        await mark_contacted(context.tx, context.conversation.contact_id)
        await EMAIL_UNSEEN_REPLIES.enqueue(context.tx, conversation_id, UNSEEN_EMAIL_DELAY)

    async with runtime.database.transaction(business.id) as tx:
        await run_turn(StaffEvent(runtime, business, conversation_id, reply), within=tx)


async def hand_back(
    runtime: Runtime, business: Business, conversation_id: UUID, *, resolved: bool = False
) -> None:
    async with runtime.database.transaction(business.id) as tx:
        await hand_back_in_transaction(runtime, business, tx, conversation_id, resolved=resolved)


async def hand_back_in_transaction(
    runtime: Runtime, business: Business, tx: Transaction, conversation_id: UUID, *, resolved: bool
) -> None:
    """Ends the escalation too, and resolving ends its ticket. The visitor's next message reopens the chat."""

    async def give_back(context: TurnContext) -> None:
        conversation = context.conversation
        if conversation.staffed_by:
            _announce(context, "handed_back")
        conversation.staffed_by, conversation.status = None, "resolved" if resolved else "open"
        await close_escalations(context.tx, conversation_id, context.now)
        if resolved:
            handed_off = TicketFilters(
                conversation_id=conversation_id, origin="hand_off", status="unfinished"
            )
            for ticket in (await list_tickets(context.tx, handed_off)).items:
                await update_ticket(context.tx, ticket.id, TicketChanges(status="resolved"))

    await run_turn(StaffEvent(runtime, business, conversation_id, give_back), within=tx)


async def change_ticket(
    runtime: Runtime,
    business: Business,
    id_or_reference: UUID | str,
    changes: TicketChanges,
    by: str | None = None,
) -> None:
    async with runtime.database.transaction(business.id) as tx:
        await change_ticket_in_transaction(runtime, business, tx, id_or_reference, changes, by)


async def change_ticket_in_transaction(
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
    escalation = (await get_open_escalations(tx, [chat_id])).get(chat_id)
    if ends_chat := bool(escalation and escalation.ticket_id == ticket.id):
        await hand_back_in_transaction(runtime, business, tx, chat_id, resolved=True)
    return ticket, ends_chat
