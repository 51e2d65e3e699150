"""The SQL for conversations, messages, the inbox and photos. What every turn runs is raw SQL, for speed."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

import asyncpg
from msgspec.structs import asdict
from sqlmodel import col, select

from deskbell.conversations.schemas import (
    Attachments,
    Conversation,
    ConversationChanged,
    ConversationSnapshot,
    ConversationStatus,
    DuplicateMessage,
    InboxItem,
    Message,
    NewMessage,
    Turn,
    TurnTrace,
)
from deskbell.conversations.tables import ConversationRow, Photo
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, paginate
from deskbell.database.transaction import SET_TENANT, Transaction
from deskbell.infra.codec import from_json, to_json
from deskbell.infra.errors import NotFound
from deskbell.infra.ids import hash_token
from deskbell.tenants.visitor_identity import InvalidIdentityToken, VisitorIdentity

_NOT_FOUND = "There is no such conversation."
_CONVERSATION_FIELDS = Conversation.__struct_fields__
_MUTABLE_FIELDS = [
    name
    for name in _CONVERSATION_FIELDS
    if name not in ("id", "flow_version", "timezone", "version", "customer_id", "rehearses")
]
_CONVERSATION_COLUMNS = ", ".join(_CONVERSATION_FIELDS).replace("state", "state::text")
_SELECT_CONVERSATION = (
    f"SELECT {_CONVERSATION_COLUMNS}, false FROM conversations WHERE id = $2 AND {SET_TENANT}"
)
_OPEN_CONVERSATION = f"""
    SELECT {_CONVERSATION_COLUMNS}, EXISTS (SELECT FROM messages WHERE conversation_id = $2 AND client_id = $4)
    FROM conversations WHERE id = $2 AND fingerprint = $3 AND {SET_TENANT} AND (
        $5::int[] IS NULL
        OR $5 = (SELECT ARRAY[settings_version, knowledge_version] FROM tenants WHERE id = $1)
    )
"""
_INSERT_CONVERSATION = f"""
    INSERT INTO conversations (tenant_id, fingerprint, created_at, updated_at, {", ".join(_CONVERSATION_FIELDS)})
    VALUES ($1, $2, $3, $3, {", ".join(f"${n}" for n, _ in enumerate(_CONVERSATION_FIELDS, 4))})
"""
_SAVE_CONVERSATION = f"""
    WITH saved AS (
        UPDATE conversations
        SET version = version + 1, updated_at = $4,
            {", ".join(f"{name} = ${n}" for n, name in enumerate(_MUTABLE_FIELDS, 6))}
        WHERE id = $2 AND version = $3 AND {SET_TENANT}
        RETURNING tenant_id, id, last_number
    ), added AS (
        INSERT INTO messages (tenant_id, conversation_id, created_at, number,
                              role, text, attachments, client_id, outcome, trace, feedback)
        SELECT saved.tenant_id, saved.id, $4, saved.last_number - jsonb_array_length($5) + new.position,
               role, text, attachments, client_id, outcome, trace, feedback
        FROM saved, ROWS FROM (
            jsonb_to_recordset($5)
            AS (role text, text text, attachments jsonb, client_id text,
                outcome jsonb, trace jsonb, feedback text)
        ) WITH ORDINALITY AS new(role, text, attachments, client_id, outcome, trace, feedback, position)
    )
    SELECT true FROM saved
"""

_SELECT_MESSAGES = """
    SELECT number, role, text, created_at, client_id, attachments::text, feedback FROM messages
    WHERE conversation_id = $1 AND number > $2 AND number <= $3 ORDER BY number
"""


async def insert_conversation(tx: Transaction, conversation: Conversation, token: str, now: datetime) -> None:
    await tx.sql.execute(
        _INSERT_CONVERSATION,
        tx.tenant_id,
        hash_token(token),
        now,
        *(getattr(conversation, f) for f in _CONVERSATION_FIELDS),
    )


async def open_conversation(
    tx: Transaction,
    conversation_id: UUID,
    token: str,
    identity: VisitorIdentity | None,
    client_id: str | None = None,
    versions: Sequence[int] | None = None,
) -> Conversation:
    """For a visitor. Raises AlreadyReceived if it has their message with this id.

    A wrong token, another customer's identity, or `versions` that the business no longer has, all look like
    a missing conversation.
    """
    conversation, has_message = await _fetch_conversation(
        tx, _OPEN_CONVERSATION, conversation_id, hash_token(token), client_id, versions
    )
    if conversation.customer_id and not identity:
        raise InvalidIdentityToken("This chat belongs to someone who was signed in. Please sign in again.")
    if identity and conversation.customer_id not in (None, identity.customer_id):
        raise NotFound(_NOT_FOUND)
    if has_message:
        raise DuplicateMessage
    return conversation


async def lock_conversation(tx: Transaction, conversation_id: UUID) -> Conversation:
    """For a change that needs no thought, and so can make turns wait."""
    await tx.begin()
    return (await _fetch_conversation(tx, f"{_SELECT_CONVERSATION} FOR NO KEY UPDATE", conversation_id))[0]


async def get_conversation(tx: Transaction, conversation_id: UUID) -> Conversation:
    """For the business's own people."""
    return (await _fetch_conversation(tx, _SELECT_CONVERSATION, conversation_id))[0]


async def _fetch_conversation(tx: Transaction, query: str, *arguments: object) -> tuple[Conversation, bool]:
    for row in await tx.fetch_autocommit(query, *arguments):
        return Conversation(**dict(zip(_CONVERSATION_FIELDS, row, strict=False))), row[-1]
    raise NotFound(_NOT_FOUND)


async def save_conversation(
    tx: Transaction, conversation: Conversation, messages: Sequence[NewMessage], now: datetime
) -> None:
    """Stores it with its new messages, which `last_number` must already count. Raises ChangedMeanwhile.

    In a lazy transaction, nothing may be written after this.
    """
    changes = (getattr(conversation, name) for name in _MUTABLE_FIELDS)
    if not await tx.fetch_autocommit(
        _SAVE_CONVERSATION, conversation.id, conversation.version, now, to_json(messages), *changes
    ):
        raise ConversationChanged
    conversation.version += 1
    tx.notify(conversation.id, tx.tenant_id)


def _message_from_row(row: asyncpg.Record) -> Message:
    number, role, text, at, client_id, attachments, feedback = row
    shown = asdict(from_json(attachments, Attachments))
    return Message(
        id=str(number), role=role, text=text, at=at, client_id=client_id, feedback=feedback, **shown
    )


async def list_messages(tx: Transaction, conversation_id: UUID, after: int, through: int) -> list[Message]:
    return [
        _message_from_row(row)
        for row in await tx.sql.fetch(_SELECT_MESSAGES, conversation_id, after, through)
    ]


async def get_turn_since(tx: Transaction, conversation: Conversation, after: int = 0) -> Turn:
    messages = await list_messages(tx, conversation.id, after, conversation.last_number)
    return Turn(**asdict(conversation.snapshot), messages=messages)


async def get_turn_by_client_id(tx: Transaction, conversation_id: UUID, client_id: str) -> Turn:
    """What the message with this id was answered with."""
    query = "SELECT number, outcome::text FROM messages WHERE conversation_id = $1 AND client_id = $2"
    (row,) = await tx.sql.fetch(query, conversation_id, client_id)
    standing = from_json(row["outcome"], ConversationSnapshot)
    received, *replies = await list_messages(tx, conversation_id, row["number"] - 1, int(standing.last_id))
    return Turn(**asdict(standing), received=received, messages=replies)


async def get_traces(tx: Transaction, conversation_id: UUID) -> dict[str, TurnTrace]:
    """By the id of the visitor's message whose replies each explains."""
    query = "SELECT number, trace::text FROM messages WHERE conversation_id = $1 AND trace IS NOT NULL"
    return {
        str(number): from_json(trace, TurnTrace)
        for number, trace in await tx.sql.fetch(query, conversation_id)
    }


async def get_feedback_comments(tx: Transaction, conversation_id: UUID) -> dict[str, str]:
    """By the id of the reply that each is about."""
    query = (
        "SELECT number, feedback_comment FROM messages WHERE conversation_id = $1 AND feedback_comment <> ''"
    )
    return {str(number): comment for number, comment in await tx.sql.fetch(query, conversation_id)}


async def list_recent_messages(tx: Transaction, conversation: Conversation, turns: int) -> list[Message]:
    """The visitor's last few messages, with the replies to them."""
    query = """
        SELECT min(number) FROM (
            SELECT number FROM messages WHERE conversation_id = $1 AND role = 'visitor'
            ORDER BY number DESC LIMIT $2
        ) AS latest
    """
    first = await tx.sql.fetchval(query, conversation.id, turns)
    return await list_messages(tx, conversation.id, first - 1, conversation.last_number) if first else []


async def list_conversations(
    tx: Transaction,
    status: ConversationStatus | None = None,
    *,
    cursor: str | None = None,
    limit: int = DEFAULT_PAGE_SIZE,
) -> Page[InboxItem]:
    """Most recently active first. A chat that was opened and never written in is left out."""
    query = select(ConversationRow).where(col(ConversationRow.preview).is_not(None))
    return await paginate(
        tx, query.filter_by(status=status) if status else query, InboxItem, cursor, limit, "updated_at"
    )


async def count_conversations(tx: Transaction, status: ConversationStatus) -> int:
    count: int = await tx.sql.fetchval("SELECT count(*) FROM conversations WHERE status = $1", status)
    return count


async def list_contact_conversations(tx: Transaction, contact_id: UUID) -> list[InboxItem]:
    """The latest few in which this contact's address was given."""
    query = select(ConversationRow).filter_by(contact_id=contact_id)
    return (await paginate(tx, query, InboxItem, None, DEFAULT_PAGE_SIZE, "updated_at")).items


async def store_photo(tx: Transaction, conversation_id: UUID, photo_id: UUID, jpeg: bytes) -> None:
    await tx.save(Photo(tenant_id=tx.tenant_id, id=photo_id, conversation_id=conversation_id, jpeg=jpeg))


async def get_photo(tx: Transaction, conversation_id: UUID, photo_id: UUID) -> bytes:
    if jpeg := await tx.first(select(Photo.jpeg).filter_by(id=photo_id, conversation_id=conversation_id)):
        return jpeg
    raise NotFound("There is no such photo.")


async def mark_seen(tx: Transaction, conversation: Conversation, number: int) -> None:
    query = "UPDATE conversations SET seen_number = $2 WHERE id = $1 AND seen_number < $2"
    await tx.sql.execute(query, conversation.id, min(number, conversation.last_number))
