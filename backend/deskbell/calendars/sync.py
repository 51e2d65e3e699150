"""Syncs external calendars and records the results. Only one sync of a calendar runs at a time.

The calendar itself is the record of what was written, so a sync that was cut short, or a copy that someone
moved or deleted, is put right by the next.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import partial
from uuid import UUID

import structlog

from deskbell.availability.spans import merge_spans
from deskbell.bookings.collisions import list_collisions
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.queries.busy_times import replace_external_busy_time
from deskbell.bookings.schemas import Booking
from deskbell.bookings.waitlist_holds import offer_freed_time
from deskbell.calendars import queries
from deskbell.calendars.booking_events import list_staff_events, sync_window
from deskbell.calendars.emails import build_collision_email, build_failure_email
from deskbell.calendars.links import is_google_grant_shared, open_provider, receiving_link_ids
from deskbell.calendars.providers.base import WritableCalendar
from deskbell.calendars.schemas import (
    CalendarEvent,
    CalendarSnapshot,
    SyncFindings,
    SyncWindow,
    events_digest,
)
from deskbell.calendars.tables import CalendarLink
from deskbell.database.pool import CONNECTION_ERRORS
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import AppError, NotFound, Unavailable
from deskbell.infra.settings import Settings
from deskbell.jobs.queue import Job
from deskbell.mail.service import queue_emails
from deskbell.runtime import Runtime
from deskbell.tasks.queries import add_task
from deskbell.tenants.business import Business
from deskbell.tenants.service import get_business

SYNC_TIMEOUT = timedelta(minutes=4)
SYNC_LEASE = SYNC_TIMEOUT + timedelta(minutes=1)
RETRY_AFTER = timedelta(minutes=1)
REWRITE_MARGIN = timedelta(days=1)
MAX_FREE_DAYS = 5
MAX_SYNC_ATTEMPTS = 3
"""The owner is notified of a temporary error only when it has happened this often in a row."""

OwnBookings = Mapping[UUID, bool]
"""This business's bookings among those in the calendar, and whether each is cancelled."""
RemoteChange = Callable[[], Awaitable[None]]

log = structlog.get_logger()


def busy_periods(snapshot: CalendarSnapshot, ours: OwnBookings) -> list[tuple[datetime, datetime]]:
    """An appointment that was booked through another business's Deskbell blocks like any other."""
    blocking = (each for each in snapshot.occurrences if not each.free and each.booking_id not in ours)
    spans = merge_spans(span for each in blocking if (span := snapshot.window.clip(each.span)))
    return [(datetime.fromtimestamp(start, UTC), datetime.fromtimestamp(end, UTC)) for start, end in spans]


def free_days(snapshot: CalendarSnapshot, now: datetime) -> tuple[date, ...]:
    spans = (each.span for each in snapshot.occurrences if each.free and each.all_day)
    starts = (max(start, now.timestamp()) for start, end in spans if end > now.timestamp())
    days = {datetime.fromtimestamp(start, snapshot.window.zone).date() for start in starts}
    return tuple(sorted(days)[:MAX_FREE_DAYS])


def diff_events(
    remote: WritableCalendar, snapshot: CalendarSnapshot, ours: OwnBookings, events: Sequence[CalendarEvent]
) -> list[RemoteChange]:
    """The removals and writes that make the calendar's copies match `events`.

    A copy with no stamp came by emailed invite. It counts as the event, and stays while it is correct.
    """
    copies = [each for each in snapshot.occurrences if each.booking_id in ours]
    held = {each.booking_id: each for each in sorted(copies, key=lambda each: each.stamp is None)}
    doubles = {each.remote_id for each in copies if each.stamp} - {each.remote_id for each in held.values()}
    missing = [(event, None) for event in events if event.id not in held]
    outdated = [
        (event, copy.remote_id)
        for event in events
        if (copy := held.pop(event.id, None))
        and (copy.span != event.span or copy.stamp not in (None, event.stamp))
    ]
    unwanted = [copy.remote_id for key, copy in held.items() if copy.stamp or (key and ours[key])]
    removals = [partial(remote.remove, remote_id) for remote_id in (*unwanted, *sorted(doubles))]
    writes = [partial(remote.write, event, remote_id) for event, remote_id in (*outdated, *missing)]
    return [*removals, *writes]


async def request_sync(tx: Transaction, link_id: UUID) -> None:
    await queries.mark_sync_wanted(tx, link_id)
    await SYNC_LINK.enqueue(tx, link_id)


async def _claim_link(tx: Transaction, link_id: UUID) -> CalendarLink | None:
    link = await queries.lock_link(tx, link_id)
    now = clock.now()
    if not link or not link.wanted or (link.syncing_until and link.syncing_until > now):
        return None
    link.wanted = False
    link.syncing_until = now + SYNC_LEASE
    link.written = None
    await tx.save(link)
    return link


async def _sync_link(runtime: Runtime, tenant_id: UUID, link_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        if not (claimed := await _claim_link(tx, link_id)):
            return
    business = await get_business(runtime.database, tenant_id)
    written = None
    failure = None
    try:
        async with asyncio.timeout(SYNC_TIMEOUT.total_seconds()):
            written = await _read_and_write(runtime, business, claimed)
    except AppError as error:
        failure = error
    except TimeoutError:
        failure = Unavailable("The calendar took too long to answer.")
    except Exception as error:
        log.error("calendar sync failed", link=str(link_id), error=type(error).__name__)
        cause = "lost its database" if isinstance(error, CONNECTION_ERRORS) else "could not make sense of it"
        failure = Unavailable(f"Deskbell {cause}.")
    async with runtime.database.transaction(tenant_id) as tx:
        await _finish_sync(tx, runtime, business, claimed, written, failure)


async def _read_and_write(runtime: Runtime, business: Business, link: CalendarLink) -> str:
    """Returns the digest of the events that the calendar now holds."""
    if link.leaving and link.kind == "feed":
        return events_digest([])
    remote = open_provider(runtime.settings, link)
    window = sync_window(business, clock.now())
    snapshot = await remote.read(window)
    async with runtime.database.transaction(business.id) as tx:
        ours = await queries.find_own_bookings(tx, snapshot)
        if (current := await queries.lock_link(tx, link.id)) and not current.leaving:
            await _record_snapshot(tx, runtime.settings, business, current, snapshot, ours)
        events: list[CalendarEvent] = []
        if link.id in receiving_link_ids(await queries.list_connected_links(tx)):
            events = await list_staff_events(tx, runtime.settings, business, link.calendar_id, window)
    if isinstance(remote, WritableCalendar):
        await _apply_changes(diff_events(remote, snapshot, ours, events))
    return events_digest(events)


async def _record_snapshot(
    tx: Transaction,
    settings: Settings,
    business: Business,
    link: CalendarLink,
    snapshot: CalendarSnapshot,
    ours: OwnBookings,
) -> None:
    now = clock.now()
    busy = busy_periods(snapshot, ours)
    if await replace_external_busy_time(tx, link.calendar_id, link.id, busy):
        await offer_freed_time(tx, now)
    candidates = await list_colliding_bookings(tx, business, now) if busy else []
    colliding = [each for each in candidates if _overlaps_busy_time(each, link, busy)]
    already_notified = {
        key for each in await queries.list_connected_links(tx) for key in each.findings.collisions
    }
    if new_collisions := [each for each in colliding if each.id not in already_notified]:
        label = await _calendar_label(tx, link)
        await queue_emails(tx, settings, build_collision_email(settings, business, label, new_collisions))
    link.fetched_at = now
    collisions = tuple(each.id for each in colliding)
    link.findings = SyncFindings(free_days(snapshot, now), snapshot.unreadable, collisions)
    await tx.save(link)


async def list_colliding_bookings(tx: Transaction, business: Business, now: datetime) -> list[Booking]:
    return [each.booking for each in await list_collisions(tx, business, now) if each.booking]


def _overlaps_busy_time(booking: Booking, link: CalendarLink, busy: list[tuple[datetime, datetime]]) -> bool:
    lines = (line for line in booking.lines if line.calendar_id == link.calendar_id)
    return any(start < line.end and line.start < end for line in lines for start, end in busy)


async def _apply_changes(changes: list[RemoteChange]) -> None:
    """One event that the calendar refuses does not hold up the others."""
    last_error = None
    for change in changes:
        try:
            await change()
        except Unavailable:
            raise
        except AppError as error:
            last_error = error
    if last_error:
        raise last_error


async def _finish_sync(
    tx: Transaction,
    runtime: Runtime,
    business: Business,
    claimed: CalendarLink,
    written: str | None,
    failure: AppError | None,
) -> None:
    if not (link := await queries.lock_link(tx, claimed.id)):
        return
    link.syncing_until = None
    link.written = written
    if (link.access, link.leaving) == (claimed.access, claimed.leaving):
        await _record_outcome(tx, runtime.settings, business, link, failure)
        if isinstance(failure, Unavailable) and link.failures < MAX_SYNC_ATTEMPTS:
            await RETRY_SYNC.enqueue(tx, link.id, RETRY_AFTER * link.failures**2)
        elif link.leaving:
            await DELETE_LINK.enqueue(tx, link.id)
    if link.wanted:
        await SYNC_LINK.enqueue(tx, link.id)
    await tx.save(link)
    tx.notify(business.id)


async def _record_outcome(
    tx: Transaction, settings: Settings, business: Business, link: CalendarLink, failure: AppError | None
) -> None:
    if not failure:
        link.clear_problem()
        return
    link.problem = str(failure)
    link.failures += 1
    is_lasting = link.failures >= MAX_SYNC_ATTEMPTS or not isinstance(failure, Unavailable)
    if is_lasting and not (link.owner_told or link.leaving):
        link.owner_told = True
        label = await _calendar_label(tx, link)
        await queue_emails(tx, settings, build_failure_email(settings, business, link, label))


async def _calendar_label(tx: Transaction, link: CalendarLink) -> str:
    name = (await queries.load_staff_calendars(tx))[link.calendar_id].name
    return f"{f'{name}’s' if name else 'Your'} calendar “{link.name}”"


async def _retry_sync(runtime: Runtime, tenant_id: UUID, link_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        await request_sync(tx, link_id)


async def _delete_link(runtime: Runtime, tenant_id: UUID, link_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        if not (link := await queries.lock_link(tx, link_id)) or not link.leaving:
            return
        await queries.delete_link(tx, link_id)
    with suppress(AppError):
        remote = open_provider(runtime.settings, link)
        if isinstance(remote, WritableCalendar) and not await is_google_grant_shared(runtime, link):
            await remote.sign_out()


async def _list_receiving_links(tx: Transaction) -> list[CalendarLink]:
    links = await queries.list_connected_links(tx)
    return [link for link in links if link.id in receiving_link_ids(links)]


async def sync_after_booking_change(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    """Compares everyone's events, because a booking does not say whose it was before."""
    business = await get_business(runtime.database, tenant_id)
    window = sync_window(business, clock.now())
    async with runtime.database.transaction(tenant_id) as tx:
        for link in await _list_receiving_links(tx):
            events = await list_staff_events(tx, runtime.settings, business, link.calendar_id, window)
            if link.written != events_digest(events):
                await request_sync(tx, link.id)


async def sync_all(runtime: Runtime) -> None:
    for tenant_id in await runtime.database.list_tenant_ids():
        async with runtime.database.transaction(tenant_id) as tx:
            for link in await queries.list_links(tx):
                await request_sync(tx, link.id)


async def enqueue_event_rewrites(tx: Transaction, booking_ids: Sequence[UUID]) -> None:
    for booking_id in booking_ids if await _list_receiving_links(tx) else ():
        await REWRITE_EVENTS.enqueue(tx, booking_id)


async def _rewrite_events(runtime: Runtime, tenant_id: UUID, booking_id: UUID) -> None:
    """Updates the copies of one booking, even a past one. Adds nothing to a calendar that has no copy."""
    business = await get_business(runtime.database, tenant_id)
    async with runtime.database.transaction(tenant_id) as tx:
        links = await _list_receiving_links(tx)
        try:
            booking = await get_booking(tx, business, booking_id)
        except NotFound:
            return
    window = SyncWindow(booking.start - REWRITE_MARGIN, booking.end + REWRITE_MARGIN, business.zone)
    people = {line.calendar_id for line in booking.lines}
    event_id = booking.session_id or booking.id
    for link in (each for each in links if each.calendar_id in people):
        remote = open_provider(runtime.settings, link)
        assert isinstance(remote, WritableCalendar)
        snapshot = await remote.read(window)
        async with runtime.database.transaction(tenant_id) as tx:
            found = await queries.find_own_bookings(tx, snapshot)
            events = await list_staff_events(tx, runtime.settings, business, link.calendar_id, window)
        ours = {key: cancelled for key, cancelled in found.items() if key == event_id}
        for change in diff_events(remote, snapshot, ours, [each for each in events if each.id in ours]):
            await change()


async def _report_failed_rewrite(runtime: Runtime, tenant_id: UUID, booking_id: UUID, _: Exception) -> None:
    title = "A connected calendar still has this booking’s old details"
    async with runtime.database.transaction(tenant_id) as tx:
        key = f"calendar copy {booking_id}"
        await add_task(tx, key, title, "Delete the event there.", booking_id=booking_id)


SYNC_LINK = Job("calendars.sync", _sync_link, per_tenant=1)
RETRY_SYNC = Job("calendars.retry", _retry_sync)
DELETE_LINK = Job("calendars.forget", _delete_link, per_tenant=1)
REWRITE_EVENTS = Job(
    "calendars.rewrite", _rewrite_events, retries=32, per_tenant=1, give_up=_report_failed_rewrite
)
