"""Opens a connected calendar with its stored credentials, and picks the calendars that receive bookings."""

from collections.abc import Callable, Sequence
from uuid import UUID

import msgspec

from deskbell.calendars.providers.base import ReadableCalendar
from deskbell.calendars.providers.caldav import CalDavCalendar
from deskbell.calendars.providers.google import GoogleCalendar
from deskbell.calendars.providers.ical_feed import FeedCalendar
from deskbell.calendars.queries import list_links
from deskbell.calendars.schemas import CalendarCredentials, CalendarKind
from deskbell.calendars.tables import CalendarLink
from deskbell.infra.crypto import create_signature, decrypt
from deskbell.infra.errors import NotFound
from deskbell.infra.settings import Settings
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business, Calendar

_PROVIDERS: dict[CalendarKind, Callable[[Settings, CalendarCredentials], ReadableCalendar]] = {
    "feed": FeedCalendar,
    "caldav": CalDavCalendar,
    "google": GoogleCalendar,
}


def _decrypt_credentials(settings: Settings, link: CalendarLink) -> CalendarCredentials:
    return msgspec.json.decode(decrypt(settings, link.access), type=CalendarCredentials)


def open_provider(settings: Settings, link: CalendarLink) -> ReadableCalendar:
    return _PROVIDERS[link.kind](settings, _decrypt_credentials(settings, link))


def link_identity(
    settings: Settings, tenant_id: UUID, kind: CalendarKind, credentials: CalendarCredentials
) -> str:
    return create_signature(settings, "calendar", f"{tenant_id} {kind} {credentials.address}")


async def is_google_grant_shared(runtime: Runtime, deleted: CalendarLink) -> bool:
    """Google keeps one permission for an account, however many businesses here have connected it."""
    if deleted.kind != "google":
        return False
    credentials = _decrypt_credentials(runtime.settings, deleted)
    for tenant_id in await runtime.database.list_tenant_ids():
        async with runtime.database.transaction(tenant_id) as tx:
            identity = link_identity(runtime.settings, tenant_id, deleted.kind, credentials)
            if any(link.identity == identity for link in await list_links(tx)):
                return True
    return False


def receiving_link_ids(links: Sequence[CalendarLink]) -> set[UUID]:
    """Bookings go to the first two-way calendar of each person, so that nobody sees them twice."""
    return set({link.calendar_id: link.id for link in reversed(links) if link.kind != "feed"}.values())


def get_staff_calendar(business: Business, calendar_id: UUID) -> Calendar:
    for calendar in business.calendars:
        if calendar.id == calendar_id:
            return calendar
    raise NotFound("There is no such member of staff.")
