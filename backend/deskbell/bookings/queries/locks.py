"""The lock that every change to bookings, class sessions or the waitlist takes first."""

from deskbell.database.transaction import Transaction
from deskbell.tenants.business import Business
from deskbell.tenants.queries import load_business_unlocked


async def lock_bookings(tx: Transaction) -> None:
    await tx.sql.execute("SELECT pg_advisory_xact_lock(2, hashtext($1))", tx.tenant_id.hex)


async def reload_business_if_changed(tx: Transaction, business: Business) -> Business | None:
    """Call under the lock. None if these are still in force."""
    version = await tx.sql.fetchval("SELECT settings_version FROM tenants WHERE id = $1", business.id)
    return None if version == business.settings_version else await load_business_unlocked(tx)
