"""Jobs that embed entries again after the operator changes the embedding model."""

from uuid import UUID

from deskbell.database.transaction import Transaction
from deskbell.jobs.queue import CronJob, Job
from deskbell.knowledge.queries import (
    knowledge_transaction,
    list_outdated_entry_ids,
    load_entries,
    save_vectors,
)
from deskbell.knowledge.vectors import embed_content
from deskbell.runtime import Runtime


async def reembed_if_needed(tx: Transaction, model: str) -> None:
    if await list_outdated_entry_ids(tx, model):
        await REEMBED.enqueue(tx, tx.tenant_id)


async def _reembed_batch(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    model = runtime.settings.embedding_model
    async with runtime.database.transaction(tenant_id) as tx:
        entries = await load_entries(tx, await list_outdated_entry_ids(tx, model))
    if not entries:
        return
    made = {
        (entry.id, entry.version): await embed_content(runtime.knowledge_embedder, entry.content)
        for entry in entries
    }
    async with knowledge_transaction(runtime.database, tenant_id) as tx:
        # What was edited or deleted in the meantime must not get its old text back.
        current = {
            (each.id, each.version) for each in await load_entries(tx, [entry.id for entry in entries])
        }
        await save_vectors(
            tx, {entry_id: made[entry_id, version] for entry_id, version in current & made.keys()}
        )
        await reembed_if_needed(tx, model)


async def _check_for_outdated_vectors(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        tenants = await tx.sql.fetch("SELECT id FROM tenants WHERE knowledge_version > 0")
    for (tenant_id,) in tenants:
        async with runtime.database.transaction(tenant_id) as tx:
            await reembed_if_needed(tx, runtime.settings.embedding_model)


REEMBED = Job("knowledge.reembed", _reembed_batch, concurrency=1)
CHECK_FOR_OUTDATED_VECTORS = CronJob("knowledge.outdated", "37 * * * *", _check_for_outdated_vectors)
