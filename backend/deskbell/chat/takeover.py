"""Staff in a chat. From takeover to hand-back the assistant says nothing."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from uuid import UUID

from msgspec.structs import replace

from deskbell.chat.asking import offer_to_carry_on
from deskbell.chat.decision import Decision
from deskbell.chat.memory import Chat
from deskbell.chat.turn import Event, Outcome, run_turn
from deskbell.contacts.editing import note_contacted
from deskbell.conversations.conversation import Conversation, NewMessage, lock_conversation
from deskbell.conversations.messages import Card, Question, Trace
from deskbell.conversations.unseen import MAIL_UNSEEN
from deskbell.escalation.escalating import close_escalations
from deskbell.escalation.hand_off import note_first_reply
from deskbell.flows.desk import Desk
from deskbell.helpdesk.storing import yield_to_staff
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, TooLarge
from deskbell.infra.forms import sending_id
from deskbell.infra.runtime import Runtime
from deskbell.infra.text import printable
from deskbell.tenants.business import Business
from deskbell.tickets.editing import TicketChanges, update_ticket
from deskbell.tickets.listing import TicketFilters, list_tickets

SEEN_WITHIN = timedelta(minutes=2)


class StaffEvent(Event):
    """Storing raises the conversation's version, so a reply that is being thought out is dropped."""

    def __init__(
        self,
        runtime: Runtime,
        business: Business,
        conversation_id: UUID,
        act: Callable[[Desk], Awaitable[None]],
    ) -> None:
        super().__init__(runtime, business)
        self.conversation_id, self.act = conversation_id, act

    async def open(self, tx: Transaction) -> Conversation:
        return await lock_conversation(tx, self.conversation_id)

    async def apply(self, desk: Desk, chat: Chat, decision: Decision) -> Outcome | None:
        await self.act(desk)
        if not desk.replies:
            return None
        question = Question(None, "") if desk.conversation.staffed_by else offer_to_carry_on(desk)
        desk.reply(question.text, question.chips)
        return replace(chat.memory, asked=question.key, misses=0, closed_case=None), question


def _announce(desk: Desk, key: str) -> None:
    desk.reply(desk.words(key), card=Card("progress"))


async def _take(desk: Desk, person: str) -> None:
    conversation = desk.conversation
    if not conversation.staffed_by:
        await yield_to_staff(desk.tx, conversation, desk.now)
        _announce(desk, "staff_joined")
    conversation.staffed_by = person
    conversation.status = "open" if conversation.status == "resolved" else conversation.status


async def take_over(runtime: Runtime, business: Business, conversation_id: UUID, person: str) -> None:
    async with runtime.database.transaction(business.id) as tx:
        await run_turn(
            StaffEvent(runtime, business, conversation_id, lambda desk: _take(desk, person)), within=tx
        )


async def reply_as_staff(
    runtime: Runtime, business: Business, conversation_id: UUID, person: str, text: str, client_id: str = ""
) -> None:
    """Replying takes the chat over. Sent again with the same `client_id`, it does nothing."""
    if len(text) > runtime.settings.max_message_length:
        raise TooLarge(f"A reply can be at most {runtime.settings.max_message_length:,} characters long.")
    if not (text := printable(text)):
        raise BadInput("The reply is empty.")
    # The space keeps it apart from visitors' ids, which have none.
    sent_as = f"staff {sending_id(client_id, person, text)}" if client_id else None

    async def reply(desk: Desk) -> None:
        earlier = "SELECT true FROM messages WHERE conversation_id = $1 AND client_id = $2"
        if await desk.tx.sql.fetchval(earlier, conversation_id, sent_as):
            return
        await _take(desk, person)
        desk.replies.append(
            NewMessage(role="staff", text=text, client_id=sent_as, trace=Trace(author=person))
        )
        await note_first_reply(desk.tx, conversation_id, desk.now)
        await note_contacted(desk.tx, desk.conversation.contact_id)
        await MAIL_UNSEEN.enqueue(desk.tx, conversation_id, SEEN_WITHIN)

    async with runtime.database.transaction(business.id) as tx:
        await run_turn(StaffEvent(runtime, business, conversation_id, reply), within=tx)


async def hand_back(
    runtime: Runtime, business: Business, conversation_id: UUID, *, resolved: bool = False
) -> None:
    async with runtime.database.transaction(business.id) as tx:
        await hand_back_in(runtime, business, tx, conversation_id, resolved=resolved)


async def hand_back_in(
    runtime: Runtime, business: Business, tx: Transaction, conversation_id: UUID, *, resolved: bool
) -> None:
    """Ends the escalation too, and resolving ends its ticket. The visitor's next message reopens the chat."""

    async def give_back(desk: Desk) -> None:
        conversation = desk.conversation
        if conversation.staffed_by:
            _announce(desk, "handed_back")
        conversation.staffed_by, conversation.status = None, "resolved" if resolved else "open"
        await close_escalations(desk.tx, conversation_id, desk.now)
        if resolved:
            handed_off = TicketFilters(
                conversation_id=conversation_id, origin="hand_off", status="unfinished"
            )
            for ticket in (await list_tickets(desk.tx, handed_off)).items:
                await update_ticket(desk.tx, ticket.id, TicketChanges(status="resolved"))

    await run_turn(StaffEvent(runtime, business, conversation_id, give_back), within=tx)
