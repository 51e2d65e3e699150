"""Schedules and sends reminder emails before a visit, and recall emails after it."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from uuid import UUID

from msgspec.structs import replace

from deskbell.bookings.emails import booking_button, build_customer_email, customer_labels, customer_zone
from deskbell.bookings.links import signed_link
from deskbell.bookings.queries import reminders as queries
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.schemas import Booking
from deskbell.bookings.signals import REMINDER_DUE
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.settings import Settings
from deskbell.infra.text import pluralize
from deskbell.mail.schemas import Email
from deskbell.mail.service import queue_emails
from deskbell.runtime import Runtime
from deskbell.tasks.queries import add_task, remove_task
from deskbell.tenants.business import Business
from deskbell.tenants.service import get_business

MIN_REMINDER_DELAY = timedelta(hours=1)
"""A reminder any sooner after a booking was made or moved would only repeat that email."""

MAX_CLOCK_SKEW = timedelta(minutes=5)
"""The database's clock starts the job, and this process's checks it."""

_OVERDUE_TASK = "overdue recalls"


def recall_service_keys(business: Business, booking: Booking) -> list[str]:
    services = [business.services.get(line.service) for line in booking.lines]
    return [service.key for service in services if service and service.recall_days]


def recall_due_at(business: Business, booking: Booking) -> datetime | None:
    days = [business.services[key].recall_days or 0 for key in recall_service_keys(business, booking)]
    return booking.end + timedelta(days=min(days)) if days else None


def _next_reminder_at(business: Business, booking: Booking, after: datetime) -> datetime | None:
    times = []
    if booking.status == "confirmed":
        hours = business.profile.booking.reminder_hours
        start = booking.customer_start.astimezone(UTC)
        times = [start - timedelta(hours=each) for each in hours]
    if booking.status in ("confirmed", "completed") and (recall := recall_due_at(business, booking)):
        times.append(recall)
    return min((each for each in times if each > after), default=None)


async def schedule_reminders(
    tx: Transaction,
    business: Business,
    bookings: Iterable[Booking],
    now: datetime,
    *,
    after: datetime | None = None,
) -> None:
    """Schedules each booking's first reminder or recall later than `after`, or else than its own end.

    The due time is stored on the booking, so an outdated job does nothing.
    """
    due = {each.id: _next_reminder_at(business, each, after or each.end) for each in bookings}
    await queries.set_due_times(tx, due)
    await REMINDER_DUE.enqueue_many(tx, {id_: at - now for id_, at in due.items() if at})


async def has_booked_again(tx: Transaction, business: Business, booking: Booking) -> bool:
    ids = [business.service_ids[key] for key in recall_service_keys(business, booking)]
    return await queries.has_later_booking(tx, booking.id, ids)


async def _build_due_email(
    tx: Transaction, settings: Settings, business: Business, booking: Booking, now: datetime
) -> Email | None:
    is_upcoming = booking.status == "confirmed" and now < booking.customer_start
    if is_upcoming and business.profile.booking.reminder_hours:
        button = booking_button(settings, business, booking, now)
        return build_customer_email(business, booking, "reminder", button)
    recall = recall_due_at(business, booking)
    if not recall or recall > now or await has_booked_again(tx, business, booking):
        return None
    button = "mail_button_recall", signed_link(settings, business, "recall", booking.id, booking.email)
    labels = customer_labels(business, booking.language)
    last_visit = labels.full_date(booking.start.astimezone(customer_zone(business, booking)))
    return replace(build_customer_email(business, booking, "recall", button, date=last_visit), rows=())


async def send_reminder(runtime: Runtime, tenant_id: UUID, booking_id: UUID) -> None:
    business = await get_business(runtime.database, tenant_id)
    now = clock.now()
    async with runtime.database.transaction(tenant_id) as tx:
        due = await queries.lock_due_time(tx, booking_id, now + MAX_CLOCK_SKEW)
        if not due or not (booking := await get_booking(tx, business, booking_id)).email:
            return
        if email := await _build_due_email(tx, runtime.settings, business, booking, max(due, now)):
            await queue_emails(tx, runtime.settings, replace(email, about=booking_id))
        await schedule_reminders(tx, business, [booking], now, after=max(due, now))


async def reschedule_reminders(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    """Runs when `reminder_hours` or `recall_days` have changed. Reminders already due are still sent."""
    business = await get_business(runtime.database, tenant_id)
    now = clock.now()
    soon = now + MAX_CLOCK_SKEW
    async with runtime.database.transaction(tenant_id) as tx:
        await lock_bookings(tx)
        coming = await queries.list_bookings_to_remind(tx, business, soon)
        await schedule_reminders(tx, business, coming, now, after=soon)
        await _reschedule_recalls(tx, business, now, soon)


async def _reschedule_recalls(tx: Transaction, business: Business, now: datetime, soon: datetime) -> None:
    """For past visits. Nobody is recalled twice, and a recall that is now overdue keeps its old day."""
    longest = max((service.recall_days or 0 for service in business.services.values()), default=0)
    planned = await queries.list_scheduled_recalls(tx, business, soon)
    in_time = [each for each in planned if not _is_overdue(business, each, now)]
    await schedule_reminders(tx, business, in_time, now)
    if overdue := await list_overdue_recalls(tx, business, now):
        title = f"Email {pluralize(len(overdue), 'customer')} now overdue for a recall?"
        detail = "You shortened the interval. If you just tick this off, they keep the day first planned."
        await add_task(tx, _OVERDUE_TASK, title, detail, page="recalls", for_admins=True)
    else:
        await remove_task(tx, _OVERDUE_TASK)
    recent = await queries.list_unscheduled_recalls(tx, business, now - timedelta(days=longest), soon)
    await schedule_reminders(tx, business, recent, now, after=soon)


def _is_overdue(business: Business, booking: Booking, now: datetime) -> bool:
    return bool((recall := recall_due_at(business, booking)) and recall <= now)


async def list_overdue_recalls(tx: Transaction, business: Business, now: datetime) -> list[Booking]:
    """Visits whose recall was planned under a longer interval, and would have gone by now under today's."""
    return [
        booking
        for booking in await queries.list_scheduled_recalls(tx, business, now + MAX_CLOCK_SKEW)
        if _is_overdue(business, booking, now) and not await has_booked_again(tx, business, booking)
    ]


async def send_overdue_recalls(tx: Transaction, business: Business, now: datetime) -> int:
    await lock_bookings(tx)
    overdue = await list_overdue_recalls(tx, business, now)
    await schedule_reminders(tx, business, overdue, now)
    await remove_task(tx, _OVERDUE_TASK)
    return len(overdue)


def reminder_settings(business: Business) -> object:
    """The settings whose change calls for `reschedule_reminders`."""
    recalls = {key: service.recall_days for key, service in business.services.items() if service.recall_days}
    return business.profile.booking.reminder_hours, recalls
