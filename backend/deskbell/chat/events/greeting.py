"""Starts a conversation and greets the visitor."""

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
from deskbell.flows.chips import fixed_chip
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


class GreetingEvent(TurnEvent):
    def __init__(
        self,
        runtime: Runtime,
        business: Business,
        client: str | None,
        new: Conversation,
        identity: VisitorIdentity | None,
    ) -> None:
        super().__init__(runtime, business, client)
        self.conversation, self.identity, self.token = new, identity, new_token()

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
        return ChatMemory(flow=context.flow.state, asked=question.key), question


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
    greeting = GreetingEvent(runtime, business, client, conversation, None if is_preview else identity)
    async with runtime.database.transaction(business.id) as tx:
        await hit_limit(tx, NEW_CONVERSATION_LIMIT, client)
        if is_preview:
            conversation.rehearses = await begin_preview(tx, greeting.now)
        turn = await run_turn(greeting, within=tx)
        tx.notified_ids.clear()  # nobody can be watching yet, and the inbox waits for the visitor's first word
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
    help_first = context.flow.template.help_first and can_help
    chips = (
        *[fixed_chip(context.words, "agent:get_help", "get_help", primary=True)] * help_first,
        fixed_chip(context.words, "book", primary=not help_first),
        *samples,
    )
    return ChatQuestion(None, widget.greeting or context.words("greeting"), chips)
