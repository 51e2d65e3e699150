"""One turn: read the conversation, think with no transaction open, then write if nothing has changed."""

from collections.abc import Callable
from datetime import datetime, timedelta
from uuid import UUID

import asyncpg
from msgspec import Struct, field
from msgspec.structs import asdict, replace

from deskbell.chat.helping import work_on
from deskbell.chat.memory import Chat, Memory, load_chat
from deskbell.chat.plan import Plan
from deskbell.chat.planning import plan_for_chip, plan_for_photo, plan_for_text
from deskbell.chat.rehearsing import undone_in_a_preview
from deskbell.chat.responding import respond
from deskbell.chat.thinking import Thinking
from deskbell.chat.tools import BUILT_IN
from deskbell.conversations.conversation import (
    ChangedMeanwhile,
    Conversation,
    NewMessage,
    open_conversation,
    save_conversation,
)
from deskbell.conversations.messages import Attachments, Card, Draft, Message, Question, Trace, Turn
from deskbell.conversations.photos import store_photo
from deskbell.conversations.transcript import earlier_turn
from deskbell.flows.calls import CONSENTS
from deskbell.flows.desk import Desk
from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict, TooLarge
from deskbell.infra.limits import Limit, spend_alone
from deskbell.infra.model import model_for
from deskbell.infra.runtime import Runtime
from deskbell.infra.text import shortened
from deskbell.knowledge.entry import ANY_SCOPE, Scope
from deskbell.tenants.business import Business
from deskbell.tenants.identity import Identity

MESSAGES = Limit(what="messages", window=timedelta(minutes=10), per_client=300)
MOST_MESSAGES = 2000
MOST_ATTEMPTS = 25
NO_QUESTION = "none"


class MovedOn(Conflict):
    def __init__(self) -> None:
        super().__init__("This chat has moved on since that was asked. Please look at the latest message.")


class Visitor(Struct, frozen=True):
    business: Business
    conversation_id: UUID
    token: str
    client: str | None
    identity: Identity | None = None
    unchecked: bool = False
    """The business is as it was last seen. A turn finds the conversation only if it is still so."""

    async def open(self, tx: Transaction) -> Conversation:
        return (await open_conversation(tx, self.conversation_id, self.token, self.identity))[0]

    async def open_for(self, tx: Transaction, client_id: str) -> tuple[Conversation, bool]:
        versions = self.business.versions if self.unchecked else None
        return await open_conversation(
            tx, self.conversation_id, self.token, self.identity, client_id, versions
        )


class NewPhoto(Struct, frozen=True):
    id: UUID
    jpeg: bytes


class Sent(Struct, frozen=True, kw_only=True):
    """Exactly one of `text`, `chip` and `photo`."""

    client_id: str
    at: datetime = field(default_factory=clock.now)
    question_id: str | None = None
    text: str | None = None
    chip: str | None = None
    photo: NewPhoto | None = None
    web: bool = False
    scope: Scope = ANY_SCOPE
    draft: Draft | None = None


async def take_turn(
    runtime: Runtime, visitor: Visitor, sent: Sent, show_draft: Callable[[str], None] | None = None
) -> Turn:
    first: Chat | None = None
    plan: Plan | None = None
    for _ in range(MOST_ATTEMPTS):
        async with runtime.database.transaction(visitor.business.id, lazy=True) as tx:
            conversation, is_repeated = await visitor.open_for(tx, sent.client_id)
            if is_repeated:
                tx.announce(conversation.id, tx.tenant_id)  # The first may have died before it could.
                return await earlier_turn(tx, conversation.id, sent.client_id)
            _check_room(conversation)
            if not first:
                await spend_alone(tx, MESSAGES, visitor.client)
            chat = await load_chat(tx, visitor.business, conversation)
        first = first or chat
        is_stale = sent.question_id not in (None, conversation.question_id or NO_QUESTION)
        is_stale = is_stale and not conversation.staffed_by
        if is_stale and sent.text is None and sent.chip != "human":
            raise MovedOn
        if not plan or plan.work or chat.situation != first.situation:
            # A message that must be thought about again does not get a second call to the model.
            model = None if plan or is_stale else model_for(runtime, visitor.business.id, visitor.client)
            thinking = Thinking(
                runtime=runtime,
                chat=chat,
                now=sent.at,
                model=model,
                client=visitor.client,
                web=sent.web and conversation.mode == "ask" and not is_stale,
                page=sent.scope,
                show_draft=show_draft,
            )
            plan = with_open_case(thinking, await _think(thinking, sent))
        if is_stale:
            plan = _only_if_for_a_person(plan)
        if conversation.question_id != first.conversation.question_id:
            plan = _without_consent(plan)
        try:
            async with runtime.database.transaction(visitor.business.id, lazy=True) as tx:
                return await _act(desk_for(runtime, tx, chat, visitor.client, sent.at), chat, plan, sent)
        except (ChangedMeanwhile, asyncpg.DeadlockDetectedError):
            continue
    raise ChangedMeanwhile


def with_open_case(thinking: Thinking, plan: Plan) -> Plan:
    """A case that a message leaves alone still has its question asked, and ends if a person is fetched."""
    case = thinking.chat.case
    return replace(plan, work=work_on(thinking, case)) if case and not plan.work else plan


def _only_if_for_a_person(plan: Plan) -> Plan:
    """A call for help counts, whatever was being asked."""
    if plan.intent != "human" and not plan.danger and not plan.alarm:
        raise MovedOn
    return replace(plan, calls=[])


def _without_consent(plan: Plan) -> Plan:
    """Another message got in first, so this one cannot have been an answer to what is being asked now."""
    if plan.work and (plan.work.files or plan.work.run or plan.work.case.evidence):
        raise MovedOn
    return replace(plan, calls=[call for call in plan.calls if not isinstance(call, CONSENTS)])


def _check_room(conversation: Conversation) -> None:
    if conversation.last_number >= MOST_MESSAGES:
        raise TooLarge(
            f"This chat has reached its limit of {MOST_MESSAGES:,} messages. Please start a new one."
        )


async def _think(thinking: Thinking, sent: Sent) -> Plan:
    if sent.photo:
        return plan_for_photo(thinking.chat, sent.photo.id)
    if sent.chip is not None:
        return await plan_for_chip(thinking, sent.chip, sent.draft)
    return await plan_for_text(thinking, sent.text or "")


def desk_for(runtime: Runtime, tx: Transaction, chat: Chat, client: str | None, now: datetime) -> Desk:
    return Desk(
        tx=tx,
        settings=runtime.settings,
        business=chat.flow.business,
        conversation=replace(chat.conversation),
        words=chat.words,
        now=now,
        client=client,
        tools=BUILT_IN,
        flow=chat.flow,
    )


async def _act(desk: Desk, chat: Chat, plan: Plan, sent: Sent) -> Turn:
    conversation, memory, shown = desk.conversation, chat.memory, Attachments()
    desk.text = plan.said
    if conversation.status == "resolved":
        conversation.status = "open"
    if conversation.preview is None:
        desk.tx.count("chats")
    if sent.text or not conversation.preview:
        conversation.preview = shortened(plan.said, 140)
    if sent.photo:
        await store_photo(desk.tx, conversation.id, sent.photo.id, sent.photo.jpeg)
        shown = Attachments(card=Card("photo", photo=str(sent.photo.id)))
        desk.remark("photo_noted" if plan.calls else "photo_kept")

    async with undone_in_a_preview(desk):
        remembered, question = await respond(desk, chat, plan)
    conversation.last_number += 1
    settle(desk, memory, remembered, question)
    diagnosis = plan.work and plan.work.reached and plan.work.case.diagnosis
    confidence = plan.answer.confidence if plan.answer else diagnosis.confidence if diagnosis else None
    received = NewMessage(
        role="visitor",
        text=plan.said,
        attachments=shown,
        client_id=sent.client_id,
        outcome=conversation.standing,
        trace=Trace(
            step=memory.flow.step,
            calls=tuple(desk.calls),
            read_by=plan.read_by,
            confidence=confidence,
            routed=str(plan.route) if plan.route else None,
        ),
    )
    stored = await store(desk, [received, *desk.replies])
    return Turn(**asdict(conversation.standing), received=stored[0], messages=stored[1:])


def settle(desk: Desk, before: Memory, memory: Memory, question: Question) -> None:
    """Notes on the conversation where it stands once the replies are added."""
    conversation = desk.conversation
    conversation.last_number += len(desk.replies)
    conversation.state, conversation.step, conversation.input = (
        to_json(memory),
        memory.flow.step,
        question.input,
    )
    if question.key != before.asked:
        conversation.question_id = question.key and f"q{conversation.last_number}"


async def store(desk: Desk, messages: list[NewMessage]) -> list[Message]:
    await save_conversation(desk.tx, desk.conversation, messages, desk.now)
    return [
        Message(
            id=str(number),
            role=new.role,
            text=new.text,
            at=desk.now,
            client_id=new.client_id,
            feedback=new.feedback,
            **asdict(new.attachments),
        )
        for number, new in enumerate(messages, desk.conversation.last_number - len(messages) + 1)
    ]
