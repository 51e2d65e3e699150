"""Keys to a business's owner API. Only their fingerprints are stored."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from uuid import UUID

from sqlmodel import col, delete, select

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, NotFound
from deskbell.infra.ids import fingerprint, new_token
from deskbell.infra.text import one_line
from deskbell.tenants.tables import ApiKey, Invitation

MAX_NAME = 60
USE_NOTED_EVERY = timedelta(minutes=1)


async def create_api_key(tx: Transaction, name: str = "Command line", created_by: str | None = None) -> str:
    if not 0 < len(name := one_line(name)) <= MAX_NAME:
        raise BadInput(f"Give the key a name of up to {MAX_NAME} characters.")
    key = new_token("dbk_")
    await tx.save(
        ApiKey(
            tenant_id=tx.tenant_id,
            fingerprint=fingerprint(key),
            name=name,
            ending=key[-4:],
            created_by=created_by,
        )
    )
    return key


async def use_api_key(tx: Transaction, key: str) -> str | None:
    """Its name, if it is one of this business's."""
    query = "SELECT id, name, last_used_at FROM api_keys WHERE fingerprint = $1"
    if not (found := await tx.sql.fetchrow(query, fingerprint(key))):
        return None
    now = clock.now()
    if not found["last_used_at"] or now - found["last_used_at"] > USE_NOTED_EVERY:
        await tx.sql.execute("UPDATE api_keys SET last_used_at = $2 WHERE id = $1", found["id"], now)
    return str(found["name"])


def key_as_actor(name: str) -> str:
    """How the audit log names a key."""
    return f"API key “{name}”"


async def is_key_in_use(tx: Transaction, actor: str) -> bool:
    return any(key_as_actor(key.name) == actor for key in await list_api_keys(tx))


async def list_api_keys(tx: Transaction) -> Sequence[ApiKey]:
    return await tx.all(select(ApiKey).order_by(col(ApiKey.id).desc()))


async def revoke_api_key(tx: Transaction, key_id: UUID) -> None:
    """The invitations that it sent end with it."""
    if not (key := await tx.first(select(ApiKey).filter_by(id=key_id))):
        raise NotFound("There is no such key.")
    await tx.execute(delete(ApiKey).filter_by(id=key_id))
    await tx.execute(delete(Invitation).filter_by(invited_by=key_as_actor(key.name)))


async def revoke_keys_made_by(tx: Transaction, email: str, key_ids: Collection[str]) -> list[ApiKey]:
    """Those of the given keys that this person made. Returns them."""
    keys = [key for key in await list_api_keys(tx) if key.created_by == email and str(key.id) in key_ids]
    for key in keys:
        await revoke_api_key(tx, key.id)
    return keys
