"""Discovers, reads and writes a CalDAV calendar (RFC 4791, 4918 and 6764)."""

import base64
import hashlib
from datetime import UTC
from typing import Any

import httpx
from lxml import etree
from msgspec import Struct

from deskbell.calendars.booking_events import render_ical
from deskbell.calendars.ical import read_documents
from deskbell.calendars.providers.base import fetch, normalize_url, unexpected_status_error
from deskbell.calendars.schemas import (
    UID_SUFFIX,
    CalendarCredentials,
    CalendarEvent,
    CalendarSnapshot,
    DiscoveredCalendar,
    SyncWindow,
)
from deskbell.infra.errors import BadInput
from deskbell.infra.settings import Settings
from deskbell.infra.text import join_words, truncate
from deskbell.web.safe_client import MAX_REDIRECTS, HttpResponse, parse_http_url

NAMESPACES = {"d": "DAV:", "c": "urn:ietf:params:xml:ns:caldav"}
NAMESPACE_DECLARATIONS = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())

_CALENDAR_QUERY = """<c:calendar-query {declared}>
  <d:prop><d:getetag/><c:calendar-data/></d:prop>
  <c:filter><c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT">
    <c:time-range start="{start:%Y%m%dT%H%M%SZ}" end="{end:%Y%m%dT%H%M%SZ}"/>
  </c:comp-filter></c:comp-filter></c:filter>
</c:calendar-query>"""
# Servers differ: Fastmail answers 403, iCloud 412, and Nextcloud 400 or 409.
_UID_TAKEN_STATUSES = (400, 403, 409, 412)

MAX_CREDENTIAL_LENGTH = 500
MAX_NAME_LENGTH = 80

_KNOWN_SERVERS = dict.fromkeys(("icloud.com", "me.com", "mac.com"), "caldav.icloud.com")
_DISCOVERY_PROPERTIES = (
    "d:resourcetype",
    "d:displayname",
    "d:current-user-principal",
    "c:calendar-home-set",
    "c:supported-calendar-component-set",
)


class CalDavAuthError(BadInput):
    def __init__(self) -> None:
        super().__init__(
            "The user name or password was not accepted. Many services need an “app password”, "
            "made in the account’s security settings."
        )


def _join_url(base: str, reference: str) -> str:
    try:
        return str(httpx.URL(base).join(reference.strip()))
    except (httpx.InvalidURL, ValueError):
        raise BadInput("The server answered with an address that makes no sense.") from None


class DavResource(Struct, frozen=True):
    url: str
    element: Any

    def find(self, path: str) -> list[Any]:
        """Evaluates an XPath within the properties that the server has."""
        found = f"d:propstat[contains(d:status, ' 200')]/d:prop/{path}"
        return list(self.element.xpath(found, namespaces=NAMESPACES))

    def text(self, name: str) -> str:
        return "".join(self.find(f"{name}/text()"))

    def links(self, name: str) -> list[str]:
        return [_join_url(self.url, each) for each in self.find(f"{name}/d:href/text()")]


def parse_multistatus(response: HttpResponse) -> list[DavResource] | None:
    """None if the response is not a list of resources."""
    if response.status != 207:
        return None
    try:
        root = etree.fromstring(response.body.lstrip(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:
        return None
    if root.tag != "{DAV:}multistatus":
        return None
    responses = root.findall("{DAV:}response")
    if any(" 507" in (each.findtext("{DAV:}status") or "") for each in responses):
        raise BadInput("The server sent only a part of the calendar, because it has too many events.")
    return [
        DavResource(_join_url(response.url, each.findtext("{DAV:}href") or ""), each) for each in responses
    ]


class DavClient:
    def __init__(self, settings: Settings, start: str, username: str, password: str) -> None:
        self._settings = settings
        self._start = parse_http_url(start)
        self._authorization = "Basic " + base64.b64encode(f"{username}:{password}".encode()).decode()

    async def send(self, method: str, url: str, body: str = "", **headers: str) -> HttpResponse:
        headers.setdefault("Content-Type", "application/xml; charset=utf-8")
        headers["Authorization"] = self._authorization
        for _ in range(MAX_REDIRECTS + 1):
            self._require_secure_url(parse_http_url(url))
            response = await fetch(self._settings, url, method=method, headers=headers, content=body.encode())
            if response.status == 401:
                raise CalDavAuthError
            if not response.redirect:
                return response
            url = response.redirect
        raise BadInput(f"{self._start.host} redirects more than {MAX_REDIRECTS} times.")

    def _require_secure_url(self, url: httpx.URL) -> None:
        # Providers do hand over to other hosts of theirs. Only the address that was typed may be plain http.
        if url.scheme != "https" and (url.scheme, url.netloc) != (self._start.scheme, self._start.netloc):
            raise BadInput(f"The server sent us on to {url.host} without encryption, so we did not follow.")

    async def propfind(self, url: str, names: tuple[str, ...], depth: int) -> list[DavResource]:
        asked = "".join(f"<{name}/>" for name in names)
        body = f"<d:propfind {NAMESPACE_DECLARATIONS}><d:prop>{asked}</d:prop></d:propfind>"
        return parse_multistatus(await self.send("PROPFIND", url, body, Depth=str(depth))) or []


class CalDavCalendar:
    def __init__(self, settings: Settings, credentials: CalendarCredentials) -> None:
        self._address = credentials.address
        self._dav = DavClient(settings, credentials.address, credentials.username, credentials.secret)

    async def read(self, window: SyncWindow) -> CalendarSnapshot:
        start, end = window.start.astimezone(UTC), window.end.astimezone(UTC)
        query = _CALENDAR_QUERY.format(declared=NAMESPACE_DECLARATIONS, start=start, end=end)
        response = await self._dav.send("REPORT", self._address, query, Depth="1")
        if response.status in (404, 410):
            raise BadInput("The calendar is no longer there. It may have been deleted.")
        if (resources := parse_multistatus(response)) is None:
            raise unexpected_status_error(response, "read the calendar")
        documents = {each.url: text.encode() for each in resources if (text := each.text("c:calendar-data"))}
        if not documents and any(each.url.endswith(".ics") for each in resources):
            raise BadInput("The server lists the calendar’s events, but would not let us read them.")
        return await read_documents(documents, window)

    async def write(self, event: CalendarEvent, remote_id: str | None) -> None:
        """Fastmail and iCloud allow a UID in only one calendar of an account, and a colleague's may have it.

        The event then gets a UID of this calendar's own.
        """
        headers = {"Content-Type": "text/calendar; charset=utf-8"}
        mark = hashlib.blake2b(self._address.encode(), digest_size=4).hexdigest()
        for name in (str(event.id), f"{event.id}.{mark}"):
            url = remote_id or f"{self._address}{name}.ics"
            text = render_ical([event], uid=name + UID_SUFFIX)
            response = await self._dav.send("PUT", url, text, **headers)
            if response.status not in _UID_TAKEN_STATUSES:
                break
        if response.status not in (200, 201, 204):
            raise unexpected_status_error(response, "add a booking to the calendar")

    async def remove(self, remote_id: str) -> None:
        response = await self._dav.send("DELETE", remote_id)
        if response.status not in (200, 202, 204, 404, 410):
            raise unexpected_status_error(response, "take a booking out of the calendar")

    async def sign_out(self) -> None:
        """There is no session to end."""


def discovery_url(address: str, username: str) -> str:
    """Where discovery starts. With no address, that is the domain of the user name."""
    if not address.strip() and "@" not in username:
        raise BadInput("Give the server’s address, or a user name that is an email address.")
    url = parse_http_url(normalize_url(address.strip() or username.rpartition("@")[2]))
    if url.host in ("gmail.com", "googlemail.com") or url.host.endswith(".google.com"):
        raise BadInput("Google takes no password here. Connect it as a Google Calendar, or by its link.")
    if server := _KNOWN_SERVERS.get(url.host.removeprefix("www.")):
        return f"https://{server}/"
    return str(url.copy_with(userinfo=b"", fragment=None))


async def discover_caldav_calendar(
    settings: Settings, address: str, username: str, password: str, name: str
) -> DiscoveredCalendar:
    if not (username := username.strip()) or not password:
        raise BadInput("Give both the user name and the password.")
    if max(len(username), len(password)) > MAX_CREDENTIAL_LENGTH:
        raise BadInput(f"A user name or password can have at most {MAX_CREDENTIAL_LENGTH} characters.")
    start = discovery_url(address, username)
    calendars = await _discover_calendars(DavClient(settings, start, username, password), start)
    chosen = _choose_calendar(calendars, name.strip())
    credentials = CalendarCredentials(chosen.url.rstrip("/") + "/", username, password)
    return DiscoveredCalendar(_calendar_name(chosen), credentials)


async def _discover_calendars(dav: DavClient, start: str) -> list[DavResource]:
    url = parse_http_url(start)
    refused = False
    for each in dict.fromkeys((start, str(url.join("/.well-known/caldav")), str(url.join("/")))):
        try:
            if (calendars := await _list_calendars_at(dav, each)) is not None:
                return calendars
        except CalDavAuthError:  # A site's front page may refuse what its calendar service accepts.
            refused = True
    if refused:
        raise CalDavAuthError
    raise BadInput(
        f"We found no calendar service at {url.host}. Look for “CalDAV address” in its help pages."
    )


async def _list_calendars_at(dav: DavClient, url: str) -> list[DavResource] | None:
    """None if no calendar service answers there."""
    if not (found := await dav.propfind(url, _DISCOVERY_PROPERTIES, 0)):
        return None
    if _is_event_calendar(found[0]):
        return found[:1]
    homes = found[0].links("c:calendar-home-set")
    if not homes and (principals := found[0].links("d:current-user-principal")):
        described = await dav.propfind(principals[0], _DISCOVERY_PROPERTIES, 0)
        homes = [home for each in described for home in each.links("c:calendar-home-set")]
    if not homes:
        return None
    return [
        each
        for home in homes[:3]
        for each in await dav.propfind(home, _DISCOVERY_PROPERTIES, 1)
        if _is_event_calendar(each)
    ]


def _is_event_calendar(resource: DavResource) -> bool:
    kinds = resource.find("c:supported-calendar-component-set/c:comp/@name")
    return bool(resource.find("d:resourcetype/c:calendar")) and (not kinds or "VEVENT" in kinds)


def _calendar_name(calendar: DavResource) -> str:
    name = calendar.text("d:displayname").strip() or calendar.url.rstrip("/").rpartition("/")[2]
    return truncate(name, MAX_NAME_LENGTH)


def _choose_calendar(calendars: list[DavResource], name: str) -> DavResource:
    if not calendars:
        raise BadInput("This account has no calendar yet. Make one there first.")
    matching = [each for each in calendars if not name or _calendar_name(each).casefold() == name.casefold()]
    if len(matching) == 1:
        return matching[0]
    if name and matching:
        raise BadInput("Several calendars have that name. Rename one, or give the calendar’s own address.")
    names = join_words(sorted(f"“{_calendar_name(each)}”" for each in calendars)[:20], "or")
    raise BadInput(f"Which calendar? Type its name: {names}.")
