"""The interface and HTTP helpers of calendar providers. Of their errors only `Unavailable` is temporary."""

from typing import Any, Protocol, runtime_checkable

from deskbell.calendars.schemas import MAX_CALENDAR_BYTES, CalendarEvent, CalendarSnapshot, SyncWindow
from deskbell.infra.errors import AppError, BadInput, Unavailable
from deskbell.infra.settings import Settings
from deskbell.web.safe_client import HttpResponse, SafeHttpClient, parse_http_url

MAX_URL_LENGTH = 2000
REQUEST_TIMEOUT_SECONDS = 20


class ReadableCalendar(Protocol):
    async def read(self, window: SyncWindow) -> CalendarSnapshot: ...


@runtime_checkable
class WritableCalendar(Protocol):
    async def write(self, event: CalendarEvent, remote_id: str | None) -> None:
        """Adds the event, or replaces the one with `remote_id`."""

    async def remove(self, remote_id: str) -> None: ...

    async def sign_out(self) -> None: ...


def normalize_url(address: str) -> str:
    """People leave out https://, and calendar programs hand out webcal:// in its place."""
    if len(address) > MAX_URL_LENGTH:
        raise BadInput(f"The address is longer than {MAX_URL_LENGTH:,} characters.")
    scheme, slashes, rest = address.strip().partition("://")
    if not slashes:
        scheme, rest = "https", scheme
    return str(parse_http_url(f"{'https' if scheme.lower() in ('webcal', 'webcals') else scheme}://{rest}"))


async def fetch(settings: Settings, url: str, **options: Any) -> HttpResponse:
    """Returns whatever the server answers, unless it says to come back later."""
    host = parse_http_url(url).host
    try:
        response = await SafeHttpClient(settings.allowed_networks).fetch(
            url, max_bytes=MAX_CALENDAR_BYTES, seconds=REQUEST_TIMEOUT_SECONDS, **options
        )
    except Unavailable as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise Unavailable(f"The security certificate of {host} is not valid.") from None
        raise Unavailable(f"{host} could not be reached, or stopped answering.") from None
    if response.status >= 500 or response.status in (408, 429):
        raise Unavailable(f"{host} is busy or having trouble (error {response.status}).")
    return response


def unexpected_status_error(response: HttpResponse, doing: str) -> AppError:
    host = parse_http_url(response.url).host
    return BadInput(f"{host} would not let us {doing} (error {response.status}).")
