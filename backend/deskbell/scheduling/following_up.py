"""Reminders before a visit, and the recall after it. The booking is read again when one is due."""

from datetime import datetime, timedelta
from uuid import UUID

from msgspec.structs import replace

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.infra.settings import Settings
from deskbell.infra.text import counted
from deskbell.mail.letter import Letter
from deskbell.mail.outbox import post
from deskbell.scheduling.booking import STANDING, Booking, find_bookings, get_booking
from deskbell.scheduling.describing import labels_of, zone_for
from deskbell.scheduling.effects import FOLLOW_UP_DUE, recall_at, schedule_follow_ups
from deskbell.scheduling.letters import booking_button, to_customer
from deskbell.scheduling.links import link_to
from deskbell.scheduling.occupying import lock_calendars
from deskbell.tasks.service import add_task, remove_task
from deskbell.tenants.business import Business, find_business

CLOCKS_MAY_DIFFER = timedelta(minutes=5)
"""The database's clock starts the job, and this process's checks it."""

_OVERDUE_TASK = "overdue recalls"
_PAST = "b.status IN ('confirmed', 'completed') AND b.starts_at <= $1 AND b.email IS NOT NULL"
_RECALL_PLANNED = f"{_PAST} AND b.follow_up_at > $1 ORDER BY b.starts_at"
_BOOKED_AGAIN = """
    SELECT true FROM bookings old
    JOIN bookings new ON new.contact_id = old.contact_id AND lower(new.name) = lower(old.name)
    JOIN booking_lines line ON line.booking_id = new.id
    WHERE old.id = $1 AND new.starts_at > old.starts_at AND new.status = ANY($2) AND line.service_id = ANY($3)
"""


def recalled_services(business: Business, booking: Booking) -> list[str]:
    services = [business.services.get(line.service) for line in booking.lines]
    return [service.key for service in services if service and service.recall_days]


async def has_booked_again(tx: Transaction, business: Business, booking: Booking) -> bool:
    """By name too: one child's visit is not their sister's."""
    ids = [business.service_ids[key] for key in recalled_services(business, booking)]
    return bool(await tx.sql.fetchval(_BOOKED_AGAIN, booking.id, [*STANDING, "completed"], ids))


async def _letter_due(
    tx: Transaction, settings: Settings, business: Business, booking: Booking, now: datetime
) -> Letter | None:
    if booking.status == "confirmed" and now < booking.told_start and business.profile.booking.reminder_hours:
        return to_customer(business, booking, "reminder", booking_button(settings, business, booking, now))
    recall = recall_at(business, booking)
    if not recall or recall > now or await has_booked_again(tx, business, booking):
        return None
    button = "mail_button_recall", link_to(settings, business, "recall", booking.id, booking.email)
    last_visit = labels_of(business, booking.language).full_date(
        booking.start.astimezone(zone_for(business, booking))
    )
    return replace(to_customer(business, booking, "recall", button, date=last_visit), rows=())


async def _follow_up(runtime: Runtime, tenant_id: UUID, booking_id: UUID) -> None:
    business, now = await find_business(runtime.database, tenant_id), clock.now()
    async with runtime.database.transaction(tenant_id) as tx:
        due = await tx.sql.fetchval(
            "SELECT follow_up_at FROM bookings WHERE id = $1 AND follow_up_at <= $2 FOR NO KEY UPDATE",
            *(booking_id, now + CLOCKS_MAY_DIFFER),
        )
        if not due or not (booking := await get_booking(tx, business, booking_id)).email:
            return
        if letter := await _letter_due(tx, runtime.settings, business, booking, max(due, now)):
            await post(tx, runtime.settings, replace(letter, about=booking_id))
        await schedule_follow_ups(tx, business, [booking], now, after=max(due, now))


async def _plan_again(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    """After `reminder_hours` or `recall_days` have changed. What is due already still goes."""
    business, now = await find_business(runtime.database, tenant_id), clock.now()
    where = """b.status = 'confirmed' AND b.starts_at > $1 AND b.email IS NOT NULL
               AND (b.follow_up_at IS NULL OR b.follow_up_at > $1)"""
    soon = now + CLOCKS_MAY_DIFFER
    async with runtime.database.transaction(tenant_id) as tx:
        await lock_calendars(tx)
        coming = await find_bookings(tx, business, where, soon)
        await schedule_follow_ups(tx, business, coming, now, after=soon)
        await _plan_recalls(tx, business, now, soon)


async def _plan_recalls(tx: Transaction, business: Business, now: datetime, soon: datetime) -> None:
    """Of past visits. Nobody is recalled twice, and a recall that is now overdue keeps its old day."""
    longest = max((service.recall_days or 0 for service in business.services.values()), default=0)
    planned = await find_bookings(tx, business, _RECALL_PLANNED, soon)
    in_time = [each for each in planned if not _is_overdue(business, each, now)]
    await schedule_follow_ups(tx, business, in_time, now)
    if overdue := await overdue_recalls(tx, business, now):
        title = f"Email {counted(len(overdue), 'customer')} now overdue for a recall?"
        detail = "You shortened the interval. If you just tick this off, they keep the day first planned."
        await add_task(tx, _OVERDUE_TASK, title, detail, page="recalls", for_admins=True)
    else:
        await remove_task(tx, _OVERDUE_TASK)
    unplanned = f"""{_PAST} AND b.follow_up_at IS NULL AND b.ends_at > $2
                    AND NOT EXISTS (SELECT FROM emails WHERE about = b.id AND kind = 'recall')"""
    recent = await find_bookings(tx, business, unplanned, soon, now - timedelta(days=longest))
    await schedule_follow_ups(tx, business, recent, now, after=soon)


def _is_overdue(business: Business, booking: Booking, now: datetime) -> bool:
    return bool((recall := recall_at(business, booking)) and recall <= now)


async def overdue_recalls(tx: Transaction, business: Business, now: datetime) -> list[Booking]:
    """Visits whose recall was planned under a longer interval, and would have gone by now under today's."""
    return [
        booking
        for booking in await find_bookings(tx, business, _RECALL_PLANNED, now + CLOCKS_MAY_DIFFER)
        if _is_overdue(business, booking, now) and not await has_booked_again(tx, business, booking)
    ]


async def send_overdue_recalls(tx: Transaction, business: Business, now: datetime) -> int:
    await lock_calendars(tx)
    overdue = await overdue_recalls(tx, business, now)
    await schedule_follow_ups(tx, business, overdue, now)
    await remove_task(tx, _OVERDUE_TASK)
    return len(overdue)


def follow_up_rules(business: Business) -> object:
    recalls = {key: service.recall_days for key, service in business.services.items() if service.recall_days}
    return business.profile.booking.reminder_hours, recalls


FOLLOW_UP = Job(FOLLOW_UP_DUE.name, _follow_up)
PLAN_REMINDERS = Job("scheduling.plan_reminders", _plan_again)
