"""`run_turn` is the one way in which a chat changes, whether a visitor, staff or a job causes it.

It loads the chat, lets the event decide with no transaction open, then applies the decision and stores it if
nothing has changed meanwhile.
"""

from abc import ABC, abstractmethod
from contextlib import AbstractAsyncContextManager, nullcontext
from datetime import datetime

import asyncpg
from msgspec.structs import asdict, replace

from deskbell.chat.decision import Decision
from deskbell.chat.memory import Chat, Memory, load_chat
from deskbell.chat.responding import respond
from deskbell.chat.tools import BUILT_IN
from deskbell.conversations.conversation import ChangedMeanwhile, Conversation, NewMessage, save_conversation
from deskbell.conversations.messages import Message, Question, Turn
from deskbell.flows.desk import Desk
from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.infra.database import Transaction
from deskbell.infra.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tools.policy import Rights, visitors_rights

MAX_ATTEMPTS = 25

Outcome = tuple[Memory, Question]
"""What the chat then remembers, and what it has asked."""


class Event(ABC):
    """Something that happens to a chat."""

    def __init__(self, runtime: Runtime, business: Business, client: str | None = None) -> None:
        self.runtime, self.business, self.client = runtime, business, client
        self.now: datetime = clock.now()
        self.rights: Rights = visitors_rights()

    @abstractmethod
    async def open(self, tx: Transaction) -> Conversation: ...

    async def decide(self, chat: Chat) -> Decision | None:
        """It may be slow, and changes nothing. None if the event calls for nothing."""
        return Decision()

    async def apply(self, desk: Desk, chat: Chat, decision: Decision) -> Outcome | None:
        """None leaves the chat's memory and its question as they were."""
        return await respond(desk, chat, decision)

    def received(self, desk: Desk, chat: Chat, decision: Decision) -> NewMessage | None:
        """The visitor's own message, to be stored before the replies."""
        return None

    is_a_message = False


async def run_turn(event: Event, within: Transaction | None = None) -> Turn:
    """An event that locks the chat or creates it needs no second try, and runs `within` one transaction."""

    def transaction() -> AbstractAsyncContextManager[Transaction]:
        return (
            nullcontext(within)
            if within
            else event.runtime.database.transaction(event.business.id, lazy=True)
        )

    for _ in range(MAX_ATTEMPTS):
        async with transaction() as tx:
            chat = await load_chat(tx, event.business, await event.open(tx))
        if not (decision := await event.decide(chat)):
            return Turn(**asdict(chat.conversation.standing), messages=[])
        try:
            async with transaction() as tx:
                desk = _desk(event, tx, chat)
                outcome = await event.apply(desk, chat, decision)
                _settle(desk, chat.memory, outcome, len(desk.replies) + event.is_a_message)
                return await _store(desk, event.received(desk, chat, decision))
        except (ChangedMeanwhile, asyncpg.DeadlockDetectedError):
            if within:
                raise
    raise ChangedMeanwhile


def _desk(event: Event, tx: Transaction, chat: Chat) -> Desk:
    return Desk(
        tx=tx,
        settings=event.runtime.settings,
        business=event.business,
        conversation=replace(chat.conversation),
        words=chat.words,
        now=event.now,
        client=event.client,
        tools=BUILT_IN,
        rights=event.rights,
        flow=chat.flow,
    )


def _settle(desk: Desk, before: Memory, outcome: Outcome | None, added: int) -> None:
    """Notes on the conversation where it stands once the messages are added."""
    conversation = desk.conversation
    conversation.last_number += added
    if outcome:
        memory, question = outcome
        conversation.state, conversation.step, conversation.input = (
            to_json(memory),
            memory.flow.step,
            question.input,
        )
        if question.key != before.asked:
            conversation.question_id = question.key and f"q{conversation.last_number}"


async def _store(desk: Desk, received: NewMessage | None) -> Turn:
    conversation, messages = desk.conversation, [*filter(None, [received]), *desk.replies]
    await save_conversation(desk.tx, conversation, messages, desk.now)
    stored = [
        Message(
            id=str(number),
            role=new.role,
            text=new.text,
            at=desk.now,
            client_id=new.client_id,
            feedback=new.feedback,
            **asdict(new.attachments),
        )
        for number, new in enumerate(messages, conversation.last_number - len(messages) + 1)
    ]
    return Turn(
        **asdict(conversation.standing),
        received=stored[0] if received else None,
        messages=stored[bool(received) :],
    )
