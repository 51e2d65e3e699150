"""Opens a new conversation."""

from datetime import timedelta
from uuid import UUID

from msgspec.structs import asdict

from deskbell.chat.memory import Memory, load_chat
from deskbell.chat.rehearsing import begin_rehearsal, undone_in_a_preview
from deskbell.chat.storing import desk_for, settle, store
from deskbell.conversations.conversation import Conversation, insert_conversation
from deskbell.conversations.messages import Chip, Question, Turn
from deskbell.flows.calls import StartBooking, UpdateLeadStatus
from deskbell.flows.chips import fixed_chip
from deskbell.flows.desk import Desk
from deskbell.flows.engine import run_calls
from deskbell.flows.questions import ask
from deskbell.flows.steps import open_step
from deskbell.flows.translating import translations
from deskbell.infra import clock
from deskbell.infra.ids import new_id, new_token
from deskbell.infra.limits import Limit, spend
from deskbell.infra.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.identity import Identity

CONVERSATIONS = Limit(what="new chats", window=timedelta(hours=1), per_client=60, per_business=10_000)


class Opening(Turn, frozen=True, kw_only=True):
    id: UUID
    token: str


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
    now, token = clock.now(), new_token()
    conversation = Conversation(
        id=new_id(),
        flow_version=business.flow_version,
        timezone=timezone,
        language=business.language_for(language),
        customer_id=identity.customer_id if identity else None,
    )
    async with runtime.database.transaction(business.id) as tx:
        await spend(tx, CONVERSATIONS, client)
        if is_preview:
            conversation.rehearses, identity = await begin_rehearsal(tx, now), None
        await insert_conversation(tx, conversation, token, now)
        chat = await load_chat(tx, business, conversation)
        desk = desk_for(runtime, tx, chat, client, now)
        if identity and (identity.name or identity.email):
            await run_calls(desk, [UpdateLeadStatus(identity.name, identity.email, email_checked=True)])
            desk.remarks.clear()
        async with undone_in_a_preview(desk):
            question = await _greet(desk, chat.helpdesk.enabled)
        desk.reply(question.text, question.chips)
        settle(desk, Memory(), Memory(flow=desk.flow.state, asked=question.key), question)
        messages = await store(desk, desk.replies)
        tx.announced.clear()  # nobody can be watching yet, and the inbox waits for the visitor's first word
    return Opening(**asdict(desk.conversation.standing), messages=messages, id=conversation.id, token=token)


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
