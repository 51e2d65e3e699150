"""The SQL for conversations, messages, the inbox, photos, hosted chats and saved replies.

What a turn runs is raw, for speed. So are rating an answer and the bulk updates of assignees.
"""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

import asyncpg
from msgspec import UNSET
from msgspec.structs import asdict, astuple
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, delete, func, or_, select, update

from deskbell.conversations.schemas import (
    Attachments,
    Conversation,
    ConversationChanged,
    ConversationSnapshot,
    ConversationStatus,
    DuplicateMessage,
    Feedback,
    InboxFilters,
    InboxItem,
    Message,
    NewMessage,
    SavedReply,
    Turn,
    TurnTrace,
)
from deskbell.conversations.tables import ConversationRow, HostedChat, MessageRow, Photo, SavedReplyRow
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, paginate
from deskbell.database.transaction import SET_TENANT, Transaction
from deskbell.infra.codec import from_json, to_json
from deskbell.infra.errors import NotFound
from deskbell.infra.ids import hash_token
from deskbell.tenants.visitor_identity import InvalidIdentityToken, VisitorIdentity

_NOT_FOUND = "There is no such conversation."
_FIELDS = Conversation.__struct_fields__
_FIXED_FIELDS = ("id", "flow_version", "timezone", "version", "customer_id", "rehearses", "assignee")
_MUTABLE_FIELDS = [name for name in _FIELDS if name not in _FIXED_FIELDS]
_COLUMNS = ", ".join(_FIELDS).replace("state", "state::text")
_SELECT_CONVERSATION = f"SELECT {_COLUMNS}, false FROM conversations WHERE id = $2 AND {SET_TENANT}"
_OPEN_CONVERSATION = f"""
    SELECT {_COLUMNS}, EXISTS (SELECT FROM messages WHERE conversation_id = $2 AND client_id = $4)
    FROM conversations WHERE id = $2 AND fingerprint = $3 AND {SET_TENANT} AND (
        $5::int[] IS NULL
        OR $5 = (SELECT ARRAY[settings_version, knowledge_version] FROM tenants WHERE id = $1)
    )
"""
_INSERT_CONVERSATION = f"""
    INSERT INTO conversations (tenant_id, fingerprint, created_at, updated_at, {", ".join(_FIELDS)})
    VALUES ($1, $2, $3, $3, {", ".join(f"${n}" for n, _ in enumerate(_FIELDS, 4))})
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

_UPDATE_FEEDBACK = """
    UPDATE messages SET feedback = $3::text, feedback_comment = nullif(coalesce($4, feedback_comment), ''),
        trace = CASE WHEN feedback = $3 AND coalesce($4, '') IN ('', coalesce(feedback_comment, ''))
            THEN trace ELSE trace - 'is_reviewed' END
    WHERE conversation_id = $1 AND number = $2::bigint AND feedback IS NOT NULL
    RETURNING (SELECT rehearses IS NULL FROM conversations WHERE id = $1)
        AND $3 <> (SELECT feedback FROM messages WHERE conversation_id = $1 AND number = $2::bigint)
"""

_RENAME_ASSIGNEES = """
    UPDATE conversations SET assignee = new FROM unnest($1::text[], $2::text[]) AS names (old, new)
    WHERE assignee = old AND old <> new
"""
_UNASSIGN = """
    UPDATE conversations SET assignee = NULL, assignee_untold = false, version = version + 1
    WHERE assignee IS NOT NULL AND assignee <> ALL($1) RETURNING id
"""
# An author who is no user came through the API, and never was on the team.
_CLEAR_STAFF_NAMES = """
    UPDATE conversations SET staff_name = NULL, version = version + 1
    WHERE staff_name IS NOT NULL AND staffed_by <> ALL($1) AND staffed_by IN (SELECT email FROM users)
    RETURNING id
"""
_MARK_NOTIFIED = """
    UPDATE conversations SET assignee_untold = false WHERE assignee = $1 AND assignee_untold RETURNING id
"""


async def insert_conversation(tx: Transaction, conversation: Conversation, token: str, now: datetime) -> None:
    await tx.sql.execute(_INSERT_CONVERSATION, tx.tenant_id, hash_token(token), now, *astuple(conversation))


async def open_conversation(
    tx: Transaction,
    conversation_id: UUID,
    token: str,
    identity: VisitorIdentity | None,
    client_id: str | None = None,
    versions: Sequence[int] | None = None,
) -> Conversation:
    """Loads a visitor's conversation. Raises DuplicateMessage if it has a message with this `client_id`.

    A wrong token, another customer's identity, or `versions` that the business no longer has, all look like
    a missing conversation.
    """
    conversation, is_duplicate = await _fetch_conversation(
        tx, _OPEN_CONVERSATION, conversation_id, hash_token(token), client_id, versions
    )
    if conversation.customer_id and not identity:
        raise InvalidIdentityToken("This chat belongs to someone who was signed in. Please sign in again.")
    if identity and conversation.customer_id not in (None, identity.customer_id):
        raise NotFound(_NOT_FOUND)
    if is_duplicate:
        raise DuplicateMessage
    return conversation


async def lock_conversation(tx: Transaction, conversation_id: UUID) -> Conversation:
    """Loads a conversation and makes its turns wait, so what follows must be quick."""
    await tx.begin()
    return (await _fetch_conversation(tx, f"{_SELECT_CONVERSATION} FOR NO KEY UPDATE", conversation_id))[0]


async def get_conversation(tx: Transaction, conversation_id: UUID) -> Conversation:
    """Loads a conversation without checking a visitor's token, for staff and jobs."""
    return (await _fetch_conversation(tx, _SELECT_CONVERSATION, conversation_id))[0]


async def _fetch_conversation(tx: Transaction, query: str, *arguments: object) -> tuple[Conversation, bool]:
    for row in await tx.fetch_autocommit(query, *arguments):
        return Conversation(**dict(zip(_FIELDS, row, strict=False))), row[-1]
    raise NotFound(_NOT_FOUND)


async def save_conversation(
    tx: Transaction, conversation: Conversation, messages: Sequence[NewMessage], now: datetime
) -> None:
    """Stores it with its new messages, which `last_number` must already count. Raises ConversationChanged.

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
    extras = asdict(from_json(attachments, Attachments))
    return Message(
        id=str(number), role=role, text=text, at=at, client_id=client_id, feedback=feedback, **extras
    )


async def list_messages(tx: Transaction, conversation_id: UUID, after: int, through: int) -> list[Message]:
    rows = await tx.sql.fetch(_SELECT_MESSAGES, conversation_id, after, through)
    return [_message_from_row(row) for row in rows]


async def has_message(tx: Transaction, conversation_id: UUID, client_id: str) -> bool:
    query = select(MessageRow.number).filter_by(conversation_id=conversation_id, client_id=client_id)
    return await tx.first(query) is not None


async def get_turn_since(tx: Transaction, conversation: Conversation, after: int = 0) -> Turn:
    messages = await list_messages(tx, conversation.id, after, conversation.last_number)
    return conversation.snapshot.to_turn(messages)


async def get_turn_by_client_id(tx: Transaction, conversation_id: UUID, client_id: str) -> Turn:
    """The turn that answered the visitor's message with this id."""
    query = "SELECT number, outcome::text FROM messages WHERE conversation_id = $1 AND client_id = $2"
    (row,) = await tx.sql.fetch(query, conversation_id, client_id)
    snapshot = from_json(row["outcome"], ConversationSnapshot)
    received, *replies = await list_messages(tx, conversation_id, row["number"] - 1, int(snapshot.last_id))
    return snapshot.to_turn(replies, received)


async def get_traces(tx: Transaction, conversation_id: UUID) -> dict[str, TurnTrace]:
    """The traces of a conversation's messages, by message id."""
    query = select(MessageRow).filter_by(conversation_id=conversation_id)
    messages = await tx.all(query.where(col(MessageRow.trace).is_not(None)))
    return {str(each.number): each.trace for each in messages if each.trace}


async def get_feedback_comments(tx: Transaction, conversation_id: UUID) -> dict[str, str]:
    """The visitor's comments, by the id of the reply that each is about."""
    query = select(MessageRow).filter_by(conversation_id=conversation_id)
    commented = await tx.all(query.where(MessageRow.feedback_comment != ""))
    return {str(each.number): str(each.feedback_comment) for each in commented}


async def update_feedback(
    tx: Transaction, conversation_id: UUID, number: int, rating: Feedback, comment: str | None
) -> bool:
    """Rates an answer. Returns whether reports should count it: the rating changed, outside a preview."""
    counts: bool | None = await tx.sql.fetchval(_UPDATE_FEEDBACK, conversation_id, number, rating, comment)
    if counts is None:
        raise NotFound("There is no such answer to rate.")
    return counts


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
    filters: InboxFilters,
    *,
    cursor: str | None = None,
    limit: int = DEFAULT_PAGE_SIZE,
) -> Page[InboxItem]:
    """Most recently active first. A chat that was opened and never written in is left out."""
    query = select(ConversationRow).where(col(ConversationRow.preview).is_not(None))
    if filters.status:
        query = query.filter_by(status=filters.status)
    if filters.assignee is not UNSET:
        query = query.filter_by(assignee=filters.assignee)
    return await paginate(tx, query, InboxItem, cursor, limit, "updated_at")


async def set_assignee(tx: Transaction, conversation_id: UUID, assignee: str | None, *, notify: bool) -> None:
    query = update(ConversationRow).filter_by(id=conversation_id)
    await tx.execute(query.values(assignee=assignee, assignee_untold=notify))
    tx.notify(tx.tenant_id)


async def rename_conversation_assignees(tx: Transaction, old_names: list[str], new_names: list[str]) -> None:
    await tx.sql.execute(_RENAME_ASSIGNEES, old_names, new_names)


async def unassign_conversations(tx: Transaction, *, keep: list[str]) -> None:
    """Unassigns everyone who is not in `keep`, from resolved chats too, because those can reopen."""
    if await tx.sql.fetch(_UNASSIGN, keep):
        tx.notify(tx.tenant_id)


async def clear_former_staff_names(tx: Transaction, members: list[str]) -> None:
    """Stops telling visitors that someone who has left the team is here, whoever the chat is assigned to."""
    if cleared := await tx.sql.fetch(_CLEAR_STAFF_NAMES, members):
        tx.notify(*(id_ for (id_,) in cleared))


async def mark_conversations_notified(tx: Transaction, assignee: str) -> list[UUID]:
    """Returns the conversations that their assignee had not been notified of."""
    return sorted(id_ for (id_,) in await tx.sql.fetch(_MARK_NOTIFIED, assignee))


async def count_conversations(tx: Transaction, status: ConversationStatus) -> int:
    return await tx.first(select(func.count()).where(ConversationRow.status == status)) or 0


async def list_contact_conversations(tx: Transaction, contact_id: UUID) -> list[InboxItem]:
    """The latest conversations in which this contact's address was given."""
    query = select(ConversationRow).filter_by(contact_id=contact_id)
    return (await paginate(tx, query, InboxItem, None, DEFAULT_PAGE_SIZE, "updated_at")).items


async def delete_previews(tx: Transaction, before: datetime) -> None:
    previews = delete(ConversationRow).where(col(ConversationRow.rehearses).is_not(None))
    await tx.execute(previews.where(col(ConversationRow.created_at) < before))


async def store_photo(tx: Transaction, conversation_id: UUID, photo_id: UUID, jpeg: bytes) -> None:
    await tx.save(Photo(tenant_id=tx.tenant_id, id=photo_id, conversation_id=conversation_id, jpeg=jpeg))


async def get_photo(tx: Transaction, conversation_id: UUID, photo_id: UUID) -> bytes:
    if jpeg := await tx.first(select(Photo.jpeg).filter_by(id=photo_id, conversation_id=conversation_id)):
        return jpeg
    raise NotFound("There is no such photo.")


async def mark_seen(tx: Transaction, conversation: Conversation, number: int) -> None:
    number = min(number, conversation.last_number)
    behind = update(ConversationRow).where(col(ConversationRow.seen_number) < number)
    await tx.execute(behind.filter_by(id=conversation.id).values(seen_number=number))


async def get_last_seen_number(tx: Transaction, conversation_id: UUID) -> int | None:
    """The newest message that the visitor has seen or written. None if they gave no email address."""
    written = select(func.max(MessageRow.number)).filter_by(conversation_id=conversation_id, role="visitor")
    seen = select(func.greatest(ConversationRow.seen_number, written.scalar_subquery()))
    return await tx.first(
        seen.where(ConversationRow.id == conversation_id, col(ConversationRow.email).is_not(None))
    )


async def find_hosted_chat(tx: Transaction, browser: bytes) -> HostedChat | None:
    return await tx.first(select(HostedChat).filter_by(browser_fingerprint=browser))


async def replace_hosted_chat(tx: Transaction, browser: bytes, conversation_id: UUID, token: bytes) -> None:
    """Ties a browser to a conversation, and unties each from any other. `token` is encrypted."""
    earlier = or_(HostedChat.browser_fingerprint == browser, HostedChat.conversation_id == conversation_id)
    await tx.execute(delete(HostedChat).where(earlier))
    key = {"tenant_id": tx.tenant_id, "browser_fingerprint": browser}
    new = insert(HostedChat).values(**key, conversation_id=conversation_id, sealed_token=token)
    await tx.execute(new.on_conflict_do_nothing())


async def list_saved_replies(tx: Transaction) -> list[SavedReply]:
    rows = await tx.all(select(SavedReplyRow).order_by(func.lower(SavedReplyRow.title)))
    return [SavedReply(row.id, row.title, row.text) for row in rows]


async def get_saved_reply(tx: Transaction, reply_id: UUID) -> SavedReplyRow:
    if row := await tx.first(select(SavedReplyRow).filter_by(id=reply_id)):
        return row
    raise NotFound("There is no such saved reply.")


async def delete_saved_reply(tx: Transaction, reply_id: UUID) -> None:
    if not await tx.execute(delete(SavedReplyRow).filter_by(id=reply_id)):
        raise NotFound("There is no such saved reply.")
    tx.notify(tx.tenant_id)
