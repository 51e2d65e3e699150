"""Events from jobs: a booking was approved, paid for, moved or cancelled, or a case has moved on."""

from dataclasses import dataclass, field
from uuid import UUID

from msgspec.structs import replace

from deskbell.bookings.emails import summary_rows
from deskbell.bookings.queries.bookings import list_conversation_bookings
from deskbell.bookings.schemas import Booking
from deskbell.chat.context import PlanningContext
from deskbell.chat.decision import CaseAction, Decision
from deskbell.chat.next_question import default_chips, offer_to_continue
from deskbell.chat.preparation import prepare
from deskbell.chat.response import respond
from deskbell.chat.state import ChatState
from deskbell.chat.turn import TurnEvent, TurnOutcome
from deskbell.conversations.queries import get_conversation, lock_conversation
from deskbell.conversations.schemas import Card, CardRow, ChatQuestion, Conversation, next_mode
from deskbell.database.transaction import Transaction
from deskbell.flows.context import TurnContext
from deskbell.flows.descriptions import displayed_start
from deskbell.helpdesk.questions import build_case_question
from deskbell.helpdesk.service import save_casework
from deskbell.mail.service import can_send_email

_PAYMENT_FAILURE_LINES = {
    "unpaid": "payment_lapsed",
    "failed": "payment_failed",
    "unknown": "payment_unknown",
}


@dataclass
class BookingUpdateEvent(TurnEvent):
    """Reports changes to the chat's bookings. An email does so too, in case the visitor has left."""

    conversation_id: UUID
    _made: list[Booking] = field(default_factory=list)

    async def open(self, tx: Transaction) -> Conversation:
        conversation = await lock_conversation(tx, self.conversation_id)
        self._made = await list_conversation_bookings(tx, self.business, self.conversation_id)
        return conversation

    def _settled_bookings(self, chat: ChatState) -> tuple[list[Booking], list[Booking]]:
        """The requests that have been answered, and the booking whose deposit is no longer awaited."""
        state = chat.flow.state
        return (
            [each for each in self._made if each.id in state.requests and each.status != "awaiting_approval"],
            [each for each in self._made if each.id == state.paying and each.status != "awaiting_payment"],
        )

    def _changed_elsewhere(self, chat: ChatState) -> list[Booking]:
        """The bookings that the visitor thinks are to come, but a link or staff moved or cancelled."""
        told = chat.flow.state.told
        settled = [each for group in self._settled_bookings(chat) for each in group]
        return [
            each
            for each in self._made
            if each.id in told and told[each.id] > self.now and each not in settled
            if each.status == "cancelled" or each.customer_start != told[each.id]
        ]

    async def decide(self, chat: ChatState) -> Decision | None:
        return Decision() if any(self._settled_bookings(chat)) or self._changed_elsewhere(chat) else None

    async def apply(self, context: TurnContext, chat: ChatState, decision: Decision) -> TurnOutcome:
        answered, paid = self._settled_bookings(chat)
        answered_ids = {each.id for each in answered}
        context.update_state(requests=tuple(id_ for id_ in context.state.requests if id_ not in answered_ids))
        for booking in answered:
            line = "request_declined" if booking.status == "cancelled" else "request_approved"
            context.remark_booking(line, booking)
            if booking.deposit and booking.status == "cancelled":
                context.remark("deposit_goes_back")
        for booking in paid:
            _report_payment(context, booking)
        changed = self._changed_elsewhere(chat)
        for booking in changed:
            await _report_change(context, booking)
        for booking in (*answered, *paid, *changed):
            context.mark_reported(booking)
        question = question_after_update(context, chat)
        if not chat.conversation.staffed_by:
            context.reply(question.text, question.chips, question.card)
        return replace(chat.memory, flow=context.state, asked=question.key), question


async def _report_change(context: TurnContext, booking: Booking) -> None:
    line = {"cancelled": "cancelled", "awaiting_approval": "requested"}.get(booking.status, "moved")
    context.remark_booking(line, booking)
    if line == "requested" and booking.id not in context.state.requests:
        context.update_state(requests=(*context.state.requests, booking.id))
    if line == "cancelled" and context.flow.running and context.state.booking_id == booking.id:
        await context.reset_flow()


def question_after_update(context: TurnContext, chat: ChatState) -> ChatQuestion:
    if chat.conversation.staffed_by:
        return ChatQuestion(chat.memory.asked, "")
    if chat.case and chat.case_is_asking:
        return build_case_question(chat.case, chat.helpdesk, chat.conversation, context.words)
    if context.flow.running:  # A "great!" must not be taken for a yes to another booking's summary.
        return offer_to_continue(context)
    return ChatQuestion(None, "", default_chips(context))


@dataclass
class CaseUpdateEvent(TurnEvent):
    conversation_id: UUID

    async def open(self, tx: Transaction) -> Conversation:
        return await get_conversation(tx, self.conversation_id)

    async def decide(self, chat: ChatState) -> Decision | None:
        if not chat.case:
            return None
        context = PlanningContext(runtime=self.runtime, chat=chat, now=self.now)
        decision = await prepare(context, Decision(case_action=CaseAction("catch_up")))
        work = decision.work
        return decision if work and (work.case != chat.case or work.escalation_reasons) else None

    async def apply(self, context: TurnContext, chat: ChatState, decision: Decision) -> TurnOutcome | None:
        return await apply_without_message(context, chat, decision)


async def apply_without_message(
    context: TurnContext, chat: ChatState, decision: Decision
) -> TurnOutcome | None:
    """Applies a decision that no message caused, and replies only if there is something new to say."""
    work = decision.work
    has_progress = work and (work.replies or work.reached or work.escalation_reasons)
    if (has_progress or "switch_on" in decision.mode_changes) and not chat.conversation.staffed_by:
        return await respond(context, chat, decision)
    if work:
        await save_casework(context, work, chat.case)
    else:
        context.conversation.mode = next_mode(context.conversation.mode, *decision.mode_changes)
    return None


def _report_payment(context: TurnContext, booking: Booking) -> None:
    assert booking.deposit
    context.update_state(paying=None)
    if booking.status == "cancelled":
        failure = _PAYMENT_FAILURE_LINES.get(booking.deposit.status, "payment_in_vain")
        context.remark_booking("cancelled" if booking.was_confirmed else failure, booking)
        return
    line = "requested" if booking.status == "awaiting_approval" else "booked"
    context.remark("payment_received")
    context.remark_booking(line, booking)
    if line == "requested":
        context.update_state(requests=(*context.state.requests, booking.id))
    elif can_send_email(context.settings):
        context.remark("confirmation_coming", email=booking.email)
    if not context.conversation.staffed_by:
        zone = displayed_start(context.flow, booking).tzinfo or context.business.zone
        rows = tuple(CardRow(*row) for row in summary_rows(context.business, booking, context.words, zone))
        context.reply(card=Card("booking", context.words(f"{line}_title"), rows))
