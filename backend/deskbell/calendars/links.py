"""Finding links, and opening them."""

from collections.abc import Callable, Sequence
from uuid import UUID

import msgspec
from sqlmodel import col, select

from deskbell.calendars.caldav import CalDav
from deskbell.calendars.feed import Feed
from deskbell.calendars.google import Google
from deskbell.calendars.remote import Access, Readable
from deskbell.calendars.tables import Kind, Link
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.runtime import Runtime
from deskbell.infra.sealing import signature, unseal
from deskbell.infra.settings import Settings
from deskbell.tenants.business import Business, Calendar
from deskbell.tenants.tables import CalendarRow

_KINDS: dict[Kind, Callable[[Settings, Access], Readable]] = {
    "feed": Feed,
    "caldav": CalDav,
    "google": Google,
}


def _access(settings: Settings, link: Link) -> Access:
    return msgspec.json.decode(unseal(settings, link.access), type=Access)


def open_link(settings: Settings, link: Link) -> Readable:
    return _KINDS[link.kind](settings, _access(settings, link))


def identity_of(settings: Settings, tenant_id: UUID, kind: Kind, access: Access) -> str:
    return signature(settings, "calendar", f"{tenant_id} {kind} {access.address}")


async def shares_permission(runtime: Runtime, gone: Link) -> bool:
    """Google keeps one permission for an account, however many businesses here have connected it."""
    if gone.kind != "google":
        return False
    access = _access(runtime.settings, gone)
    async with runtime.database.transaction(None) as tx:
        tenants = await tx.sql.fetch("SELECT id FROM tenants")
    for (tenant_id,) in tenants:
        async with runtime.database.transaction(tenant_id) as tx:
            identity = identity_of(runtime.settings, tenant_id, gone.kind, access)
            if await tx.sql.fetchval("SELECT true FROM calendar_links WHERE identity = $1", identity):
                return True
    return False


async def connected_links(tx: Transaction) -> Sequence[Link]:
    return await tx.all(select(Link).filter_by(leaving=False).order_by(col(Link.id)))


async def lock_link(tx: Transaction, link_id: UUID) -> Link | None:
    return await tx.first(select(Link).filter_by(id=link_id).with_for_update())


async def get_link(tx: Transaction, link_id: UUID) -> Link:
    if (link := await lock_link(tx, link_id)) and not link.leaving:
        return link
    raise NotFound("There is no such calendar.")


def receivers(links: Sequence[Link]) -> set[UUID]:
    """Bookings go to the first two-way calendar of each person, so that nobody sees them twice."""
    return set({link.calendar_id: link.id for link in reversed(links) if link.kind != "feed"}.values())


def get_calendar(business: Business, calendar_id: UUID) -> Calendar:
    for calendar in business.calendars:
        if calendar.id == calendar_id:
            return calendar
    raise NotFound("There is no such member of staff.")


async def everyone(tx: Transaction) -> dict[UUID, Calendar]:
    """Also those who have left: their calendars are kept tidy until they are disconnected."""
    return {row.id: Calendar(row.id, row.person) for row in await tx.all(select(CalendarRow))}
