"""Tells the visitor when a request is answered or a deposit settled. Email does too, for one who has left."""

from contextlib import suppress
from uuid import UUID

from msgspec.structs import replace

from deskbell.chat.asking import offer_to_carry_on
from deskbell.chat.memory import Chat, load_chat
from deskbell.chat.payment_news import tell_of_payment
from deskbell.chat.resting import usual_chips
from deskbell.chat.storing import desk_for, settle, store
from deskbell.conversations.conversation import lock_conversation
from deskbell.conversations.messages import Question
from deskbell.conversations.news import BOOKING_NEWS
from deskbell.flows.describing import booked_in_words
from deskbell.flows.desk import Desk
from deskbell.helpdesk.questions import ask_about
from deskbell.infra import clock
from deskbell.infra.errors import NotFound
from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.scheduling.booking import bookings_made_in
from deskbell.tenants.business import find_business


async def _tell_decisions(runtime: Runtime, tenant_id: UUID, conversation_id: UUID) -> None:
    business = await find_business(runtime.database, tenant_id)
    with suppress(NotFound):
        async with runtime.database.transaction(tenant_id) as tx:
            chat = await load_chat(tx, business, await lock_conversation(tx, conversation_id))
            requests, paying = chat.flow.state.requests, chat.flow.state.paying
            made = await bookings_made_in(tx, business, conversation_id) if requests or paying else []
            paid = [each for each in made if each.id == paying and each.status != "awaiting_payment"]
            if (
                not (
                    decided := {
                        each.id: each
                        for each in made
                        if each.id in requests and each.status != "awaiting_approval"
                    }
                )
                and not paid
            ):
                return
            desk = desk_for(runtime, tx, chat, None, clock.now())
            desk.change(requests=tuple(each for each in requests if each not in decided))
            for booking in decided.values():
                line = "request_declined" if booking.status == "cancelled" else "request_approved"
                desk.remark(line, **booked_in_words(desk.flow, desk.words, booking))
                if booking.deposit and booking.status == "cancelled":
                    desk.remark("deposit_goes_back")
            for booking in paid:
                tell_of_payment(desk, booking)
            question = _then(desk, chat)
            if not chat.conversation.staffed_by:
                desk.reply(question.text, question.chips, question.card)
            settle(
                desk, chat.memory, replace(chat.memory, flow=desk.flow.state, asked=question.key), question
            )
            await store(desk, desk.replies)


def _then(desk: Desk, chat: Chat) -> Question:
    if chat.conversation.staffed_by:
        return Question(chat.memory.asked, "")
    if chat.case and chat.case_is_asking:
        return ask_about(chat.case, chat.helpdesk, chat.conversation, desk.words)
    # A "great!" at this news must not be taken for a yes to another booking's summary.
    return offer_to_carry_on(desk) if desk.flow.running else Question(None, "", usual_chips(desk))


TELL_DECISIONS = Job(BOOKING_NEWS.name, _tell_decisions)
