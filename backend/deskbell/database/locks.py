"""Advisory locks. Each is held until its transaction ends."""

from enum import IntEnum

from deskbell.database.transaction import Transaction


class TenantLock(IntEnum):
    """The locks that each business has. Keep the numbers: two versions may run at once in an upgrade."""

    SETTINGS = 1
    BOOKINGS = 2
    KNOWLEDGE_IMPORTS = 3
    KNOWLEDGE = 4
    TICKETS = 5
    BOOKING_IMPORTS = 12


async def lock_tenant(tx: Transaction, lock: TenantLock, *, shared: bool = False) -> None:
    function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
    await tx.sql.execute(f"SELECT {function}($1, hashtext($2))", lock, tx.tenant_id.hex)


async def lock_key(tx: Transaction, key: str) -> None:
    """Takes the lock with that name. All businesses share the names."""
    await tx.sql.execute("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", key)
