"""The structs and errors that go in and out of accounts."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from msgspec import Struct

from deskbell.accounts.roles import Role
from deskbell.infra.errors import BadInput, NotSignedIn
from deskbell.infra.text import EmailAddress, one_line

SessionKind = Literal["link", "reset", "code", "browser"]

MAX_DISPLAY_NAME_LENGTH = 60


class LinkExpired(NotSignedIn):
    def __init__(self) -> None:
        super().__init__("This link has been used or has expired. Ask for a new one.")


class SignInResult(Struct, frozen=True):
    """The token for the browser's session cookie."""

    token: str
    needs_code: bool = False


class SignInClient(Struct, frozen=True):
    client: str | None
    """The key that rate limits count against."""
    device: str


class TeamMember(Struct, frozen=True):
    id: UUID
    email: str
    role: Role
    two_step: bool
    name: str | None


class ListedAuditEntry(Struct, frozen=True):
    id: UUID
    created_at: datetime
    actor: str
    action: str
    area: str
    record: str | None


def parse_account_email(typed: str) -> str:
    """Validates an address, and returns it in lower case, as accounts store it."""
    try:
        return EmailAddress.check(typed.strip()).lower()
    except ValueError as error:
        raise BadInput(f"{error}.") from None


def parse_display_name(typed: str) -> str | None:
    """Validates a name that visitors will see. An empty one is None."""
    name = one_line(typed)
    if len(name) > MAX_DISPLAY_NAME_LENGTH:
        raise BadInput(f"A name can be at most {MAX_DISPLAY_NAME_LENGTH} characters long.")
    if "@" in name:
        raise BadInput("Visitors see this name, so it cannot be an email address or contain @.")
    if name and not any(each.isalnum() for each in name):
        raise BadInput("A name needs at least one letter.")
    return name or None
