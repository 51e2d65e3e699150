"""What a knowledge entry says, and who may see it."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import date, datetime, timedelta
from typing import Annotated, Any, Literal
from uuid import UUID

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from deskbell.infra import clock
from deskbell.infra.errors import BadInput
from deskbell.infra.ids import new_id

Kind = Literal[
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
Status = Literal["draft", "published", "unpublished"]
Audience = Literal["visitor", "internal"]
Validation = Literal["unvalidated", "validated"]
Tier = Literal["curated", "broad"]

MAX_ENTRIES = 10_000
MAX_TOTAL_TEXT = 10_000_000
MAX_UNITS = 200_000
MAX_TITLE = 500
MAX_BODY = 100_000
MAX_KEY = 500
STALE_AFTER = timedelta(days=365)

Label = Annotated[str, Meta(max_length=200)]
Note = Annotated[str, Meta(max_length=10_000)]
Question = Annotated[str, Meta(max_length=2_000)]

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\ufeff\ud800-\udfff]")


class Content(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Everything that one version of an entry holds."""

    title: Annotated[str, Meta(min_length=1, max_length=MAX_TITLE)]
    body: Annotated[str, Meta(max_length=MAX_BODY)] = ""  # Markdown.
    questions: Annotated[tuple[Question, ...], Meta(max_length=1_000)] = ()  # Other ways of asking.
    kind: Kind = "faq"

    symptoms: Note = ""
    error_code: Label = ""
    cause: Note = ""
    remedy: Note = ""
    verification: Note = ""
    escalate_when: Note = ""  # For staff, whatever the audience.
    customer_remedy: Note = ""  # What a visitor may be told when an internal entry steers a diagnosis.

    status: Status = "published"
    audience: Audience = "visitor"
    effective_on: date | None = None
    product: Label = ""
    feature: Label = ""
    category: Label = ""
    validation: Validation = "unvalidated"
    owner: Label = ""
    reviewed_on: date | None = None
    source: Annotated[str, Meta(max_length=2_000)] = ""  # A file's name or a page's address.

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
    def size(self) -> int:
        return len(self.title) + len(self.text) + sum(map(len, self.questions))

    def differences(self, other: "Content") -> set[str]:
        return {name for name in self.__struct_fields__ if getattr(self, name) != getattr(other, name)}


class Provenance(Struct, frozen=True):
    """What importing an entry again needs to know."""

    status: Status  # As the source last gave it, like `audience`.
    audience: Audience
    edited: frozenset[str] = frozenset()  # The fields that a person has changed since.
    missing_as: Status | None = None  # While its source lacks it: the status to come back with.


class Entry(Struct, frozen=True, kw_only=True):
    content: Content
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
        """A published entry goes stale a year after its last review or, with none, its last change."""
        if self.content.status != "published":
            return None
        return min(self.content.reviewed_on or self.updated_at.date(), date.max - STALE_AFTER) + STALE_AFTER

    def is_stale(self, today: date) -> bool:
        return self.stale_on is not None and self.stale_on <= today

    def revised(self, content: Content, provenance: Provenance | None) -> "Entry":
        return replace(
            self, content=content, provenance=provenance, version=self.version + 1, updated_at=clock.now()
        )

    def edited(self, content: Content) -> "Entry":
        """The next version, as a person made it. No import will overwrite the fields that differ."""
        names, origin = content.differences(self.content), self.provenance
        if origin and origin.missing_as and "status" in names:
            origin = replace(origin, missing_as=content.status)
        return self.revised(content, origin and replace(origin, edited=origin.edited | names))


ScopeName = Annotated[str, Meta(max_length=200)]


class Scope(Struct, frozen=True):
    """What a conversation is about. A part left empty, here or on an entry, rules nothing out."""

    product: ScopeName = ""
    feature: ScopeName = ""
    category: ScopeName = ""

    def covers(self, content: Content) -> bool:
        pairs = (
            (self.product, content.product),
            (self.feature, content.feature),
            (self.category, content.category),
        )
        return all(not ours or not theirs or ours.casefold() == theirs.casefold() for ours, theirs in pairs)


ANY_SCOPE = Scope()


def is_visible(content: Content, today: date, scope: Scope = ANY_SCOPE) -> bool:
    """The one rule for what may reach a visitor. `today` is the business's."""
    return content.audience == "visitor" and is_in_force(content, today, scope)


def is_in_force(content: Content, today: date, scope: Scope) -> bool:
    """What may steer a diagnosis, whatever its audience."""
    return (
        content.status == "published"
        and (content.effective_on is None or content.effective_on <= today)
        and scope.covers(content)
    )


def parse_content(fields: Mapping[str, Any]) -> Content:
    """Tidies and checks an entry from any origin."""
    try:
        return msgspec.convert({name: _tidy(value) for name, value in fields.items()}, Content)
    except msgspec.ValidationError as error:
        problem, _, name = str(error).partition(" - at `$.")
        raise BadInput(f"{name.rstrip('`')}: {problem}" if name else problem) from None


def tidy_text(text: str) -> str:
    lines = unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text)).replace("\u00a0", " ").splitlines()
    return "\n".join(line.rstrip() for line in lines).strip()


def _tidy(value: object) -> object:
    if isinstance(value, list | tuple):
        return [tidy for each in value if (tidy := _tidy(each))]
    return tidy_text(value) if isinstance(value, str) else value
