"""After the operator changes the embedding model, entries are embedded again, a few at a time."""

from uuid import UUID

from deskbell.infra.database import Transaction
from deskbell.infra.jobs import Chore, Job
from deskbell.infra.runtime import Runtime
from deskbell.knowledge.storage import changing_knowledge, load_entries
from deskbell.knowledge.vectors import embed_content, store_vectors

ENTRIES_A_JOB = 100


async def _outdated(tx: Transaction, model: str) -> list[UUID]:
    query = "SELECT id FROM entries WHERE model <> $1 ORDER BY tier = 'broad', id LIMIT $2"
    return [row["id"] for row in await tx.sql.fetch(query, model, ENTRIES_A_JOB)]


async def reembed_if_needed(tx: Transaction, model: str) -> None:
    if await _outdated(tx, model):
        await REEMBED.enqueue(tx, tx.tenant_id)


async def _reembed_some(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    model = runtime.settings.embedding_model
    async with runtime.database.transaction(tenant_id) as tx:
        entries = await load_entries(tx, await _outdated(tx, model))
    if not entries:
        return
    made = {
        (entry.id, entry.version): await embed_content(runtime.knowledge_embedder, entry.content)
        for entry in entries
    }
    async with changing_knowledge(runtime.database, tenant_id) as tx:
        # What was edited or deleted in the meantime must not get its old text back.
        current = {
            (each.id, each.version) for each in await load_entries(tx, [entry.id for entry in entries])
        }
        await store_vectors(
            tx, {entry_id: made[entry_id, version] for entry_id, version in current & made.keys()}
        )
        await reembed_if_needed(tx, model)


async def _look_for_outdated(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        tenants = await tx.sql.fetch("SELECT id FROM tenants WHERE knowledge_version > 0")
    for (tenant_id,) in tenants:
        async with runtime.database.transaction(tenant_id) as tx:
            await reembed_if_needed(tx, runtime.settings.embedding_model)


REEMBED = Job("knowledge.reembed", _reembed_some, at_once=1)
LOOK_FOR_OUTDATED_VECTORS = Chore("knowledge.outdated", "37 * * * *", _look_for_outdated)
