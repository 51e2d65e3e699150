"""Verifies the JWT by which a business's own site says who a visitor is."""

from typing import Annotated

import jwt
import msgspec
from msgspec import Meta, Struct, field

from deskbell.database.transaction import Transaction
from deskbell.infra.errors import NotSignedIn
from deskbell.infra.settings import Settings
from deskbell.tenants.secrets import find_secret

IDENTITY_SECRET = "identity"
MAX_TOKEN_LENGTH = 4000
CLOCK_SKEW_SECONDS = 30


class InvalidIdentityToken(NotSignedIn):
    kind = "identity"


class VisitorIdentity(Struct, frozen=True):
    customer_id: Annotated[str, Meta(pattern=r"^[^\x00-\x1f]{1,200}\Z")] = field(name="sub")
    name: str | None = None
    email: str | None = None


async def verify_identity(tx: Transaction, settings: Settings, token: str) -> VisitorIdentity:
    secret = await find_secret(tx, settings, IDENTITY_SECRET)
    if not secret or len(token) > MAX_TOKEN_LENGTH:
        raise InvalidIdentityToken("This business has no identity secret, or the token is too long.")
    try:
        claims = jwt.decode(
            token, secret, ["HS256"], options={"require": ["exp", "sub"]}, leeway=CLOCK_SKEW_SECONDS
        )
        return msgspec.convert(claims, VisitorIdentity)
    except (jwt.InvalidTokenError, msgspec.ValidationError) as error:
        raise InvalidIdentityToken(f"Your sign-in could not be confirmed: {error}.") from None
