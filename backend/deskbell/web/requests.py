"""Reading requests: the runtime, the bearer token, the client for rate limits, and guards as middleware."""

from collections.abc import Awaitable, Callable
from functools import lru_cache
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from litestar import Request as LitestarRequest
from litestar.connection import ASGIConnection
from litestar.datastructures import FormMultiDict
from litestar.enums import RequestEncodingType
from litestar.types import ASGIApp, Receive, Scope, Send

from deskbell.infra.errors import BadInput, TooLarge
from deskbell.runtime import Runtime

Request = LitestarRequest[Any, Any, Any]
Connection = ASGIConnection[Any, Any, Any, Any]

MAX_FORM_FIELDS = 5000


class LimitedRequest(Request):
    async def form(self) -> FormMultiDict:
        """Litestar limits the parts of a multipart form, but not the fields of a plain one."""
        is_plain = self.content_type[0] == RequestEncodingType.URL_ENCODED
        if is_plain and (await self.body()).count(b"&") >= MAX_FORM_FIELDS:
            raise TooLarge(f"A form can have at most {MAX_FORM_FIELDS:,} fields.")
        try:
            return await super().form()
        except (UnicodeError, LookupError):
            raise BadInput("The form’s text is not UTF-8.") from None


def get_runtime(connection: Connection) -> Runtime:
    runtime: Runtime = connection.app.state.runtime
    return runtime


def is_write_request(connection: Connection) -> bool:
    return connection.scope.get("method") not in ("GET", "HEAD", "OPTIONS")


def get_bearer_token(connection: Connection) -> str:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def get_client_key(connection: Connection) -> str | None:
    """The client that rate limits count against, or None when they are off."""
    if get_runtime(connection).settings.rate_limits == "off":
        return None
    return _client_key(connection.client.host if connection.client else "")


@lru_cache(10_000)
def _client_key(host: str) -> str:
    try:
        address = ip_address(host)
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        # One household is often given a whole /56.
        return str(address.ipv4_mapped or ip_network((int(address), 56), strict=False))
    return str(address)


def guard_middleware(check: Callable[[Connection], Awaitable[None]]) -> Callable[..., ASGIApp]:
    """Makes middleware of a guard. Litestar's own guards copy the handler, which costs as much as a query."""

    def guarded(app: ASGIApp) -> ASGIApp:
        async def check_first(scope: Scope, receive: Receive, send: Send) -> None:
            await check(ASGIConnection(scope))
            await app(scope, receive, send)

        return check_first

    return guarded


async def check_request_rate_limit(connection: Connection) -> None:
    get_runtime(connection).rate_limiter.hit(get_client_key(connection))
