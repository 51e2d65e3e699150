"""Rate limits. Actions are counted in the database, across processes, and requests in memory.

The SQL is raw, as every chat message is counted.
"""

import math
import time
from collections import Counter
from datetime import datetime, timedelta

from msgspec import Struct
from sqlmodel import Field, SQLModel

import deskbell.database.tables  # noqa: F401 (tables sets the naming convention)
from deskbell.database.transaction import SET_TENANT, Transaction
from deskbell.infra import clock
from deskbell.infra.errors import RateLimited

_INCREMENT = f"""
    INSERT INTO rate_counts AS counted (key, count, resets_at) SELECT $2, $5, $4 WHERE {SET_TENANT}
    ON CONFLICT (key) DO UPDATE SET
        count = CASE WHEN counted.resets_at > $3 THEN counted.count + $5 ELSE $5 END,
        resets_at = CASE WHEN counted.resets_at > $3 THEN counted.resets_at ELSE $4 END
    RETURNING count, resets_at
"""

MAX_REQUESTS_PER_MINUTE = 1200


class RateCount(SQLModel, table=True):
    __tablename__ = "rate_counts"
    __table_args__ = ({"prefixes": ["UNLOGGED"]},)

    key: str = Field(primary_key=True)
    count: int
    resets_at: datetime


class RateLimit(Struct, frozen=True, kw_only=True):
    what: str
    """Completes "There have been too many ..."."""
    window: timedelta
    per_client: int
    per_business: int | None = None


def _limits_by_key(tx: Transaction, limit: RateLimit, client: str, scope: str | None) -> dict[str, int]:
    """The limit of each count that applies, by the count's key."""
    prefix = f"{limit.what}/{scope or tx.tenant_id.hex}"
    limits = {f"{prefix}/{client}": limit.per_client, prefix: limit.per_business}
    return {key: maximum for key, maximum in limits.items() if maximum is not None}


async def is_under_limit(
    tx: Transaction, limit: RateLimit, client: str | None, scope: str | None = None
) -> bool:
    """Checks without counting, to tell someone of a limit before they have done the work."""
    if client is None:
        return True
    limits = _limits_by_key(tx, limit, client, scope)
    query = "SELECT key, count FROM rate_counts WHERE key = ANY($1) AND resets_at > $2"
    return all(count < limits[key] for key, count in await tx.sql.fetch(query, list(limits), clock.now()))


async def hit_limit(
    tx: Transaction, limit: RateLimit, client: str | None, scope: str | None = None, uses: int = 1
) -> None:
    """Counts a use within `scope`, by default the business, or raises RateLimited. No client, no limit."""
    if client is not None:
        await tx.begin()  # What is undone, or tried again, must not stay counted.
    await hit_limit_autocommit(tx, limit, client, scope, uses)


async def hit_limit_autocommit(
    tx: Transaction, limit: RateLimit, client: str | None, scope: str | None = None, uses: int = 1
) -> None:
    """Does not begin a lazy transaction, so the count may stand whatever becomes of the rest."""
    if client is None:
        return
    now = clock.now()
    for key, maximum in _limits_by_key(tx, limit, client, scope).items():
        (count, resets_at), *_ = await tx.fetch_autocommit(_INCREMENT, key, now, now + limit.window, uses)
        if count > maximum:
            seconds = math.ceil((resets_at - now).total_seconds())
            raise RateLimited(
                f"There have been too many {limit.what}. Please try again {_format_wait(seconds)}.", seconds
            )


async def try_hit(
    tx: Transaction, limit: RateLimit, client: str | None, scope: str | None = None, uses: int = 1
) -> bool:
    """Like `hit_limit`, but returns False past the limit: for work that is skipped, not refused."""
    try:
        await hit_limit(tx, limit, client, scope, uses)
    except RateLimited:
        return False
    return True


async def delete_expired_counts(tx: Transaction) -> None:
    await tx.sql.execute("DELETE FROM rate_counts WHERE resets_at < $1", clock.now())


def _format_wait(seconds: int) -> str:
    if seconds > 2 * 3600:
        return f"in {math.ceil(seconds / 3600)} hours"
    return f"in {math.ceil(seconds / 60)} minutes" if seconds > 60 else "in a minute"


class RateLimiter:
    """Limits each client's requests a minute, in this process."""

    def __init__(self) -> None:
        self._minute = 0
        self._counts: Counter[str] = Counter()

    def hit(self, client: str | None) -> None:
        if client is None:
            return
        minute, second = divmod(int(time.time()), 60)
        if minute != self._minute:
            self._minute = minute
            self._counts.clear()
        self._counts[client] += 1
        if self._counts[client] > MAX_REQUESTS_PER_MINUTE:
            raise RateLimited("There have been too many requests. Please try again in a minute.", 60 - second)
