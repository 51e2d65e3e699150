"""The job that mails the waitlist its offers, one to each, and passes on those that have run out."""

from datetime import timedelta
from uuid import UUID

from msgspec.structs import replace

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.infra.settings import Settings
from deskbell.mail.outbox import can_send, post
from deskbell.scheduling.booking import get_booking
from deskbell.scheduling.describing import labels_of, zone_for
from deskbell.scheduling.freeing import TIME_FREED
from deskbell.scheduling.letters import to_customer
from deskbell.scheduling.links import link_to
from deskbell.scheduling.phone_tasks import add_phone_task
from deskbell.scheduling.setting_aside import is_on_offer, open_entries, set_aside, was_mailed
from deskbell.scheduling.tables import WaitlistRow
from deskbell.tenants.business import Business, find_business


async def _mail_once(tx: Transaction, settings: Settings, business: Business, row: WaitlistRow) -> None:
    assert row.booking_id and row.offered_until
    if await was_mailed(tx, row.id, "offer"):
        return
    held = await get_booking(tx, business, row.booking_id)
    button = "mail_button_offer", link_to(settings, business, "offer", row.id, row.customer.attendee.email)
    until = labels_of(business, held.language).moment(row.offered_until.astimezone(zone_for(business, held)))
    await post(tx, settings, replace(to_customer(business, held, "offer", button, until=until), about=row.id))
    if not can_send(settings):
        await add_phone_task(tx, held, "offer")


async def _offer_what_is_free(runtime: Runtime, tenant_id: UUID, subject: UUID) -> None:
    """`subject` is an entry whose offer is new or should have run out by now, or else the business."""
    business = await find_business(runtime.database, tenant_id)
    async with runtime.database.transaction(tenant_id) as tx:
        await set_aside(tx, business, now := clock.now())
        for row in await open_entries(tx):
            if is_on_offer(row, now) and row.offered_until:
                await _mail_once(tx, runtime.settings, business, row)
                if row.id == subject:
                    await TIME_FREED.enqueue(tx, row.id, row.offered_until - now + timedelta(seconds=1))


OFFER_FREED_TIME = Job(TIME_FREED.name, _offer_what_is_free)
