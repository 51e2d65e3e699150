"""The entries and notes that reading a file or a website yields."""

import re
from hashlib import sha256

from msgspec import Struct

from deskbell.infra.errors import BadInput, TooLarge
from deskbell.knowledge.schemas import (
    MAX_ENTRIES,
    MAX_KEY_LENGTH,
    MAX_TOTAL_CHARACTERS,
    EntryContent,
    Tier,
    WebsiteDetails,
)

MAX_NOTES = 100

# "Private lessons" and "Internal doors" are subjects, so such a word counts only alone or with one of these.
_DOCUMENT_WORDS = (
    "(only|use|use only|notes?|docs?|documents?|faqs?|wiki|pages|handbook|manual|procedures|runbooks|kb"
    "|memos?|polic(y|ies)|prices|pricing|price list|costs|rates|guide|guidelines|info|information)"
)
_INTERNAL_NAME = re.compile(
    rf"(internal|intern|interne|interno|private|confidential)( {_DOCUMENT_WORDS})?"
    rf"|staff {_DOCUMENT_WORDS}|{_DOCUMENT_WORDS} internal|.* (confidential|(staff|internal) only)"
)
_DRAFT_NAME = re.compile("drafts?|unpublished")
_HIDING_NAMES = (("audience", "internal", _INTERNAL_NAME), ("status", "draft", _DRAFT_NAME))


class NoTextError(BadInput):
    """A file has no text. That fails a single upload, but is only noted in a folder or on a site."""


class ParsedEntry(Struct, frozen=True):
    key: str  # The same on every import: a row's id, else `document#heading`.
    content: EntryContent
    tier: Tier


class ImportFindings(Struct):
    entries: dict[str, ParsedEntry] = {}
    notes: list[str] = []  # What was left out, for the owner to check.
    unreached: list[str] = []  # Documents that could not be read this time. With any, no entry is withdrawn.
    details: WebsiteDetails | None = None
    size: int = 0
    hidden: dict[str, str] = {}  # The default audience and status in the file being read.

    def begin_file(self, path: str, sheet: str = "") -> None:
        """Hides the next entries by default if their folder, file or sheet is named like "Internal"."""
        self.hidden = {}
        for part in (*re.sub(r"\.\w+$", "", path).split("/"), sheet):
            for field, value, names in _HIDING_NAMES:
                if names.fullmatch(" ".join(re.findall(r"[^\W\d_]+", part.casefold()))):
                    self.hidden[field] = value
                    self.note(f"Entries in {part!r} are marked {value}, unless they give their own {field}.")

    def add(self, found: ParsedEntry) -> None:
        if len(found.key) > MAX_KEY_LENGTH:
            raise BadInput(f"The id is longer than {MAX_KEY_LENGTH} characters.")
        if found.key in self.entries:
            raise BadInput(f"The id {found.key!r} is used twice. Give each entry its own.")
        self.entries[found.key] = found
        self.size += found.content.size
        check_import_size(self.size, len(self.entries))

    def note(self, text: str) -> None:
        if len(self.notes) < MAX_NOTES and text not in self.notes:
            self.notes.append(text)
            if len(self.notes) == MAX_NOTES:
                self.notes.append("Further notes are not shown.")

    def unique_key(self, document: str, heading: str, text: str) -> str:
        """Makes a key from a heading. Equal headings are told apart by their text, then by their order."""
        words = "-".join(re.findall(r"\w+", heading.casefold()))[:80]
        key = f"{document}#{words}" if heading else document
        if key in self.entries:
            key = f"{document}#{words}-{short_digest(text)}"
        return f"{key}-{len(self.entries)}" if key in self.entries else key


def check_import_size(size: int, entries: int = 0) -> None:
    if entries > MAX_ENTRIES or size > MAX_TOTAL_CHARACTERS:
        raise TooLarge(
            f"An import holds at most {MAX_ENTRIES:,} entries and {MAX_TOTAL_CHARACTERS:,} characters."
        )


def short_digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:8]


def document_of_key(key: str) -> str:
    return key.partition("#")[0]
