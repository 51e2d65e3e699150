"""What every change to a booking sets going, in its own transaction."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from operator import attrgetter

from deskbell.conversations.news import wake_chat
from deskbell.infra.database import Transaction
from deskbell.infra.jobs import Signal
from deskbell.mail.outbox import supersede, withdraw
from deskbell.scheduling.booking import Booking
from deskbell.scheduling.freeing import wake_waitlist
from deskbell.scheduling.outside import signal_change
from deskbell.scheduling.phone_tasks import remove_phone_tasks
from deskbell.tenants.business import Business
from deskbell.webhooks.events import emit
from deskbell.webhooks.tables import EventType

FOLLOW_UP_DUE = Signal("scheduling.follow_up")

SOONEST_REMINDER = timedelta(hours=1)
"""After the booking was made or moved: sooner, it would only repeat that email."""


async def after_change(
    tx: Transaction, business: Business, old: Booking | None, new: Booking, now: datetime
) -> None:
    tx.announce(business.id)
    if new.was_confirmed:
        await signal_change(tx, new.id)
    if event := _event(old, new):
        await emit(tx, event, new.id, new)
    if old:
        await withdraw(tx, new.id)
        if (old.status, old.told_start.timestamp()) != (new.status, new.told_start.timestamp()):
            await supersede(tx, new.id)
            await remove_phone_tasks(tx, new.id)
        await wake_waitlist(tx)
        await wake_chat(tx, old.conversation_id)
    if new.email and (old or new.status == "confirmed"):
        await schedule_follow_ups(tx, business, [new], now, after=now + SOONEST_REMINDER)


def _event(old: Booking | None, new: Booking) -> EventType | None:
    """Webhooks hear of a booking from its confirmation on."""
    if not new.was_confirmed:
        return None
    if not old or not old.was_confirmed or (old.status, new.status) == ("awaiting_approval", "confirmed"):
        return "booking.confirmed"
    if new.status == "cancelled":
        return "booking.cancelled" if old.status != "cancelled" else None
    if old.lines != new.lines:
        return "booking.moved"
    details = attrgetter("name", "email", "phone", "seats", "answers")
    return "booking.updated" if details(old) != details(new) else None


def recall_at(business: Business, booking: Booking) -> datetime | None:
    services = [business.services.get(line.service) for line in booking.lines]
    days = [service.recall_days for service in services if service and service.recall_days]
    return booking.end + timedelta(days=min(days)) if days else None


def _next_follow_up(business: Business, booking: Booking, after: datetime) -> datetime | None:
    times = []
    if booking.status == "confirmed":
        hours = business.profile.booking.reminder_hours
        start = booking.told_start.astimezone(UTC)
        times = [start - timedelta(hours=each) for each in hours]
    if booking.status in ("confirmed", "completed") and (recall := recall_at(business, booking)):
        times.append(recall)
    return min((each for each in times if each > after), default=None)


async def schedule_follow_ups(
    tx: Transaction,
    business: Business,
    bookings: Iterable[Booking],
    now: datetime,
    *,
    after: datetime | None = None,
) -> None:
    """Each one's next reminder or recall, `after` this or else after its own end.

    The booking names the time, so a job from before does nothing.
    """
    due = {each.id: _next_follow_up(business, each, after or each.end) for each in bookings}
    await tx.sql.executemany("UPDATE bookings SET follow_up_at = $2 WHERE id = $1", due.items())
    await FOLLOW_UP_DUE.enqueue_each(tx, {id_: at - now for id_, at in due.items() if at})
