"""Publishes each staff member's bookings as an iCalendar feed at a secret URL."""

import hmac
from uuid import UUID

from deskbell.calendars.booking_events import list_staff_events, render_ical, sync_window
from deskbell.calendars.links import get_staff_calendar
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import NotFound
from deskbell.infra.ids import new_token
from deskbell.infra.settings import Settings
from deskbell.tenants.business import Business
from deskbell.tenants.secrets import find_secret, set_secret

DAYS_BACK = 30


def _secret_name(calendar_id: UUID) -> str:
    return f"calendar_feed:{calendar_id}"


async def get_feed_url(
    tx: Transaction, settings: Settings, business: Business, calendar_id: UUID
) -> str | None:
    file = await find_secret(tx, settings, _secret_name(calendar_id))
    return file and f"{settings.public_url}/api/v1/{business.slug}/feeds/{calendar_id}/{file}"


async def publish_feed(tx: Transaction, settings: Settings, business: Business, calendar_id: UUID) -> None:
    """Makes a new secret URL. An earlier one stops working."""
    get_staff_calendar(business, calendar_id)
    await set_secret(tx, settings, _secret_name(calendar_id), f"{new_token()}.ics")


async def unpublish_feed(tx: Transaction, settings: Settings, business: Business, calendar_id: UUID) -> None:
    get_staff_calendar(business, calendar_id)
    await set_secret(tx, settings, _secret_name(calendar_id), None)


async def render_feed(
    tx: Transaction, settings: Settings, business: Business, calendar_id: UUID, file: str
) -> str:
    secret = await find_secret(tx, settings, _secret_name(calendar_id))
    calendar = next((each for each in business.calendars if each.id == calendar_id), None)
    if not (calendar and secret and file.isascii() and hmac.compare_digest(secret, file)):
        raise NotFound("There is no such calendar.")
    window = sync_window(business, clock.now(), DAYS_BACK)
    events = await list_staff_events(tx, settings, business, calendar_id, window)
    return render_ical(events, ", ".join(filter(None, (calendar.name, business.profile.name))))
