"""Merges an import with its earlier entries. It never widens who sees an entry, nor undoes an edit."""

from collections.abc import Collection, Sequence
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from deskbell.infra.errors import Conflict
from deskbell.infra.text import join_words, truncate
from deskbell.knowledge.readers.findings import ImportFindings, ParsedEntry, document_of_key
from deskbell.knowledge.schemas import Entry, EntryContent, KnowledgeImportReport, Provenance

WIDEST_FIRST = {"status": ("published", "draft", "unpublished"), "audience": ("visitor", "internal")}
# Reviewing or hiding an entry, or adding a way of asking for it, does not make its text the owner's own.
_METADATA_FIELDS = {"status", "audience", "validation", "reviewed_on", "owner", "questions"}
_MIN_ENTRIES_TO_COMPARE = 3
_MIN_DISTINCTIVE_TEXT_LENGTH = 20  # Many unrelated entries say just "Yes."


class KnowledgeImportPlan(Struct, frozen=True):
    entries: list[Entry]  # The new versions.
    report: KnowledgeImportReport


def merge_entry(entry: Entry, found: ParsedEntry) -> Entry:
    """Merges an entry with what its source now says. Returns it unchanged, or its next version."""
    origin = entry.provenance
    assert origin
    incoming = found.content
    current = replace(entry.content, status=origin.missing_as or entry.content.status)
    kept = {name: getattr(current, name) for name in origin.edited}
    for name, widths in WIDEST_FIRST.items():
        ours = getattr(current, name)
        theirs = getattr(incoming, name)
        # A source that only repeats itself does not take back what a person has published since.
        kept[name] = ours if theirs == getattr(origin, name) else max(ours, theirs, key=widths.index)
    content = replace(incoming, **kept)
    provenance = Provenance(incoming.status, incoming.audience, origin.edited)
    if (content, provenance, found.key, found.tier) == (entry.content, origin, entry.key, entry.tier):
        return entry
    return replace(entry.revised(content, provenance), key=found.key, tier=found.tier)


def withdraw_entry(entry: Entry) -> Entry:
    """Unpublishes an entry that its source has lost, and remembers its status in case it comes back."""
    origin = entry.provenance
    assert origin
    if origin.missing_as or is_rewritten(entry):
        return entry
    return entry.revised(
        replace(entry.content, status="unpublished"), replace(origin, missing_as=entry.content.status)
    )


def plan_import(
    import_id: UUID,
    findings: ImportFindings,
    existing: Sequence[Entry],
    deleted: Collection[str],
    as_drafts: bool,
) -> KnowledgeImportPlan:
    """Works out an import's changes, given its `existing` entries and the keys that users `deleted`."""
    arriving = {key: found for key, found in findings.entries.items() if key not in deleted}
    unreached = set(findings.unreached)
    in_reach = [
        each for each in existing if each.key in arriving or document_of_key(each.key or "") not in unreached
    ]
    matched, gone = _match_entries(in_reach, arriving)

    added = [_new_entry(import_id, found, as_drafts) for key, found in arriving.items() if key not in matched]
    merged = [(entry, merge_entry(entry, arriving[key])) for key, entry in matched.items()]
    # A page that was not read may hold the only link to others, so what is missing need not be gone.
    withdrawn = [] if unreached else [(entry, withdraw_entry(entry)) for entry in gone]

    notes = {
        "Kept hidden, as an import never shows more than before": [
            new.content.title for old, new in merged if _is_kept_hidden(old, new)
        ],
        "Kept as edited here": [entry.content.title for entry in in_reach if is_rewritten(entry)],
        "Not found, but kept, as part of the site was not read": [
            entry.content.title for entry in gone if unreached and entry.content.status == "published"
        ],
        "Left out, as deleted here": [
            found.content.title for key, found in findings.entries.items() if key in deleted
        ],
    }
    updated = sum(new.content != old.content for old, new in merged)
    report = KnowledgeImportReport(
        added=len(added),
        updated=updated,
        unchanged=len(merged) - updated,
        unpublished=sum(new.content != old.content for old, new in withdrawn),
        notes=[f"{note}: {format_sample(titles)}." for note, titles in notes.items() if titles]
        + findings.notes,
    )
    return KnowledgeImportPlan([*added, *(new for old, new in merged + withdrawn if new is not old)], report)


def is_rewritten(entry: Entry) -> bool:
    return bool(entry.provenance and entry.provenance.edited - _METADATA_FIELDS)


def _is_kept_hidden(old: Entry, new: Entry) -> bool:
    """Whether the source has just asked for a status or an audience that the entry did not get."""
    return any(
        getattr(new.provenance, name) not in (getattr(old.provenance, name), getattr(new.content, name))
        for name in WIDEST_FIRST
    )


def check_same_source(name: str, findings: ImportFindings, existing: Sequence[Entry]) -> None:
    """Rejects an unrelated file with an earlier import's name, which would replace that one's entries."""
    arriving = {
        text
        for found in findings.entries.values()
        for text in (found.content.title, found.content.text)
        if text
    }
    if len(existing) >= _MIN_ENTRIES_TO_COMPARE and not any(
        each.content.title in arriving or each.content.text in arriving for each in existing
    ):
        raise Conflict(
            f"{name} shares no title or text with the earlier import of that name. "
            "Rename it to keep both, or remove the earlier import first."
        )


def format_sample(names: Sequence[str]) -> str:
    more = [f"{len(names) - 3:,} more"] if len(names) > 3 else []
    return join_words([*(f"“{truncate(name, 60)}”" for name in names[:3]), *more])


def _new_entry(import_id: UUID, found: ParsedEntry, as_drafts: bool) -> Entry:
    given = found.content
    return Entry(
        content=replace(given, status="draft") if as_drafts and given.status == "published" else given,
        tier=found.tier,
        import_id=import_id,
        key=found.key,
        provenance=Provenance(given.status, given.audience),
    )


def distinctive_text(content: EntryContent) -> str:
    return content.text if len(content.text) >= _MIN_DISTINCTIVE_TEXT_LENGTH else ""


def _match_entries(
    existing: Sequence[Entry], arriving: dict[str, ParsedEntry]
) -> tuple[dict[str, Entry], list[Entry]]:
    """Pairs existing with arriving entries, and returns the pairs and the existing ones left over.

    It goes by id, then text, then title: a new heading changes an id, and must not unhide an entry.
    """
    matched = {entry.key: entry for entry in existing if entry.key in arriving}
    left = {entry.id: entry for entry in existing if entry.key not in arriving}
    for trait in (distinctive_text, lambda content: content.title):
        by_trait = {trait(entry.content): entry for entry in left.values() if trait(entry.content)}
        for key, found in arriving.items():
            if key not in matched and (entry := by_trait.pop(trait(found.content), None)):
                matched[key] = left.pop(entry.id)
    return matched, list(left.values())
