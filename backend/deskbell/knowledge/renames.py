"""Recognises a file that was imported before under another name, so that its entries are not there twice."""

import re
from collections.abc import Collection, Sequence
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from deskbell.knowledge.import_merge import distinctive_text, is_rewritten
from deskbell.knowledge.readers.findings import ImportFindings
from deskbell.knowledge.readers.upload import file_format
from deskbell.knowledge.schemas import Entry, EntryContent, KnowledgeImport, Tier

# What people and browsers add to the name of a file's next version.
_VERSION_MARK = re.compile(
    r"\(\d+\)|\b(v|version|rev) ?\d+( \d+)*\b|(\b\d\d? ){0,2}\d{4,}( \d\d?\b){0,2}"
    r"|\b(copy( of)?|final|new|old|updated?|latest|revised|edited|renamed"
    r"|kopie|neu|copia|nuevo|copie|nouveau)\b"
)


class ImportedEntries(Struct, frozen=True):
    source: KnowledgeImport
    entries: Sequence[Entry]
    deleted_keys: Collection[str]


def could_be_renamed(earlier: KnowledgeImport, source: KnowledgeImport) -> bool:
    """One file of a folder does not replace the folder, and nothing replaces a website."""
    is_part = file_format(source.name) and not file_format(earlier.name)
    return not (earlier.id == source.id or earlier.url or earlier.is_under_way or is_part)


def find_renamed(
    name: str, findings: ImportFindings, imports: Sequence[ImportedEntries]
) -> ImportedEntries | None:
    """Finds an import whose answers are all in the findings, or half of them if it is an earlier version.

    Two branches' files can share most of their answers, so content alone never lets one overwrite another.
    """
    arriving = [found.content for found in findings.entries.values()]
    titles = {content.title for content in arriving}
    answers = {_fingerprint(each, each.audience, tier) for each in arriving for tier in get_args(Tier)}
    renamed, most = None, 0
    for earlier in imports:
        same = changed = lost = 0
        for entry in earlier.entries:
            if not (origin := entry.provenance) or origin.missing_as:
                continue
            if _fingerprint(entry.content, origin.audience, entry.tier) in answers:
                same += 1
            elif entry.content.title not in titles:
                lost += not is_rewritten(entry)
            elif not is_rewritten(entry):
                changed += 1
        if (changed or lost) and not _are_versions(earlier.source.name, name):
            continue
        if same > max(most, lost - changed) and same >= changed + lost:
            renamed, most = earlier, same
    return renamed


def _are_versions(*names: str) -> bool:
    """Whether names differ as "faq.csv" and "FAQ 2.xlsx" do, and not as "room 1.csv" and "room 2.csv"."""
    stems = (re.sub(r"\.\w+$", "", name.casefold()) for name in names)
    unmarked = (_VERSION_MARK.sub(" ", re.sub(r"[-_.\s]+", " ", stem)) for stem in stems)
    shorter, longer = sorted((re.findall(r"[^\W\d]+|\d+", stem) for stem in unmarked), key=len)
    return shorter == longer or (shorter == longer[:-1] and longer[-1].isdecimal())


def _fingerprint(content: EntryContent, audience: str, tier: Tier) -> tuple[str, ...]:
    """Leaves out a document's title where it can, as that may be its file name."""
    untitled = distinctive_text(content) if tier == "broad" else ""
    return untitled or f"{content.title}\n{content.text}", content.product, audience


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
