"""Emails to the owner about money."""

from deskbell.billing.mirroring import is_first
from deskbell.infra.database import Transaction
from deskbell.infra.settings import Settings
from deskbell.mail.letter import Letter
from deskbell.mail.outbox import post
from deskbell.tenants.business import Business


def page_address(settings: Settings, business: Business, page: str) -> str:
    return f"{settings.public_url}/dashboard/{business.slug}/{page}"


async def tell_owner(
    tx: Transaction, settings: Settings, business: Business, about: str, heading: str, text: str, page: str
) -> bool:
    """Once for each `about`. Returns whether this was that once."""
    if is_news := await is_first(tx, f"told {about}"):
        letter = Letter(
            kind="billing_notice",
            sender_name="Deskbell",
            to=business.profile.owner_email,
            subject=f"{business.profile.name}: {heading}",
            heading=heading,
            opening=text,
            button=("Open the dashboard", page_address(settings, business, page)),
        )
        await post(tx, settings, letter)
    return is_news
