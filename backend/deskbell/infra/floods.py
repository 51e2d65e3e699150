"""A cap on requests of any kind, counted in memory: asking the database would cost as much as answering."""

import time
from collections import Counter

from deskbell.infra.errors import TooOften

MOST_IN_A_MINUTE = 1200


class FloodGate:
    def __init__(self) -> None:
        self._minute = 0
        self._counts: Counter[str] = Counter()

    def admit(self, client: str | None) -> None:
        if client is None:
            return
        minute, second = divmod(int(time.time()), 60)
        if minute != self._minute:
            self._minute, self._counts = minute, Counter()
        self._counts[client] += 1
        if self._counts[client] > MOST_IN_A_MINUTE:
            raise TooOften("There have been too many requests. Please try again in a minute.", 60 - second)
