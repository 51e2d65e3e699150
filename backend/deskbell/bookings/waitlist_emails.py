"""Emails to customers on the waitlist: joined, an offer, an offer withdrawn, and closed."""

from datetime import timedelta, tzinfo
from uuid import UUID
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from deskbell.bookings.emails import (
    build_customer_email,
    customer_labels,
    customer_wording,
    customer_zone,
    format_closing,
)
from deskbell.bookings.links import signed_link
from deskbell.bookings.notifications import add_phone_task
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.queries.waitlist import find_waitlist_rows, list_open_waitlist_rows, was_emailed
from deskbell.bookings.schemas import WaitlistPreferences, WaitlistStatus
from deskbell.bookings.signals import TIME_FREED
from deskbell.bookings.tables import WaitlistRow
from deskbell.bookings.waitlist_holds import has_open_offer, hold_for_waitlist
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.settings import Settings
from deskbell.mail.schemas import Email
from deskbell.mail.service import can_send_email, queue_emails
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.labels import Labels
from deskbell.tenants.service import get_business

MAX_PERIODS_SHOWN = 6


def format_preferred_times(wish: WaitlistPreferences, labels: Labels, zone: tzinfo) -> str:
    shown = []
    for period in wish.periods[:MAX_PERIODS_SHOWN] or [(wish.earliest, wish.latest)]:
        first, last = (each.astimezone(zone) for each in period)
        if (f"{first:%H:%M}", f"{last:%H:%M}") == ("00:00", "23:59"):
            ends = [labels.short_day(first), labels.short_day(last)]
        elif first.date() == last.date() and first != last:
            ends = [labels.short_moment(first), labels.time(last)]
        else:
            ends = [labels.short_moment(first), labels.short_moment(last)]
        shown.append(" – ".join(dict.fromkeys(ends)))
    return "; ".join(shown) + " …" * (len(wish.periods) > MAX_PERIODS_SHOWN)


def waitlist_summary_rows(business: Business, entry: WaitlistRow) -> list[tuple[str, str]]:
    """What its customer is waiting for, in their language. A service that has been archived is left out."""
    wish = entry.wish
    customer = entry.customer
    words = customer_wording(business, customer.language)
    labels = customer_labels(business, customer.language)
    services = [business.services[key] for key, _ in wish.services if key in business.services]
    named = {staff for _, staff in wish.services}
    is_remote = all(each.remote for each in services)
    zone = ZoneInfo(customer.timezone) if is_remote and customer.timezone else business.zone
    times = f"{format_preferred_times(wish, labels, zone)}, {labels.zone(wish.earliest.astimezone(zone))}"
    rows = [
        ("row_service", " + ".join(each.name for each in services)),
        ("row_staff", ", ".join(each.name for each in business.calendars if each.name and each.key in named)),
        ("mail_row_seats", str(wish.seats) if wish.seats > 1 else ""),
        ("row_time", times),
    ]
    return [(words(label), value) for label, value in rows if value]


def _build_status_email(settings: Settings, business: Business, entry: WaitlistRow, kind: str) -> Email:
    profile = business.profile
    attendee = entry.customer.attendee
    assert attendee.email
    words = customer_wording(business, entry.customer.language)
    link = signed_link(settings, business, "offer", entry.id, attendee.email)
    is_open = entry.status == "waiting"
    service = business.services.get(entry.wish.services[0][0])
    is_cancelled_class = not is_open and service and service.seats and not entry.wish.services[0][1]
    event = "waitlist_called_off" if is_cancelled_class else kind
    heading = words(f"mail_{event}_heading")
    return Email(
        kind=kind,
        about=entry.id,
        language=words.language,
        sender_name=profile.name,
        to=attendee.email,
        reply_to=profile.owner_email,
        subject=f"{profile.name}: {heading}",
        heading=heading,
        opening=words(f"mail_{event}_opening", name=attendee.name),
        rows=tuple(waitlist_summary_rows(business, entry)),
        button=(words("mail_button_leave"), link) if is_open else None,
        signed_links=(link,) if is_open else (),
        closing=format_closing(business, words),
    )


async def send_status_email(
    kind: str, status: WaitlistStatus, runtime: Runtime, tenant_id: UUID, entry_id: UUID
) -> None:
    """Sends it once, and only while the entry still has the status that the email is about."""
    business = await get_business(runtime.database, tenant_id)
    async with runtime.database.transaction(tenant_id) as tx:
        await lock_bookings(tx)
        for entry in await find_waitlist_rows(tx, [entry_id]):
            if entry.status == status and not await was_emailed(tx, entry.id, kind):
                email = _build_status_email(runtime.settings, business, entry, kind)
                await queue_emails(tx, runtime.settings, email)


async def _send_offer_once(tx: Transaction, settings: Settings, business: Business, row: WaitlistRow) -> None:
    assert row.booking_id and row.offered_until
    if await was_emailed(tx, row.id, "offer"):
        return
    held = await get_booking(tx, business, row.booking_id)
    link = signed_link(settings, business, "offer", row.id, row.customer.attendee.email)
    labels = customer_labels(business, held.language)
    until = labels.moment(row.offered_until.astimezone(customer_zone(business, held)))
    email = build_customer_email(business, held, "offer", ("mail_button_offer", link), until=until)
    await queue_emails(tx, settings, replace(email, about=row.id))
    if not can_send_email(settings):
        await add_phone_task(tx, held, "offer")


async def send_offers(runtime: Runtime, tenant_id: UUID, subject: UUID) -> None:
    """`subject` is an entry whose offer is new or should have run out by now, or else the business."""
    business = await get_business(runtime.database, tenant_id)
    async with runtime.database.transaction(tenant_id) as tx:
        await hold_for_waitlist(tx, business, now := clock.now())
        for row in await list_open_waitlist_rows(tx):
            if has_open_offer(row, now) and row.offered_until:
                await _send_offer_once(tx, runtime.settings, business, row)
                if row.id == subject:
                    await TIME_FREED.enqueue(tx, row.id, row.offered_until - now + timedelta(seconds=1))
