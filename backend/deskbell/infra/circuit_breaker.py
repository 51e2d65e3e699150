"""A circuit breaker: stops calling a server that keeps failing, so that visitors do not each wait for its
timeout.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from deskbell.infra.errors import LLMUnavailable

FAILURES_TO_OPEN = 3
COOLDOWN = timedelta(seconds=30)


@dataclass
class CircuitBreaker:
    failures: int = 0
    open_until: datetime | None = None

    def check(self, now: datetime) -> None:
        """After a rest, one call is let through to see whether the server is back."""
        if self.open_until:
            if now < self.open_until:
                raise LLMUnavailable("resting after failures", transient=True)
            self.open_until = now + COOLDOWN

    def record_success(self) -> None:
        self.failures, self.open_until = 0, None

    def record_failure(self, now: datetime) -> None:
        self.failures += 1
        if self.failures >= FAILURES_TO_OPEN:
            self.open_until = now + COOLDOWN
