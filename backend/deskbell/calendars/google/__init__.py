"""Someone's main Google Calendar: busy time in, bookings out."""

from urllib.parse import quote, urlencode

import msgspec

from deskbell.calendars.entries import Entry
from deskbell.calendars.google import oauth
from deskbell.calendars.google.events import FIELDS, Events, as_event
from deskbell.calendars.reading import MAX_OCCURRENCES, Reading, Window
from deskbell.calendars.remote import Access, Found, fetch, unexpected
from deskbell.infra.errors import Conflict, TooLarge, Unavailable
from deskbell.infra.outbound import Fetched
from deskbell.infra.settings import Settings

PAGE_SIZE = 2500
MAX_PAGES = 2 * MAX_OCCURRENCES // PAGE_SIZE
# Birthdays and working locations are left out: they are not appointments.
_KINDS = ("default", "focusTime", "fromGmail", "outOfOffice")
_API_OFF = (b"accessNotConfigured", b"SERVICE_DISABLED")


class Google:
    def __init__(self, settings: Settings, access: Access) -> None:
        self._settings, self._refresh_token = settings, access.secret
        self._token: str | None = None

    async def _call(
        self, method: str, event_id: str = "", body: object = None, /, **query: object
    ) -> Fetched:
        self._token = self._token or await oauth.access_token(self._settings, self._refresh_token)
        path = f"/calendar/v3/calendars/primary/events/{quote(event_id, safe='')}".rstrip("/")
        answer = await fetch(
            self._settings,
            oauth.google_address(self._settings, "www.googleapis.com", f"{path}?{urlencode(query, True)}"),
            method=method,
            headers={"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"},
            content=msgspec.json.encode(body) if body else None,
        )
        if answer.status == 401:  # The next sync's fresh token shows whether access was withdrawn.
            raise Unavailable("Google ended our session early.")
        # Google files this among its usage limits, though waiting does not help.
        if answer.status == 403 and any(reason in answer.body for reason in _API_OFF):
            raise Conflict(
                "The Google Calendar API is not enabled in this installation’s Google Cloud project. "
                "Tell whoever runs Deskbell for you."
            )
        if answer.status == 403 and b"usageLimits" in answer.body:
            raise Unavailable("Google asked us to slow down.")
        return answer

    async def events(self, **query: object) -> Events:
        answer = await self._call("GET", fields=FIELDS, **query)
        if answer.status != 200:
            raise unexpected(answer, "read the calendar")
        return oauth.decoded(answer, Events)

    async def read(self, window: Window) -> Reading:
        """Lists events, because the free/busy route cannot tell our copies from the rest."""
        reading = Reading(window)
        query: dict[str, object] = {"timeMin": window.start.isoformat(), "timeMax": window.end.isoformat()}
        for _ in range(MAX_PAGES):
            page = await self.events(singleEvents="true", eventTypes=_KINDS, maxResults=PAGE_SIZE, **query)
            for event in page.items:
                if occurrence := event.occurrence(window):
                    reading.add(occurrence)
            if not page.next_page_token:
                return reading
            query["pageToken"] = page.next_page_token
        raise TooLarge("The calendar has too many events to read.")

    async def write(self, entry: Entry, place: str | None) -> None:
        if not place:
            answer = await self._call("POST", "", as_event(entry) | {"iCalUID": entry.uid})
            if answer.status == 409:  # A deleted event keeps its UID, and comes back by being changed.
                earlier = await self.events(iCalUID=entry.uid, showDeleted="true")
                place = next((event.id for event in earlier.items), None)
        if place:
            answer = await self._call("PATCH", place, as_event(entry))
        if answer.status != 200:
            raise unexpected(answer, "add a booking to the calendar")

    async def remove(self, place: str) -> None:
        answer = await self._call("DELETE", place, sendUpdates="none")
        if answer.status not in (200, 204, 404, 410):
            raise unexpected(answer, "take a booking out of the calendar")

    async def sign_out(self) -> None:
        await oauth.revoke(self._settings, self._refresh_token)


async def find_google_calendar(settings: Settings, code: str, state: str) -> Found:
    found = await oauth.redeem(settings, code, state)
    await Google(settings, found.access).events(maxResults=1)
    return found
