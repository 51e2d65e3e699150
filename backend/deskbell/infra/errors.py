"""Errors whose message is fit to show. HTTP renders them as problem details, and commands print them."""

from collections.abc import Iterator
from contextlib import contextmanager


class AppError(Exception):
    """The message names the cause, in words fit to show."""

    status = 400
    kind = "about:blank"
    """The problem's `type`, for a client that must tell this error from others."""
    field: str | None = None
    """The name of the form field that it is about, if it is about one."""


class BadInput(AppError):
    status = 422

    def __init__(self, *args: object, field: str | None = None) -> None:
        super().__init__(*args)
        self.field = field


class NotSignedIn(AppError):
    status = 401


class NotAllowed(AppError):
    """The user is a member of the business, but their role does not allow this."""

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
    """Begins the message of any error with the place where it arose."""
    try:
        yield
    except AppError as error:
        error.args = (f"{place}: {error}",)
        raise


@contextmanager
def attach_field(name: str) -> Iterator[None]:
    """Marks bad input as being about this form field, unless it names one already."""
    try:
        yield
    except BadInput as error:
        error.field = error.field or name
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
