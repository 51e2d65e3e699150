"""Conversations, their modes, messages and turns, as they are stored and as visitors receive them."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict

from deskbell.contacts.schemas import ContactDetails
from deskbell.infra.errors import Conflict
from deskbell.tenants.labels import Language, parse_language

ModeChange = Literal["switch_on", "switch_off", "end_case", "show_draft", "revise_draft"]

ConversationMode = Literal["ask", "agent", "ticket_review"]
ConversationStatus = Literal["open", "escalated", "resolved"]
MessageRole = Literal["visitor", "assistant", "staff"]
InputKind = Literal["text", "name", "email", "phone", "address", "photo"]
CaseWait = Literal["visitor", "tool", "approval", "evidence"]
Feedback = Literal["open", "up", "down"]

MAX_TICKET_TITLE_LENGTH = 200
MAX_TICKET_DESCRIPTION_LENGTH = 20_000

TRANSITIONS: dict[tuple[ConversationMode, ModeChange], ConversationMode] = {
    ("ask", "switch_on"): "agent",
    ("agent", "switch_off"): "ask",
    ("agent", "end_case"): "ask",
    ("agent", "show_draft"): "ticket_review",
    ("ticket_review", "revise_draft"): "agent",
    ("ticket_review", "end_case"): "ask",
}


def next_mode(mode: ConversationMode, change: ModeChange) -> ConversationMode:
    if (mode, change) not in TRANSITIONS:
        hint = " File or cancel the ticket first." if mode == "ticket_review" else ""
        raise Conflict(f"That cannot be done in {mode} mode.{hint}")
    return TRANSITIONS[mode, change]


class Chip(Struct, frozen=True, omit_defaults=True):
    id: str
    label: str
    start: datetime | None = None
    opens: Literal["days", "photo"] | None = None
    primary: bool = False
    url: str | None = None


class CardRow(Struct, frozen=True):
    label: str
    value: str


class TicketDraft(Struct, frozen=True):
    title: Annotated[str, Meta(max_length=MAX_TICKET_TITLE_LENGTH)]
    description: Annotated[str, Meta(max_length=MAX_TICKET_DESCRIPTION_LENGTH)]


class Card(Struct, frozen=True, omit_defaults=True):
    type: Literal["summary", "booking", "notice", "photo", "fix", "progress", "draft", "ticket"]
    title: str | None = None
    rows: tuple[CardRow, ...] = ()
    photo: str | None = None
    steps: tuple[str, ...] = ()
    draft: TicketDraft | None = None
    moved: bool = False


class AnswerSource(Struct, frozen=True):
    id: str
    title: str
    kind: Literal["entry", "web"] = "entry"
    url: str | None = None


class Attachments(Struct, frozen=True, omit_defaults=True):
    """What a message shows besides its text."""

    chips: tuple[Chip, ...] = ()
    card: Card | None = None
    sources: tuple[AnswerSource, ...] = ()
    staff_name: str | None = None


class ChatQuestion(Struct, frozen=True):
    key: str | None
    """Stays the same for as long as an answer would mean the same. None if nothing awaits one."""
    text: str
    chips: tuple[Chip, ...] = ()
    card: Card | None = None
    input: InputKind = "text"


class Message(Struct, frozen=True, kw_only=True):
    id: str
    role: MessageRole
    text: str
    at: datetime
    client_id: str | None = None
    chips: tuple[Chip, ...] = ()
    card: Card | None = None
    sources: tuple[AnswerSource, ...] = ()
    feedback: Feedback | None = None
    staff_name: str | None = None
    """On a reply from staff, the display name of its writer, if they have one."""


class CaseBanner(Struct, frozen=True):
    title: str
    waiting_for: CaseWait


class ConversationSnapshot(Struct, frozen=True, kw_only=True):
    """Where a conversation stands after its newest message."""

    mode: ConversationMode = "ask"
    status: ConversationStatus = "open"
    step: str | None = None
    question_id: str | None = None
    input: InputKind = "text"
    last_id: str = "0"
    case: CaseBanner | None = None
    staffed: bool = False
    staff_name: str | None = None
    language: Language = "en"

    def to_turn(self, messages: list[Message], received: Message | None = None) -> "Turn":
        return Turn(**asdict(self), received=received, messages=messages)


class Turn(ConversationSnapshot, frozen=True, kw_only=True):
    received: Message | None = None
    messages: list[Message]


class TurnTrace(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Why the replies to a message were given. For the owner's eyes only."""

    step: str | None = None
    calls: tuple[str, ...] = ()
    read_by: Literal["chip", "local", "model"] = "chip"
    confidence: float | None = None
    routed: str | None = None
    """In Agent mode: what the message was taken for, and why."""
    author: str | None = None
    """Who wrote it, on a message from staff."""
    is_reviewed: bool = False
    """On an answer: staff have corrected or dismissed it since the visitor last changed their feedback."""


class ConversationChanged(Conflict):
    def __init__(self) -> None:
        super().__init__("This chat changed while the message was being answered. Please send it again.")


class DuplicateMessage(Exception):
    """The conversation has a message with this client's id."""


class Conversation(Struct, kw_only=True):
    id: UUID
    flow_version: int
    timezone: str | None = None
    language: str | None = None
    state: str = "{}"
    mode: ConversationMode = "ask"
    status: ConversationStatus = "open"
    step: str | None = None
    question_id: str | None = None
    input: InputKind = "text"
    last_number: int = 0
    version: int = 0
    contact_id: UUID | None = None
    name: str | None = None
    email: str | None = None
    phone: str | None = None
    preview: str | None = None
    customer_id: str | None = None
    staffed_by: str | None = None
    staff_name: str | None = None
    assignee: str | None = None
    rehearses: str | None = None
    """In a preview chat, the draft template as JSON."""
    case_id: UUID | None = None
    case_title: str | None = None
    case_waits_for: CaseWait | None = None

    @property
    def chat_language(self) -> Language:
        return parse_language(self.language) or "en"

    @property
    def contact(self) -> ContactDetails:
        return ContactDetails(self.name, self.email, self.phone)

    @property
    def snapshot(self) -> ConversationSnapshot:
        return ConversationSnapshot(
            mode=self.mode,
            status=self.status,
            step=self.step,
            question_id=self.question_id,
            input=self.input,
            last_id=str(self.last_number),
            case=CaseBanner(self.case_title or "", self.case_waits_for) if self.case_waits_for else None,
            staffed=self.staffed_by is not None,
            staff_name=self.staff_name if self.staffed_by else None,
            language=self.chat_language,
        )


class NewMessage(Struct, frozen=True, kw_only=True):
    role: MessageRole
    text: str
    attachments: Attachments = Attachments()
    client_id: str | None = None
    outcome: ConversationSnapshot | None = None
    trace: TurnTrace | None = None
    feedback: Feedback | None = None


class InboxItem(Struct, frozen=True):
    id: UUID
    status: ConversationStatus
    step: str | None
    name: str | None
    email: str | None
    phone: str | None
    preview: str | None
    staffed_by: str | None
    assignee: str | None
    created_at: datetime
    updated_at: datetime


class InboxFilters(Struct, frozen=True):
    status: ConversationStatus | None = None
    assignee: str | UnsetType | None = UNSET
    """None is for those that are unassigned."""


class NewSavedReply(Struct, frozen=True, forbid_unknown_fields=True):
    title: Annotated[str, Meta(max_length=80)]
    text: str


class SavedReply(Struct, frozen=True):
    id: UUID
    title: str
    text: str


class AnswerRating(Struct, frozen=True):
    rating: Literal["up", "down"]
    comment: Annotated[str, Meta(max_length=2000)] | None = None
    """None keeps the earlier one, and an empty one removes it."""


class ChatAccess(Struct, frozen=True):
    id: UUID
    token: str
