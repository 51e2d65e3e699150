"""Signed links, by which a customer acts on one booking or offer without signing in.

A link is signed for the email address that it goes to, and ends when that address is corrected: a mistyped
one may be a stranger's. A link signed for no address ends at the first correction.
"""

import re
from typing import Literal
from uuid import UUID

from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.sealing import is_signed, signature
from deskbell.infra.settings import Settings
from deskbell.tenants.business import Business

Purpose = Literal["booking", "recall", "offer", "pay"]

ROOT = "/my"

_MAILED_LINK = re.compile(rf"({ROOT}/[\w-]+/(booking|recall|offer)/([0-9a-f]{{32}}))[\w-]{{24}}", re.ASCII)
_BOOKING = "SELECT email, readdressed FROM bookings WHERE id = $1"
_PLACE = "SELECT customer #>> '{attendee, email}' AS email, readdressed FROM waitlist WHERE id = $1"


def _claim(tenant_id: UUID, purpose: str, subject: str, address: str | None) -> tuple[str, str]:
    return f"{purpose} link", f"{tenant_id.hex}{subject}{(address or '').lower()}"


def link_to(
    settings: Settings, business: Business, purpose: Purpose, subject: UUID, address: str | None = None
) -> str:
    signed = signature(settings, *_claim(business.id, purpose, subject.hex, address))
    return f"{settings.public_url}{ROOT}/{business.slug}/{purpose}/{subject.hex}{signed}"


def relink(settings: Settings, tenant_id: UUID, text: str, address: str) -> str:
    """Signs the links in `text` for `address`. They open only what has that address."""
    return _MAILED_LINK.sub(
        lambda link: link[1] + signature(settings, *_claim(tenant_id, link[2], link[3], address)), text
    )


async def _valid_addresses(tx: Transaction, purpose: Purpose, subject: UUID) -> list[str | None]:
    # A link to pay is never mailed, and Stripe's page leads back to it.
    if purpose == "pay" or not (
        row := await tx.sql.fetchrow(_PLACE if purpose == "offer" else _BOOKING, subject)
    ):
        return [None]
    if row["readdressed"]:
        return [row["email"]] if row["email"] else []
    return [row["email"], None]


async def subject_of(tx: Transaction, settings: Settings, purpose: Purpose, token: str) -> UUID:
    subject, signed = token[:32], token[32:]
    if re.fullmatch("[0-9a-f]{32}", subject):
        for address in await _valid_addresses(tx, purpose, UUID(subject)):
            if is_signed(settings, *_claim(tx.tenant_id, purpose, subject, address), signed):
                return UUID(subject)
    raise NotFound(
        "This link is not complete, or no longer works. Please open it from your latest email, "
        "or ask for a new one in our chat."
    )
