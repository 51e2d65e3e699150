"""Mail for imported bookings. Each has a job: thousands of letters would hold up the calendar lock."""

from functools import partial
from uuid import UUID

from msgspec.structs import replace

from deskbell.infra import clock
from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.mail.outbox import post
from deskbell.scheduling.booking import get_booking
from deskbell.scheduling.effects import SOONEST_REMINDER, schedule_follow_ups
from deskbell.scheduling.notices import customers_notice
from deskbell.tenants.business import find_business

_STILL_TO_MAIL = """
    SELECT true FROM bookings
    WHERE id = $1 AND status = 'confirmed' AND email IS NOT NULL AND follow_up_at IS NULL
    AND NOT EXISTS (SELECT FROM emails WHERE about = $1) FOR NO KEY UPDATE
"""


async def _start_mailing(runtime: Runtime, tenant_id: UUID, booking_id: UUID, *, confirm: bool) -> None:
    business, settings, now = await find_business(runtime.database, tenant_id), runtime.settings, clock.now()
    async with runtime.database.transaction(tenant_id) as tx:
        if not await tx.sql.fetchval(_STILL_TO_MAIL, booking_id):
            return
        booking = await get_booking(tx, business, booking_id)
        await schedule_follow_ups(tx, business, [booking], now, after=now + SOONEST_REMINDER)
        if confirm:
            letter = customers_notice(settings, business, booking, "confirmed", now)
            await post(tx, settings, replace(letter, about=booking_id))


START_MAILING = {
    "reminders": Job("import.remind", partial(_start_mailing, confirm=False), at_once=1),
    "confirmations": Job("import.confirm", partial(_start_mailing, confirm=True), at_once=1),
}
