"""SQL for counting chats through untrusted proxies. It is raw, so that `deskbell doctor` needs no SQLAlchemy.

The counts are kept in `rate_counts`, whose rows also expire.
"""

from datetime import timedelta
from typing import TYPE_CHECKING

import asyncpg

from deskbell.infra import clock

if TYPE_CHECKING:
    from deskbell.database.pool import Database


_INCREMENT = """
    INSERT INTO rate_counts AS counted (key, count, resets_at) VALUES ($1, 1, $2)
    ON CONFLICT (key) DO UPDATE SET
        count = CASE WHEN counted.resets_at > $3 THEN counted.count + 1 ELSE 1 END,
        resets_at = CASE WHEN counted.resets_at > $3 THEN counted.resets_at ELSE $2 END
    RETURNING count
"""


async def increment_proxy_count(database: "Database", key: str, window: timedelta) -> int:
    row = await database.fetch_global_row(_INCREMENT, key, clock.now() + window, clock.now())
    return row["count"] if row else 0


async def get_proxy_counts(sql: asyncpg.Connection, *kinds: str) -> dict[str, int]:
    query = "SELECT key, count FROM rate_counts WHERE key LIKE ANY($1) AND resets_at > $2 ORDER BY count DESC"
    return {row[0]: row[1] for row in await sql.fetch(query, [f"{kind}/%" for kind in kinds], clock.now())}
