"""Events about a visitor's ticket: it was finished or is open again, or they reopened it from an email."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from msgspec.structs import replace

from deskbell.chat.decision import Decision
from deskbell.chat.events.updates import question_after_update
from deskbell.chat.state import OFFER_REOPEN, ChatState
from deskbell.chat.tickets import offer_to_reopen, ticket_name
from deskbell.chat.turn import TurnEvent, TurnOutcome, run_locking_turn
from deskbell.conversations.queries import lock_conversation
from deskbell.conversations.schemas import ChatQuestion, Conversation
from deskbell.database.transaction import Transaction
from deskbell.flows.context import TurnContext
from deskbell.helpdesk.notifications import update_reporter
from deskbell.helpdesk.tickets import reopen_as_visitor
from deskbell.infra.errors import BadInput
from deskbell.infra.text import strip_unprintable
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tickets.queries import get_report, list_untold_reports
from deskbell.tickets.schemas import MAX_REOPEN_NOTE_LENGTH
from deskbell.tickets.tables import Ticket, TicketReportRow


def _post_remarks(context: TurnContext, chat: ChatState) -> TurnOutcome:
    """Posts the remarks with their chips, and asks again whatever they have interrupted."""
    question = question_after_update(context, chat)
    if context.chips and not question.key:
        question = ChatQuestion(OFFER_REOPEN, "")
    context.reply(chips=context.chips)
    if question.text or not context.chips:
        context.reply(question.text, question.chips, question.card)
    return replace(chat.memory, asked=question.key, closed_case=None), question


@dataclass
class TicketUpdateEvent(TurnEvent):
    """Says which of the chat's tickets have been finished or reopened since it last heard."""

    conversation_id: UUID
    _untold: Sequence[tuple[TicketReportRow, Ticket]] = ()

    async def open(self, tx: Transaction) -> Conversation:
        conversation = await lock_conversation(tx, self.conversation_id)
        self._untold = await list_untold_reports(tx, self.conversation_id)
        return conversation

    async def decide(self, chat: ChatState) -> Decision | None:
        return Decision() if self._untold else None

    async def apply(self, context: TurnContext, chat: ChatState, decision: Decision) -> TurnOutcome:
        for report, ticket in self._untold:
            line = f"ticket_now_{ticket.status}" if ticket.finished else "ticket_open_again"
            context.remark(line, ticket=ticket_name(ticket))
            await update_reporter(context, ticket, report)
        if not chat.conversation.staffed_by:  # Chips do not work while a person has the chat.
            offer_to_reopen(context, [ticket for _, ticket in self._untold])
        return _post_remarks(context, chat)


@dataclass
class TicketReopenEvent(TurnEvent):
    report: TicketReportRow
    note: str

    async def open(self, tx: Transaction) -> Conversation:
        return await lock_conversation(tx, self.report.conversation_id)

    async def apply(self, context: TurnContext, chat: ChatState, decision: Decision) -> TurnOutcome | None:
        await reopen_as_visitor(context, self.report.ticket_id, self.note)
        return _post_remarks(context, chat) if context.remarks else None


async def reopen_by_link(runtime: Runtime, business: Business, report_id: UUID, note: str) -> None:
    """Needs a note, so that a mail scanner which submits the empty form reopens nothing."""
    if not 0 < len(note := strip_unprintable(note)) <= MAX_REOPEN_NOTE_LENGTH:
        raise BadInput(f"Say what is still wrong, in at most {MAX_REOPEN_NOTE_LENGTH:,} characters.")
    async with runtime.database.transaction(business.id) as tx:
        report = await get_report(tx, report_id)
    await run_locking_turn(TicketReopenEvent(runtime, business, report, note))
