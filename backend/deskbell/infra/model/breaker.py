"""Stops calling a server that keeps failing, so that visitors do not each wait out its deadline."""

from dataclasses import dataclass
from datetime import datetime, timedelta

FAILURES_TO_OPEN = 3
REST = timedelta(seconds=30)


class ModelUnavailable(Exception):
    """Slow, down, over budget, or it answered with rubbish."""

    def __init__(self, why: str, *, passing: bool = False) -> None:
        super().__init__(why)
        self.passing = passing
        """The same call may well work a little later."""


@dataclass
class Breaker:
    failures: int = 0
    resting_until: datetime | None = None

    def admit(self, now: datetime) -> None:
        """After a rest, one call is let through to see whether the server is back."""
        if self.resting_until:
            if now < self.resting_until:
                raise ModelUnavailable("resting after failures", passing=True)
            self.resting_until = now + REST

    def succeeded(self) -> None:
        self.failures, self.resting_until = 0, None

    def failed(self, now: datetime) -> None:
        self.failures += 1
        if self.failures >= FAILURES_TO_OPEN:
            self.resting_until = now + REST
