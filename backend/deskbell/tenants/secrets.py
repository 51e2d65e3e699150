"""A business's secrets, by name. They are encrypted at rest."""

from deskbell.database.transaction import Transaction
from deskbell.infra.crypto import decrypt, encrypt
from deskbell.infra.settings import Settings
from deskbell.tenants.queries import delete_secret, find_encrypted_secret, insert_secret
from deskbell.web.signatures import new_webhook_secret


async def find_secret(tx: Transaction, settings: Settings, name: str) -> str | None:
    encrypted = await find_encrypted_secret(tx, name)
    return decrypt(settings, encrypted) if encrypted else None


async def set_secret(tx: Transaction, settings: Settings, name: str, value: str | None) -> None:
    """Stores the secret, or deletes it if `value` is empty."""
    if value:
        await insert_secret(tx, name, encrypt(settings, value), overwrite=True)
    else:
        await delete_secret(tx, name)


async def ensure_signing_secret(tx: Transaction, settings: Settings, name: str) -> str:
    """Returns a Standard Webhooks signing secret, creating it on first use. Delete it to rotate it."""
    while not (secret := await find_secret(tx, settings, name)):
        await insert_secret(tx, name, encrypt(settings, new_webhook_secret()), overwrite=False)
    return secret
