"""Connects, lists, refreshes and disconnects external calendars."""

import asyncio
from datetime import timedelta
from uuid import UUID

import msgspec

from deskbell.bookings.queries.busy_times import delete_external_busy_time, replace_external_busy_time
from deskbell.bookings.schemas import Booking
from deskbell.bookings.waitlist_holds import offer_freed_time
from deskbell.calendars import queries
from deskbell.calendars.booking_events import sync_window
from deskbell.calendars.links import get_staff_calendar, link_identity, receiving_link_ids
from deskbell.calendars.providers.caldav import discover_caldav_calendar
from deskbell.calendars.providers.google import discover_google_calendar
from deskbell.calendars.providers.ical_feed import discover_feed
from deskbell.calendars.published_feeds import get_feed_url
from deskbell.calendars.schemas import (
    CalDavAccount,
    CalendarKind,
    CalendarSource,
    ConnectedCalendar,
    DiscoveredCalendar,
    FeedAddress,
    GoogleConsent,
    OverlappingBooking,
    StaffCalendar,
)
from deskbell.calendars.sync import list_colliding_bookings, request_sync
from deskbell.calendars.tables import CalendarLink
from deskbell.database.locks import lock_key
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.crypto import encrypt
from deskbell.infra.errors import BadInput, Conflict, Unavailable
from deskbell.infra.settings import Settings
from deskbell.infra.text import truncate
from deskbell.rate_limits import RateLimit, hit_limit
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business

MAX_CALENDARS_PER_STAFF = 10
CONNECT_TIMEOUT_SECONDS = 50
CALENDAR_CHECKS_LIMIT = RateLimit(
    what="calendar checks", window=timedelta(hours=1), per_client=120, per_business=240
)


async def _discover_calendar(
    settings: Settings, business: Business, source: CalendarSource
) -> tuple[CalendarKind, DiscoveredCalendar]:
    match source:
        case FeedAddress(address, name):
            if not address.strip():
                raise BadInput("Give the calendar’s link.")
            found = await discover_feed(settings, address, sync_window(business, clock.now()))
            return "feed", DiscoveredCalendar(truncate(name, 80) or found.name, found.credentials)
        case CalDavAccount(address, username, password, name):
            return "caldav", await discover_caldav_calendar(settings, address, username, password, name)
        case GoogleConsent(code, state):
            return "google", await discover_google_calendar(settings, code, state)


async def connect_calendar(
    runtime: Runtime, business: Business, calendar_id: UUID, source: CalendarSource, client: str | None
) -> UUID:
    """Connecting the same calendar again renews its password or permission."""
    get_staff_calendar(business, calendar_id)
    async with runtime.database.transaction(business.id) as tx:
        await hit_limit(tx, CALENDAR_CHECKS_LIMIT, client)
    try:
        async with asyncio.timeout(CONNECT_TIMEOUT_SECONDS):
            kind, found = await _discover_calendar(runtime.settings, business, source)
    except TimeoutError:
        raise BadInput("The calendar took too long to answer.") from None
    except Unavailable as error:  # The fault is not ours, so it is no 503.
        raise BadInput(str(error)) from None
    async with runtime.database.transaction(business.id) as tx:
        return await _save_link(tx, runtime.settings, calendar_id, kind, found)


async def _save_link(
    tx: Transaction, settings: Settings, calendar_id: UUID, kind: CalendarKind, found: DiscoveredCalendar
) -> UUID:
    await lock_key(tx, f"links {tx.tenant_id}")
    identity = link_identity(settings, tx.tenant_id, kind, found.credentials)
    link = await queries.lock_link_by_identity(tx, calendar_id, identity)
    others = [each for each in await queries.list_links(tx) if each is not link]
    if kind != "feed" and (same := next((each for each in others if each.identity == identity), None)):
        raise Conflict(
            "This calendar is still being disconnected from someone else. Try again in a minute."
            if same.leaving
            else "This calendar is connected for someone else. To share it, use its link for both."
        )
    connected = sum(each.calendar_id == calendar_id and not each.leaving for each in others)
    if connected >= MAX_CALENDARS_PER_STAFF:
        raise Conflict(
            f"One person can have at most {MAX_CALENDARS_PER_STAFF} calendars. Disconnect one first."
        )
    access = encrypt(settings, msgspec.json.encode(found.credentials).decode())
    if not link or link.leaving:
        link = link or CalendarLink(
            tenant_id=tx.tenant_id,
            calendar_id=calendar_id,
            kind=kind,
            identity=identity,
            name=found.name,
            access=access,
        )
        link.leaving = False
        link.fetched_at = None
        # From now on, changes to bookings enqueue a sync.
        await replace_external_busy_time(tx, calendar_id, link.id, [])
    link.name = found.name
    link.access = access
    link.clear_problem()
    await tx.save(link)
    await request_sync(tx, link.id)
    tx.notify(tx.tenant_id)
    return link.id


async def refresh_calendar(tx: Transaction, link_id: UUID, client: str | None) -> None:
    await queries.get_link(tx, link_id)
    await hit_limit(tx, CALENDAR_CHECKS_LIMIT, client)
    await request_sync(tx, link_id)


async def disconnect_calendar(tx: Transaction, link_id: UUID) -> None:
    """Frees its busy time at once. A job then removes our copies from it, and deletes its credentials."""
    link = await queries.get_link(tx, link_id)
    link.leaving = True
    link.failures = 0
    await tx.save(link)
    await delete_external_busy_time(tx, link_id)
    await offer_freed_time(tx, clock.now())
    await request_sync(tx, link.id)
    for other in await queries.list_connected_links(tx):  # One of these may now receive the bookings.
        if other.calendar_id == link.calendar_id and other.kind != "feed":
            await request_sync(tx, other.id)
    tx.notify(tx.tenant_id)


def _describe_link(
    link: CalendarLink, receives_bookings: bool, colliding: list[Booking]
) -> ConnectedCalendar:
    return ConnectedCalendar(
        id=link.id,
        kind=link.kind,
        name=link.name,
        state="checking" if link.wanted or link.syncing_until else "failing" if link.problem else "working",
        problem=link.problem,
        fetched_at=link.fetched_at,
        receives_bookings=receives_bookings,
        free_all_day=link.findings.free_days,
        unreadable_events=link.findings.unreadable,
        collisions=[
            OverlappingBooking(each.id, each.name, each.start)
            for each in colliding
            if each.id in link.findings.collisions
        ],
    )


async def list_calendars(tx: Transaction, settings: Settings, business: Business) -> list[StaffCalendar]:
    """The staff in their order, then those who have left but are still connected."""
    links = await queries.list_connected_links(tx)
    people = await queries.load_staff_calendars(tx)
    receiving = receiving_link_ids(links)
    present = [calendar.id for calendar in business.calendars]
    any_known = any(link.findings.collisions for link in links)
    colliding = await list_colliding_bookings(tx, business, clock.now()) if any_known else []
    return [
        StaffCalendar(
            id=each,
            staff=people[each].key,
            staff_name=people[each].name,
            has_left=each not in present,
            connected=[
                _describe_link(link, link.id in receiving, colliding)
                for link in links
                if link.calendar_id == each
            ],
            feed_url=await get_feed_url(tx, settings, business, each) if each in present else None,
        )
        for each in dict.fromkeys([*present, *(link.calendar_id for link in links)])
    ]
