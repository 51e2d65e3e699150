"""Keys to a business's owner API. Only their hashes are stored."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from sqlmodel import delete, select

from deskbell.accounts.queries import list_api_keys
from deskbell.accounts.tables import ApiKey, Invitation
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, NotFound
from deskbell.infra.ids import hash_token, new_token
from deskbell.infra.text import one_line

MAX_KEY_NAME_LENGTH = 60
LAST_USED_INTERVAL = timedelta(minutes=1)


async def create_api_key(tx: Transaction, name: str = "Command line", created_by: str | None = None) -> str:
    if not 0 < len(name := one_line(name)) <= MAX_KEY_NAME_LENGTH:
        raise BadInput(f"Give the key a name of up to {MAX_KEY_NAME_LENGTH} characters.")
    key = new_token("dbk_")
    await tx.save(
        ApiKey(
            tenant_id=tx.tenant_id,
            fingerprint=hash_token(key),
            name=name,
            ending=key[-4:],
            created_by=created_by,
        )
    )
    return key


async def authenticate_api_key(tx: Transaction, key: str) -> str | None:
    """Its name, if it is one of this business's."""
    query = "SELECT id, name, last_used_at FROM api_keys WHERE fingerprint = $1"
    if not (found := await tx.sql.fetchrow(query, hash_token(key))):
        return None
    now = clock.now()
    if not found["last_used_at"] or now - found["last_used_at"] > LAST_USED_INTERVAL:
        await tx.sql.execute("UPDATE api_keys SET last_used_at = $2 WHERE id = $1", found["id"], now)
    return str(found["name"])


def api_key_actor(name: str) -> str:
    """How the audit log names a key."""
    return f"API key “{name}”"


async def is_active_key_actor(tx: Transaction, actor: str) -> bool:
    return any(api_key_actor(key.name) == actor for key in await list_api_keys(tx))


async def revoke_api_key(tx: Transaction, key_id: UUID) -> None:
    """The invitations that it sent end with it."""
    if not (key := await tx.first(select(ApiKey).filter_by(id=key_id))):
        raise NotFound("There is no such key.")
    await tx.execute(delete(ApiKey).filter_by(id=key_id))
    await tx.execute(delete(Invitation).filter_by(invited_by=api_key_actor(key.name)))


async def revoke_user_api_keys(tx: Transaction, email: str, key_ids: Collection[str]) -> list[ApiKey]:
    """Those of the given keys that this person made. Returns them."""
    keys = [key for key in await list_api_keys(tx) if key.created_by == email and str(key.id) in key_ids]
    for key in keys:
        await revoke_api_key(tx, key.id)
    return keys
