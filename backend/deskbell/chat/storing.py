"""The writing half of a turn, whether a visitor, staff or a job caused it."""

from datetime import datetime

from msgspec.structs import asdict, replace

from deskbell.chat.memory import Chat, Memory
from deskbell.chat.tools import BUILT_IN
from deskbell.conversations.conversation import (
    NewMessage,
    save_conversation,
)
from deskbell.conversations.messages import Message, Question
from deskbell.flows.desk import Desk
from deskbell.infra.codec import to_json
from deskbell.infra.database import Transaction
from deskbell.infra.runtime import Runtime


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
