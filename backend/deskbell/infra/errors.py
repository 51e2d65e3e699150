"""Refusals that a person can act on. HTTP shows them as problem details, commands on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """The message names the cause, in words fit to show."""

    status = 400
    kind = "about:blank"
    """The problem's `type`, for a client that must tell this refusal from others."""


class BadInput(Refusal):
    status = 422


class NotSignedIn(Refusal):
    status = 401


class NotAllowed(Refusal):
    """For someone who belongs here, but whose role does not reach."""

    status = 403


class NotFound(Refusal):
    """Also raised for what exists but is someone else's, so that the two look the same."""

    status = 404


class Conflict(Refusal):
    status = 409


class TooLarge(Refusal):
    status = 413


class TooOften(Refusal):
    status = 429

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unavailable(Refusal):
    """Something that Deskbell needs is missing or cannot be reached."""

    status = 503


@contextmanager
def located(place: str) -> Iterator[None]:
    """Says where a refusal arose."""
    try:
        yield
    except Refusal as refusal:
        refusal.args = (f"{place}: {refusal}",)
        raise


@contextmanager
def damage_refused() -> Iterator[None]:
    try:
        yield
    except (Refusal, MemoryError):
        raise
    except RecursionError:
        raise TooLarge("It is nested too deeply.") from None
    except Exception as error:  # Each parser fails in its own ways on a broken file.
        raise BadInput("It is damaged, or not what its name says. Save a new copy and try that.") from error
