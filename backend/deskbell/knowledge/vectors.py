"""An entry's units with their vectors: making them, and keeping them in pgvector."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar
from uuid import UUID

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from deskbell.infra.codec import from_json
from deskbell.infra.database import Transaction
from deskbell.knowledge.entry import Content
from deskbell.knowledge.ranking import Unit, cut_units

if TYPE_CHECKING:
    from deskbell.infra.embeddings import Embeds

T = TypeVar("T")

# Half precision halves the table and the memory, and is finer than the quantized model's own error.
Halves = NDArray[np.float16]

# Small, so that the event loop and the other threads are never kept waiting for long.
UNITS_AT_ONCE = 64
ENTRIES_AT_ONCE = 50


class Embedded(Struct, frozen=True):
    model: str
    units: Sequence[Unit]
    vectors: Halves  # One row for each unit.


def in_batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def units_of(content: Content) -> list[Unit]:
    codes = [f"Error {content.error_code}"] if content.error_code else []
    return cut_units(content.title, content.text, [*content.questions, *codes])


async def embed_units(embedder: "Embeds", units: Sequence[Unit], earlier: Embedded | None = None) -> Embedded:
    """Embeds only the texts that the `earlier` version of the entry lacks."""
    known: dict[str, Halves] = {}
    if earlier and earlier.model == embedder.model:
        known = {unit.text: vector for unit, vector in zip(earlier.units, earlier.vectors, strict=True)}
    missing = list(dict.fromkeys(unit.text for unit in units if unit.text not in known))
    for texts in in_batches(missing, UNITS_AT_ONCE):
        known.update(zip(texts, (await embedder.embed(texts)).astype(np.float16), strict=True))
    return Embedded(embedder.model, units, np.stack([known[unit.text] for unit in units]))


async def embed_content(embedder: "Embeds", content: Content, earlier: Embedded | None = None) -> Embedded:
    return await embed_units(embedder, await asyncio.to_thread(units_of, content), earlier)


def unpack_vectors(sent: bytes, count: int) -> Halves:
    """Reads `halfvec_send`s end to end: each is two 16-bit fields of header, then big-endian halves."""
    return np.frombuffer(sent, ">f2").reshape(count, -1)[:, 2:].astype(np.float16)


_LOAD = """
    SELECT id, version, model, listed::text, sent FROM entries, LATERAL (
        SELECT
            json_agg(json_build_object('kind', kind, 'text', text, 'passage', passage) ORDER BY position),
            string_agg(halfvec_send(vector), '' ORDER BY position)
        FROM entry_units WHERE entry_id = entries.id
    ) AS units (listed, sent)
    WHERE id = ANY($1)
"""
_INSERT = """
    INSERT INTO entry_units (tenant_id, entry_id, position, kind, text, passage, vector)
    VALUES ($1, $2, $3, $4, $5, $6, $7::real[]::halfvec)
"""


async def load_vectors(tx: Transaction, ids: Sequence[UUID]) -> dict[tuple[UUID, int], Embedded]:
    """By id and version, so that no caller can pair one version's text with another's units."""
    loaded = {}
    for batch in in_batches(ids, ENTRIES_AT_ONCE):
        for entry_id, version, model, listed, sent in await tx.sql.fetch(_LOAD, batch):
            units = from_json(listed, list[Unit])
            loaded[entry_id, version] = Embedded(model, units, unpack_vectors(sent, len(units)))
    return loaded


async def store_vectors(tx: Transaction, entries: Mapping[UUID, Embedded]) -> None:
    await tx.sql.execute("DELETE FROM entry_units WHERE entry_id = ANY($1)", list(entries))
    await tx.sql.executemany(
        "UPDATE entries SET model = $2, unit_count = $3 WHERE id = $1",
        [(entry_id, embedded.model, len(embedded.units)) for entry_id, embedded in entries.items()],
    )
    rows = [
        ((tx.tenant_id, entry_id, position, unit.kind, unit.text, unit.passage), embedded.vectors[position])
        for entry_id, embedded in entries.items()
        for position, unit in enumerate(embedded.units)
    ]
    for batch in in_batches(rows, UNITS_AT_ONCE):
        await tx.sql.executemany(_INSERT, [(*columns, vector.tolist()) for columns, vector in batch])
