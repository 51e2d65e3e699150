"""A business's secrets, by name. They are encrypted at rest."""

from deskbell.infra.database import Transaction
from deskbell.infra.sealing import seal, unseal
from deskbell.infra.settings import Settings
from deskbell.infra.webhooks import new_secret

_INSERT = "INSERT INTO secrets (tenant_id, name, sealed) VALUES ($1, $2, $3) ON CONFLICT (tenant_id, name)"


async def find_secret(tx: Transaction, settings: Settings, name: str) -> str | None:
    sealed = await tx.sql.fetchval("SELECT sealed FROM secrets WHERE name = $1", name)
    return unseal(settings, sealed) if sealed else None


async def set_secret(tx: Transaction, settings: Settings, name: str, value: str | None) -> None:
    """None removes it."""
    if value:
        await tx.sql.execute(
            f"{_INSERT} DO UPDATE SET sealed = $3", tx.tenant_id, name, seal(settings, value)
        )
    else:
        await remove_secret(tx, name)


async def remove_secret(tx: Transaction, name: str) -> None:
    await tx.sql.execute("DELETE FROM secrets WHERE name = $1", name)


async def signing_secret(tx: Transaction, settings: Settings, name: str) -> str:
    """One that Deskbell makes, on first use, in the form of Standard Webhooks. Remove it to get another."""
    while not (found := await find_secret(tx, settings, name)):
        await tx.sql.execute(f"{_INSERT} DO NOTHING", tx.tenant_id, name, seal(settings, new_secret()))
    return found
