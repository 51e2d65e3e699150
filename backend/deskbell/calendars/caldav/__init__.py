"""A CalDAV calendar (RFC 4791): busy time in, bookings out."""

import hashlib
from datetime import UTC

from deskbell.calendars.caldav.dav import DECLARED, Dav, resources_in
from deskbell.calendars.entries import Entry, as_ical
from deskbell.calendars.ical import read_documents
from deskbell.calendars.reading import UID_SUFFIX, Reading, Window
from deskbell.calendars.remote import Access, unexpected
from deskbell.infra.errors import BadInput
from deskbell.infra.settings import Settings

_QUERY = """<c:calendar-query {declared}>
  <d:prop><d:getetag/><c:calendar-data/></d:prop>
  <c:filter><c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT">
    <c:time-range start="{start:%Y%m%dT%H%M%SZ}" end="{end:%Y%m%dT%H%M%SZ}"/>
  </c:comp-filter></c:comp-filter></c:filter>
</c:calendar-query>"""
# Servers differ: Fastmail answers 403, iCloud 412, and Nextcloud 400 or 409.
_UID_TAKEN = (400, 403, 409, 412)


class CalDav:
    def __init__(self, settings: Settings, access: Access) -> None:
        self._address = access.address
        self._dav = Dav(settings, access.address, access.username, access.secret)

    async def read(self, window: Window) -> Reading:
        start, end = window.start.astimezone(UTC), window.end.astimezone(UTC)
        query = _QUERY.format(declared=DECLARED, start=start, end=end)
        answer = await self._dav.send("REPORT", self._address, query, Depth="1")
        if answer.status in (404, 410):
            raise BadInput("The calendar is no longer there. It may have been deleted.")
        if (resources := resources_in(answer)) is None:
            raise unexpected(answer, "read the calendar")
        documents = {each.url: text.encode() for each in resources if (text := each.text("c:calendar-data"))}
        if not documents and any(each.url.endswith(".ics") for each in resources):
            raise BadInput("The server lists the calendar’s events, but would not let us read them.")
        return await read_documents(documents, window)

    async def write(self, entry: Entry, place: str | None) -> None:
        """Fastmail and iCloud allow a UID in only one calendar of an account, and a colleague's may have it.

        The entry then gets a UID of this calendar's own.
        """
        headers = {"Content-Type": "text/calendar; charset=utf-8"}
        mark = hashlib.blake2b(self._address.encode(), digest_size=4).hexdigest()
        for name in (str(entry.id), f"{entry.id}.{mark}"):
            url, text = place or f"{self._address}{name}.ics", as_ical([entry], uid=name + UID_SUFFIX)
            answer = await self._dav.send("PUT", url, text, **headers)
            if answer.status not in _UID_TAKEN:
                break
        if answer.status not in (200, 201, 204):
            raise unexpected(answer, "add a booking to the calendar")

    async def remove(self, place: str) -> None:
        answer = await self._dav.send("DELETE", place)
        if answer.status not in (200, 202, 204, 404, 410):
            raise unexpected(answer, "take a booking out of the calendar")

    async def sign_out(self) -> None:
        """There is no session to end."""
