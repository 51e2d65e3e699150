"""The bookings lock, and all the locking rules.

1. Whoever changes bookings, sessions or the waitlist first takes the business's one lock. With a lock for
   each calendar, "anyone" would need them all anyway, and one lock cannot deadlock.
2. What is free is read under that lock, which is what enforces caps and seats.
3. The exclusion constraint has the last word on overlap.
4. New settings take the lock too, so they may be saved while a request waits for it. That request counts as
   having come just before them: it reloads them and rebuilds the schedule, as their save would have.

Raw SQL, since every hold and booking runs these.
"""

from deskbell.database.locks import TenantLock, lock_tenant
from deskbell.database.transaction import Transaction
from deskbell.tenants.business import Business
from deskbell.tenants.queries import load_business_unlocked


async def lock_bookings(tx: Transaction) -> None:
    await lock_tenant(tx, TenantLock.BOOKINGS)


async def reload_business_if_changed(tx: Transaction, business: Business) -> Business | None:
    """Call under the lock. None if its settings are still current."""
    version = await tx.sql.fetchval("SELECT settings_version FROM tenants WHERE id = $1", business.id)
    return None if version == business.settings_version else await load_business_unlocked(tx)
