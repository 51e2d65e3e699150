"""Jobs that embed entries again after the embedding model changes. The import job is in `import_runner`."""

from uuid import UUID

from deskbell.database.transaction import Transaction
from deskbell.jobs.queue import CronJob, Job
from deskbell.knowledge import queries
from deskbell.knowledge.vectors import embed_content
from deskbell.runtime import Runtime


async def reembed_if_needed(tx: Transaction, model: str) -> None:
    if await queries.list_outdated_entry_ids(tx, model):
        await REEMBED.enqueue(tx, tx.tenant_id)


async def _reembed_batch(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    model = runtime.settings.embedding_model
    async with runtime.database.transaction(tenant_id) as tx:
        entries = await queries.load_entries(tx, await queries.list_outdated_entry_ids(tx, model))
    if not entries:
        return
    versions = {entry.id: entry.version for entry in entries}
    vectors = {entry.id: await embed_content(runtime.knowledge_embedder, entry.content) for entry in entries}
    async with queries.knowledge_transaction(runtime.database, tenant_id) as tx:
        # What was edited or deleted in the meantime must not get its old text back.
        current = await queries.load_entries(tx, list(versions))
        unchanged = {each.id: vectors[each.id] for each in current if each.version == versions[each.id]}
        await queries.save_vectors(tx, unchanged)
        await reembed_if_needed(tx, model)


async def _check_for_outdated_vectors(runtime: Runtime) -> None:
    async with runtime.database.transaction(None) as tx:
        tenant_ids = await queries.list_tenants_with_knowledge(tx)
    for tenant_id in tenant_ids:
        async with runtime.database.transaction(tenant_id) as tx:
            await reembed_if_needed(tx, runtime.settings.embedding_model)


REEMBED = Job("knowledge.reembed", _reembed_batch, concurrency=1)
CHECK_FOR_OUTDATED_VECTORS = CronJob("knowledge.outdated", "37 * * * *", _check_for_outdated_vectors)
