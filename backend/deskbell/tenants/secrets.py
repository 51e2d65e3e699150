"""A business's secrets, by name. They are encrypted at rest."""

from deskbell.database.transaction import Transaction
from deskbell.infra.crypto import decrypt, encrypt
from deskbell.infra.settings import Settings
from deskbell.web.signatures import new_webhook_secret

_INSERT = "INSERT INTO secrets (tenant_id, name, sealed) VALUES ($1, $2, $3) ON CONFLICT (tenant_id, name)"


async def find_secret(tx: Transaction, settings: Settings, name: str) -> str | None:
    sealed = await tx.sql.fetchval("SELECT sealed FROM secrets WHERE name = $1", name)
    return decrypt(settings, sealed) if sealed else None


async def set_secret(tx: Transaction, settings: Settings, name: str, value: str | None) -> None:
    """None removes it."""
    if value:
        await tx.sql.execute(
            f"{_INSERT} DO UPDATE SET sealed = $3", tx.tenant_id, name, encrypt(settings, value)
        )
    else:
        await delete_secret(tx, name)


async def delete_secret(tx: Transaction, name: str) -> None:
    await tx.sql.execute("DELETE FROM secrets WHERE name = $1", name)


async def ensure_signing_secret(tx: Transaction, settings: Settings, name: str) -> str:
    """One that Deskbell makes, on first use, in the form of Standard Webhooks. Remove it to get another."""
    while not (found := await find_secret(tx, settings, name)):
        await tx.sql.execute(
            f"{_INSERT} DO NOTHING", tx.tenant_id, name, encrypt(settings, new_webhook_secret())
        )
    return found
