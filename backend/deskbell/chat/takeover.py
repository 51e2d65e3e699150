"""Staff in a chat. From takeover to hand-back the assistant says nothing."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from uuid import UUID

from msgspec.structs import replace

from deskbell.chat.asking import offer_to_carry_on
from deskbell.chat.memory import load_chat
from deskbell.chat.storing import desk_for, settle, store
from deskbell.contacts.editing import note_contacted
from deskbell.conversations.conversation import NewMessage, lock_conversation
from deskbell.conversations.messages import Card, Question, Trace
from deskbell.conversations.unseen import MAIL_UNSEEN
from deskbell.escalation.escalating import close_escalations
from deskbell.escalation.hand_off import note_first_reply
from deskbell.flows.desk import Desk
from deskbell.helpdesk.storing import yield_to_staff
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, TooLarge
from deskbell.infra.forms import sending_id
from deskbell.infra.runtime import Runtime
from deskbell.infra.text import printable
from deskbell.tenants.business import Business
from deskbell.tickets.editing import TicketChanges, update_ticket
from deskbell.tickets.listing import TicketFilters, list_tickets

SEEN_WITHIN = timedelta(minutes=2)


@asynccontextmanager
async def _at_the_desk(
    runtime: Runtime, business: Business, tx: Transaction, conversation_id: UUID
) -> AsyncIterator[Desk]:
    """Storing raises the conversation's version, so a reply that is being thought out is dropped."""
    chat = await load_chat(tx, business, await lock_conversation(tx, conversation_id))
    yield (desk := desk_for(runtime, tx, chat, None, clock.now()))
    if desk.replies:
        question = Question(None, "") if desk.conversation.staffed_by else offer_to_carry_on(desk)
        desk.reply(question.text, question.chips)
        settle(desk, chat.memory, replace(chat.memory, asked=question.key, misses=0), question)
    await store(desk, desk.replies)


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
    async with (
        runtime.database.transaction(business.id) as tx,
        _at_the_desk(runtime, business, tx, conversation_id) as desk,
    ):
        await _take(desk, person)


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
    async with (
        runtime.database.transaction(business.id) as tx,
        _at_the_desk(runtime, business, tx, conversation_id) as desk,
    ):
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


async def hand_back(
    runtime: Runtime, business: Business, conversation_id: UUID, *, resolved: bool = False
) -> None:
    async with runtime.database.transaction(business.id) as tx:
        await hand_back_in(runtime, business, tx, conversation_id, resolved=resolved)


async def hand_back_in(
    runtime: Runtime, business: Business, tx: Transaction, conversation_id: UUID, *, resolved: bool
) -> None:
    """Ends the escalation too, and resolving ends its ticket. The visitor's next message reopens the chat."""
    async with _at_the_desk(runtime, business, tx, conversation_id) as desk:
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
