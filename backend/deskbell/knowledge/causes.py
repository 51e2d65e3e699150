"""Finds the likely causes of a problem, keeping the text of internal entries from visitors."""

from datetime import date
from uuid import UUID

from msgspec import Struct

from deskbell.infra.text import truncate
from deskbell.knowledge.index_cache import get_index
from deskbell.knowledge.queries import load_entries
from deskbell.knowledge.ranking.passages import plain_text
from deskbell.knowledge.schemas import Entry, EntryKind, KnowledgeScope, is_in_effect
from deskbell.knowledge.search import KnowledgeHit, search_index
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business


class VisibleCause(Struct, frozen=True, omit_defaults=True):
    """The part of a cause that a visitor or an LLM may see. For an internal entry, the customer remedy."""

    title: str = ""
    cause: str = ""
    remedy: str = ""
    verification: str = ""


class Cause(Struct, frozen=True, kw_only=True):
    entry_id: UUID
    version: int = 0
    confidence: float
    told: VisibleCause
    # The rest is for staff and for matching.
    key: str
    title: str
    kind: EntryKind
    error_code: str
    product: str
    feature: str
    category: str
    escalate_when: str


async def find_causes(
    runtime: Runtime, business: Business, problem: str, today: date, scope: KnowledgeScope
) -> list[Cause]:
    """Searches visible and internal entries for the problem's causes, likeliest first."""
    index = await get_index(runtime, business, today, scope, include_internal=True)
    found = await search_index(runtime, index, problem)
    return [_build_cause(hit, index.entries[hit.id].entry) for hit in found.hits]


async def is_cause_current(runtime: Runtime, business: Business, cause: Cause, today: date) -> bool:
    """Whether its entry is unchanged and in effect. A case may wait for days before it uses a cause."""
    async with runtime.database.transaction(business.id) as tx:
        entries = await load_entries(tx, [cause.entry_id])
    return any(each.version == cause.version and is_in_effect(each.content, today) for each in entries)


def _build_cause(hit: KnowledgeHit, entry: Entry) -> Cause:
    content = entry.content
    visible = (
        VisibleCause(content.title, plain_text(content.cause), hit.passage, plain_text(content.verification))
        if content.audience == "visitor"
        else VisibleCause(remedy=plain_text(content.customer_remedy))
    )
    return Cause(
        entry_id=hit.id,
        version=entry.version,
        confidence=hit.confidence,
        told=visible,
        key=hit.key,
        title=content.title,
        kind=content.kind,
        error_code=content.error_code,
        product=content.product,
        feature=content.feature,
        category=content.category,
        escalate_when=truncate(content.escalate_when, 500),
    )
