"""Gets a business by slug or id, from a cache that is checked against the settings' version."""

from uuid import UUID

from cachetools import LRUCache

from deskbell.database.pool import Database
from deskbell.infra.errors import NotFound
from deskbell.infra.text import truncate
from deskbell.tenants.business import Business
from deskbell.tenants.queries import load_business

MAX_CACHED_BUSINESSES = 2000

_cache: LRUCache[str, Business] = LRUCache(MAX_CACHED_BUSINESSES)


def get_cached_business(slug: str) -> Business | None:
    """For a request whose own first read checks the `versions`."""
    return _cache.get(slug)


async def get_business(database: Database, slug_or_id: str | UUID) -> Business:
    """Costs one round trip, for the versions. So a change made by any process is seen at once."""
    column = "id" if isinstance(slug_or_id, UUID) else "slug"
    query = f"SELECT id, slug, settings_version, knowledge_version FROM tenants WHERE {column} = $1"
    row = None if "\0" in str(slug_or_id) else await database.fetch_global_row(query, slug_or_id)
    if not row:
        raise NotFound(f"There is no business {truncate(str(slug_or_id), 70)!r}.")
    tenant_id, slug, *versions = row
    business = _cache.get(slug)
    if not business or business.id != tenant_id or business.versions != versions:
        async with database.transaction(tenant_id) as tx:
            business = _cache[slug] = await load_business(tx)
    return business
