"""Keeps each outside calendar and ours in step. One sync of a link runs at a time, and can be repeated."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from functools import partial
from uuid import UUID

import structlog
from sqlalchemy import delete

from deskbell.calendars.comparing import Changes, busy_time, changes_needed
from deskbell.calendars.entries import Entry, digest, entries_for, ours_in, window_of
from deskbell.calendars.links import connected_links, lock_link, open_link, receivers, shares_permission
from deskbell.calendars.recording import ATTEMPTS, record_outcome, record_reading
from deskbell.calendars.remote import Writable
from deskbell.calendars.tables import Link
from deskbell.infra import clock
from deskbell.infra.database import DATABASE_LOST, Transaction
from deskbell.infra.errors import Refusal, Unavailable
from deskbell.infra.jobs import Chore, Job
from deskbell.infra.runtime import Runtime
from deskbell.scheduling.outside import BOOKING_CHANGED
from deskbell.tenants.business import Business, find_business

LONGEST = timedelta(minutes=4)
LEASE = LONGEST + timedelta(minutes=1)
RETRY_AFTER = timedelta(minutes=1)

log = structlog.get_logger()


async def ask_for_sync(tx: Transaction, link_id: UUID) -> None:
    await tx.sql.execute("UPDATE calendar_links SET wanted = true WHERE id = $1", link_id)
    await SYNC.enqueue(tx, link_id)


async def _claim(tx: Transaction, link_id: UUID) -> Link | None:
    link, now = await lock_link(tx, link_id), clock.now()
    if not link or not link.wanted or (link.syncing_until and link.syncing_until > now):
        return None
    link.wanted, link.syncing_until, link.written = False, now + LEASE, None
    await tx.save(link)
    return link


async def _sync(runtime: Runtime, tenant_id: UUID, link_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        if not (claimed := await _claim(tx, link_id)):
            return
    business = await find_business(runtime.database, tenant_id)
    written, fault = None, None
    try:
        async with asyncio.timeout(LONGEST.total_seconds()):
            written = await _exchange(runtime, business, claimed)
    except Refusal as refusal:
        fault = refusal
    except TimeoutError:
        fault = Unavailable("The calendar took too long to answer.")
    except Exception as error:
        log.error("calendar sync failed", link=str(link_id), error=type(error).__name__)
        ours = "lost its database" if isinstance(error, DATABASE_LOST) else "could not make sense of it"
        fault = Unavailable(f"Deskbell {ours}.")
    async with runtime.database.transaction(tenant_id) as tx:
        await _finish(tx, runtime, business, claimed, written, fault)


async def _exchange(runtime: Runtime, business: Business, link: Link) -> str:
    """Returns the digest of the entries that the calendar now holds."""
    if link.leaving and link.kind == "feed":
        return digest([])
    remote, window = open_link(runtime.settings, link), window_of(business, clock.now())
    reading = await remote.read(window)
    async with runtime.database.transaction(business.id) as tx:
        ours = await ours_in(tx, reading)
        if (current := await lock_link(tx, link.id)) and not current.leaving:
            await record_reading(tx, runtime.settings, business, current, reading, busy_time(reading, ours))
        entries: list[Entry] = []
        if link.id in receivers(await connected_links(tx)):
            entries = await entries_for(tx, runtime.settings, business, link.calendar_id, window)
    if isinstance(remote, Writable):
        await _apply(remote, changes_needed(reading, ours, entries))
    return digest(entries)


async def _apply(remote: Writable, changes: Changes) -> None:
    """One entry that the calendar refuses does not hold up the others."""
    refused = None
    removals = (partial(remote.remove, place) for place in changes.remove)
    for change in (*removals, *(partial(remote.write, *each) for each in changes.write)):
        try:
            await change()
        except Unavailable:
            raise
        except Refusal as refusal:
            refused = refusal
    if refused:
        raise refused


async def _finish(
    tx: Transaction,
    runtime: Runtime,
    business: Business,
    claimed: Link,
    written: str | None,
    fault: Refusal | None,
) -> None:
    if not (link := await lock_link(tx, claimed.id)):
        return
    link.syncing_until, link.written = None, written
    if (link.access, link.leaving) == (claimed.access, claimed.leaving):
        await record_outcome(tx, runtime.settings, business, link, fault)
        if isinstance(fault, Unavailable) and link.failures < ATTEMPTS:
            await RETRY.enqueue(tx, link.id, RETRY_AFTER * link.failures**2)
        elif link.leaving:
            await FORGET.enqueue(tx, link.id)
    if link.wanted:
        await SYNC.enqueue(tx, link.id)
    await tx.save(link)
    tx.announce(business.id)


async def _retry(runtime: Runtime, tenant_id: UUID, link_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        await ask_for_sync(tx, link_id)


async def _forget(runtime: Runtime, tenant_id: UUID, link_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        if not (link := await lock_link(tx, link_id)) or not link.leaving:
            return
        await tx.execute(delete(Link).filter_by(id=link_id))
    with suppress(Refusal):
        remote = open_link(runtime.settings, link)
        if isinstance(remote, Writable) and not await shares_permission(runtime, link):
            await remote.sign_out()


async def _follow_booking(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    """Compares everyone's entries, because a booking does not say whose it was before."""
    business = await find_business(runtime.database, tenant_id)
    window = window_of(business, clock.now())
    async with runtime.database.transaction(tenant_id) as tx:
        links = await connected_links(tx)
        for link in (each for each in links if each.id in receivers(links)):
            if link.written != digest(
                await entries_for(tx, runtime.settings, business, link.calendar_id, window)
            ):
                await ask_for_sync(tx, link.id)


async def sync_all(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        tenants = await tx.sql.fetch("SELECT id FROM tenants")
    for (tenant_id,) in tenants:
        async with runtime.database.transaction(tenant_id) as tx:
            for (link_id,) in await tx.sql.fetch("SELECT id FROM calendar_links ORDER BY id"):
                await ask_for_sync(tx, link_id)


SYNC = Job("calendars.sync", _sync, per_tenant=1)
RETRY = Job("calendars.retry", _retry)
FORGET = Job("calendars.forget", _forget, per_tenant=1)
CALENDAR_JOBS = (SYNC, RETRY, FORGET, Job(BOOKING_CHANGED.name, _follow_booking))
SYNC_CALENDARS = Chore("calendars.all", "*/10 * * * *", sync_all)
