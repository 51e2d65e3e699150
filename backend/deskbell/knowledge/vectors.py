"""Splits an entry into search units and embeds them."""

import asyncio
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from deskbell.knowledge.ranking.passages import SearchUnit, split_units
from deskbell.knowledge.schemas import EntryContent

if TYPE_CHECKING:
    from deskbell.embeddings.schemas import Embedder


T = TypeVar("T")

# Half precision halves the table and the memory, and is finer than the quantized model's own error.
HalfVectors = NDArray[np.float16]

# Small, so that the event loop and the other threads are never kept waiting for long.
UNIT_BATCH_SIZE = 64
ENTRY_BATCH_SIZE = 50


class EntryVectors(Struct, frozen=True):
    model: str
    units: Sequence[SearchUnit]
    vectors: HalfVectors  # One row for each unit.


def in_batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


async def embed_content(
    embedder: "Embedder", content: EntryContent, earlier: EntryVectors | None = None
) -> EntryVectors:
    """Embeds an entry's units, reusing the vectors of its `earlier` version where the text is the same."""
    codes = [f"Error {content.error_code}"] if content.error_code else []
    units = await asyncio.to_thread(split_units, content.title, content.text, [*content.questions, *codes])
    known: dict[str, HalfVectors] = {}
    if earlier and earlier.model == embedder.model:
        known = {unit.text: vector for unit, vector in zip(earlier.units, earlier.vectors, strict=True)}
    missing = list(dict.fromkeys(unit.text for unit in units if unit.text not in known))
    for texts in in_batches(missing, UNIT_BATCH_SIZE):
        known.update(zip(texts, (await embedder.embed(texts)).astype(np.float16), strict=True))
    return EntryVectors(embedder.model, units, np.stack([known[unit.text] for unit in units]))
