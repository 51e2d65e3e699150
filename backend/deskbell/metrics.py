"""Counters for Prometheus. They are summed in the database, so any one process can report them all."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

import structlog
from sqlalchemy import BigInteger
from sqlmodel import Field, SQLModel

import deskbell.database.tables  # noqa: F401 (sets the naming convention)
from deskbell.database.pool import Database

SAVE_INTERVAL_SECONDS = 5

COUNTERS = {
    "chats": ("Chats in which the visitor said something", None),
    "questions": ("Questions asked", "outcome"),
    "ratings": ("Answers rated", "rating"),
    "cases_started": ("Helpdesk cases started", "goal"),
    "agent_questions": ("Questions that cases asked", "stage"),
    "tool_calls": ("Tools run", "tool"),
    "cases_ended": ("Helpdesk cases ended", "outcome"),
    "fixes": ("Fixes, by how they are known to have worked", "evidence"),
    "flows_started": ("Bookings begun in a chat", None),
    "flow_steps": ("Booking steps reached", "step"),
    "bookings": ("Bookings made in a chat", None),
    "escalations": ("Chats handed to a person", "reason"),
}

_INCREMENT = """
    INSERT INTO counters AS old (name, label, value) VALUES ($1, $2, $3)
    ON CONFLICT (name, label) DO UPDATE SET value = old.value + $3
"""


class CounterRow(SQLModel, table=True):
    __tablename__ = "counters"

    name: str = Field(primary_key=True)
    label: str = Field(primary_key=True)
    value: int = Field(sa_type=BigInteger)


async def save_counts(database: Database) -> None:
    counts, database.counts = database.counts, Counter()
    if not counts:
        return
    try:
        async with database.transaction(None) as tx:
            # Sorted, so that two processes lock the rows in the same order.
            await tx.sql.executemany(_INCREMENT, sorted((*key, value) for key, value in counts.items()))
    except BaseException:
        database.counts.update(counts)
        raise


async def save_counts_periodically(
    database: Database, stop: asyncio.Event, save_more: Callable[[Database], Awaitable[None]]
) -> None:
    while not stop.is_set():
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), SAVE_INTERVAL_SECONDS)
        try:
            await save_counts(database)
            await save_more(database)
        except Exception as error:
            structlog.get_logger().warning("counts wait to be saved", error=type(error).__name__)


async def render_metrics(database: Database) -> bytes:
    from prometheus_client import generate_latest
    from prometheus_client.core import CounterMetricFamily
    from prometheus_client.registry import Collector

    await save_counts(database)
    families = {
        name: CounterMetricFamily(f"deskbell_{name}", meaning, labels=[label] if label else [])
        for name, (meaning, label) in COUNTERS.items()
    }
    async with database.transaction(None) as tx:
        # During an upgrade, a newer process may have stored counters that this one does not know.
        known = "SELECT name, label, value FROM counters WHERE name = ANY($1) ORDER BY label"
        for name, label, value in await tx.sql.fetch(known, list(COUNTERS)):
            families[name].add_metric([label], value)
    for name, (_, label) in COUNTERS.items():
        if not label and not families[name].samples:
            families[name].add_metric([], 0)  # Or Prometheus would miss the rise to 1.

    class Stored(Collector):
        def collect(self) -> Iterable[CounterMetricFamily]:
            return families.values()

    return generate_latest(Stored())
