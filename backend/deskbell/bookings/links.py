"""Links in emails. A signed link lets a customer act on one booking, offer or ticket without signing in.

A link is signed for the email address that it goes to, and ends when that address is corrected: a mistyped
one may be a stranger's. A link signed for no address ends at the first correction.
"""

import re
from collections.abc import Awaitable, Callable
from typing import Literal
from uuid import UUID

from deskbell.bookings.queries.contacts import find_booking_email, find_waitlist_email
from deskbell.database.transaction import Transaction
from deskbell.infra.crypto import create_signature, is_valid_signature
from deskbell.infra.errors import NotFound
from deskbell.infra.settings import Settings
from deskbell.tenants.business import Business

LinkPurpose = Literal["booking", "recall", "offer", "pay", "ticket"]

AddressFinder = Callable[[Transaction, UUID], Awaitable[list[str | None]]]
"""Finds the addresses that a link to a record may be signed for."""

LINKS_PATH = "/my"

_LINK_PATTERN = re.compile(
    rf"({LINKS_PATH}/[\w-]+/(booking|recall|offer|ticket)/([0-9a-f]{{32}}))[\w-]{{24}}", re.ASCII
)


def _signed_payload(tenant_id: UUID, purpose: str, subject: str, address: str | None) -> tuple[str, str]:
    return f"{purpose} link", f"{tenant_id.hex}{subject}{(address or '').lower()}"


def signed_link(
    settings: Settings, business: Business, purpose: LinkPurpose, subject: UUID, address: str | None = None
) -> str:
    signed = create_signature(settings, *_signed_payload(business.id, purpose, subject.hex, address))
    return f"{settings.public_url}{LINKS_PATH}/{business.slug}/{purpose}/{subject.hex}{signed}"


def sign_links_again(settings: Settings, tenant_id: UUID, text: str, address: str) -> str:
    """Signs the links in `text` for `address`. They open only what has that address."""

    def sign(link: re.Match[str]) -> str:
        return link[1] + create_signature(settings, *_signed_payload(tenant_id, link[2], link[3], address))

    return _LINK_PATTERN.sub(sign, text)


async def _valid_addresses(tx: Transaction, purpose: LinkPurpose, subject: UUID) -> list[str | None]:
    find_email = find_waitlist_email if purpose == "offer" else find_booking_email
    # A link to pay is never mailed, and Stripe's page leads back to it.
    if purpose == "pay" or not (row := await find_email(tx, subject)):
        return [None]
    if row["readdressed"]:
        return [row["email"]] if row["email"] else []
    return [row["email"], None]


async def verify_link(
    tx: Transaction,
    settings: Settings,
    purpose: LinkPurpose,
    token: str,
    find_addresses: AddressFinder | None = None,
) -> UUID:
    """Returns the link's subject. One that is no booking or waitlist entry needs `find_addresses`."""
    subject = token[:32]
    signed = token[32:]
    if re.fullmatch("[0-9a-f]{32}", subject):
        id_ = UUID(subject)
        for address in await (
            find_addresses(tx, id_) if find_addresses else _valid_addresses(tx, purpose, id_)
        ):
            payload = _signed_payload(tx.tenant_id, purpose, subject, address)
            if is_valid_signature(settings, *payload, signed):
                return id_
    raise NotFound(
        "This link is not complete, or no longer works. Please open it from your latest email, "
        "or ask for a new one in our chat."
    )
