"""What a migrated database shows: its guards, whether the secret fits it, and how its jobs fare."""

from collections.abc import AsyncIterator

import asyncpg

from deskbell.cli.doctor.findings import Finding, fault, fine, note
from deskbell.infra.backups.catalog import WORKERS, sealed_samples
from deskbell.infra.proxies import noticed_proxies
from deskbell.infra.sealing import is_wrong_for, secret_file
from deskbell.infra.settings import Settings

OVERDUE_MINUTES = 10
MOST_BUSINESSES_TRIED = 50

_UNGUARDED = """
    SELECT string_agg(relname, ', ') FROM pg_class c JOIN pg_policy ON polrelid = c.oid
    WHERE polname = 'own_tenant' AND NOT (relrowsecurity AND relforcerowsecurity)
"""
_SPARE_CONNECTIONS = """
    SELECT current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int
        - count(*) FROM pg_stat_activity WHERE datid IS NOT NULL
"""
_JOBS = """
    SELECT string_agg(count || ' ' || entrypoint, ', ' ORDER BY entrypoint)
    FROM (SELECT entrypoint, count(*) FROM pgqueuer WHERE {} GROUP BY 1) counted
"""
_OVERDUE = _JOBS.format(f"status = 'queued' AND execute_after < now() - interval '{OVERDUE_MINUTES} minutes'")
_GIVEN_UP = _JOBS.format("status = 'failed' AND updated > now() - interval '7 days'")


async def check_contents(settings: Settings, sql: asyncpg.Connection) -> AsyncIterator[Finding]:
    if tables := await sql.fetchval(_UNGUARDED):
        yield fault(
            f"Row-level security, which keeps businesses apart, is off for: {tables}.",
            "As the owner: ALTER TABLE name ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY",
        )
    if settings.secret or not settings.database_url:
        yield _secret(settings, await _samples(sql))
    if (spare := await sql.fetchval(_SPARE_CONNECTIONS)) < (needed := settings.database_connections + 2):
        yield note(
            f"PostgreSQL has room for {spare} more connections, and one process may want {needed}.",
            "Raise max_connections, or lower DESKBELL_DATABASE_CONNECTIONS.",
        )
    for proxy in await noticed_proxies(sql, settings):
        # A public address may be a stranger's, and a silent proxy may have been mended since.
        is_certain = not proxy.address.is_global and not proxy.is_silent
        yield (fault if is_certain else note)(proxy.problem, proxy.remedy)
    yield await _jobs(sql)
    if given_up := await sql.fetchval(_GIVEN_UP):
        yield note(f"Jobs were given up this week: {given_up}.", "Look for `job failed` in the logs.")


async def _samples(sql: asyncpg.Connection) -> list[bytes]:
    """Oldest business first: its values are the likeliest to be from before a change of secret."""
    oldest = await sql.fetch("SELECT id::text FROM tenants ORDER BY id LIMIT $1", MOST_BUSINESSES_TRIED)
    for (tenant_id,) in oldest:
        async with sql.transaction():
            await sql.execute("SELECT set_config('deskbell.tenant', $1, true)", tenant_id)
            if samples := await sealed_samples(sql):
                return samples
    return []


def _secret(settings: Settings, samples: list[bytes]) -> Finding:
    if not samples:
        return fine("Nothing encrypted was found to try the secret on.")
    where = "DESKBELL_SECRET" if settings.secret else secret_file(settings)
    if not (settings.secret or secret_file(settings).exists()) or is_wrong_for(settings, samples):
        return fault(
            "The secret does not open what is stored, so credentials and mailed links do not work.",
            f"Put the secret that this database was used with back in {where}.",
        )
    return fine("The secret opens what is stored.")


async def _jobs(sql: asyncpg.Connection) -> Finding:
    workers, start = await sql.fetchval(WORKERS), "Start `deskbell serve` or `deskbell worker`."
    if overdue := await sql.fetchval(_OVERDUE):
        text = f"Jobs are over {OVERDUE_MINUTES} minutes late: {overdue}."
        return fault(text, "Look for errors in the logs, or add a `deskbell worker`." if workers else start)
    return fine(f"Processes that run jobs: {workers}.") if workers else note("No process runs jobs.", start)
