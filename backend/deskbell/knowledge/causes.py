"""Finds the likely causes of a problem, keeping the text of internal entries from visitors."""

import re
from collections.abc import Sequence
from datetime import date
from uuid import UUID

from msgspec import Struct

from deskbell.database.transaction import Transaction
from deskbell.infra.text import truncate
from deskbell.knowledge.index_cache import get_index
from deskbell.knowledge.queries import list_entry_ids_by_name, load_entries, load_former_titles
from deskbell.knowledge.ranking.passages import plain_text, split_passages
from deskbell.knowledge.schemas import Entry, EntryContent, EntryKind, KnowledgeScope, is_in_effect
from deskbell.knowledge.search import KnowledgeHit, search_index
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business

_DESCRIPTIVE_HEADINGS = ("symptoms", "cause", "how to verify")
_INSTRUCTION_WORDS = re.compile(
    r"(?:^|[.:,] |\n|\b(?:please|then|just|first) )(?:\d\.|go|open|click|tap|press|choose|select|check|try"
    r"|use|turn|switch|sign|log|clear|re(?:set|start|load|fresh|install|move|try)|update|enter|set|change"
    r"|add|delete|make sure|ask|contact|call|email|wait|enable|disable|install|run|hold|unplug|visit"
    r"|follow|send)\s"
    r"|\byou(?: will|['’]ll)? (?:can|need|should|must|have to)\b",
    re.IGNORECASE,
)


class VisibleCause(Struct, frozen=True, omit_defaults=True):
    """The part of a cause that a visitor or an LLM may see. For an internal entry, the customer remedy."""

    title: str = ""
    cause: str = ""
    remedy: str = ""
    verification: str = ""
    note: str = ""
    """What is written of a known issue that has no remedy."""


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
    former_titles: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """What a runbook may call its entry, the present names first."""
        return str(self.entry_id), self.key, self.title, *self.former_titles


async def find_causes(
    runtime: Runtime, business: Business, problem: str, today: date, scope: KnowledgeScope
) -> list[Cause]:
    """Searches visible and internal entries for the problem's causes, likeliest first."""
    index = await get_index(runtime, business, today, scope, include_internal=True)
    found = await search_index(runtime, index, problem)
    entries = {hit.id: index.entries[hit.id].entry for hit in found.hits}
    former_titles = {}
    if edited := [entry.id for entry in entries.values() if entry.version > 1]:
        async with runtime.database.transaction(business.id) as tx:
            former_titles = await load_former_titles(tx, edited)
    return [_build_cause(hit, entries[hit.id], former_titles.get(hit.id, ())) for hit in found.hits]


async def find_entries_by_name(tx: Transaction, names: Sequence[str]) -> dict[str, list[Entry]]:
    """Maps each name to the entries that it means, by the same rule as `Cause.names`."""
    ids = await list_entry_ids_by_name(tx, names) if names else []
    former_titles = await load_former_titles(tx, ids)
    by_name: dict[str, list[Entry]] = {}
    for entry in await load_entries(tx, ids):
        own = (str(entry.id), entry.key or "", entry.content.title, *former_titles.get(entry.id, ()))
        for name in {each.casefold() for each in own}:
            by_name.setdefault(name, []).append(entry)
    return {name: by_name.get(name.casefold(), []) for name in names}


async def is_cause_current(runtime: Runtime, business: Business, cause: Cause, today: date) -> bool:
    """Whether its entry is unchanged and in effect. A case may wait for days before it uses a cause."""
    async with runtime.database.transaction(business.id) as tx:
        entries = await load_entries(tx, [cause.entry_id])
    return any(each.version == cause.version and is_in_effect(each.content, today) for each in entries)


def gives_instructions(text: str) -> bool:
    return bool(_INSTRUCTION_WORDS.search(text))


def _build_visible_cause(content: EntryContent, matched: str) -> VisibleCause:
    """An entry with no remedy may have one in its body. The passage that `matched` is often the symptom."""
    if content.audience != "visitor":
        return VisibleCause(remedy=plain_text(content.customer_remedy))
    remedy, note = plain_text(content.customer_remedy or content.remedy), ""
    if not remedy:
        body = split_passages(content.body)
        passages = [each.text for each in body if each.heading.casefold() not in _DESCRIPTIVE_HEADINGS]
        fixes = [text for text in passages if content.kind != "known_issue" or gives_instructions(text)]
        if fixes:
            remedy = matched if matched in fixes else fixes[0]
        elif passages:
            note = passages[-1]
    return VisibleCause(
        content.title, plain_text(content.cause), remedy, plain_text(content.verification), note
    )


def _build_cause(hit: KnowledgeHit, entry: Entry, former_titles: tuple[str, ...]) -> Cause:
    content = entry.content
    return Cause(
        entry_id=hit.id,
        version=entry.version,
        confidence=hit.confidence,
        told=_build_visible_cause(content, hit.passage),
        key=hit.key,
        title=content.title,
        kind=content.kind,
        error_code=content.error_code,
        product=content.product,
        feature=content.feature,
        category=content.category,
        escalate_when=truncate(content.escalate_when, 500),
        former_titles=former_titles,
    )
