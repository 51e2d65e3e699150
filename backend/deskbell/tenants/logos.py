"""A logo that the owner has uploaded. It takes the place of the link in the widget's settings."""

import hashlib
from collections.abc import AsyncIterable

from sqlmodel import delete, select

from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.pictures import read_picture
from deskbell.infra.settings import Settings
from deskbell.tenants.appearance import change_widget
from deskbell.tenants.business import Business
from deskbell.tenants.tables import Logo

LONGEST_SIDE = 160
"""Four times the size at which it is shown."""


async def read_logo(chunks: AsyncIterable[bytes]) -> bytes:
    return await read_picture(chunks, LONGEST_SIDE)


async def replace_logo(tx: Transaction, jpeg: bytes | None) -> None:
    """None leaves the business with no logo."""
    await change_widget(tx, {"logo": None})
    await tx.execute(delete(Logo))
    if jpeg:
        await tx.save(Logo(tenant_id=tx.tenant_id, digest=hashlib.sha256(jpeg).hexdigest()[:20], jpeg=jpeg))


async def logo_address(tx: Transaction, settings: Settings, business: Business) -> str | None:
    """A link that was given after the upload wins."""
    if link := business.profile.widget.logo:
        return link
    digest = await tx.sql.fetchval("SELECT digest FROM logos")
    return f"{settings.public_url}/logos/{business.slug}/{digest}" if digest else None


async def get_logo(tx: Transaction, digest: str) -> bytes:
    logo = await tx.first(select(Logo))
    if not logo or logo.digest != digest:
        raise NotFound("There is no such logo.")
    return logo.jpeg
