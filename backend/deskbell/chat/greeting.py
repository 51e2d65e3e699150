"""Opens a new conversation."""

from datetime import timedelta
from uuid import UUID

from msgspec.structs import asdict

from deskbell.chat.decision import Decision
from deskbell.chat.memory import Chat, Memory
from deskbell.chat.rehearsing import begin_rehearsal, undone_in_a_preview
from deskbell.chat.turn import Event, Outcome, run_turn
from deskbell.conversations.conversation import Conversation, insert_conversation
from deskbell.conversations.messages import Chip, Question, Turn
from deskbell.flows.calls import StartBooking, UpdateLeadStatus
from deskbell.flows.chips import fixed_chip
from deskbell.flows.desk import Desk
from deskbell.flows.engine import run_calls
from deskbell.flows.questions import ask
from deskbell.flows.steps import open_step
from deskbell.flows.translating import translations
from deskbell.infra.database import Transaction
from deskbell.infra.ids import new_id, new_token
from deskbell.infra.limits import Limit, spend
from deskbell.infra.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.identity import Identity

CONVERSATIONS = Limit(what="new chats", window=timedelta(hours=1), per_client=60, per_business=10_000)


class Opening(Turn, frozen=True, kw_only=True):
    id: UUID
    token: str


class Greeting(Event):
    def __init__(
        self,
        runtime: Runtime,
        business: Business,
        client: str | None,
        new: Conversation,
        identity: Identity | None,
    ) -> None:
        super().__init__(runtime, business, client)
        self.conversation, self.identity, self.token = new, identity, new_token()

    async def open(self, tx: Transaction) -> Conversation:
        await insert_conversation(tx, self.conversation, self.token, self.now)
        return self.conversation

    async def apply(self, desk: Desk, chat: Chat, decision: Decision) -> Outcome:
        if (identity := self.identity) and (identity.name or identity.email):
            await run_calls(desk, [UpdateLeadStatus(identity.name, identity.email, email_checked=True)])
            desk.remarks.clear()
        async with undone_in_a_preview(desk):
            question = await _greet(desk, chat.helpdesk.enabled)
        desk.reply(question.text, question.chips)
        return Memory(flow=desk.flow.state, asked=question.key), question


async def start_conversation(
    runtime: Runtime,
    business: Business,
    client: str | None,
    timezone: str | None,
    language: str | None,
    identity: Identity | None = None,
    *,
    is_preview: bool = False,
) -> Opening:
    conversation = Conversation(
        id=new_id(),
        flow_version=business.flow_version,
        timezone=timezone,
        language=business.language_for(language),
        customer_id=identity.customer_id if identity else None,
    )
    greeting = Greeting(runtime, business, client, conversation, None if is_preview else identity)
    async with runtime.database.transaction(business.id) as tx:
        await spend(tx, CONVERSATIONS, client)
        if is_preview:
            conversation.rehearses = await begin_rehearsal(tx, greeting.now)
        turn = await run_turn(greeting, within=tx)
        tx.announced.clear()  # nobody can be watching yet, and the inbox waits for the visitor's first word
    return Opening(**asdict(turn), id=conversation.id, token=greeting.token)


async def _greet(desk: Desk, can_help: bool) -> Question:
    widget = desk.business.profile.widget
    if widget.start_with_booking:
        desk.reply(widget.greeting or desk.words("greeting_then_book"))
        await run_calls(desk, [StartBooking()])
    if step := open_step(desk.flow):
        return ask(desk, step)
    questions = map(translations(desk.flow.language).text, desk.flow.template.sample_questions)
    samples = (Chip(f"ask:{index}", text) for index, text in enumerate(questions))
    help_first = desk.flow.template.help_first and can_help
    chips = (
        *[fixed_chip(desk.words, "agent:get_help", "get_help", primary=True)] * help_first,
        fixed_chip(desk.words, "book", primary=not help_first),
        *samples,
    )
    return Question(None, widget.greeting or desk.words("greeting"), chips)
