"""Responses that the API and the dashboard share: problem details, static assets and private images."""

import gzip
import hashlib
import mimetypes
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from typing import Any

import asyncpg
import structlog
from litestar import Response
from litestar.exceptions import HTTPException

from deskbell.database.pool import CONNECTION_ERRORS
from deskbell.infra.errors import AppError, NotFound, RateLimited
from deskbell.web.requests import Request

STREAM_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}

log = structlog.get_logger()


def describe_error(request: Request, error: Exception) -> tuple[int, str, dict[str, str]]:
    """The status, the words fit to show, and the headers for any error."""
    if isinstance(error, AppError):
        headers = {"Retry-After": str(error.retry_after)} if isinstance(error, RateLimited) else {}
        return error.status, str(error), headers
    if isinstance(error, HTTPException) and error.status_code == 413:
        limit = request.route_handler.resolve_request_max_body_size()
        return 413, f"The request is too large. It can be at most {limit:,} bytes.", {}
    if isinstance(error, HTTPException) and error.status_code < 500:
        causes = [
            f"{_parameter_name(request, each.get('key', ''))}: {each['message']}"
            for each in error.extra or ()
            if isinstance(each, dict)
        ]
        return error.status_code, "; ".join(causes) or error.detail, error.headers or {}
    if isinstance(error, HTTPException) and error.detail == "client disconnected prematurely":
        return 400, "The request broke off before its end.", {}
    if isinstance(error, RecursionError):
        return 400, "The request is nested too deeply.", {}
    if isinstance(error, (*CONNECTION_ERRORS, asyncpg.DiskFullError, asyncpg.ReadOnlySQLTransactionError)):
        log.warning("database unavailable", error=type(error).__name__)
        return 503, "We can't be reached just now. Please try again in a moment.", {"Retry-After": "2"}
    log.error("request failed", route=request.scope.get("path_template"), exc_info=error)
    return 500, "Something went wrong on our side. Please try again.", {}


def _parameter_name(request: Request, argument: str) -> str:
    """Litestar names the handler's argument, which can differ from the parameter: `first` for `from`."""
    field = request.route_handler.parsed_fn_signature.parameters.get(argument)
    return getattr(field and field.kwarg_definition, "name", None) or argument


def problem_details(request: Request, error: Exception, **extensions: str) -> Response[Any]:
    status, detail, headers = describe_error(request, error)
    kind = error.kind if isinstance(error, AppError) else AppError.kind
    problem = {"type": kind, "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    return Response(
        problem | extensions, status_code=status, headers=headers, media_type="application/problem+json"
    )


@lru_cache(64)
def _load_asset(path: Path, modified: int) -> tuple[bytes, bytes, str]:
    content = path.read_bytes()
    etag = f'W/"{hashlib.blake2b(content, digest_size=10).hexdigest()}"'
    return content, gzip.compress(content, mtime=0), etag


def asset_response(request: Request, path: Path) -> Response[bytes]:
    """Serves a static file with an ETag, and gzipped from a cache."""
    if not path.is_file():
        raise NotFound(f"There is no file {path.name}.")
    content, compressed, etag = _load_asset(path, path.stat().st_mtime_ns)
    media_type = mimetypes.guess_type(path)[0]
    headers = {"ETag": etag, "Cache-Control": "public, max-age=300", "Vary": "Accept-Encoding"}
    if request.headers.get("if-none-match") == etag:
        return Response(b"", status_code=304, headers=headers, media_type=media_type)
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(compressed, headers=headers | {"Content-Encoding": "gzip"}, media_type=media_type)
    return Response(content, headers=headers, media_type=media_type)


def private_image_response(jpeg: bytes) -> Response[bytes]:
    headers = {"Cache-Control": "private, no-store", "Content-Security-Policy": "sandbox"}
    return Response(jpeg, media_type="image/jpeg", headers=headers)
