"""Embeds tickets in the background, searches them by words and meaning, and finds duplicates."""

import re
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from uuid import UUID

from msgspec.structs import replace

from deskbell.database.transaction import Transaction
from deskbell.infra.settings import LOCAL_EMBEDDING_MODEL
from deskbell.jobs.queue import Job
from deskbell.runtime import Runtime
from deskbell.tickets import queries
from deskbell.tickets.queries import TicketMatch
from deskbell.tickets.schemas import MAX_EMBEDDED_LENGTH, QueryEmbedding, TicketFilters
from deskbell.tickets.tables import Ticket

EMBEDDING_BATCH_SIZE = 100
MAX_RESULTS = 100
MIN_SEARCH_SIMILARITY = 0.45
MAX_DUPLICATE_CANDIDATES = 16
MAX_DUPLICATES = 5
MIN_DUPLICATE_SIMILARITY = 0.6
SHARED_WORDS_WEIGHT = 0.2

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
    """Marks a locked ticket's vector as outdated. Call it before saving the changed text."""
    ticket.embedded_with = ""
    await queue_embedding(tx)


async def queue_embedding(tx: Transaction) -> None:
    await EMBED_TICKETS.enqueue(tx, tx.tenant_id)


async def embed_outdated(runtime: Runtime, tenant_id: UUID, _: UUID | None = None) -> None:
    """Embeds a batch of the newest tickets that lack a current vector, and queues a job for any others."""
    async with runtime.database.transaction(tenant_id) as tx:
        rows = await queries.list_unembedded(tx, LOCAL_EMBEDDING_MODEL, EMBEDDING_BATCH_SIZE + 1)
    if not (batch := rows[:EMBEDDING_BATCH_SIZE]):
        return
    vectors = await runtime.embedder.embed([embedding_text(title, body) for _, title, body in batch])
    async with runtime.database.transaction(tenant_id) as tx:
        await queries.save_vectors(tx, LOCAL_EMBEDDING_MODEL, batch, [each.tolist() for each in vectors])
        if len(rows) > EMBEDDING_BATCH_SIZE:
            await queue_embedding(tx)


EMBED_TICKETS = Job("tickets.embed", embed_outdated, concurrency=1)


def strip_generic_words(query: str) -> str:
    return " ".join(_GENERIC_WORDS.sub(" ", query).split()) or query


async def embed_query(runtime: Runtime, tenant_id: UUID, text: str) -> QueryEmbedding:
    """Call it outside a transaction. It first embeds the tickets whose job has yet to run."""
    await embed_outdated(runtime, tenant_id)
    (vector,) = await runtime.embedder.embed([text])
    return QueryEmbedding(runtime.embedder.model, vector.tolist())


async def search_tickets(tx: Transaction, filters: TicketFilters, embedding: QueryEmbedding) -> list[Ticket]:
    """Returns tickets with all the words, then the closest. One over MAX_RESULTS means there are more."""
    found = {each.id: each for each in await queries.list_tickets_by_words(tx, filters, MAX_RESULTS + 1)}
    if len(found) <= MAX_RESULTS:
        filters = replace(filters, search="")
        nearest = await queries.list_nearest_tickets(tx, embedding, filters, MAX_RESULTS + 1)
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
    """Returns likely duplicates of an `embedding_text`, the likeliest first."""
    embedding = await embed_query(runtime, tenant_id, text)
    async with open_transaction() as tx:
        nearest = await queries.list_nearest_tickets(tx, embedding, TicketFilters(), MAX_DUPLICATE_CANDIDATES)
    others = [each for each in nearest if each.ticket.id != exclude_id]
    # Two reports of one fault differ most in their details, so titles get a say of their own.
    titles = [text.partition("\n")[0], *(each.ticket.title for each in others)]
    title_vector, *other_vectors = await runtime.embedder.embed(titles)
    scored = []
    for each, vector in zip(others, other_vectors, strict=True):
        cosine = max(each.likeness, (each.likeness + float(title_vector @ vector)) / 2)
        score = duplicate_score(cosine, text, ticket_embedding_text(each.ticket))
        scored.append(TicketMatch(each.ticket, score))
    scored.sort(key=lambda each: (-each.likeness, each.ticket.number))
    return [each for each in scored if each.likeness >= MIN_DUPLICATE_SIMILARITY][:MAX_DUPLICATES]
