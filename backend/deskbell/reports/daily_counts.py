"""Flushes in-memory counters and booking changes into a business's daily counts."""

from collections import Counter
from datetime import date

import asyncpg

from deskbell.database.pool import Database
from deskbell.infra.errors import NotFound
from deskbell.reports.queries import increment_daily_counts, pop_visit_changes
from deskbell.tenants.business import Business
from deskbell.tenants.service import get_business

VISITS_COUNTER = "visits"
REPORTED_COUNTERS = {
    "chats",
    "questions",
    "flows_started",
    "flow_steps",
    "cases_started",
    "cases_ended",
    "fixes",
    "escalations",
}


async def flush_all_counters(database: Database) -> None:
    for tenant_id in list(database.tallies):
        try:
            await flush_counters(database, await get_business(database, tenant_id))
        except (NotFound, asyncpg.ForeignKeyViolationError):  # The business has been closed.
            database.tallies.pop(tenant_id, None)


async def flush_counters(database: Database, business: Business) -> None:
    tally = database.tallies.pop(business.id, Counter())
    counts = Counter[tuple[date, str, str]]()
    for (moment, name, label), value in tally.items():
        if name in REPORTED_COUNTERS:
            counts[business.today(moment), name, label] += value
    try:
        async with database.transaction(business.id) as tx:
            for starts_at, status, change in await pop_visit_changes(tx):
                counts[business.today(starts_at), VISITS_COUNTER, status] += change
            await increment_daily_counts(tx, counts)
    except BaseException:
        database.tallies[business.id].update(tally)
        raise
