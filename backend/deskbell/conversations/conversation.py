"""Starting, opening and saving a conversation. Every turn comes this way, so it is plain SQL."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from deskbell.contacts.contacts import ContactDetails
from deskbell.conversations.messages import (
    Attachments,
    CaseBanner,
    Feedback,
    Input,
    Mode,
    Role,
    Standing,
    Status,
    Trace,
    Wait,
)
from deskbell.infra.codec import to_json
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict, NotFound
from deskbell.infra.ids import fingerprint
from deskbell.infra.transaction import ENTERED
from deskbell.tenants.identity import Identity, NotIdentified
from deskbell.tenants.languages import Language, language_of


class ChangedMeanwhile(Conflict):
    def __init__(self) -> None:
        super().__init__("This chat changed while the message was being answered. Please send it again.")


class AlreadyReceived(Exception):
    """The conversation has a message with this client's id."""


class Conversation(Struct, kw_only=True):
    id: UUID
    flow_version: int
    timezone: str | None = None
    language: str | None = None
    state: str = "{}"
    mode: Mode = "ask"
    status: Status = "open"
    step: str | None = None
    question_id: str | None = None
    input: Input = "text"
    last_number: int = 0
    version: int = 0
    contact_id: UUID | None = None
    name: str | None = None
    email: str | None = None
    phone: str | None = None
    preview: str | None = None
    customer_id: str | None = None
    staffed_by: str | None = None
    rehearses: str | None = None
    case_id: UUID | None = None
    case_title: str | None = None
    case_waits_for: Wait | None = None

    @property
    def spoken(self) -> Language:
        return language_of(self.language) or "en"

    @property
    def contact(self) -> ContactDetails:
        return ContactDetails(self.name, self.email, self.phone)

    @property
    def standing(self) -> Standing:
        return Standing(
            mode=self.mode,
            status=self.status,
            step=self.step,
            question_id=self.question_id,
            input=self.input,
            last_id=str(self.last_number),
            case=CaseBanner(self.case_title or "", self.case_waits_for) if self.case_waits_for else None,
            staffed=self.staffed_by is not None,
            language=self.spoken,
        )


class NewMessage(Struct, frozen=True, kw_only=True):
    role: Role
    text: str
    attachments: Attachments = Attachments()
    client_id: str | None = None
    outcome: Standing | None = None
    trace: Trace | None = None
    feedback: Feedback | None = None


_MISSING = "There is no such conversation."
_FIELDS = Conversation.__struct_fields__
_CHANGING = [
    name
    for name in _FIELDS
    if name not in ("id", "flow_version", "timezone", "version", "customer_id", "rehearses")
]
_COLUMNS = ", ".join(_FIELDS).replace("state", "state::text")
_SELECT = f"SELECT {_COLUMNS}, false FROM conversations WHERE id = $2 AND {ENTERED}"
_OPEN = f"""
    SELECT {_COLUMNS}, EXISTS (SELECT FROM messages WHERE conversation_id = $2 AND client_id = $4)
    FROM conversations WHERE id = $2 AND fingerprint = $3 AND {ENTERED} AND (
        $5::int[] IS NULL
        OR $5 = (SELECT ARRAY[settings_version, knowledge_version] FROM tenants WHERE id = $1)
    )
"""
_INSERT = f"""
    INSERT INTO conversations (tenant_id, fingerprint, created_at, updated_at, {", ".join(_FIELDS)})
    VALUES ($1, $2, $3, $3, {", ".join(f"${n}" for n, _ in enumerate(_FIELDS, 4))})
"""
_SAVE = f"""
    WITH saved AS (
        UPDATE conversations
        SET version = version + 1, updated_at = $4,
            {", ".join(f"{name} = ${n}" for n, name in enumerate(_CHANGING, 6))}
        WHERE id = $2 AND version = $3 AND {ENTERED}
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


async def insert_conversation(tx: Transaction, conversation: Conversation, token: str, now: datetime) -> None:
    await tx.sql.execute(
        _INSERT, tx.tenant_id, fingerprint(token), now, *(getattr(conversation, f) for f in _FIELDS)
    )


async def open_conversation(
    tx: Transaction,
    conversation_id: UUID,
    token: str,
    identity: Identity | None,
    client_id: str | None = None,
    versions: Sequence[int] | None = None,
) -> Conversation:
    """For a visitor. Raises AlreadyReceived if it has their message with this id.

    A wrong token, another customer's identity, or `versions` that the business no longer has, all look like
    a missing conversation.
    """
    conversation, has_message = await _fetch(
        tx, _OPEN, conversation_id, fingerprint(token), client_id, versions
    )
    if conversation.customer_id and not identity:
        raise NotIdentified("This chat belongs to someone who was signed in. Please sign in again.")
    if identity and conversation.customer_id not in (None, identity.customer_id):
        raise NotFound(_MISSING)
    if has_message:
        raise AlreadyReceived
    return conversation


async def lock_conversation(tx: Transaction, conversation_id: UUID) -> Conversation:
    """For a change that needs no thought, and so can make turns wait."""
    await tx.begin()
    return (await _fetch(tx, f"{_SELECT} FOR NO KEY UPDATE", conversation_id))[0]


async def get_conversation(tx: Transaction, conversation_id: UUID) -> Conversation:
    """For the business's own people."""
    return (await _fetch(tx, _SELECT, conversation_id))[0]


async def _fetch(tx: Transaction, query: str, *arguments: object) -> tuple[Conversation, bool]:
    for row in await tx.alone(query, *arguments):
        return Conversation(**dict(zip(_FIELDS, row, strict=False))), row[-1]
    raise NotFound(_MISSING)


async def save_conversation(
    tx: Transaction, conversation: Conversation, messages: Sequence[NewMessage], now: datetime
) -> None:
    """Stores it with its new messages, which `last_number` must already count. Raises ChangedMeanwhile.

    In a lazy transaction, nothing may be written after this.
    """
    changes = (getattr(conversation, name) for name in _CHANGING)
    if not await tx.alone(_SAVE, conversation.id, conversation.version, now, to_json(messages), *changes):
        raise ChangedMeanwhile
    conversation.version += 1
    tx.announce(conversation.id, tx.tenant_id)
