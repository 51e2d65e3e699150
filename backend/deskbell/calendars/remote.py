"""What each kind of outside calendar offers. `Unavailable` is a fault that may pass, other refusals last."""

from typing import Any, Protocol, runtime_checkable

from msgspec import Struct

from deskbell.calendars.entries import Entry
from deskbell.calendars.reading import MAX_BYTES, Reading, Window
from deskbell.infra.errors import BadInput, Refusal, Unavailable
from deskbell.infra.outbound import Fetched, Outbound, web_address
from deskbell.infra.settings import Settings

MAX_ADDRESS = 2000
REQUEST_SECONDS = 20


class Access(Struct, frozen=True):
    address: str
    """For Google, the account's id."""
    username: str = ""
    secret: str = ""


class Found(Struct, frozen=True):
    """A calendar that has answered, ready to be connected."""

    name: str
    access: Access


class Readable(Protocol):
    async def read(self, window: Window) -> Reading: ...


@runtime_checkable
class Writable(Protocol):
    async def write(self, entry: Entry, place: str | None) -> None:
        """Adds the entry, or replaces the event at `place`."""

    async def remove(self, place: str) -> None: ...

    async def sign_out(self) -> None: ...


def as_typed(address: str) -> str:
    """People leave out https://, and calendar programs hand out webcal:// in its place."""
    if len(address) > MAX_ADDRESS:
        raise BadInput(f"The address is longer than {MAX_ADDRESS:,} characters.")
    scheme, slashes, rest = address.strip().partition("://")
    if not slashes:
        scheme, rest = "https", scheme
    return str(web_address(f"{'https' if scheme.lower() in ('webcal', 'webcals') else scheme}://{rest}"))


async def fetch(settings: Settings, url: str, **options: Any) -> Fetched:
    """Returns whatever the server answers, unless it says to come back later."""
    host = web_address(url).host
    try:
        answer = await Outbound(settings.allowed_networks).fetch(
            url, max_bytes=MAX_BYTES, seconds=REQUEST_SECONDS, **options
        )
    except Unavailable as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise Unavailable(f"The security certificate of {host} is not valid.") from None
        raise Unavailable(f"{host} could not be reached, or stopped answering.") from None
    if answer.status >= 500 or answer.status in (408, 429):
        raise Unavailable(f"{host} is busy or having trouble (error {answer.status}).")
    return answer


def unexpected(answer: Fetched, doing: str) -> Refusal:
    return BadInput(f"{web_address(answer.url).host} would not let us {doing} (error {answer.status}).")
