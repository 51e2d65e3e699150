"""The statuses and records of tool runs."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from msgspec import Struct

from deskbell.tools.policy import Risk

ToolRunStatus = Literal[
    "awaiting_approval", "queued", "running", "done", "failed", "refused", "rejected", "cancelled"
]


class ToolCallRecord(Struct, frozen=True):
    """One call of an audited tool, and what came of it."""

    tool: str
    risk: Risk
    status: ToolRunStatus
    input: dict[str, Any]
    output: Any = None
    error: str | None = None


class ListedToolRun(Struct, frozen=True):
    id: UUID
    conversation_id: UUID | None
    tool: str
    risk: Risk
    status: ToolRunStatus
    input: dict[str, Any]
    output: Any
    error: str | None
    decided_by: str | None
    created_at: datetime
