"""A circuit breaker, so that visitors do not each wait for the timeout of a server that keeps failing."""

from dataclasses import dataclass
from datetime import datetime, timedelta

FAILURES_TO_OPEN = 3
COOLDOWN = timedelta(seconds=30)


@dataclass
class CircuitBreaker:
    failures: int = 0
    open_until: datetime | None = None

    def allow_call(self, now: datetime) -> bool:
        """After each cooldown, lets one call through to see whether the server is back."""
        if self.open_until:
            if now < self.open_until:
                return False
            self.open_until = now + COOLDOWN
        return True

    def record_success(self) -> None:
        self.failures = 0
        self.open_until = None

    def record_failure(self, now: datetime) -> None:
        self.failures += 1
        if self.failures >= FAILURES_TO_OPEN:
            self.open_until = now + COOLDOWN
