"""Who may run which tool, and the record of a call. Confidence, and whatever an LLM says, play no part."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from msgspec import Struct

Permission = Literal["chat", "helpdesk", "account", "filing", "staff", "admin", "owner"]
"""The last three are the roles of someone who is signed in to the dashboard."""
DeclaredRisk = Literal["low", "medium", "high"]
"""What a business can say of its own tools."""
Risk = Literal["low", "minor", "medium", "high"]
"""Low only reads. Minor keeps or passes on what the visitor has just given: a draft, a hold, a lead, a note.
Medium acts for the visitor and needs their consent, and high needs a staff member's approval too."""

# A denial completes "The tool is not allowed ...".
_DENIAL_REASONS: dict[Permission, str] = {
    "chat": "outside a chat",
    "helpdesk": "outside Agent mode",
    "account": "unless the visitor is signed in",
    "filing": "without File it",
    "staff": "outside the dashboard",
    "admin": "unless you are an admin or an owner",
    "owner": "unless you are an owner",
}

ToolRunStatus = Literal[
    "awaiting_approval", "queued", "running", "done", "failed", "refused", "rejected", "cancelled"
]


class ToolPolicy(Struct, frozen=True):
    permission: Permission
    risk: Risk
    products: tuple[str, ...] = ()
    """Empty means any."""


class CallerRights(Struct, frozen=True):
    permissions: frozenset[Permission]
    product: str | None = None
    consented: bool = False
    approved: bool = False


def visitor_rights(*, consented: bool = False, files: bool = False) -> CallerRights:
    """A visitor's rights for one turn. `files` is true if its message is a tap on File it."""
    return CallerRights(frozenset({"chat", "filing"} if files else {"chat"}), consented=consented)


def get_permission_denial(policy: ToolPolicy, rights: CallerRights) -> str | None:
    """Why the tool is not allowed, if that is for a reason that consent and approval would not lift."""
    if policy.permission not in rights.permissions:
        return _DENIAL_REASONS[policy.permission]
    return "for this product" if policy.products and rights.product not in policy.products else None


def get_denial(policy: ToolPolicy, rights: CallerRights) -> str | None:
    """Why the tool is not allowed, or None if it is."""
    if denial := get_permission_denial(policy, rights):
        return denial
    if policy.risk in ("medium", "high") and not rights.consented:
        return "without the visitor's consent"
    if policy.risk == "high" and not rights.approved:
        return "without a staff member's approval"
    return None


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
