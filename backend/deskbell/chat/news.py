"""What jobs tell a chat: a booking is approved, paid for, moved or cancelled, or a case has news."""

from contextlib import suppress
from uuid import UUID

from msgspec.structs import replace

from deskbell.chat.asking import offer_to_carry_on
from deskbell.chat.decision import CaseMove, Decision
from deskbell.chat.memory import Chat
from deskbell.chat.payment_news import tell_of_payment
from deskbell.chat.preparing import prepare
from deskbell.chat.responding import respond
from deskbell.chat.resting import usual_chips
from deskbell.chat.thinking import Thinking
from deskbell.chat.turn import Event, Outcome, run_turn
from deskbell.conversations.conversation import Conversation, get_conversation, lock_conversation
from deskbell.conversations.messages import Question
from deskbell.conversations.modes import mode_after
from deskbell.conversations.news import BOOKING_NEWS
from deskbell.flows.describing import booked_in_words
from deskbell.flows.desk import Desk
from deskbell.flows.tools.starting import start_afresh
from deskbell.helpdesk.cases import CASE_NEWS
from deskbell.helpdesk.questions import ask_about
from deskbell.helpdesk.storing import store_work
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.scheduling.booking import Booking, bookings_made_in
from deskbell.tenants.business import Business, find_business


class BookingNews(Event):
    """Email tells the visitor too, in case they have left."""

    def __init__(self, runtime: Runtime, business: Business, conversation_id: UUID) -> None:
        super().__init__(runtime, business)
        self.conversation_id = conversation_id
        self._made: list[Booking] = []

    async def open(self, tx: Transaction) -> Conversation:
        conversation = await lock_conversation(tx, self.conversation_id)
        self._made = await bookings_made_in(tx, self.business, self.conversation_id)
        return conversation

    def _settled(self, chat: Chat) -> tuple[list[Booking], list[Booking]]:
        """The requests that have been answered, and the booking whose deposit is no longer awaited."""
        state = chat.flow.state
        return (
            [each for each in self._made if each.id in state.requests and each.status != "awaiting_approval"],
            [each for each in self._made if each.id == state.paying and each.status != "awaiting_payment"],
        )

    def _changed_elsewhere(self, chat: Chat) -> list[Booking]:
        """Moved or cancelled by a link or by the business, and not yet past as far as the visitor knows."""
        told, settled = chat.flow.state.told, [each for group in self._settled(chat) for each in group]
        return [
            each
            for each in self._made
            if each.id in told and told[each.id] > self.now and each not in settled
            if each.status == "cancelled" or each.told_start != told[each.id]
        ]

    async def decide(self, chat: Chat) -> Decision | None:
        return Decision() if any(self._settled(chat)) or self._changed_elsewhere(chat) else None

    async def apply(self, desk: Desk, chat: Chat, decision: Decision) -> Outcome:
        answered, paid = self._settled(chat)
        desk.change(
            requests=tuple(id_ for id_ in chat.flow.state.requests if all(e.id != id_ for e in answered))
        )
        for booking in answered:
            line = "request_declined" if booking.status == "cancelled" else "request_approved"
            desk.remark(line, **booked_in_words(desk.flow, desk.words, booking))
            if booking.deposit and booking.status == "cancelled":
                desk.remark("deposit_goes_back")
        for booking in paid:
            tell_of_payment(desk, booking)
        changed = self._changed_elsewhere(chat)
        for booking in changed:
            await _tell_of_change(desk, booking)
        for booking in (*answered, *paid, *changed):
            desk.note_told(booking)
        question = _after_news(desk, chat)
        if not chat.conversation.staffed_by:
            desk.reply(question.text, question.chips, question.card)
        return replace(chat.memory, flow=desk.flow.state, asked=question.key), question


async def _tell_of_change(desk: Desk, booking: Booking) -> None:
    line = {"cancelled": "cancelled", "awaiting_approval": "requested"}.get(booking.status, "moved")
    desk.remark(line, **booked_in_words(desk.flow, desk.words, booking))
    if line == "requested" and booking.id not in desk.flow.state.requests:
        desk.change(requests=(*desk.flow.state.requests, booking.id))
    if line == "cancelled" and desk.flow.running and desk.flow.state.booking_id == booking.id:
        await start_afresh(desk, None)


def _after_news(desk: Desk, chat: Chat) -> Question:
    if chat.conversation.staffed_by:
        return Question(chat.memory.asked, "")
    if chat.case and chat.case_is_asking:
        return ask_about(chat.case, chat.helpdesk, chat.conversation, desk.words)
    # A "great!" at this news must not be taken for a yes to another booking's summary.
    return offer_to_carry_on(desk) if desk.flow.running else Question(None, "", usual_chips(desk))


class CaseNews(Event):
    def __init__(self, runtime: Runtime, business: Business, conversation_id: UUID) -> None:
        super().__init__(runtime, business)
        self.conversation_id = conversation_id

    async def open(self, tx: Transaction) -> Conversation:
        return await get_conversation(tx, self.conversation_id)

    async def decide(self, chat: Chat) -> Decision | None:
        if not chat.case:
            return None
        thinking = Thinking(runtime=self.runtime, chat=chat, now=self.now)
        decision = await prepare(thinking, Decision(case_move=CaseMove("catch_up")))
        return (
            decision if decision.work and (decision.work.case != chat.case or decision.work.signs) else None
        )

    async def apply(self, desk: Desk, chat: Chat, decision: Decision) -> Outcome | None:
        return await apply_quietly(desk, chat, decision)


async def apply_quietly(desk: Desk, chat: Chat, decision: Decision) -> Outcome | None:
    """For a turn that no message caused, which says something only if there is something new to say."""
    work = decision.work
    has_news = "switch_on" in decision.mode_changes or (work and (work.replies or work.reached or work.signs))
    if has_news and not chat.conversation.staffed_by:
        return await respond(desk, chat, decision)
    if work:
        await store_work(desk, work, chat.case)
    else:
        desk.conversation.mode = mode_after(desk.conversation.mode, *decision.mode_changes)
    return None


async def _tell_decisions(runtime: Runtime, tenant_id: UUID, conversation_id: UUID) -> None:
    business = await find_business(runtime.database, tenant_id)
    with suppress(NotFound):
        async with runtime.database.transaction(tenant_id) as tx:
            await run_turn(BookingNews(runtime, business, conversation_id), within=tx)


async def _resume_case(runtime: Runtime, tenant_id: UUID, conversation_id: UUID) -> None:
    business = await find_business(runtime.database, tenant_id)
    with suppress(NotFound):
        await run_turn(CaseNews(runtime, business, conversation_id))


TELL_DECISIONS = Job(BOOKING_NEWS.name, _tell_decisions)
RESUME_CASE = Job(CASE_NEWS.name, _resume_case, at_once=16, per_tenant=4)
