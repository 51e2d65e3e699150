"""Knowledge entries and imports as structs, their limits, and the rule for who may see an entry."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import date, datetime, timedelta
from typing import Annotated, Any, Literal
from uuid import UUID

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from deskbell.conversations.schemas import AnswerSource
from deskbell.infra import clock
from deskbell.infra.errors import BadInput
from deskbell.infra.ids import new_id

EntryKind = Literal[
    "overview",
    "feature",
    "faq",
    "troubleshooting",
    "known_issue",
    "error_code",
    "runbook",
    "resolution_procedure",
    "operations",
    "component",
    "dependency",
    "decision",
    "glossary",
]
EntryStatus = Literal["draft", "published", "unpublished"]
Audience = Literal["visitor", "internal"]
Validation = Literal["unvalidated", "validated"]
Tier = Literal["curated", "broad"]
ImportState = Literal["waiting", "reading", "embedding", "done", "failed"]

MAX_ENTRIES = 10_000
MAX_TOTAL_CHARACTERS = 10_000_000
MAX_UNITS = 200_000
MAX_TITLE_LENGTH = 500
MAX_BODY_LENGTH = 100_000
MAX_PHRASINGS = 1_000
MAX_KEY_LENGTH = 500
MAX_SEARCH_LENGTH = 200
MAX_REASON_LENGTH = 500
MAX_QUESTION_LENGTH = 500
MAX_UNANSWERED_QUESTIONS = 1000
MAX_RATED_DOWN_LISTED = 1000
STALE_AFTER = timedelta(days=365)

ShortText = Annotated[str, Meta(max_length=200)]
LongText = Annotated[str, Meta(max_length=10_000)]
Phrasing = Annotated[str, Meta(max_length=2_000)]

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\ufeff\ud800-\udfff]")


class EntryContent(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Everything that one version of an entry holds."""

    title: Annotated[str, Meta(min_length=1, max_length=MAX_TITLE_LENGTH)]
    body: Annotated[str, Meta(max_length=MAX_BODY_LENGTH)] = ""  # Markdown.
    questions: Annotated[tuple[Phrasing, ...], Meta(max_length=MAX_PHRASINGS)] = ()  # Other ways of asking.
    kind: EntryKind = "faq"

    symptoms: LongText = ""
    error_code: ShortText = ""
    cause: LongText = ""
    remedy: LongText = ""
    verification: LongText = ""
    escalate_when: LongText = ""  # For staff, whatever the audience.
    customer_remedy: LongText = ""  # What a visitor may be told when an internal entry steers a diagnosis.

    status: EntryStatus = "published"
    audience: Audience = "visitor"
    effective_on: date | None = None
    product: ShortText = ""
    feature: ShortText = ""
    category: ShortText = ""
    validation: Validation = "unvalidated"
    owner: ShortText = ""
    reviewed_on: date | None = None
    source: Annotated[str, Meta(max_length=2_000)] = ""  # A file's name or a page's URL.

    @property
    def text(self) -> str:
        """The Markdown that is searched and shown."""
        sections = {
            "Symptoms": self.symptoms,
            "Cause": self.cause,
            "Remedy": self.customer_remedy or self.remedy,
            "How to verify": self.verification,
        }
        parts = [self.body, *(f"## {heading}\n\n{text}" for heading, text in sections.items() if text)]
        return "\n\n".join(filter(None, parts))

    @property
    def answer_field(self) -> str:
        """The name of the field that a visitor is answered from."""
        return "customer_remedy" if self.customer_remedy else "remedy" if self.remedy else "body"

    @property
    def size(self) -> int:
        return len(self.title) + len(self.text) + sum(map(len, self.questions))

    def differing_fields(self, other: "EntryContent") -> set[str]:
        return {name for name in self.__struct_fields__ if getattr(self, name) != getattr(other, name)}


class Provenance(Struct, frozen=True):
    """What an entry's source last said and what was edited since, for merging the next import."""

    status: EntryStatus  # As the source last gave it, like `audience`.
    audience: Audience
    edited: frozenset[str] = frozenset()  # The fields that a person has changed since.
    missing_as: EntryStatus | None = None  # While its source lacks it: the status to come back with.


class Entry(Struct, frozen=True, kw_only=True):
    content: EntryContent
    id: UUID = field(default_factory=new_id)
    version: int = 1
    tier: Tier = "curated"
    import_id: UUID | None = None  # None when written in the editor, like `key` and `provenance`.
    key: str | None = None
    provenance: Provenance | None = None
    updated_at: datetime = field(default_factory=clock.now)

    @property
    def url(self) -> str | None:
        return self.content.source if self.content.source.startswith(("https://", "http://")) else None

    @property
    def stale_on(self) -> date | None:
        """The day a published entry goes stale: a year after its last review, or else its last change."""
        if self.content.status != "published":
            return None
        return min(self.content.reviewed_on or self.updated_at.date(), date.max - STALE_AFTER) + STALE_AFTER

    def is_stale(self, today: date) -> bool:
        return self.stale_on is not None and self.stale_on <= today

    def revised(self, content: EntryContent, provenance: Provenance | None) -> "Entry":
        return replace(
            self, content=content, provenance=provenance, version=self.version + 1, updated_at=clock.now()
        )

    def edited(self, content: EntryContent) -> "Entry":
        """Returns the next version as a user's edit. No import will overwrite the fields that differ."""
        names = content.differing_fields(self.content)
        origin = self.provenance
        if origin and origin.missing_as and "status" in names:
            origin = replace(origin, missing_as=content.status)
        return self.revised(content, origin and replace(origin, edited=origin.edited | names))


class KnowledgeScope(Struct, frozen=True):
    """What a conversation is about. A part left empty, here or on an entry, rules nothing out."""

    product: ShortText = ""
    feature: ShortText = ""
    category: ShortText = ""

    def covers(self, content: EntryContent) -> bool:
        pairs = (
            (self.product, content.product),
            (self.feature, content.feature),
            (self.category, content.category),
        )
        return all(not ours or not theirs or ours.casefold() == theirs.casefold() for ours, theirs in pairs)


ANY_SCOPE = KnowledgeScope()


def is_visible(content: EntryContent, today: date, scope: KnowledgeScope = ANY_SCOPE) -> bool:
    """Whether a visitor may see an entry. This is the only rule for that. `today` is the business's."""
    return content.audience == "visitor" and is_in_effect(content, today, scope)


def is_in_effect(content: EntryContent, today: date, scope: KnowledgeScope = ANY_SCOPE) -> bool:
    """Whether an entry may steer a diagnosis, whatever its audience."""
    return (
        content.status == "published"
        and (content.effective_on is None or content.effective_on <= today)
        and scope.covers(content)
    )


def parse_content(fields: Mapping[str, Any]) -> EntryContent:
    """Normalizes and validates an entry's fields, from a form or an import."""
    normalized = {name: _normalize_value(value) for name, value in fields.items()}
    try:
        return msgspec.convert(normalized, EntryContent)
    except msgspec.ValidationError as error:
        problem, _, name = str(error).partition(" - at `$.")
        raise BadInput(f"{name.rstrip('`')}: {problem}" if name else problem) from None


def normalize_text(text: str) -> str:
    lines = unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text)).replace("\u00a0", " ").splitlines()
    return "\n".join(line.rstrip() for line in lines).strip()


def _normalize_value(value: object) -> object:
    if isinstance(value, list | tuple):
        return [tidy for each in value if (tidy := _normalize_value(each))]
    return normalize_text(value) if isinstance(value, str) else value


class WebsiteOffer(Struct, frozen=True, kw_only=True):
    name: str
    price: str
    currency: str
    minutes: int | None


class WebsiteDetails(Struct, frozen=True, kw_only=True):
    """What a website says of the business outside its entries, as it is written there."""

    offers: list[WebsiteOffer] = []
    hours: list[str] = []
    address: str = ""
    phone: str = ""
    linked_phone: str = ""
    footer: list[str] = []


class KnowledgeImportReport(Struct, kw_only=True):
    """What an import changed."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    unpublished: int = 0  # They are no longer in the source.
    notes: list[str] = []
    details: WebsiteDetails | None = None  # None for a file.


class EntryFilters(Struct, frozen=True, kw_only=True):
    status: EntryStatus | None = None
    kind: EntryKind | None = None
    audience: Audience | None = None
    import_id: UUID | None = None
    stale: bool = False  # Only those due for a review.
    search: str = ""  # Words in any form, "a phrase", -without; or part of a title.


class ListedEntry(Struct, frozen=True):
    id: UUID
    key: str | None
    title: str
    kind: EntryKind
    status: EntryStatus
    audience: Audience
    tier: Tier
    import_id: UUID | None
    version: int
    updated_at: datetime
    stale: bool


class EntryCounts(Struct, frozen=True):
    published: int
    draft: int
    unpublished: int
    stale: int


class EntryVersion(Struct, frozen=True):
    number: int
    author: str
    reason: str
    created_at: datetime
    content: EntryContent


class KnowledgeImport(Struct, frozen=True, kw_only=True):
    id: UUID
    name: str
    url: str | None  # None for a file.
    as_drafts: bool
    refresh_days: int | None
    author: str
    state: ImportState
    done: int  # Of `total`: pages while reading, entries while embedding.
    total: int
    error: str | None  # Why it failed, in words fit to show.
    report: KnowledgeImportReport | None  # Of the last run that succeeded.
    due_at: datetime | None
    updated_at: datetime

    @property
    def is_under_way(self) -> bool:
        return self.state not in ("done", "failed")


class AskedPhrasing(Struct, frozen=True):
    text: str
    question_ids: list[UUID]


class QuestionGroup(Struct, frozen=True, kw_only=True):
    question: str  # The most typical wording.
    phrasings: list[str]  # Every wording, that one first.
    asked: int  # In how many conversations.
    last_asked_at: datetime
    last_conversation_id: UUID
    question_ids: list[UUID]  # What `answer_questions` and `dismiss_questions` take.
    members: list[AskedPhrasing]  # The same ids by wording, for taking only some.


class GivenAnswer(Struct, frozen=True, kw_only=True):
    """An answer with sources, as a chat gave it."""

    conversation_id: UUID
    number: int  # The message's id in its conversation.
    question: str
    text: str
    sources: tuple[AnswerSource, ...]
    comment: str | None  # The visitor's, with their rating.
    answered_at: datetime


class AnswerCorrection(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The right answer: the entry `entry_id`, with any `title` and `body` given, or else a new entry."""

    entry_id: UUID | None = None
    version: int | None = None  # The version of that entry that the user was looking at.
    title: Annotated[str, Meta(max_length=MAX_TITLE_LENGTH)] | None = None
    body: Annotated[str, Meta(max_length=MAX_BODY_LENGTH)] | None = None
    question: Annotated[str, Meta(max_length=MAX_QUESTION_LENGTH)] | None = (
        None  # In place of the visitor's words.
    )


class CorrectedAnswer(Struct, frozen=True):
    entry: Entry
    is_answered: bool  # Whether a search for the question now answers with this entry.
