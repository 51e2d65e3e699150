"""Each ticket's meaning as a vector, made after it is written, so that writing never waits for the model."""

from uuid import UUID

from deskbell.infra.database import Transaction
from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.infra.settings import LOCAL_MODEL
from deskbell.tickets.tables import Ticket

AT_ONCE = 100
LONGEST_READ = 1000

# As in `gist_of`.
_BODY = f"""left(
    CASE origin WHEN 'hand_off' THEN coalesce(findings ->> 'problem', '') ELSE description END, {LONGEST_READ}
)"""
# Two ranges, because no index serves `<>`.
_OUTDATED = f"""
    SELECT id, title, {_BODY} FROM tickets
    WHERE embedded_with < $1 OR embedded_with > $1 ORDER BY number DESC LIMIT $2
"""
# A ticket that was edited meanwhile, or is being, stays outdated.
_STORE = f"""
    WITH marked AS (
        UPDATE tickets SET embedded_with = $4 WHERE id = (
            SELECT id FROM tickets WHERE id = $1 AND title = $2 AND {_BODY} = $3
            FOR NO KEY UPDATE SKIP LOCKED
        ) RETURNING tenant_id, id
    )
    INSERT INTO ticket_vectors SELECT tenant_id, id, $4, $5::real[]::halfvec FROM marked
    ON CONFLICT (tenant_id, ticket_id) DO UPDATE SET model = $4, vector = excluded.vector
"""


def gist(title: str, description: str) -> str:
    return f"{title}\n{description[:LONGEST_READ]}".strip()


def gist_of(ticket: Ticket) -> str:
    """Hand-offs all have much the same description. What the visitor said is in their findings."""
    return gist(ticket.title, ticket.problem if ticket.origin == "hand_off" else ticket.description)


async def embed_again(tx: Transaction, ticket: Ticket) -> None:
    """For a locked ticket whose text has changed, before it is saved."""
    ticket.embedded_with = ""
    await queue_embedding(tx)


async def queue_embedding(tx: Transaction) -> None:
    await EMBED_TICKETS.enqueue(tx, tx.tenant_id)


async def embed_outdated(runtime: Runtime, tenant_id: UUID) -> bool:
    """The newest that lack a vector from today's model. Returns whether a job was left to do more."""
    model = LOCAL_MODEL
    async with runtime.database.transaction(tenant_id) as tx:
        rows = await tx.sql.fetch(_OUTDATED, model, AT_ONCE + 1)
    if not (batch := rows[:AT_ONCE]):
        return False
    vectors = await runtime.embedder.embed([gist(title, description) for _, title, description in batch])
    async with runtime.database.transaction(tenant_id) as tx:
        made = [(*row, model, vector.tolist()) for row, vector in zip(batch, vectors, strict=True)]
        await tx.sql.executemany(_STORE, made)
        if more := len(rows) > AT_ONCE:
            await queue_embedding(tx)
    return more


async def _embed(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    await embed_outdated(runtime, tenant_id)


EMBED_TICKETS = Job("tickets.embed", _embed, at_once=1)
