"""What a reader made of a message: its acts, and the roles of its parts. Both readers give this."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from deskbell.understanding.labels import CLAUSE_ROLES, Act, ClauseRole, SpanRole

Role = ClauseRole | SpanRole | Literal["email", "phone", "pick"]
"""The last three are found by their shape, and not by a reader."""

LIKELY = 0.5
SURE = 0.9
"""Of the acts that the local reader scores this high, at least 98 in 100 are right."""
DOUBT_FROM = 0.15
"""An act scored from here up to SURE makes the reading unsure."""


class Span(Struct, frozen=True):
    role: Role
    start: int
    end: int
    confidence: float = 1.0
    meaning: str | None = None
    """The words as they are to be used, where that differs: in English, or an email without its spaces."""

    def __contains__(self, other: "Span") -> bool:
        return self.start <= (other.start + other.end) // 2 < self.end


class Reading(Struct, frozen=True):
    text: str
    acts: Mapping[Act, float]
    """The probability of each."""
    spans: tuple[Span, ...]
    """Clauses and details, in order."""
    chosen: tuple[str, ...] | None = None
    """From a language model: the services or options that would do. None leaves it to the matcher."""
    read_by: Literal["local", "model"] = "local"

    def score(self, *acts: Act) -> float:
        return max(self.acts.get(act, 0.0) for act in acts)

    def has(self, *acts: Act) -> bool:
        return self.score(*acts) >= LIKELY

    def find(self, *roles: Role) -> list[Span]:
        return [span for span in self.spans if span.role in roles]

    def stated(self, *roles: Role) -> list[Span]:
        """Those outside any question: "is Ana in on Fridays?" chooses neither."""
        questions = self.find("q")
        return [span for span in self.find(*roles) if not any(span in each for each in questions)]

    def asked_about(self, *roles: Role) -> list[Span]:
        stated = self.stated(*roles)
        return [span for span in self.find(*roles) if span not in stated]

    def with_spans(self, spans: list[Span]) -> "Reading":
        """In place of any details that they overlap."""
        kept = (
            old
            for old in self.spans
            if old.role in CLAUSE_ROLES
            or not any(new.start < old.end and old.start < new.end for new in spans)
        )
        return replace(self, spans=tuple(sorted((*kept, *spans), key=lambda span: span.start)))

    def quote(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def without(self, spans: list[Span], blank: str = " ") -> str:
        """The text with these blanked, so that every other character keeps its place."""
        characters = list(self.text)
        for span in spans:
            characters[span.start : span.end] = blank * (span.end - span.start)
        return "".join(characters)
