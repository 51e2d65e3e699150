"""`run_turn`, the one way in which a chat changes.

It loads the chat, lets the event decide with no transaction open, then applies the decision and stores it if
nothing has changed meanwhile.
"""

from abc import ABC, abstractmethod
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar

import asyncpg
from msgspec.structs import asdict, replace

from deskbell.chat.decision import Decision
from deskbell.chat.response import respond
from deskbell.chat.state import ChatMemory, ChatState, load_chat
from deskbell.chat.tools import BUILT_IN_TOOLS
from deskbell.conversations.queries import save_conversation
from deskbell.conversations.schemas import (
    ChatQuestion,
    Conversation,
    ConversationChanged,
    Message,
    NewMessage,
    Turn,
)
from deskbell.database.transaction import Transaction
from deskbell.flows.context import TurnContext
from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tools.policy import CallerRights, visitor_rights

MAX_ATTEMPTS = 25

TurnOutcome = tuple[ChatMemory, ChatQuestion]
"""What the chat then remembers, and what it has asked."""


@dataclass
class TurnEvent(ABC):
    """Something that happens to a chat."""

    runtime: Runtime
    business: Business
    client: str | None = field(default=None, kw_only=True)
    now: datetime = field(default_factory=clock.now, kw_only=True)
    rights: CallerRights = field(default_factory=visitor_rights, kw_only=True)
    is_message: ClassVar[bool] = False

    @abstractmethod
    async def open(self, tx: Transaction) -> Conversation: ...

    async def decide(self, chat: ChatState) -> Decision | None:
        """Decides what to do, or None for nothing. It may be slow, and changes nothing."""
        return Decision()

    async def apply(self, context: TurnContext, chat: ChatState, decision: Decision) -> TurnOutcome | None:
        """Carries out the decision. None leaves the chat's memory and its question as they were."""
        return await respond(context, chat, decision)

    def received_message(
        self, context: TurnContext, chat: ChatState, decision: Decision
    ) -> NewMessage | None:
        """The visitor's own message, to be stored before the replies."""
        return None


async def run_turn(event: TurnEvent, within: Transaction | None = None) -> Turn:
    """Runs an event, again if the chat changes meanwhile. `within` a transaction, it gets one try."""

    def transaction() -> AbstractAsyncContextManager[Transaction]:
        database = event.runtime.database
        return nullcontext(within) if within else database.transaction(event.business.id, lazy=True)

    for _ in range(MAX_ATTEMPTS):
        async with transaction() as tx:
            chat = await load_chat(tx, event.business, await event.open(tx))
        if not (decision := await event.decide(chat)):
            return chat.conversation.snapshot.to_turn([])
        try:
            async with transaction() as tx:
                context = _build_context(event, tx, chat)
                outcome = await event.apply(context, chat, decision)
                _update_conversation(context, chat.memory, outcome, len(context.replies) + event.is_message)
                return await _store_turn(context, event.received_message(context, chat, decision))
        except (ConversationChanged, asyncpg.DeadlockDetectedError):
            if within:
                raise
    raise ConversationChanged


async def run_locking_turn(event: TurnEvent) -> None:
    """Runs an event that locks the chat, in a transaction of its own."""
    async with event.runtime.database.transaction(event.business.id) as tx:
        await run_turn(event, within=tx)


def _build_context(event: TurnEvent, tx: Transaction, chat: ChatState) -> TurnContext:
    return TurnContext(
        tx=tx,
        settings=event.runtime.settings,
        business=event.business,
        conversation=replace(chat.conversation),
        words=chat.words,
        now=event.now,
        client=event.client,
        tools=BUILT_IN_TOOLS,
        rights=event.rights,
        flow=chat.flow,
    )


def _update_conversation(
    context: TurnContext, before: ChatMemory, outcome: TurnOutcome | None, added: int
) -> None:
    """Notes on the conversation where it stands once the messages are added."""
    conversation = context.conversation
    conversation.last_number += added
    if outcome:
        memory, question = outcome
        conversation.state = to_json(memory)
        conversation.step = memory.flow.step
        conversation.input = question.input
        if question.key != before.asked:
            conversation.question_id = question.key and f"q{conversation.last_number}"


async def _store_turn(context: TurnContext, received: NewMessage | None) -> Turn:
    conversation = context.conversation
    messages = [*filter(None, [received]), *context.replies]
    await save_conversation(context.tx, conversation, messages, context.now)
    stored = [
        Message(
            id=str(number),
            role=new.role,
            text=new.text,
            at=context.now,
            client_id=new.client_id,
            feedback=new.feedback,
            **asdict(new.attachments),
        )
        for number, new in enumerate(messages, conversation.last_number - len(messages) + 1)
    ]
    if received:
        return conversation.snapshot.to_turn(stored[1:], received=stored[0])
    return conversation.snapshot.to_turn(stored)
