"""Emails for imported bookings, one job each so that they do not hold up the calendar lock."""

from functools import partial
from uuid import UUID

from msgspec.structs import replace

from deskbell.bookings.emails import build_change_email
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.reminders import MIN_REMINDER_DELAY, schedule_reminders
from deskbell.infra import clock
from deskbell.jobs.queue import Job
from deskbell.mail.service import queue_emails
from deskbell.runtime import Runtime
from deskbell.tenants.service import get_business

_NEEDS_EMAIL = """
    SELECT true FROM bookings
    WHERE id = $1 AND status = 'confirmed' AND email IS NOT NULL AND follow_up_at IS NULL
    AND NOT EXISTS (SELECT FROM emails WHERE about = $1) FOR NO KEY UPDATE
"""


async def _queue_booking_emails(
    runtime: Runtime, tenant_id: UUID, booking_id: UUID, *, confirm: bool
) -> None:
    business, settings, now = await get_business(runtime.database, tenant_id), runtime.settings, clock.now()
    async with runtime.database.transaction(tenant_id) as tx:
        if not await tx.sql.fetchval(_NEEDS_EMAIL, booking_id):
            return
        booking = await get_booking(tx, business, booking_id)
        await schedule_reminders(tx, business, [booking], now, after=now + MIN_REMINDER_DELAY)
        if confirm:
            letter = build_change_email(settings, business, booking, "confirmed", now)
            await queue_emails(tx, settings, replace(letter, about=booking_id))


IMPORT_EMAIL_JOBS = {
    "reminders": Job("import.remind", partial(_queue_booking_emails, confirm=False), concurrency=1),
    "confirmations": Job("import.confirm", partial(_queue_booking_emails, confirm=True), concurrency=1),
}
