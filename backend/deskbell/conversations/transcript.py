"""Reading a conversation's messages."""

from uuid import UUID

import asyncpg
from msgspec.structs import asdict

from deskbell.conversations.conversation import Conversation
from deskbell.conversations.messages import Attachments, Message, Standing, Trace, Turn
from deskbell.infra.codec import from_json
from deskbell.infra.database import Transaction

_MESSAGES = """
    SELECT number, role, text, created_at, client_id, attachments::text, feedback FROM messages
    WHERE conversation_id = $1 AND number > $2 AND number <= $3 ORDER BY number
"""


def _message(row: asyncpg.Record) -> Message:
    number, role, text, at, client_id, attachments, feedback = row
    shown = asdict(from_json(attachments, Attachments))
    return Message(
        id=str(number), role=role, text=text, at=at, client_id=client_id, feedback=feedback, **shown
    )


async def messages_between(tx: Transaction, conversation_id: UUID, after: int, through: int) -> list[Message]:
    return [_message(row) for row in await tx.sql.fetch(_MESSAGES, conversation_id, after, through)]


async def turn_since(tx: Transaction, conversation: Conversation, after: int = 0) -> Turn:
    messages = await messages_between(tx, conversation.id, after, conversation.last_number)
    return Turn(**asdict(conversation.standing), messages=messages)


async def earlier_turn(tx: Transaction, conversation_id: UUID, client_id: str) -> Turn:
    """What the message with this id was answered with."""
    query = "SELECT number, outcome::text FROM messages WHERE conversation_id = $1 AND client_id = $2"
    (row,) = await tx.sql.fetch(query, conversation_id, client_id)
    standing = from_json(row["outcome"], Standing)
    received, *replies = await messages_between(tx, conversation_id, row["number"] - 1, int(standing.last_id))
    return Turn(**asdict(standing), received=received, messages=replies)


async def traces(tx: Transaction, conversation_id: UUID) -> dict[str, Trace]:
    """By the id of the visitor's message whose replies each explains."""
    query = "SELECT number, trace::text FROM messages WHERE conversation_id = $1 AND trace IS NOT NULL"
    return {
        str(number): from_json(trace, Trace) for number, trace in await tx.sql.fetch(query, conversation_id)
    }


async def feedback_comments(tx: Transaction, conversation_id: UUID) -> dict[str, str]:
    """By the id of the reply that each is about."""
    query = (
        "SELECT number, feedback_comment FROM messages WHERE conversation_id = $1 AND feedback_comment <> ''"
    )
    return {str(number): comment for number, comment in await tx.sql.fetch(query, conversation_id)}


async def recent_messages(tx: Transaction, conversation: Conversation, turns: int) -> list[Message]:
    """The visitor's last few messages, with the replies to them."""
    query = """
        SELECT min(number) FROM (
            SELECT number FROM messages WHERE conversation_id = $1 AND role = 'visitor'
            ORDER BY number DESC LIMIT $2
        ) AS latest
    """
    first = await tx.sql.fetchval(query, conversation.id, turns)
    return await messages_between(tx, conversation.id, first - 1, conversation.last_number) if first else []
