"""Reads busy time from an iCalendar feed."""

from deskbell.calendars.ical import read_documents
from deskbell.calendars.providers.base import fetch, normalize_url, unexpected_status_error
from deskbell.calendars.schemas import CalendarCredentials, CalendarSnapshot, DiscoveredCalendar, SyncWindow
from deskbell.infra.errors import BadInput
from deskbell.infra.settings import Settings
from deskbell.web.client import USER_AGENT, parse_http_url

# Microsoft 365 refuses its published calendars to programs that do not name a browser it supports.
_OUTLOOK_AGENT = f"Mozilla/5.0 (X11; Linux x86_64) Chrome/139.0.0.0 {USER_AGENT}"
_OUTLOOK_PATH = "/owa/calendar/"


class FeedCalendar:
    def __init__(self, settings: Settings, access: CalendarCredentials) -> None:
        self._settings, self._address = settings, access.address

    async def read(self, window: SyncWindow) -> CalendarSnapshot:
        is_outlook = _OUTLOOK_PATH in parse_http_url(self._address).path.lower()
        answer = await fetch(
            self._settings, self._address, agent=_OUTLOOK_AGENT if is_outlook else USER_AGENT
        )
        if answer.status in (401, 403):
            raise BadInput("The link asks for a password. Use the calendar’s secret or published link.")
        if answer.status in (404, 410):
            raise BadInput("There is no calendar at this link. If it was reset, connect the new one.")
        if answer.status != 200:
            raise unexpected_status_error(answer, "read the calendar")
        return await read_documents({"": answer.body}, window)


async def discover_feed(settings: Settings, address: str, window: SyncWindow) -> DiscoveredCalendar:
    access = CalendarCredentials(normalize_url(address))
    await FeedCalendar(settings, access).read(window)
    return DiscoveredCalendar(parse_http_url(access.address).host, access)
