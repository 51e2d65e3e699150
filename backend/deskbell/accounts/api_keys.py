"""Keys to a business's owner API. Only their hashes are stored."""

from collections.abc import Collection
from uuid import UUID

from deskbell.accounts.queries import (
    delete_api_key,
    delete_invitations_involving,
    list_api_keys,
    record_audit_entry,
)
from deskbell.accounts.tables import ApiKey
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.ids import hash_token, new_token
from deskbell.infra.text import one_line

MAX_KEY_NAME_LENGTH = 60


async def create_api_key(tx: Transaction, name: str = "Command line", created_by: str | None = None) -> str:
    if not 0 < len(name := one_line(name)) <= MAX_KEY_NAME_LENGTH:
        raise BadInput(f"Give the key a name of up to {MAX_KEY_NAME_LENGTH} characters.")
    key = new_token("dbk_")
    row = ApiKey(
        tenant_id=tx.tenant_id, fingerprint=hash_token(key), name=name, ending=key[-4:], created_by=created_by
    )
    await tx.save(row)
    return key


def api_key_actor(name: str) -> str:
    """Returns the name by which the audit log knows a key."""
    return f"API key “{name}”"


async def is_active_key_actor(tx: Transaction, actor: str) -> bool:
    return any(api_key_actor(key.name) == actor for key in await list_api_keys(tx))


async def revoke_api_key(tx: Transaction, key_id: UUID) -> None:
    """Deletes the key, and the invitations that it sent."""
    key = await delete_api_key(tx, key_id)
    await delete_invitations_involving(tx, api_key_actor(key.name))


async def revoke_user_api_keys(tx: Transaction, email: str, key_ids: Collection[str]) -> list[ApiKey]:
    """Revokes and returns those of the given keys that this user created."""
    keys = [key for key in await list_api_keys(tx) if key.created_by == email and str(key.id) in key_ids]
    for key in keys:
        await revoke_api_key(tx, key.id)
    return keys


async def revoke_member_api_keys(tx: Transaction, email: str, key_ids: Collection[str], actor: str) -> int:
    """Records each in the audit log. Returns how many there were."""
    revoked = await revoke_user_api_keys(tx, email, key_ids)
    for key in revoked:
        await record_audit_entry(tx, actor, "Revoke an API key", "keys", str(key.id))
    return len(revoked)
