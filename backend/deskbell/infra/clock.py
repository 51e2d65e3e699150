"""The only place that reads the time. Rules take it as an argument."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

_frozen_time: ContextVar[datetime | None] = ContextVar("frozen_time", default=None)


def now() -> datetime:
    return _frozen_time.get() or datetime.now(UTC)


@contextmanager
def freeze(moment: datetime) -> Iterator[None]:
    """Stops the clock for this task only, so that an example conversation can name its dates."""
    token = _frozen_time.set(moment)
    try:
        yield
    finally:
        _frozen_time.reset(token)
