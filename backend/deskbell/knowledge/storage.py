"""Reading and writing entries' rows. Text and vectors are written together, so they cannot disagree."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from uuid import UUID

from deskbell.infra.codec import from_json, to_json
from deskbell.infra.database import Database, Transaction
from deskbell.infra.errors import TooLarge
from deskbell.infra.text import shortened
from deskbell.knowledge.entry import MAX_BODY, MAX_ENTRIES, MAX_TOTAL_TEXT, MAX_UNITS, Entry
from deskbell.knowledge.vectors import ENTRIES_AT_ONCE, Embedded, in_batches, store_vectors

VERSIONS_KEPT = 100
MAX_REASON = 500

_LOAD = """
    SELECT row_to_json(entry)::text FROM (
        SELECT id, version, content, tier, import_id, key, provenance, updated_at
        FROM entries WHERE id = ANY($1)
    ) AS entry
"""
_SAVE = """
    INSERT INTO entries (
        tenant_id, id, import_id, key, created_at, updated_at, version, content, tier, provenance,
        title, kind, status, audience, stale_on, size, words
    )
    VALUES ($1, $2, $3, $4, $5, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, to_tsvector('english', $16))
    ON CONFLICT (tenant_id, id) DO UPDATE SET
        (key, updated_at, version, content, tier, provenance,
            title, kind, status, audience, stale_on, size, words)
        = ($4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, excluded.words)
"""
_RECORD_VERSION = f"""
    WITH forgotten AS (DELETE FROM entry_versions WHERE entry_id = $2 AND number <= $3 - {VERSIONS_KEPT})
    INSERT INTO entry_versions (tenant_id, entry_id, number, content, author, reason, created_at)
    VALUES ($1, $2, $3, $4, $5, $6, $7)
"""


@asynccontextmanager
async def changing_knowledge(database: Database, tenant_id: UUID) -> AsyncIterator[Transaction]:
    """The transaction for any change to entries: one at a time in a business, and seen by its next search."""
    async with database.transaction(tenant_id) as tx, changing_knowledge_in(tx):
        yield tx


@asynccontextmanager
async def changing_knowledge_in(tx: Transaction) -> AsyncIterator[None]:
    await tx.sql.execute("SELECT pg_advisory_xact_lock(4, hashtext($1))", tx.tenant_id.hex)
    yield
    # Last, so that a long import does not hold the business's own row.
    await tx.sql.execute(
        "UPDATE tenants SET knowledge_version = knowledge_version + 1 WHERE id = $1", tx.tenant_id
    )


async def load_entries(tx: Transaction, ids: Sequence[UUID]) -> list[Entry]:
    return [
        from_json(row[0], Entry)
        for batch in in_batches(ids, ENTRIES_AT_ONCE)
        for row in await tx.sql.fetch(_LOAD, batch)
    ]


async def save_entries(
    tx: Transaction, entries: Sequence[Entry], vectors: Mapping[UUID, Embedded], author: str, reason: str
) -> None:
    """Stores each as a new version. One with no `vectors` keeps its own, so its text must be the same."""
    trail = shortened(author, MAX_REASON), shortened(reason, MAX_REASON)
    for batch in in_batches(entries, ENTRIES_AT_ONCE):
        await tx.sql.executemany(_SAVE, [(tx.tenant_id, *_columns(entry)) for entry in batch])
        await tx.sql.executemany(
            _RECORD_VERSION,
            [
                (tx.tenant_id, each.id, each.version, to_json(each.content), *trail, each.updated_at)
                for each in batch
            ],
        )
        await store_vectors(tx, {entry.id: vectors[entry.id] for entry in batch if entry.id in vectors})
    await check_room(tx)


def _columns(entry: Entry) -> tuple[object, ...]:
    content = entry.content
    words = "\n".join([content.title, content.error_code, content.source, content.text, *content.questions])
    return (
        *(
            entry.id,
            entry.import_id,
            entry.key,
            entry.updated_at,
            entry.version,
            to_json(content),
            entry.tier,
        ),
        entry.provenance and to_json(entry.provenance),
        *(content.title, content.kind, content.status, content.audience, entry.stale_on, content.size),
        words[:MAX_BODY],  # A tsvector holds at most a megabyte.
    )


async def check_room(tx: Transaction, more_entries: int = 0, more_characters: int = 0) -> None:
    query = "SELECT count(*), coalesce(sum(size), 0), coalesce(sum(unit_count), 0) FROM entries"
    ((entries, characters, units),) = await tx.sql.fetch(query)
    check_limits(entries + more_entries, characters + more_characters, units)


def check_limits(entries: int = 0, characters: int = 0, units: int = 0) -> None:
    for amount, most, what in (
        (entries, MAX_ENTRIES, "entries"),
        (characters, MAX_TOTAL_TEXT, "characters"),
        (units, MAX_UNITS, "titles, phrasings, passages and sentences"),
    ):
        if amount > most:
            raise TooLarge(f"A knowledge base holds at most {most:,} {what}. Delete some entries first.")
