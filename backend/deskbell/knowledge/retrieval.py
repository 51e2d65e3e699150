"""Answering from a business's knowledge, curated first: error codes, then entries, then the broad index."""

import asyncio
from contextlib import suppress
from datetime import date
from typing import Literal
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from deskbell.infra.embeddings import Embedder, Vectors
from deskbell.infra.errors import Unavailable
from deskbell.infra.runtime import Runtime
from deskbell.knowledge.entry import ANY_SCOPE, Scope
from deskbell.knowledge.ranking import Decision, Outcome, build_index, decide
from deskbell.knowledge.ranking.calibration import Calibration, calibration_for
from deskbell.knowledge.ranking.passages import plain_text
from deskbell.knowledge.shelf import Shelf, shelf_for
from deskbell.tenants.business import Business

Match = Literal["error_code", "curated", "broad"]

MOST_HITS = 3
MOST_SHARING_A_CODE = 20


class Hit(Struct, frozen=True, kw_only=True):
    id: UUID
    key: str  # The import's own id, else `id` as text.
    title: str
    passage: str  # Plain text. Empty when the entry has no body.
    confidence: float
    signals: dict[str, float]  # Why it ranks where it does, for the owner.
    url: str | None
    tier: Match


class Found(Struct, frozen=True):
    outcome: Outcome
    confidence: float
    tier: Match | None  # How the first hit matched.
    hits: list[Hit]  # Best first, whatever the outcome.


async def search_knowledge(
    runtime: Runtime, business: Business, question: str, today: date, scope: Scope = ANY_SCOPE
) -> Found:
    """Searches what visitors may see as of `business.knowledge_version`: pass a Business just found."""
    return await search_shelf(runtime, await shelf_for(runtime, business, today, scope), question)


async def search_shelf(runtime: Runtime, shelf: Shelf, question: str) -> Found:
    if not shelf.entries or not question.strip():
        return Found("unknown", 0.0, None, [])
    settings, vector = runtime.settings, None
    calibration = calibration_for(settings.embedding_model, settings.embedding_calibration)
    with suppress(Unavailable):  # Words alone can still suggest.
        embedder = runtime.knowledge_embedder
        if isinstance(embedder, Embedder):  # One trip to a thread does both.
            return await asyncio.to_thread(
                lambda: _search(shelf, question, embedder.embed_blocking([question])[0], calibration)
            )
        (vector,) = await embedder.embed([question])
    return await asyncio.to_thread(_search, shelf, question, vector, calibration)


def _search(shelf: Shelf, question: str, vector: Vectors | None, calibration: Calibration | None) -> Found:
    by_code = _by_error_code(shelf, question, vector)
    ranked: list[Found] = []
    for tier, index in shelf.indexes.items():
        ranked.append(_found(shelf, decide(index, question, vector, calibration), tier))
        if by_code or ranked[-1].outcome == "answer":
            break
    lead = by_code or max(ranked, key=_strength)
    likeliest = sorted((hit for each in ranked for hit in each.hits), key=lambda hit: -hit.confidence)
    hits: dict[UUID, Hit] = {}
    for hit in (*(by_code.hits if by_code else lead.hits[:1]), *likeliest):
        hits.setdefault(hit.id, hit)
    return replace(lead, hits=list(hits.values())[:MOST_HITS])


def _strength(found: Found) -> tuple[bool, bool, float]:
    return found.outcome == "answer", found.outcome == "suggest", found.confidence


def _by_error_code(shelf: Shelf, question: str, vector: Vectors | None) -> Found | None:
    """One entry with the code is the answer. Several share the confidence, and the visitor chooses."""
    quoted = shelf.error_codes.quoted_in(question)[:MOST_SHARING_A_CODE]
    if not quoted:
        return None
    ranked = decide(build_index([shelf.entries[each].for_ranking() for each in quoted]), question, vector)
    share = 1 / len(quoted)
    hits = [replace(hit, confidence=share, signals={"exact error code": 1.0}) for hit in ranked.hits]
    return _found(shelf, Decision("answer" if len(quoted) == 1 else "suggest", share, hits), "error_code")


def _found(shelf: Shelf, decision: Decision, tier: Match) -> Found:
    hits = []
    for ranked in decision.hits:
        entry = shelf.entries[UUID(ranked.entry_id)].entry
        hits.append(
            Hit(
                id=entry.id,
                key=entry.key or str(entry.id),
                title=entry.content.title,
                # A known issue is found by its symptoms, but what the visitor needs is its remedy.
                passage=plain_text(entry.content.customer_remedy or entry.content.remedy) or ranked.passage,
                confidence=ranked.confidence,
                signals=ranked.signals,
                url=entry.url,
                tier=tier,
            )
        )
    return Found(decision.outcome, decision.confidence, tier, hits)
