"""Adds what each process has counted, and what has happened to bookings, to a business's daily counts."""

from collections import Counter
from datetime import date

import asyncpg

from deskbell.infra.database import Database, Transaction
from deskbell.infra.errors import NotFound
from deskbell.tenants.business import Business, find_business

VISITS = "visits"
REPORTED = frozenset(
    {
        "chats",
        "questions",
        "flows_started",
        "flow_steps",
        "cases_started",
        "cases_ended",
        "fixes",
        "escalations",
    }
)

Counts = Counter[tuple[date, str, str]]

_ADD = """
    INSERT INTO daily_counts AS old (tenant_id, day, name, label, value) VALUES ($1, $2, $3, $4, $5)
    ON CONFLICT (tenant_id, day, name, label) DO UPDATE SET value = old.value + $5
"""
_TAKE_VISITS = """
    WITH taken AS (
        DELETE FROM visit_changes WHERE id = ANY(ARRAY(SELECT id FROM visit_changes FOR UPDATE SKIP LOCKED))
        RETURNING starts_at, status, change
    )
    SELECT starts_at, status, sum(change) FROM taken GROUP BY starts_at, status
"""


async def save_tallies(database: Database) -> None:
    for tenant_id in list(database.tallies):
        try:
            await save_tally(database, await find_business(database, tenant_id))
        except (NotFound, asyncpg.ForeignKeyViolationError):  # The business has been closed.
            database.tallies.pop(tenant_id, None)


async def save_tally(database: Database, business: Business) -> None:
    tally = database.tallies.pop(business.id, Counter())
    counts = Counts()
    for (moment, name, label), value in tally.items():
        if name in REPORTED:
            counts[business.today(moment), name, label] += value
    try:
        async with database.transaction(business.id) as tx:
            counts.update(await _take_visits(tx, business))
            # Sorted, so that two processes lock the rows in the same order.
            rows = sorted((business.id, *key, value) for key, value in counts.items() if value)
            await tx.sql.executemany(_ADD, rows)
    except BaseException:
        database.tallies[business.id].update(tally)
        raise


async def _take_visits(tx: Transaction, business: Business) -> Counts:
    counts = Counts()
    for starts_at, status, change in await tx.sql.fetch(_TAKE_VISITS):
        counts[business.today(starts_at), VISITS, status] += change
    return counts
