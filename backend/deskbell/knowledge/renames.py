"""Recognises a file that was imported before under another name, so that its entries are not there twice."""

from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from deskbell.knowledge.import_merge import distinctive_text, is_rewritten
from deskbell.knowledge.readers.findings import ImportFindings
from deskbell.knowledge.readers.upload import file_format
from deskbell.knowledge.schemas import Entry, EntryContent, KnowledgeImport


class ImportedEntries(Struct, frozen=True):
    source: KnowledgeImport
    entries: Sequence[Entry]
    deleted_keys: Collection[str]


def could_be_renamed(earlier: KnowledgeImport, source: KnowledgeImport) -> bool:
    """One file of a folder does not replace the folder, and nothing replaces a website."""
    is_part = file_format(source.name) and not file_format(earlier.name)
    return not (earlier.id == source.id or earlier.url or earlier.is_under_way or is_part)


def find_renamed(findings: ImportFindings, imports: Sequence[ImportedEntries]) -> ImportedEntries | None:
    """Finds an import with half of its answers unchanged in the findings, and most of its entries there."""
    arriving = [found.content for found in findings.entries.values()]
    titles = {content.title for content in arriving}
    answers = {_fingerprint(content, content.audience) for content in arriving}
    renamed, most = None, 0
    for earlier in imports:
        same = changed = lost = 0
        for entry in earlier.entries:
            if not (origin := entry.provenance) or origin.missing_as:
                continue
            if _fingerprint(entry.content, origin.audience) in answers:
                same += 1
            elif entry.content.title not in titles:
                lost += not is_rewritten(entry)
            elif not is_rewritten(entry):
                changed += 1
        if same > max(most, lost - changed) and same >= changed + lost:
            renamed, most = earlier, same
    return renamed


def _fingerprint(content: EntryContent, audience: str) -> tuple[str, ...]:
    """Leaves out the title where it can, as a document may be titled by its file name."""
    return distinctive_text(content) or f"{content.title}\n{content.text}", content.product, audience


def rename_keys(earlier: ImportedEntries, name: str) -> ImportedEntries:
    """Gives an import's entries the keys that they have in a file of the new name."""
    old, new = (
        each[: -len(".zip")] if each.lower().endswith(".zip") else each
        for each in (earlier.source.name, name)
    )
    if file_format(old) and not file_format(new):
        new = f"{new}/{old}"
    taken = {*earlier.deleted_keys, *(entry.key for entry in earlier.entries)}

    def rename(key: str) -> str:
        renamed = new + key.removeprefix(old)
        return renamed if f"{key}#".startswith((f"{old}#", f"{old}/")) and renamed not in taken else key

    entries = [replace(entry, key=entry.key and rename(entry.key)) for entry in earlier.entries]
    return ImportedEntries(earlier.source, entries, set(map(rename, earlier.deleted_keys)))


def find_overlaps(findings: ImportFindings, imports: Sequence[ImportedEntries]) -> dict[str, list[str]]:
    """Maps the name of each import that has most of its titles in the findings to those titles."""
    titles = {found.content.title for found in findings.entries.values()}
    overlaps = {}
    for earlier in imports:
        shared = [entry.content.title for entry in earlier.entries if entry.content.title in titles]
        if 2 * len(shared) > len(earlier.entries):
            overlaps[earlier.source.name] = shared
    return overlaps
