"""What the API and the dashboard share about HTTP."""

import gzip
import hashlib
import mimetypes
from collections.abc import Awaitable, Callable
from functools import lru_cache
from http import HTTPStatus
from ipaddress import IPv6Address, ip_address, ip_network
from pathlib import Path
from typing import Any

import asyncpg
import structlog
from litestar import Request as LitestarRequest
from litestar import Response
from litestar.connection import ASGIConnection
from litestar.datastructures import FormMultiDict
from litestar.enums import RequestEncodingType
from litestar.exceptions import HTTPException
from litestar.types import ASGIApp, Receive, Scope, Send

from deskbell.infra.database import DATABASE_LOST
from deskbell.infra.errors import BadInput, NotFound, Refusal, TooLarge, TooOften
from deskbell.infra.runtime import Runtime

Request = LitestarRequest[Any, Any, Any]
Connection = ASGIConnection[Any, Any, Any, Any]

STREAM_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
MOST_FIELDS = 5000

log = structlog.get_logger()


class LimitedRequest(Request):
    async def form(self) -> FormMultiDict:
        """Litestar limits the parts of a multipart form, but not the fields of a plain one."""
        is_plain = self.content_type[0] == RequestEncodingType.URL_ENCODED
        if is_plain and (await self.body()).count(b"&") >= MOST_FIELDS:
            raise TooLarge(f"A form can have at most {MOST_FIELDS:,} fields.")
        try:
            return await super().form()
        except (UnicodeError, LookupError):
            raise BadInput("The form’s text is not UTF-8.") from None


def runtime_of(connection: Connection) -> Runtime:
    runtime: Runtime = connection.app.state.runtime
    return runtime


def writes(connection: Connection) -> bool:
    return connection.scope.get("method") not in ("GET", "HEAD", "OPTIONS")


def bearer_token(connection: Connection) -> str:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def client_of(connection: Connection) -> str | None:
    """Whom rate limits count against, or None when they are off."""
    if runtime_of(connection).settings.rate_limits == "off":
        return None
    return _subscriber(connection.client.host if connection.client else "")


@lru_cache(10_000)
def _subscriber(host: str) -> str:
    try:
        address = ip_address(host)
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        # One household is often given a whole /56.
        return str(address.ipv4_mapped or ip_network((int(address), 56), strict=False))
    return str(address)


def guarded_by(check: Callable[[Connection], Awaitable[None]]) -> Callable[..., ASGIApp]:
    """A guard, as middleware. For its own guards Litestar copies the handler, at the cost of a query."""

    def guarded(app: ASGIApp) -> ASGIApp:
        async def check_first(scope: Scope, receive: Receive, send: Send) -> None:
            await check(ASGIConnection(scope))
            await app(scope, receive, send)

        return check_first

    return guarded


async def refuses_floods(connection: Connection) -> None:
    runtime_of(connection).gate.admit(client_of(connection))


def explain(request: Request, error: Exception) -> tuple[int, str, dict[str, str]]:
    """The status, the words fit to show, and the headers for any error."""
    if isinstance(error, Refusal):
        return (
            error.status,
            str(error),
            {"Retry-After": str(error.retry_after)} if isinstance(error, TooOften) else {},
        )
    if isinstance(error, HTTPException) and error.status_code == 413:
        most = request.route_handler.resolve_request_max_body_size()
        return 413, f"The request is too large. It can be at most {most:,} bytes.", {}
    if isinstance(error, HTTPException) and error.status_code < 500:
        causes = [
            f"{_as_sent(request, each.get('key', ''))}: {each['message']}"
            for each in error.extra or ()
            if isinstance(each, dict)
        ]
        return error.status_code, "; ".join(causes) or error.detail, error.headers or {}
    if isinstance(error, HTTPException) and error.detail == "client disconnected prematurely":
        return 400, "The request broke off before its end.", {}
    if isinstance(error, RecursionError):
        return 400, "The request is nested too deeply.", {}
    if isinstance(error, (*DATABASE_LOST, asyncpg.DiskFullError, asyncpg.ReadOnlySQLTransactionError)):
        log.warning("database unavailable", error=type(error).__name__)
        return 503, "We can't be reached just now. Please try again in a moment.", {"Retry-After": "2"}
    log.error("request failed", route=request.scope.get("path_template"), exc_info=error)
    return 500, "Something went wrong on our side. Please try again.", {}


def _as_sent(request: Request, argument: str) -> str:
    """Litestar names the handler's argument, which can differ from the parameter: `first` for `from`."""
    field = request.route_handler.parsed_fn_signature.parameters.get(argument)
    return getattr(field and field.kwarg_definition, "name", None) or argument


def problem_details(request: Request, error: Exception) -> Response[Any]:
    status, detail, headers = explain(request, error)
    kind = error.kind if isinstance(error, Refusal) else Refusal.kind
    problem = {"type": kind, "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    return Response(problem, status_code=status, headers=headers, media_type="application/problem+json")


@lru_cache(64)
def _asset(path: Path, modified: int) -> tuple[bytes, bytes, str]:
    content = path.read_bytes()
    return (
        content,
        gzip.compress(content, mtime=0),
        f'W/"{hashlib.blake2b(content, digest_size=10).hexdigest()}"',
    )


def asset(request: Request, path: Path) -> Response[bytes]:
    """A file of ours, compressed once."""
    if not path.is_file():
        raise NotFound(f"There is no file {path.name}.")
    content, compressed, tag = _asset(path, path.stat().st_mtime_ns)
    media_type = mimetypes.guess_type(path)[0]
    headers = {"ETag": tag, "Cache-Control": "public, max-age=300", "Vary": "Accept-Encoding"}
    if request.headers.get("if-none-match") == tag:
        return Response(b"", status_code=304, headers=headers, media_type=media_type)
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(compressed, headers=headers | {"Content-Encoding": "gzip"}, media_type=media_type)
    return Response(content, headers=headers, media_type=media_type)


def private_photo(jpeg: bytes) -> Response[bytes]:
    headers = {"Cache-Control": "private, no-store", "Content-Security-Policy": "sandbox"}
    return Response(jpeg, media_type="image/jpeg", headers=headers)
