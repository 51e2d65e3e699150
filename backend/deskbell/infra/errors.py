"""Errors whose message is fit to show. HTTP renders them as problem details, and commands print them."""

from collections.abc import Iterator
from contextlib import contextmanager


class AppError(Exception):
    """The message names the cause, in words fit to show."""

    status = 400
    kind = "about:blank"
    """The problem's `type`, for a client that must tell this refusal from others."""


class BadInput(AppError):
    status = 422


class NotSignedIn(AppError):
    status = 401


class NotAllowed(AppError):
    """For someone who belongs here, but whose role does not reach."""

    status = 403


class NotFound(AppError):
    """Also raised for what exists but is someone else's, so that the two look the same."""

    status = 404


class Conflict(AppError):
    status = 409


class TooLarge(AppError):
    status = 413


class RateLimited(AppError):
    status = 429

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unavailable(AppError):
    """Something that Deskbell needs is missing or cannot be reached."""

    status = 503


@contextmanager
def prefix_errors(place: str) -> Iterator[None]:
    """Says where a refusal arose."""
    try:
        yield
    except AppError as error:
        error.args = (f"{place}: {error}",)
        raise


@contextmanager
def translate_parser_errors() -> Iterator[None]:
    try:
        yield
    except (AppError, MemoryError):
        raise
    except RecursionError:
        raise TooLarge("It is nested too deeply.") from None
    except Exception as error:  # Each parser fails in its own ways on a broken file.
        raise BadInput("It is damaged, or not what its name says. Save a new copy and try that.") from error


class LLMUnavailable(Exception):
    """Slow, down, over budget, or it answered with rubbish."""

    def __init__(self, why: str, *, transient: bool = False) -> None:
        super().__init__(why)
        self.transient = transient
        """The same call may well work a little later."""
