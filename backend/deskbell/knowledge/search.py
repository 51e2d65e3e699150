"""Searches the knowledge base: error codes first, then curated entries, then the broad index."""

import asyncio
from contextlib import suppress
from datetime import date
from typing import Literal
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from deskbell.embeddings.local import LocalEmbedder
from deskbell.embeddings.schemas import Vectors
from deskbell.infra.errors import Unavailable
from deskbell.knowledge.index_cache import KnowledgeIndex, get_index
from deskbell.knowledge.ranking.calibration import Calibration, load_calibration
from deskbell.knowledge.ranking.index import RankingIndex
from deskbell.knowledge.ranking.passages import plain_text
from deskbell.knowledge.ranking.ranker import MAX_HITS, RankingOutcome, RankingResult, rank_entries
from deskbell.knowledge.schemas import ANY_SCOPE, KnowledgeScope
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business

MatchTier = Literal["error_code", "curated", "broad"]

MAX_ENTRIES_PER_ERROR_CODE = 20


class KnowledgeHit(Struct, frozen=True, kw_only=True):
    id: UUID
    key: str  # The import's own id, else `id` as text.
    title: str
    passage: str  # Plain text. Empty when the entry has no body.
    confidence: float
    signals: dict[str, float]  # Why it ranks where it does, for the owner.
    url: str | None
    tier: MatchTier


class KnowledgeResult(Struct, frozen=True):
    outcome: RankingOutcome
    confidence: float
    tier: MatchTier | None  # How the first hit matched.
    hits: list[KnowledgeHit]  # Best first, whatever the outcome.


async def search_knowledge(
    runtime: Runtime, business: Business, question: str, today: date, scope: KnowledgeScope = ANY_SCOPE
) -> KnowledgeResult:
    """Searches what visitors may see as of `business.knowledge_version`, so pass a fresh Business."""
    return await search_index(runtime, await get_index(runtime, business, today, scope), question)


async def search_index(runtime: Runtime, index: KnowledgeIndex, question: str) -> KnowledgeResult:
    if not index.entries or not question.strip():
        return KnowledgeResult("unknown", 0.0, None, [])
    settings = runtime.settings
    vector = None
    calibration = load_calibration(settings.embedding_model, settings.embedding_calibration)
    with suppress(Unavailable):  # Words alone can still suggest.
        embedder = runtime.knowledge_embedder
        if isinstance(embedder, LocalEmbedder):  # One trip to a thread does both.
            return await asyncio.to_thread(
                lambda: _search(index, question, embedder.embed_blocking([question])[0], calibration)
            )
        (vector,) = await embedder.embed([question])
    return await asyncio.to_thread(_search, index, question, vector, calibration)


def _search(
    index: KnowledgeIndex, question: str, vector: Vectors | None, calibration: Calibration | None
) -> KnowledgeResult:
    by_code = _search_by_error_code(index, question, vector)
    ranked: list[KnowledgeResult] = []
    for tier, tier_index in index.indexes.items():
        ranked.append(_build_result(index, rank_entries(tier_index, question, vector, calibration), tier))
        if by_code or ranked[-1].outcome == "answer":
            break
    lead = by_code or max(ranked, key=_result_sort_key)
    likeliest = sorted((hit for each in ranked for hit in each.hits), key=lambda hit: -hit.confidence)
    hits: dict[UUID, KnowledgeHit] = {}
    for hit in (*(by_code.hits if by_code else lead.hits[:1]), *likeliest):
        hits.setdefault(hit.id, hit)
    return replace(lead, hits=list(hits.values())[:MAX_HITS])


def _result_sort_key(found: KnowledgeResult) -> tuple[bool, bool, float]:
    return found.outcome == "answer", found.outcome == "suggest", found.confidence


def _search_by_error_code(
    index: KnowledgeIndex, question: str, vector: Vectors | None
) -> KnowledgeResult | None:
    """Answers with the one entry that has a quoted code. Several share the confidence and are suggested."""
    quoted = index.error_codes.find_quoted(question)[:MAX_ENTRIES_PER_ERROR_CODE]
    if not quoted:
        return None
    candidates = RankingIndex([index.entries[each].to_indexed_entry() for each in quoted])
    ranked = rank_entries(candidates, question, vector)
    share = 1 / len(quoted)
    hits = [replace(hit, confidence=share, signals={"exact error code": 1.0}) for hit in ranked.hits]
    outcome: RankingOutcome = "answer" if len(quoted) == 1 else "suggest"
    return _build_result(index, RankingResult(outcome, share, hits), "error_code")


def _build_result(index: KnowledgeIndex, decision: RankingResult, tier: MatchTier) -> KnowledgeResult:
    hits = []
    for ranked in decision.hits:
        entry = index.entries[UUID(ranked.entry_id)].entry
        hits.append(
            KnowledgeHit(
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
    return KnowledgeResult(decision.outcome, decision.confidence, tier, hits)
