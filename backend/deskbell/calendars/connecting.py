"""What an owner does with outside calendars. A calendar must answer before it is connected."""

import asyncio
from datetime import timedelta
from uuid import UUID

import msgspec
from msgspec import Struct
from sqlmodel import select

from deskbell.calendars.caldav.discovery import find_calendar
from deskbell.calendars.entries import window_of
from deskbell.calendars.feed import find_feed
from deskbell.calendars.google import find_google_calendar
from deskbell.calendars.links import connected_links, get_calendar, get_link, identity_of
from deskbell.calendars.remote import Found
from deskbell.calendars.syncing import ask_for_sync
from deskbell.calendars.tables import Kind, Link
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, Conflict, Unavailable
from deskbell.infra.limits import Limit, spend
from deskbell.infra.runtime import Runtime
from deskbell.infra.sealing import seal
from deskbell.infra.settings import Settings
from deskbell.infra.text import shortened
from deskbell.scheduling.outside import forget_source, replace_busy
from deskbell.scheduling.setting_aside import offer_freed_time
from deskbell.tenants.business import Business

MOST_EACH = 10
MAX_SECONDS = 50
CHECKS = Limit(what="calendar checks", window=timedelta(hours=1), per_client=120, per_business=240)


class FeedAddress(Struct, frozen=True):
    address: str = ""
    name: str = ""


class CalDavAccount(Struct, frozen=True):
    address: str = ""
    username: str = ""
    password: str = ""
    calendar: str = ""
    """Its name, if the account has several."""


class GoogleConsent(Struct, frozen=True):
    code: str
    state: str


Source = FeedAddress | CalDavAccount | GoogleConsent


async def _find(settings: Settings, business: Business, source: Source) -> tuple[Kind, Found]:
    match source:
        case FeedAddress(address, name):
            if not address.strip():
                raise BadInput("Give the calendar’s link.")
            found = await find_feed(settings, address, window_of(business, clock.now()))
            return "feed", Found(shortened(name, 80) or found.name, found.access)
        case CalDavAccount(address, username, password, name):
            return "caldav", await find_calendar(settings, address, username, password, name)
        case GoogleConsent(code, state):
            return "google", await find_google_calendar(settings, code, state)


async def connect(
    runtime: Runtime, business: Business, calendar_id: UUID, source: Source, client: str | None
) -> UUID:
    """Connecting the same calendar again renews its password or permission."""
    get_calendar(business, calendar_id)
    async with runtime.database.transaction(business.id) as tx:
        await spend(tx, CHECKS, client)
    try:
        async with asyncio.timeout(MAX_SECONDS):
            kind, found = await _find(runtime.settings, business, source)
    except TimeoutError:
        raise BadInput("The calendar took too long to answer.") from None
    except Unavailable as error:  # The fault is not ours, so it is no 503.
        raise BadInput(str(error)) from None
    async with runtime.database.transaction(business.id) as tx:
        return await _save(tx, runtime.settings, calendar_id, kind, found)


async def _save(tx: Transaction, settings: Settings, calendar_id: UUID, kind: Kind, found: Found) -> UUID:
    await tx.sql.execute("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", f"links {tx.tenant_id}")
    identity = identity_of(settings, tx.tenant_id, kind, found.access)
    link = await tx.first(
        select(Link).filter_by(calendar_id=calendar_id, identity=identity).with_for_update()
    )
    others = [each for each in await tx.all(select(Link)) if each is not link]
    if kind != "feed" and (same := next((each for each in others if each.identity == identity), None)):
        raise Conflict(
            "This calendar is still being disconnected from someone else. Try again in a minute."
            if same.leaving
            else "This calendar is connected for someone else. To share it, use its link for both."
        )
    if sum(each.calendar_id == calendar_id and not each.leaving for each in others) >= MOST_EACH:
        raise Conflict(f"One person can have at most {MOST_EACH} calendars. Disconnect one first.")
    access = seal(settings, msgspec.json.encode(found.access).decode())
    if not link or link.leaving:
        link = link or Link(
            tenant_id=tx.tenant_id,
            calendar_id=calendar_id,
            kind=kind,
            identity=identity,
            name=found.name,
            access=access,
        )
        link.leaving, link.fetched_at = False, None
        await replace_busy(tx, calendar_id, link.id, [])  # From now on, changes to bookings are signalled.
    link.name, link.access = found.name, access
    link.problem, link.failures, link.owner_told = None, 0, False
    await tx.save(link)
    await ask_for_sync(tx, link.id)
    tx.announce(tx.tenant_id)
    return link.id


async def refresh(tx: Transaction, link_id: UUID, client: str | None) -> None:
    await get_link(tx, link_id)
    await spend(tx, CHECKS, client)
    await ask_for_sync(tx, link_id)


async def disconnect(tx: Transaction, link_id: UUID) -> None:
    """Its time is free at once. A job then takes our copies out of it, and forgets how to get in."""
    link = await get_link(tx, link_id)
    link.leaving, link.failures = True, 0
    await tx.save(link)
    await forget_source(tx, link_id)
    await offer_freed_time(tx, clock.now())
    heirs = [each for each in await connected_links(tx) if each.calendar_id == link.calendar_id]
    for each in (link, *(heir for heir in heirs if heir.kind != "feed")):
        await ask_for_sync(tx, each.id)
    tx.announce(tx.tenant_id)
