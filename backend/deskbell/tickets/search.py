"""Embeds tickets in the background, searches them by words and meaning, and finds duplicates. It needs no
LLM.
"""

import re
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from uuid import UUID

from msgspec.structs import replace
from sqlmodel import col

from deskbell.database.transaction import Transaction
from deskbell.infra.settings import LOCAL_EMBEDDING_MODEL
from deskbell.jobs.queue import Job
from deskbell.runtime import Runtime
from deskbell.tickets.queries import TicketMatch, list_nearest_tickets, select_by_words
from deskbell.tickets.schemas import QueryEmbedding, TicketFilters
from deskbell.tickets.tables import Ticket

EMBEDDING_BATCH_SIZE = 100
MAX_EMBEDDED_LENGTH = 1000

# As in `ticket_embedding_text`.
_EMBEDDED_BODY = f"""left(
    CASE origin WHEN 'hand_off' THEN coalesce(findings ->> 'problem', '') ELSE description END, {MAX_EMBEDDED_LENGTH}
)"""
# Two ranges, because no index serves `<>`.
_LIST_OUTDATED = f"""
    SELECT id, title, {_EMBEDDED_BODY} FROM tickets
    WHERE embedded_with < $1 OR embedded_with > $1 ORDER BY number DESC LIMIT $2
"""
# A ticket that was edited meanwhile, or is being, stays outdated.
_SAVE_VECTOR = f"""
    WITH marked AS (
        UPDATE tickets SET embedded_with = $4 WHERE id = (
            SELECT id FROM tickets WHERE id = $1 AND title = $2 AND {_EMBEDDED_BODY} = $3
            FOR NO KEY UPDATE SKIP LOCKED
        ) RETURNING tenant_id, id
    )
    INSERT INTO ticket_vectors SELECT tenant_id, id, $4, $5::real[]::halfvec FROM marked
    ON CONFLICT (tenant_id, ticket_id) DO UPDATE SET model = $4, vector = excluded.vector
"""

MAX_RESULTS = 100

MIN_SEARCH_SIMILARITY = 0.45
MAX_DUPLICATE_CANDIDATES, MAX_DUPLICATES = 16, 5
SHARED_WORDS_WEIGHT, MIN_DUPLICATE_SIMILARITY = 0.2, 0.6

# "Refund complaints" are about refunds, and seldom call themselves complaints.
_GENERIC_WORDS = re.compile(
    r"\b(?:ticket|complaint|issue|problem|request|report|about|the|all)s?\b", re.IGNORECASE
)
# A code, or the start of a word, which stands in for its stem in any language.
_WORD = re.compile(r"\b(?:[a-z]*-?\d[\w-]*|\w{4,5})")

TransactionFactory = Callable[[], AbstractAsyncContextManager[Transaction]]


def embedding_text(title: str, description: str) -> str:
    return f"{title}\n{description[:MAX_EMBEDDED_LENGTH]}".strip()


def ticket_embedding_text(ticket: Ticket) -> str:
    """Hand-offs all have much the same description. What the visitor said is in their findings."""
    return embedding_text(ticket.title, ticket.problem if ticket.origin == "hand_off" else ticket.description)


async def invalidate_embedding(tx: Transaction, ticket: Ticket) -> None:
    """For a locked ticket whose text has changed, before it is saved."""
    ticket.embedded_with = ""
    await queue_embedding(tx)


async def queue_embedding(tx: Transaction) -> None:
    await EMBED_TICKETS.enqueue(tx, tx.tenant_id)


async def embed_outdated(runtime: Runtime, tenant_id: UUID) -> bool:
    """The newest that lack a vector from today's model. Returns whether a job was left to do more."""
    model = LOCAL_EMBEDDING_MODEL
    async with runtime.database.transaction(tenant_id) as tx:
        rows = await tx.sql.fetch(_LIST_OUTDATED, model, EMBEDDING_BATCH_SIZE + 1)
    if not (batch := rows[:EMBEDDING_BATCH_SIZE]):
        return False
    vectors = await runtime.embedder.embed(
        [embedding_text(title, description) for _, title, description in batch]
    )
    async with runtime.database.transaction(tenant_id) as tx:
        made = [(*row, model, vector.tolist()) for row, vector in zip(batch, vectors, strict=True)]
        await tx.sql.executemany(_SAVE_VECTOR, made)
        if more := len(rows) > EMBEDDING_BATCH_SIZE:
            await queue_embedding(tx)
    return more


async def _run_embedding_job(runtime: Runtime, tenant_id: UUID, _: UUID) -> None:
    await embed_outdated(runtime, tenant_id)


EMBED_TICKETS = Job("tickets.embed", _run_embedding_job, concurrency=1)


def strip_generic_words(query: str) -> str:
    return " ".join(_GENERIC_WORDS.sub(" ", query).split()) or query


async def embed_query(runtime: Runtime, tenant_id: UUID, text: str) -> QueryEmbedding:
    """Call it outside a transaction. It first embeds the tickets whose job has yet to run."""
    await embed_outdated(runtime, tenant_id)
    (vector,) = await runtime.embedder.embed([text])
    return QueryEmbedding(runtime.embedder.model, vector.tolist())


async def search_tickets(tx: Transaction, filters: TicketFilters, embedding: QueryEmbedding) -> list[Ticket]:
    """Those with all the words, then the closest. One too many shows that there are more."""
    worded = (await select_by_words(tx, filters)).order_by(col(Ticket.number).desc())
    found = {each.id: each for each in await tx.all(worded.limit(MAX_RESULTS + 1))}
    if len(found) <= MAX_RESULTS:
        nearest = await list_nearest_tickets(tx, embedding, replace(filters, search=""), MAX_RESULTS + 1)
        found |= {each.ticket.id: each.ticket for each in nearest if each.likeness >= MIN_SEARCH_SIMILARITY}
    return list(found.values())[: MAX_RESULTS + 1]


def duplicate_score(cosine: float, one: str, other: str) -> float:
    """The embedding model blurs codes and names, which shared words make up for."""
    ours, theirs = (set(_WORD.findall(text.casefold())) for text in (one, other))
    shared = len(ours & theirs) / min(len(ours), len(theirs)) if ours and theirs else cosine
    return min((1 - SHARED_WORDS_WEIGHT) * cosine + SHARED_WORDS_WEIGHT * shared, 1)


async def find_similar_tickets(
    runtime: Runtime,
    tenant_id: UUID,
    open_transaction: TransactionFactory,
    text: str,
    exclude_id: UUID | None = None,
) -> list[TicketMatch]:
    """Likely duplicates of a `gist`, the likeliest first. `reading` opens the transaction to look in."""
    embedding = await embed_query(runtime, tenant_id, text)
    async with open_transaction() as tx:
        nearest = await list_nearest_tickets(tx, embedding, TicketFilters(), MAX_DUPLICATE_CANDIDATES)
    others = [each for each in nearest if each.ticket.id != exclude_id]
    # Two reports of one fault differ most in their details, so titles get a say of their own.
    title, *titles = await runtime.embedder.embed(
        [text.partition("\n")[0], *(x.ticket.title for x in others)]
    )
    scored = []
    for each, its_title in zip(others, titles, strict=True):
        cosine = max(each.likeness, (each.likeness + float(title @ its_title)) / 2)
        scored.append(
            TicketMatch(each.ticket, duplicate_score(cosine, text, ticket_embedding_text(each.ticket)))
        )
    scored.sort(key=lambda each: (-each.likeness, each.ticket.number))
    return [each for each in scored if each.likeness >= MIN_DUPLICATE_SIMILARITY][:MAX_DUPLICATES]
