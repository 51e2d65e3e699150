"""Reads busy time from an iCalendar feed."""

from deskbell.calendars.ical import read_documents
from deskbell.calendars.providers.base import fetch, normalize_url, unexpected_status_error
from deskbell.calendars.schemas import CalendarCredentials, CalendarSnapshot, DiscoveredCalendar, SyncWindow
from deskbell.infra.errors import BadInput
from deskbell.infra.settings import Settings
from deskbell.web.safe_client import USER_AGENT, parse_http_url

# Microsoft 365 refuses its published calendars to programs that do not name a browser it supports.
_OUTLOOK_AGENT = f"Mozilla/5.0 (X11; Linux x86_64) Chrome/139.0.0.0 {USER_AGENT}"
_OUTLOOK_PATH = "/owa/calendar/"


class FeedCalendar:
    def __init__(self, settings: Settings, credentials: CalendarCredentials) -> None:
        self._settings = settings
        self._address = credentials.address

    async def read(self, window: SyncWindow) -> CalendarSnapshot:
        is_outlook = _OUTLOOK_PATH in parse_http_url(self._address).path.lower()
        agent = _OUTLOOK_AGENT if is_outlook else USER_AGENT
        response = await fetch(self._settings, self._address, agent=agent)
        if response.status in (401, 403):
            raise BadInput("The link asks for a password. Use the calendar’s secret or published link.")
        if response.status in (404, 410):
            raise BadInput("There is no calendar at this link. If it was reset, connect the new one.")
        if response.status != 200:
            raise unexpected_status_error(response, "read the calendar")
        return await read_documents({"": response.body}, window)


async def discover_feed(settings: Settings, address: str, window: SyncWindow) -> DiscoveredCalendar:
    credentials = CalendarCredentials(normalize_url(address))
    await FeedCalendar(settings, credentials).read(window)
    return DiscoveredCalendar(parse_http_url(credentials.address).host, credentials)
