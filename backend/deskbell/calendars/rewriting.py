"""Bringing the copies of a booking up to date however old it is. A sync looks back only a day."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from deskbell.calendars.comparing import changes_needed
from deskbell.calendars.entries import entries_for, ours_in
from deskbell.calendars.links import connected_links, open_link, receivers
from deskbell.calendars.reading import Window
from deskbell.calendars.remote import Writable
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.scheduling.booking import get_booking
from deskbell.tasks.service import add_task
from deskbell.tenants.business import find_business

MARGIN = timedelta(days=1)


async def rewrite_copies(tx: Transaction, booking_ids: Sequence[UUID]) -> None:
    for booking_id in booking_ids if receivers(await connected_links(tx)) else ():
        await REWRITE.enqueue(tx, booking_id)


async def _rewrite(runtime: Runtime, tenant_id: UUID, booking_id: UUID) -> None:
    """Adds nothing to a calendar that has no copy."""
    business, booking = await find_business(runtime.database, tenant_id), None
    async with runtime.database.transaction(tenant_id) as tx:
        links = await connected_links(tx)
        with suppress(NotFound):
            booking = await get_booking(tx, business, booking_id)
    if not booking:
        return
    window = Window(booking.start - MARGIN, booking.end + MARGIN, business.zone)
    people, subject = {line.calendar_id for line in booking.lines}, booking.session_id or booking.id
    for link in (each for each in links if each.calendar_id in people and each.id in receivers(links)):
        remote = open_link(runtime.settings, link)
        assert isinstance(remote, Writable)
        reading = await remote.read(window)
        async with runtime.database.transaction(tenant_id) as tx:
            ours = {key: off for key, off in (await ours_in(tx, reading)).items() if key == subject}
            entries = await entries_for(tx, runtime.settings, business, link.calendar_id, window)
        changes = changes_needed(reading, ours, [each for each in entries if each.id in ours])
        for place in changes.remove:
            await remote.remove(place)
        for entry, old in changes.write:
            await remote.write(entry, old)


async def _give_up(runtime: Runtime, tenant_id: UUID, booking_id: UUID, _: Exception) -> None:
    title = "A connected calendar still has this booking’s old details"
    async with runtime.database.transaction(tenant_id) as tx:
        await add_task(
            tx, f"calendar copy {booking_id}", title, "Delete the event there.", booking_id=booking_id
        )


REWRITE = Job("calendars.rewrite", _rewrite, retries=32, per_tenant=1, give_up=_give_up)
