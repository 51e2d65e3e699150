"""Syncs external calendars and records the results. One sync of a calendar runs at a time, and can be
repeated.

The calendar itself is the record of what was written, so a sync that was cut short, or a copy that someone
moved or deleted, is put right by the next.

repeat.
"""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import partial
from uuid import UUID

import structlog
from msgspec import Struct
from sqlalchemy import delete

from deskbell.availability.spans import merge_spans
from deskbell.bookings.collisions import list_collisions
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.queries.busy_times import replace_external_busy_time
from deskbell.bookings.schemas import Booking
from deskbell.bookings.waitlist_holds import offer_freed_time
from deskbell.calendars.booking_events import list_staff_events, sync_window
from deskbell.calendars.emails import build_collision_email, build_failure_email
from deskbell.calendars.links import is_google_grant_shared, open_provider, receiving_link_ids
from deskbell.calendars.providers.base import WritableCalendar
from deskbell.calendars.queries import (
    find_own_bookings,
    list_connected_links,
    load_staff_calendars,
    lock_link,
)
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
from deskbell.tasks.service import add_task
from deskbell.tenants.business import Business
from deskbell.tenants.service import get_business

MAX_FREE_DAYS = 5

OwnBookings = Mapping[UUID, bool]
"""This business's bookings among those in the calendar, and whether each is cancelled."""

SYNC_TIMEOUT = timedelta(minutes=4)
SYNC_LEASE = SYNC_TIMEOUT + timedelta(minutes=1)
RETRY_AFTER = timedelta(minutes=1)

log = structlog.get_logger()

MAX_SYNC_ATTEMPTS = 3
"""A fault that may pass is news only when it has happened this often in a row."""

REWRITE_MARGIN = timedelta(days=1)


class CalendarChanges(Struct, frozen=True):
    remove: list[str]
    write: list[tuple[CalendarEvent, str | None]]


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
    snapshot: CalendarSnapshot, ours: OwnBookings, entries: Sequence[CalendarEvent]
) -> CalendarChanges:
    """An event with no stamp came by emailed invite. It counts as the entry, and stays while it is true."""
    copies = [each for each in snapshot.occurrences if each.booking_id in ours]
    held = {each.booking_id: each for each in sorted(copies, key=lambda each: each.stamp is None)}
    doubles = {each.place for each in copies if each.stamp} - {each.place for each in held.values()}
    missing = [entry for entry in entries if entry.id not in held]
    outdated = [
        (entry, copy.place)
        for entry in entries
        if (copy := held.pop(entry.id, None))
        and (copy.span != entry.span or copy.stamp not in (None, entry.stamp))
    ]
    unwanted = [copy.place for key, copy in held.items() if copy.stamp or (key and ours[key])]
    return CalendarChanges([*unwanted, *sorted(doubles)], [*outdated, *((entry, None) for entry in missing)])


async def request_sync(tx: Transaction, link_id: UUID) -> None:
    await tx.sql.execute("UPDATE calendar_links SET wanted = true WHERE id = $1", link_id)
    await SYNC_LINK.enqueue(tx, link_id)


async def _claim_link(tx: Transaction, link_id: UUID) -> CalendarLink | None:
    link, now = await lock_link(tx, link_id), clock.now()
    if not link or not link.wanted or (link.syncing_until and link.syncing_until > now):
        return None
    link.wanted, link.syncing_until, link.written = False, now + SYNC_LEASE, None
    await tx.save(link)
    return link


async def _sync_link(runtime: Runtime, tenant_id: UUID, link_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        if not (claimed := await _claim_link(tx, link_id)):
            return
    business = await get_business(runtime.database, tenant_id)
    written, fault = None, None
    try:
        async with asyncio.timeout(SYNC_TIMEOUT.total_seconds()):
            written = await _read_and_write(runtime, business, claimed)
    except AppError as refusal:
        fault = refusal
    except TimeoutError:
        fault = Unavailable("The calendar took too long to answer.")
    except Exception as error:
        log.error("calendar sync failed", link=str(link_id), error=type(error).__name__)
        ours = "lost its database" if isinstance(error, CONNECTION_ERRORS) else "could not make sense of it"
        fault = Unavailable(f"Deskbell {ours}.")
    async with runtime.database.transaction(tenant_id) as tx:
        await _finish_sync(tx, runtime, business, claimed, written, fault)


async def _read_and_write(runtime: Runtime, business: Business, link: CalendarLink) -> str:
    """Returns the digest of the entries that the calendar now holds."""
    if link.leaving and link.kind == "feed":
        return events_digest([])
    remote, window = open_provider(runtime.settings, link), sync_window(business, clock.now())
    snapshot = await remote.read(window)
    async with runtime.database.transaction(business.id) as tx:
        ours = await find_own_bookings(tx, snapshot)
        if (current := await lock_link(tx, link.id)) and not current.leaving:
            await _record_snapshot(
                tx, runtime.settings, business, current, snapshot, busy_periods(snapshot, ours)
            )
        entries: list[CalendarEvent] = []
        if link.id in receiving_link_ids(await list_connected_links(tx)):
            entries = await list_staff_events(tx, runtime.settings, business, link.calendar_id, window)
    if isinstance(remote, WritableCalendar):
        await _apply_changes(remote, diff_events(snapshot, ours, entries))
    return events_digest(entries)


async def _apply_changes(remote: WritableCalendar, changes: CalendarChanges) -> None:
    """One entry that the calendar refuses does not hold up the others."""
    refused = None
    removals = (partial(remote.remove, place) for place in changes.remove)
    for change in (*removals, *(partial(remote.write, *each) for each in changes.write)):
        try:
            await change()
        except Unavailable:
            raise
        except AppError as refusal:
            refused = refusal
    if refused:
        raise refused


async def _finish_sync(
    tx: Transaction,
    runtime: Runtime,
    business: Business,
    claimed: CalendarLink,
    written: str | None,
    fault: AppError | None,
) -> None:
    if not (link := await lock_link(tx, claimed.id)):
        return
    link.syncing_until, link.written = None, written
    if (link.access, link.leaving) == (claimed.access, claimed.leaving):
        await _record_outcome(tx, runtime.settings, business, link, fault)
        if isinstance(fault, Unavailable) and link.failures < MAX_SYNC_ATTEMPTS:
            await RETRY_SYNC.enqueue(tx, link.id, RETRY_AFTER * link.failures**2)
        elif link.leaving:
            await DELETE_LINK.enqueue(tx, link.id)
    if link.wanted:
        await SYNC_LINK.enqueue(tx, link.id)
    await tx.save(link)
    tx.notify(business.id)


async def _retry_sync(runtime: Runtime, tenant_id: UUID, link_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        await request_sync(tx, link_id)


async def _delete_link(runtime: Runtime, tenant_id: UUID, link_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        if not (link := await lock_link(tx, link_id)) or not link.leaving:
            return
        await tx.execute(delete(CalendarLink).filter_by(id=link_id))
    with suppress(AppError):
        remote = open_provider(runtime.settings, link)
        if isinstance(remote, WritableCalendar) and not await is_google_grant_shared(runtime, link):
            await remote.sign_out()


async def sync_after_booking_change(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    """Compares everyone's entries, because a booking does not say whose it was before."""
    business = await get_business(runtime.database, tenant_id)
    window = sync_window(business, clock.now())
    async with runtime.database.transaction(tenant_id) as tx:
        links = await list_connected_links(tx)
        for link in (each for each in links if each.id in receiving_link_ids(links)):
            if link.written != events_digest(
                await list_staff_events(tx, runtime.settings, business, link.calendar_id, window)
            ):
                await request_sync(tx, link.id)


async def sync_all(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        tenants = await tx.sql.fetch("SELECT id FROM tenants")
    for (tenant_id,) in tenants:
        async with runtime.database.transaction(tenant_id) as tx:
            for (link_id,) in await tx.sql.fetch("SELECT id FROM calendar_links ORDER BY id"):
                await request_sync(tx, link_id)


SYNC_LINK = Job("calendars.sync", _sync_link, per_tenant=1)
RETRY_SYNC = Job("calendars.retry", _retry_sync)
DELETE_LINK = Job("calendars.forget", _delete_link, per_tenant=1)


async def _record_snapshot(
    tx: Transaction,
    settings: Settings,
    business: Business,
    link: CalendarLink,
    snapshot: CalendarSnapshot,
    busy: list[tuple[datetime, datetime]],
) -> None:
    now = clock.now()
    if await replace_external_busy_time(tx, link.calendar_id, link.id, busy):
        await offer_freed_time(tx, now)
    colliding = (
        [
            each
            for each in await list_colliding_bookings(tx, business, now)
            if _overlaps_busy_time(each, link, busy)
        ]
        if busy
        else []
    )
    already_notified = {key for each in await list_connected_links(tx) for key in each.findings.collisions}
    if new_collisions := [each for each in colliding if each.id not in already_notified]:
        await queue_emails(
            tx,
            settings,
            build_collision_email(settings, business, await _calendar_label(tx, link), new_collisions),
        )
    link.fetched_at = now
    link.findings = SyncFindings(
        free_days(snapshot, now), snapshot.unreadable, tuple(each.id for each in colliding)
    )
    await tx.save(link)


async def list_colliding_bookings(tx: Transaction, business: Business, now: datetime) -> list[Booking]:
    return [each.booking for each in await list_collisions(tx, business, now) if each.booking]


def _overlaps_busy_time(booking: Booking, link: CalendarLink, busy: list[tuple[datetime, datetime]]) -> bool:
    lines = (line for line in booking.lines if line.calendar_id == link.calendar_id)
    return any(start < line.end and line.start < end for line in lines for start, end in busy)


async def _record_outcome(
    tx: Transaction, settings: Settings, business: Business, link: CalendarLink, fault: AppError | None
) -> None:
    if not fault:
        link.problem, link.failures, link.owner_told = None, 0, False
        return
    link.problem, link.failures = str(fault), link.failures + 1
    lasts = link.failures >= MAX_SYNC_ATTEMPTS or not isinstance(fault, Unavailable)
    if lasts and not (link.owner_told or link.leaving):
        link.owner_told = True
        await queue_emails(
            tx, settings, build_failure_email(settings, business, link, await _calendar_label(tx, link))
        )


async def _calendar_label(tx: Transaction, link: CalendarLink) -> str:
    name = (await load_staff_calendars(tx))[link.calendar_id].name
    return f"{f'{name}’s' if name else 'Your'} calendar “{link.name}”"


async def enqueue_event_rewrites(tx: Transaction, booking_ids: Sequence[UUID]) -> None:
    for booking_id in booking_ids if receiving_link_ids(await list_connected_links(tx)) else ():
        await REWRITE_EVENTS.enqueue(tx, booking_id)


async def _rewrite_events(runtime: Runtime, tenant_id: UUID, booking_id: UUID) -> None:
    """Adds nothing to a calendar that has no copy."""
    business, booking = await get_business(runtime.database, tenant_id), None
    async with runtime.database.transaction(tenant_id) as tx:
        links = await list_connected_links(tx)
        with suppress(NotFound):
            booking = await get_booking(tx, business, booking_id)
    if not booking:
        return
    window = SyncWindow(booking.start - REWRITE_MARGIN, booking.end + REWRITE_MARGIN, business.zone)
    people, subject = {line.calendar_id for line in booking.lines}, booking.session_id or booking.id
    for link in (
        each for each in links if each.calendar_id in people and each.id in receiving_link_ids(links)
    ):
        remote = open_provider(runtime.settings, link)
        assert isinstance(remote, WritableCalendar)
        snapshot = await remote.read(window)
        async with runtime.database.transaction(tenant_id) as tx:
            ours = {
                key: off for key, off in (await find_own_bookings(tx, snapshot)).items() if key == subject
            }
            entries = await list_staff_events(tx, runtime.settings, business, link.calendar_id, window)
        changes = diff_events(snapshot, ours, [each for each in entries if each.id in ours])
        for place in changes.remove:
            await remote.remove(place)
        for entry, old in changes.write:
            await remote.write(entry, old)


async def _report_failed_rewrite(runtime: Runtime, tenant_id: UUID, booking_id: UUID, _: Exception) -> None:
    title = "A connected calendar still has this booking’s old details"
    async with runtime.database.transaction(tenant_id) as tx:
        await add_task(
            tx, f"calendar copy {booking_id}", title, "Delete the event there.", booking_id=booking_id
        )


REWRITE_EVENTS = Job(
    "calendars.rewrite", _rewrite_events, retries=32, per_tenant=1, give_up=_report_failed_rewrite
)
