"""One turn: read the conversation, think with no transaction open, then write if nothing has changed."""

from collections.abc import Callable
from datetime import datetime, timedelta
from uuid import UUID

import asyncpg
from msgspec import Struct, field
from msgspec.structs import asdict, replace

from deskbell.chat.helping import work_on
from deskbell.chat.memory import Chat, load_chat
from deskbell.chat.plan import Plan
from deskbell.chat.planning import plan_for_text
from deskbell.chat.planning_taps import plan_for_chip, plan_for_photo
from deskbell.chat.rehearsing import undone_in_a_preview
from deskbell.chat.responding import respond
from deskbell.chat.storing import desk_for, settle, store
from deskbell.chat.thinking import Thinking
from deskbell.conversations.conversation import (
    AlreadyReceived,
    ChangedMeanwhile,
    Conversation,
    NewMessage,
    open_conversation,
)
from deskbell.conversations.messages import Attachments, Card, Draft, Trace, Turn
from deskbell.conversations.photos import store_photo
from deskbell.conversations.transcript import earlier_turn
from deskbell.flows.calls import CONSENTS
from deskbell.flows.desk import Desk
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict, NotFound, TooLarge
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


class CheckTheBusiness(Exception):
    """It may have changed since it was last seen. Nothing has been done or counted yet."""


class Visitor(Struct, frozen=True):
    business: Business
    conversation_id: UUID
    token: str
    client: str | None
    identity: Identity | None = None
    unchecked: bool = False
    """The business is as it was last seen, and opening the conversation must show that it still is."""

    async def open(self, tx: Transaction, client_id: str | None = None) -> Conversation:
        versions = self.business.versions if self.unchecked else None
        try:
            return await open_conversation(
                tx, self.conversation_id, self.token, self.identity, client_id, versions
            )
        except NotFound:
            if self.unchecked:
                raise CheckTheBusiness from None
            raise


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
            try:
                conversation = await visitor.open(tx, sent.client_id)
            except AlreadyReceived:
                tx.announce(visitor.conversation_id, tx.tenant_id)  # The first may have died before it could.
                return await earlier_turn(tx, visitor.conversation_id, sent.client_id)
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
            visitor = replace(visitor, unchecked=False)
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


async def _act(desk: Desk, chat: Chat, plan: Plan, sent: Sent) -> Turn:
    conversation, memory, shown = desk.conversation, chat.memory, Attachments()
    desk.text = plan.said
    if conversation.status == "resolved":
        conversation.status = "open"
    if conversation.preview is None:
        desk.tx.count("chats")
    if not conversation.preview or len((sent.text or "").split(maxsplit=2)) > 2:  # Not "yes".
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
