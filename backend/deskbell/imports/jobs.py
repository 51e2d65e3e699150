"""Emails for imported bookings, one job each so that they do not hold up the calendar lock."""

from functools import partial
from uuid import UUID

from msgspec.structs import replace

from deskbell.bookings.emails import build_change_email
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.reminders import MIN_REMINDER_DELAY, schedule_reminders
from deskbell.imports.queries import lock_booking_if_unemailed
from deskbell.infra import clock
from deskbell.jobs.queue import Job
from deskbell.mail.service import queue_emails
from deskbell.runtime import Runtime
from deskbell.tenants.service import get_business


async def _queue_emails(runtime: Runtime, tenant_id: UUID, booking_id: UUID, *, confirm: bool) -> None:
    business = await get_business(runtime.database, tenant_id)
    now = clock.now()
    async with runtime.database.transaction(tenant_id) as tx:
        if not await lock_booking_if_unemailed(tx, booking_id):
            return
        booking = await get_booking(tx, business, booking_id)
        await schedule_reminders(tx, business, [booking], now, after=now + MIN_REMINDER_DELAY)
        if confirm:
            email = build_change_email(runtime.settings, business, booking, "confirmed", now)
            await queue_emails(tx, runtime.settings, replace(email, about=booking_id))


IMPORT_EMAIL_JOBS = {
    "reminders": Job("import.remind", partial(_queue_emails, confirm=False), concurrency=1),
    "confirmations": Job("import.confirm", partial(_queue_emails, confirm=True), concurrency=1),
}
