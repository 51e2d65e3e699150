"""Gets a business by slug or id, from a cache that is checked against the settings' version."""

from uuid import UUID

from cachetools import LRUCache

from deskbell.database.pool import Database
from deskbell.infra.errors import NotFound
from deskbell.infra.text import truncate
from deskbell.tenants.business import Business
from deskbell.tenants.queries import find_versions, load_business

MAX_CACHED_BUSINESSES = 2000

_cache: LRUCache[str, Business] = LRUCache(MAX_CACHED_BUSINESSES)


def get_cached_business(slug: str) -> Business | None:
    """Returns the cached business unchecked. The caller's first read must check its `versions`."""
    return _cache.get(slug)


async def get_business(database: Database, slug_or_id: str | UUID) -> Business:
    """Checks the cache in one round trip, so that a change made by any process is seen at once."""
    if not (row := await find_versions(database, slug_or_id)):
        raise NotFound(f"There is no business {truncate(str(slug_or_id), 70)!r}.")
    tenant_id, slug, *versions = row
    business = _cache.get(slug)
    if not business or business.id != tenant_id or business.versions != versions:
        async with database.transaction(tenant_id) as tx:
            business = _cache[slug] = await load_business(tx)
    return business
