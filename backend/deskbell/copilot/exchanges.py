"""One message to the copilot, and its answer."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from msgspec import Struct

from deskbell.copilot.plans import Outcome, Plan, Step

Path = Literal["step", "plan", "conversation", "none"]


class Question(Struct, frozen=True):
    """A command that lacks a field, which the next message may give."""

    tool: str
    given: dict[str, Any]
    field: str
    choices: dict[str, Step] = {}
    """When several bookings fit: what to do with each, by its id."""


class Answer(Struct, frozen=True):
    path: Path
    text: str = ""
    results: tuple[Outcome, ...] = ()
    plans: tuple[Plan, ...] = ()
    question: Question | None = None


class Exchange(Answer, frozen=True, kw_only=True):
    id: UUID
    created_at: datetime
    message: str
