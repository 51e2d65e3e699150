"""Starts a conversation and greets the visitor."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from msgspec.structs import asdict

from deskbell.chat.decision import Decision
from deskbell.chat.preview import begin_preview, rollback_if_preview
from deskbell.chat.state import ChatMemory, ChatState
from deskbell.chat.turn import TurnEvent, TurnOutcome, run_turn
from deskbell.conversations.queries import insert_conversation
from deskbell.conversations.schemas import ChatQuestion, Chip, Conversation, Turn
from deskbell.database.transaction import Transaction
from deskbell.flows.calls import StartBooking, UpdateLeadStatus
from deskbell.flows.context import TurnContext
from deskbell.flows.engine import run_calls
from deskbell.flows.questions import ask_step
from deskbell.flows.steps import open_step
from deskbell.flows.translation import load_translations
from deskbell.infra.ids import new_id, new_token
from deskbell.rate_limits import RateLimit, hit_limit
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.visitor_identity import VisitorIdentity

NEW_CONVERSATION_LIMIT = RateLimit(
    what="new chats", window=timedelta(hours=1), per_client=60, per_business=10_000
)


class StartedConversation(Turn, frozen=True, kw_only=True):
    id: UUID
    token: str


@dataclass
class GreetingEvent(TurnEvent):
    conversation: Conversation
    token: str
    identity: VisitorIdentity | None

    async def open(self, tx: Transaction) -> Conversation:
        await insert_conversation(tx, self.conversation, self.token, self.now)
        return self.conversation

    async def apply(self, context: TurnContext, chat: ChatState, decision: Decision) -> TurnOutcome:
        if (identity := self.identity) and (identity.name or identity.email):
            await run_calls(context, [UpdateLeadStatus(identity.name, identity.email, email_checked=True)])
            context.remarks.clear()
        async with rollback_if_preview(context):
            question = await _greet(context, chat.helpdesk.enabled)
        context.reply(question.text, question.chips)
        return ChatMemory(flow=context.state, asked=question.key), question


async def start_conversation(
    runtime: Runtime,
    business: Business,
    client: str | None,
    timezone: str | None,
    language: str | None,
    identity: VisitorIdentity | None = None,
    *,
    is_preview: bool = False,
) -> StartedConversation:
    conversation = Conversation(
        id=new_id(),
        flow_version=business.flow_version,
        timezone=timezone,
        language=business.language_for(language),
        customer_id=identity.customer_id if identity else None,
    )
    identity = None if is_preview else identity
    greeting = GreetingEvent(runtime, business, conversation, new_token(), identity, client=client)
    async with runtime.database.transaction(business.id) as tx:
        await hit_limit(tx, NEW_CONVERSATION_LIMIT, client)
        if is_preview:
            conversation.rehearses = await begin_preview(tx, greeting.now)
        turn = await run_turn(greeting, within=tx)
        tx.notified_ids.clear()  # Nobody is watching yet, and the inbox waits for the visitor's first word.
    return StartedConversation(**asdict(turn), id=conversation.id, token=greeting.token)


async def _greet(context: TurnContext, can_help: bool) -> ChatQuestion:
    widget = context.business.profile.widget
    if widget.start_with_booking:
        context.reply(widget.greeting or context.words("greeting_then_book"))
        await run_calls(context, [StartBooking()])
    if step := open_step(context.flow):
        return ask_step(context, step)
    questions = map(load_translations(context.flow.language).text, context.flow.template.sample_questions)
    samples = (Chip(f"ask:{index}", text) for index, text in enumerate(questions))
    if context.flow.template.help_first and can_help:
        chips = [context.words.chip("agent:get_help", "get_help", primary=True), context.words.chip("book")]
    else:
        chips = [context.words.chip("book", primary=True)]
    return ChatQuestion(None, widget.greeting or context.words("greeting"), (*chips, *samples))
