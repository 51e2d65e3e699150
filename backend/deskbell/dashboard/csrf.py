"""CSRF protection: a same-origin check on every write, and a token in every signed-in form."""

import hmac
from urllib.parse import urlsplit

from deskbell.infra.errors import AppError
from deskbell.web.requests import Connection, Request, get_runtime, is_write_request


class CSRFError(AppError):
    status = 403

    def __init__(self) -> None:
        super().__init__("That didn’t come from an up-to-date Deskbell page. Reload the page and try again.")


async def require_same_origin(connection: Connection, _: object) -> None:
    """Covers signing in too, when there is no session to derive a CSRF token from."""
    headers = connection.headers
    if site := headers.get("sec-fetch-site"):
        foreign = site != "same-origin"
    else:  # Browsers send that header only to https and loopback addresses.
        foreign = "origin" in headers and headers["origin"].partition("://")[2] not in _own_hosts(connection)
    if foreign and is_write_request(connection):
        raise CSRFError


def _own_hosts(connection: Connection) -> tuple[str | None, str]:
    return connection.headers.get("host"), urlsplit(get_runtime(connection).settings.public_url).netloc


async def require_csrf_token(request: Request, _: object) -> None:
    """Comes last, because it reads the body: a stranger's upload is never read."""
    if is_write_request(request):
        given = str((await request.form()).get("form_token"))
        if not (given.isascii() and hmac.compare_digest(given, request.state.account.csrf_token)):
            raise CSRFError
