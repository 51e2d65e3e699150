"""Flushes in-memory counters and booking changes into a business's daily counts."""

from collections import Counter
from datetime import date

import asyncpg

from deskbell.database.pool import Database
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import NotFound
from deskbell.tenants.business import Business
from deskbell.tenants.service import get_business

VISITS_COUNTER = "visits"
REPORTED_COUNTERS = frozenset(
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

DailyCounter = Counter[tuple[date, str, str]]

_INCREMENT_DAILY_COUNT = """
    INSERT INTO daily_counts AS old (tenant_id, day, name, label, value) VALUES ($1, $2, $3, $4, $5)
    ON CONFLICT (tenant_id, day, name, label) DO UPDATE SET value = old.value + $5
"""
_POP_VISIT_CHANGES = """
    WITH taken AS (
        DELETE FROM visit_changes WHERE id = ANY(ARRAY(SELECT id FROM visit_changes FOR UPDATE SKIP LOCKED))
        RETURNING starts_at, status, change
    )
    SELECT starts_at, status, sum(change) FROM taken GROUP BY starts_at, status
"""


async def flush_all_counters(database: Database) -> None:
    for tenant_id in list(database.tallies):
        try:
            await flush_counters(database, await get_business(database, tenant_id))
        except (NotFound, asyncpg.ForeignKeyViolationError):  # The business has been closed.
            database.tallies.pop(tenant_id, None)


async def flush_counters(database: Database, business: Business) -> None:
    tally = database.tallies.pop(business.id, Counter())
    counts = DailyCounter()
    for (moment, name, label), value in tally.items():
        if name in REPORTED_COUNTERS:
            counts[business.today(moment), name, label] += value
    try:
        async with database.transaction(business.id) as tx:
            counts.update(await _pop_visit_changes(tx, business))
            # Sorted, so that two processes lock the rows in the same order.
            rows = sorted((business.id, *key, value) for key, value in counts.items() if value)
            await tx.sql.executemany(_INCREMENT_DAILY_COUNT, rows)
    except BaseException:
        database.tallies[business.id].update(tally)
        raise


async def _pop_visit_changes(tx: Transaction, business: Business) -> DailyCounter:
    counts = DailyCounter()
    for starts_at, status, change in await tx.sql.fetch(_POP_VISIT_CHANGES):
        counts[business.today(starts_at), VISITS_COUNTER, status] += change
    return counts
