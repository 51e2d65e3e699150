"""Whether the database has room to write. With a full disk it still answers reads, for a while."""

import asyncpg

from deskbell.infra.errors import Unavailable

# More rows than fit in work_mem spill to a temporary file. That needs no rights, and leaves nothing behind.
_WRITE_A_FILE = "SET LOCAL work_mem = '64kB'; SELECT count(*) FROM generate_series(1, 10000)"


async def check_disk(sql: asyncpg.Connection) -> None:
    """Call it inside a transaction."""
    # Hosted databases turn read-only when their disk fills.
    if await sql.fetchval("SHOW transaction_read_only") == "on":
        raise Unavailable("The database is read-only. Its disk may be full.")
    try:
        await sql.execute(_WRITE_A_FILE)
    except asyncpg.DiskFullError:
        raise Unavailable("The database's disk is full.") from None
