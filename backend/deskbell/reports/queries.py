"""SQL for daily counts and LLM usage. All raw: a report's time is measured, and it reads only sums."""

from collections.abc import Mapping
from datetime import date

from asyncpg import Record

from deskbell.database.transaction import Transaction
from deskbell.reports.schemas import ReportPeriod


async def sum_counts(tx: Transaction, period: ReportPeriod) -> list[Record]:
    query = "SELECT name, label, sum(value) FROM daily_counts WHERE day BETWEEN $1 AND $2 GROUP BY 1, 2"
    return await tx.sql.fetch(query, period.first, period.last)


async def sum_counts_by_column(tx: Transaction, period: ReportPeriod, names: list[str]) -> list[Record]:
    query = """SELECT date_trunc($3, day::timestamp)::date, name, label, sum(value) FROM daily_counts
               WHERE day BETWEEN $1 AND $2 AND name = ANY($4) GROUP BY 1, name, label"""
    return await tx.sql.fetch(query, period.first, period.last, period.grain, names)


async def sum_llm_usage(tx: Transaction, period: ReportPeriod) -> list[Record]:
    query = """SELECT purpose, model, sum(calls), sum(input_tokens)::bigint, sum(output_tokens)::bigint
               FROM model_usage WHERE day BETWEEN $1 AND $2 GROUP BY purpose, model
               ORDER BY sum(input_tokens + output_tokens) DESC, purpose, model"""
    return await tx.sql.fetch(query, period.first, period.last)


async def pop_visit_changes(tx: Transaction) -> list[Record]:
    """Deletes the changes that nobody else is counting, and returns their sums by start and status."""
    return await tx.sql.fetch("""
        WITH taken AS (
            DELETE FROM visit_changes
            WHERE id = ANY(ARRAY(SELECT id FROM visit_changes FOR UPDATE SKIP LOCKED))
            RETURNING starts_at, status, change
        )
        SELECT starts_at, status, sum(change) FROM taken GROUP BY starts_at, status""")


async def increment_daily_counts(tx: Transaction, counts: Mapping[tuple[date, str, str], int]) -> None:
    query = """
        INSERT INTO daily_counts AS old (tenant_id, day, name, label, value) VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT (tenant_id, day, name, label) DO UPDATE SET value = old.value + $5"""
    # Sorted, so that two processes lock the rows in the same order.
    rows = sorted((tx.tenant_id, *key, value) for key, value in counts.items() if value)
    await tx.sql.executemany(query, rows)
