"""Messages and turns, in the shape that visitors receive them."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from deskbell.tenants.languages import Language

Mode = Literal["ask", "agent", "ticket_review"]
Status = Literal["open", "escalated", "resolved"]
Role = Literal["visitor", "assistant", "staff"]
Input = Literal["text", "name", "email", "phone", "address", "photo"]
Wait = Literal["visitor", "tool", "approval", "evidence"]
Feedback = Literal["open", "up", "down"]

LONGEST_TITLE = 200
LONGEST_DESCRIPTION = 20_000


class Chip(Struct, frozen=True, omit_defaults=True):
    id: str
    label: str
    start: datetime | None = None
    opens: Literal["days", "photo"] | None = None
    primary: bool = False
    url: str | None = None


class Row(Struct, frozen=True):
    label: str
    value: str


class Draft(Struct, frozen=True):
    title: Annotated[str, Meta(max_length=LONGEST_TITLE)]
    description: Annotated[str, Meta(max_length=LONGEST_DESCRIPTION)]


class Card(Struct, frozen=True, omit_defaults=True):
    type: Literal["summary", "booking", "notice", "photo", "fix", "progress", "draft", "ticket"]
    title: str | None = None
    rows: tuple[Row, ...] = ()
    photo: str | None = None
    steps: tuple[str, ...] = ()
    draft: Draft | None = None
    moved: bool = False


class Source(Struct, frozen=True):
    id: str
    title: str
    kind: Literal["entry", "web"] = "entry"
    url: str | None = None


class Attachments(Struct, frozen=True, omit_defaults=True):
    """What a message shows besides its text."""

    chips: tuple[Chip, ...] = ()
    card: Card | None = None
    sources: tuple[Source, ...] = ()


class Question(Struct, frozen=True):
    key: str | None
    """Stays the same for as long as an answer would mean the same. None if nothing awaits one."""
    text: str
    chips: tuple[Chip, ...] = ()
    card: Card | None = None
    input: Input = "text"


class Message(Struct, frozen=True, kw_only=True):
    id: str
    role: Role
    text: str
    at: datetime
    client_id: str | None = None
    chips: tuple[Chip, ...] = ()
    card: Card | None = None
    sources: tuple[Source, ...] = ()
    feedback: Feedback | None = None


class CaseBanner(Struct, frozen=True):
    title: str
    waiting_for: Wait


class Standing(Struct, frozen=True, kw_only=True):
    """Where a conversation stands after its newest message."""

    mode: Mode = "ask"
    status: Status = "open"
    step: str | None = None
    question_id: str | None = None
    input: Input = "text"
    last_id: str = "0"
    case: CaseBanner | None = None
    staffed: bool = False
    language: Language = "en"


class Turn(Standing, frozen=True, kw_only=True):
    received: Message | None = None
    messages: list[Message]


class Trace(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Why the replies to a message were given. For the owner's eyes only."""

    step: str | None = None
    calls: tuple[str, ...] = ()
    read_by: Literal["chip", "local", "model"] = "chip"
    confidence: float | None = None
    routed: str | None = None
    """In Agent mode: what the message was taken for, and why."""
    author: str | None = None
    """Of a staff member's message."""
