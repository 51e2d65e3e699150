"""Caps on what strangers can cause. Counted in the database, so that they hold across processes."""

import math
from datetime import datetime, timedelta

from msgspec import Struct
from sqlmodel import Field, SQLModel

from deskbell.infra import clock, tables  # noqa: F401 (tables sets the naming convention)
from deskbell.infra.database import Transaction
from deskbell.infra.errors import TooOften
from deskbell.infra.jobs import Chore
from deskbell.infra.runtime import Runtime
from deskbell.infra.transaction import ENTERED


class RateCount(SQLModel, table=True):
    __tablename__ = "rate_counts"
    __table_args__ = ({"prefixes": ["UNLOGGED"]},)

    key: str = Field(primary_key=True)
    count: int
    resets_at: datetime


class Limit(Struct, frozen=True, kw_only=True):
    what: str
    """Completes "There have been too many ..."."""
    window: timedelta
    per_client: int
    per_business: int | None = None


_COUNT = f"""
    INSERT INTO rate_counts AS counted (key, count, resets_at) SELECT $2, $5, $4 WHERE {ENTERED}
    ON CONFLICT (key) DO UPDATE SET
        count = CASE WHEN counted.resets_at > $3 THEN counted.count + $5 ELSE $5 END,
        resets_at = CASE WHEN counted.resets_at > $3 THEN counted.resets_at ELSE $4 END
    RETURNING count, resets_at
"""


def _caps(tx: Transaction, limit: Limit, client: str, scope: str | None) -> dict[str, int]:
    """By the key of each count."""
    prefix = f"{limit.what}/{scope or tx.tenant_id.hex}"
    caps = {f"{prefix}/{client}": limit.per_client, prefix: limit.per_business}
    return {key: most for key, most in caps.items() if most is not None}


async def has_room(tx: Transaction, limit: Limit, client: str | None, scope: str | None = None) -> bool:
    """Counts nothing. For telling someone of a cap before they have done the work."""
    if client is None:
        return True
    caps = _caps(tx, limit, client, scope)
    query = "SELECT key, count FROM rate_counts WHERE key = ANY($1) AND resets_at > $2"
    return all(count < caps[key] for key, count in await tx.sql.fetch(query, list(caps), clock.now()))


async def spend(
    tx: Transaction, limit: Limit, client: str | None, scope: str | None = None, uses: int = 1
) -> None:
    """Counts within `scope`, by default the transaction's business. No client means no caps."""
    if client is not None:
        await tx.begin()  # What is undone, or tried again, must not stay counted.
    await spend_alone(tx, limit, client, scope, uses)


async def spend_alone(
    tx: Transaction, limit: Limit, client: str | None, scope: str | None = None, uses: int = 1
) -> None:
    """Does not begin a lazy transaction, so the count may stand whatever becomes of the rest."""
    if client is None:
        return
    now = clock.now()
    for key, most in _caps(tx, limit, client, scope).items():
        (count, resets_at), *_ = await tx.alone(_COUNT, key, now, now + limit.window, uses)
        if count > most:
            seconds = math.ceil((resets_at - now).total_seconds())
            raise TooOften(
                f"There have been too many {limit.what}. Please try again {_after(seconds)}.", seconds
            )


async def afford(
    tx: Transaction, limit: Limit, client: str | None, scope: str | None = None, uses: int = 1
) -> bool:
    """For work that is left out past its limit, rather than refused."""
    try:
        await spend(tx, limit, client, scope, uses)
    except TooOften:
        return False
    return True


def _after(seconds: int) -> str:
    if seconds > 2 * 3600:
        return f"in {math.ceil(seconds / 3600)} hours"
    return f"in {math.ceil(seconds / 60)} minutes" if seconds > 60 else "in a minute"


async def _forget_old_counts(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        await tx.sql.execute("DELETE FROM rate_counts WHERE resets_at < $1", clock.now())


FORGET_OLD_COUNTS = Chore("limits.forget", "7 * * * *", _forget_old_counts)
