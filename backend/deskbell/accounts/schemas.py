"""The structs and errors that go in and out of accounts."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from msgspec import Struct

from deskbell.accounts.roles import Role
from deskbell.infra.errors import BadInput, NotSignedIn
from deskbell.infra.text import EmailAddress

SessionKind = Literal["link", "reset", "code", "browser"]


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
