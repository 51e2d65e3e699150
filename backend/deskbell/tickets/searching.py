"""Finding tickets by what they mean as well as by their words. It needs no language model."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any, cast
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace
from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from deskbell.infra.database import Transaction
from deskbell.infra.runtime import Runtime
from deskbell.infra.words import find_ids
from deskbell.tickets.listing import TicketFilters, matching
from deskbell.tickets.tables import Ticket, TicketVector
from deskbell.tickets.vectors import embed_outdated, gist_of

MOST_FOUND = 100
MOST_FROM_THE_INDEX = 2000
ON_TOPIC = 0.45
CANDIDATES, MOST_DUPLICATES = 16, 5
SHARE_OF_WORDS, ALIKE = 0.2, 0.6

# "Refund complaints" are about refunds, and seldom call themselves complaints.
_ANY_TICKET = re.compile(
    r"\b(?:ticket|complaint|issue|problem|request|report|about|the|all)s?\b", re.IGNORECASE
)
# A code, or the start of a word, which stands in for its stem in any language.
_WORD = re.compile(r"\b(?:[a-z]*-?\d[\w-]*|\w{4,5})")

Reading = Callable[[], AbstractAsyncContextManager[Transaction]]


class Meaning(Struct, frozen=True):
    model: str
    vector: list[float]


class Match(Struct, frozen=True):
    ticket: Ticket
    likeness: float


def topic_of(query: str) -> str:
    return " ".join(_ANY_TICKET.sub(" ", query).split()) or query


async def meaning_of(runtime: Runtime, tenant_id: UUID, text: str) -> Meaning:
    """Call it outside a transaction. It first embeds the tickets whose job has yet to run."""
    await embed_outdated(runtime, tenant_id)
    (vector,) = await runtime.embedder.embed([text])
    return Meaning(runtime.embedder.model, vector.tolist())


async def _nearest(tx: Transaction, meaning: Meaning, filters: TicketFilters, count: int) -> list[Match]:
    """An exact scan, because an approximate index loses rows once it is filtered by tenant."""
    distance = cast(Any, TicketVector.vector).max_inner_product(meaning.vector).label("distance")
    query: Any = select(TicketVector.ticket_id, distance).filter_by(model=meaning.model)
    if filters != TicketFilters():
        allowed = (await matching(tx, filters)).with_only_columns(col(Ticket.id))
        query = query.where(col(TicketVector.ticket_id).in_(allowed))
    rows: Sequence[tuple[UUID, float]] = await tx.all(query.order_by(distance).limit(count))
    distances = dict(rows)
    tickets = await tx.all(select(Ticket).where(col(Ticket.id).in_(distances)))
    return sorted((Match(each, -distances[each.id]) for each in tickets), key=lambda each: -each.likeness)


async def _worded(tx: Transaction, filters: TicketFilters) -> SelectOfScalar[Ticket]:
    ids = await find_ids(tx, "tickets", filters.search, MOST_FROM_THE_INDEX)
    if len(ids) == MOST_FROM_THE_INDEX:  # The words are so common that a scan soon has enough.
        return await matching(tx, filters)
    return (await matching(tx, replace(filters, search=""))).where(col(Ticket.id).in_(ids))


async def search_tickets(tx: Transaction, filters: TicketFilters, meaning: Meaning) -> list[Ticket]:
    """Those with all the words, then the closest. One too many shows that there are more."""
    worded = (await _worded(tx, filters)).order_by(col(Ticket.number).desc())
    found = {each.id: each for each in await tx.all(worded.limit(MOST_FOUND + 1))}
    if len(found) <= MOST_FOUND:
        nearest = await _nearest(tx, meaning, replace(filters, search=""), MOST_FOUND + 1)
        found |= {each.ticket.id: each.ticket for each in nearest if each.likeness >= ON_TOPIC}
    return list(found.values())[: MOST_FOUND + 1]


def likeness(cosine: float, one: str, other: str) -> float:
    """The embedding model blurs codes and names, which shared words make up for."""
    ours, theirs = (set(_WORD.findall(text.casefold())) for text in (one, other))
    shared = len(ours & theirs) / min(len(ours), len(theirs)) if ours and theirs else cosine
    return min((1 - SHARE_OF_WORDS) * cosine + SHARE_OF_WORDS * shared, 1)


async def tickets_like(
    runtime: Runtime, tenant_id: UUID, reading: Reading, text: str, but: UUID | None = None
) -> list[Match]:
    """Likely duplicates of a `gist`, the likeliest first. `reading` opens the transaction to look in."""
    meaning = await meaning_of(runtime, tenant_id, text)
    async with reading() as tx:
        nearest = await _nearest(tx, meaning, TicketFilters(), CANDIDATES)
    others = [each for each in nearest if each.ticket.id != but]
    # Two reports of one fault differ most in their details, so titles get a say of their own.
    title, *titles = await runtime.embedder.embed(
        [text.partition("\n")[0], *(x.ticket.title for x in others)]
    )
    scored = []
    for each, its_title in zip(others, titles, strict=True):
        cosine = max(each.likeness, (each.likeness + float(title @ its_title)) / 2)
        scored.append(Match(each.ticket, likeness(cosine, text, gist_of(each.ticket))))
    scored.sort(key=lambda each: (-each.likeness, each.ticket.number))
    return [each for each in scored if each.likeness >= ALIKE][:MOST_DUPLICATES]
