"""Reads and writes an account's primary Google Calendar."""

import datetime as dt
from urllib.parse import quote, urlencode

import msgspec
from msgspec import Struct

from deskbell.calendars.providers import google_oauth
from deskbell.calendars.providers.base import fetch, unexpected_status_error
from deskbell.calendars.schemas import (
    MAX_OCCURRENCES,
    CalendarCredentials,
    CalendarEvent,
    CalendarSnapshot,
    DiscoveredCalendar,
    Occurrence,
    SyncWindow,
    parse_booking_id,
)
from deskbell.infra.errors import Conflict, TooLarge, Unavailable
from deskbell.infra.settings import Settings
from deskbell.web.safe_client import HttpResponse

STAMP_PROPERTY = "deskbellCopy"
EVENT_FIELDS = (
    "nextPageToken,items(id,iCalUID,status,transparency,start,end,"
    "attendees(self,responseStatus),extendedProperties/private)"
)

PAGE_SIZE = 2500
MAX_PAGES = 2 * MAX_OCCURRENCES // PAGE_SIZE
# Birthdays and working locations are left out: they are not appointments.
_EVENT_TYPES = ("default", "focusTime", "fromGmail", "outOfOffice")
_API_DISABLED_REASONS = (b"accessNotConfigured", b"SERVICE_DISABLED")


class GoogleEventTime(Struct, rename="camel"):
    date: dt.date | None = None
    date_time: dt.datetime | None = None


class GoogleAttendee(Struct, rename={"is_owner": "self", "response": "responseStatus"}):
    is_owner: bool = False
    response: str = ""


class GoogleEvent(Struct, rename={"uid": "iCalUID", "properties": "extendedProperties"}):
    id: str
    uid: str = ""
    status: str = "confirmed"
    transparency: str = "opaque"
    start: GoogleEventTime | None = None
    end: GoogleEventTime | None = None
    attendees: list[GoogleAttendee] = []
    properties: dict[str, dict[str, str]] = {}

    def occurrence(self, window: SyncWindow) -> Occurrence | None:
        start, end = ((edge.date_time or edge.date) if edge else None for edge in (self.start, self.end))
        declined = any(each.is_owner and each.response == "declined" for each in self.attendees)
        if self.status == "cancelled" or declined or not (start and end):
            return None
        return Occurrence(
            span=(window.to_timestamp(start), window.to_timestamp(end)),
            free=self.transparency == "transparent",
            all_day=not isinstance(start, dt.datetime),
            booking_id=parse_booking_id(self.uid),
            stamp=self.properties.get("private", {}).get(STAMP_PROPERTY),
            remote_id=self.id,
        )


class GoogleEventPage(Struct, rename="camel"):
    items: list[GoogleEvent] = []
    next_page_token: str | None = None


def to_google_event(event: CalendarEvent) -> dict[str, object]:
    """Has no attendees, so Google mails nobody. A null clears what someone may have set by hand."""
    return {
        "status": "confirmed",
        "summary": event.title,
        # Google reads descriptions as HTML.
        "description": event.details.replace("&", "&amp;").replace("<", "&lt;"),
        "location": event.location,
        "start": {"dateTime": event.start, "date": None},
        "end": {"dateTime": event.end, "date": None},
        "extendedProperties": {"private": {STAMP_PROPERTY: event.stamp}},
    }


class GoogleCalendar:
    def __init__(self, settings: Settings, credentials: CalendarCredentials) -> None:
        self._settings = settings
        self._refresh_token = credentials.secret
        self._token: str | None = None

    async def _call(
        self, method: str, event_id: str = "", body: object = None, /, **query: object
    ) -> HttpResponse:
        if not self._token:
            self._token = await google_oauth.fetch_access_token(self._settings, self._refresh_token)
        path = f"/calendar/v3/calendars/primary/events/{quote(event_id, safe='')}".rstrip("/")
        response = await fetch(
            self._settings,
            google_oauth.google_url(self._settings, "www.googleapis.com", f"{path}?{urlencode(query, True)}"),
            method=method,
            headers={"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"},
            content=msgspec.json.encode(body) if body else None,
        )
        if response.status == 401:  # The next sync's fresh token shows whether access was withdrawn.
            raise Unavailable("Google ended our session early.")
        # Google files this among its usage limits, though waiting does not help.
        if response.status == 403 and any(reason in response.body for reason in _API_DISABLED_REASONS):
            raise Conflict(
                "The Google Calendar API is not enabled in this installation’s Google Cloud project. "
                "Tell whoever runs Deskbell for you."
            )
        if response.status == 403 and b"usageLimits" in response.body:
            raise Unavailable("Google asked us to slow down.")
        return response

    async def list_events(self, **query: object) -> GoogleEventPage:
        response = await self._call("GET", fields=EVENT_FIELDS, **query)
        if response.status != 200:
            raise unexpected_status_error(response, "read the calendar")
        return google_oauth.decode_response(response, GoogleEventPage)

    async def read(self, window: SyncWindow) -> CalendarSnapshot:
        """Lists events, because the free/busy route cannot tell our copies from the rest."""
        snapshot = CalendarSnapshot(window)
        query: dict[str, object] = {"timeMin": window.start.isoformat(), "timeMax": window.end.isoformat()}
        for _ in range(MAX_PAGES):
            page = await self.list_events(
                singleEvents="true", eventTypes=_EVENT_TYPES, maxResults=PAGE_SIZE, **query
            )
            for event in page.items:
                if occurrence := event.occurrence(window):
                    snapshot.add(occurrence)
            if not page.next_page_token:
                return snapshot
            query["pageToken"] = page.next_page_token
        raise TooLarge("The calendar has too many events to read.")

    async def write(self, event: CalendarEvent, remote_id: str | None) -> None:
        if not remote_id:
            response = await self._call("POST", "", to_google_event(event) | {"iCalUID": event.uid})
            if response.status == 409:  # A deleted event keeps its UID, and comes back by being changed.
                earlier = await self.list_events(iCalUID=event.uid, showDeleted="true")
                remote_id = next((each.id for each in earlier.items), None)
        if remote_id:
            response = await self._call("PATCH", remote_id, to_google_event(event))
        if response.status != 200:
            raise unexpected_status_error(response, "add a booking to the calendar")

    async def remove(self, remote_id: str) -> None:
        response = await self._call("DELETE", remote_id, sendUpdates="none")
        if response.status not in (200, 204, 404, 410):
            raise unexpected_status_error(response, "take a booking out of the calendar")

    async def sign_out(self) -> None:
        await google_oauth.revoke_token(self._settings, self._refresh_token)


async def discover_google_calendar(settings: Settings, code: str, state: str) -> DiscoveredCalendar:
    found = await google_oauth.exchange_code(settings, code, state)
    await GoogleCalendar(settings, found.credentials).list_events(maxResults=1)
    return found
