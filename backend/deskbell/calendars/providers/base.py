"""The interface and HTTP helpers that calendar providers share. `Unavailable` is temporary, and other
errors are not.
"""

from typing import Any, Protocol, runtime_checkable

from deskbell.calendars.schemas import MAX_CALENDAR_BYTES, CalendarEvent, CalendarSnapshot, SyncWindow
from deskbell.infra.errors import AppError, BadInput, Unavailable
from deskbell.infra.settings import Settings
from deskbell.web.client import HttpResponse, SafeHttpClient, parse_http_url

MAX_URL_LENGTH = 2000
REQUEST_TIMEOUT_SECONDS = 20


class ReadableCalendar(Protocol):
    async def read(self, window: SyncWindow) -> CalendarSnapshot: ...


@runtime_checkable
class WritableCalendar(Protocol):
    async def write(self, entry: CalendarEvent, place: str | None) -> None:
        """Adds the entry, or replaces the event at `place`."""

    async def remove(self, place: str) -> None: ...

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
        answer = await SafeHttpClient(settings.allowed_networks).fetch(
            url, max_bytes=MAX_CALENDAR_BYTES, seconds=REQUEST_TIMEOUT_SECONDS, **options
        )
    except Unavailable as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise Unavailable(f"The security certificate of {host} is not valid.") from None
        raise Unavailable(f"{host} could not be reached, or stopped answering.") from None
    if answer.status >= 500 or answer.status in (408, 429):
        raise Unavailable(f"{host} is busy or having trouble (error {answer.status}).")
    return answer


def unexpected_status_error(answer: HttpResponse, doing: str) -> AppError:
    return BadInput(f"{parse_http_url(answer.url).host} would not let us {doing} (error {answer.status}).")
