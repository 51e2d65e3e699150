"""An iCalendar feed: busy time in, nothing out."""

from deskbell.calendars.ical import read_documents
from deskbell.calendars.reading import Reading, Window
from deskbell.calendars.remote import Access, Found, as_typed, fetch, unexpected
from deskbell.infra.errors import BadInput
from deskbell.infra.outbound import AGENT, web_address
from deskbell.infra.settings import Settings

# Microsoft 365 refuses its published calendars to programs that do not name a browser it supports.
_OUTLOOK_AGENT = f"Mozilla/5.0 (X11; Linux x86_64) Chrome/139.0.0.0 {AGENT}"
_OUTLOOK_PATH = "/owa/calendar/"


class Feed:
    def __init__(self, settings: Settings, access: Access) -> None:
        self._settings, self._address = settings, access.address

    async def read(self, window: Window) -> Reading:
        is_outlook = _OUTLOOK_PATH in web_address(self._address).path.lower()
        answer = await fetch(self._settings, self._address, agent=_OUTLOOK_AGENT if is_outlook else AGENT)
        if answer.status in (401, 403):
            raise BadInput("The link asks for a password. Use the calendar’s secret or published link.")
        if answer.status in (404, 410):
            raise BadInput("There is no calendar at this link. If it was reset, connect the new one.")
        if answer.status != 200:
            raise unexpected(answer, "read the calendar")
        return await read_documents({"": answer.body}, window)


async def find_feed(settings: Settings, address: str, window: Window) -> Found:
    access = Access(as_typed(address))
    await Feed(settings, access).read(window)
    return Found(web_address(access.address).host, access)
