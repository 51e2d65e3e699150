"""A message's acts and tagged spans, as both readers give them. `training/README.md` defines each label."""

from collections.abc import Iterable, Mapping
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

Expecting = Literal[
    "open", "service", "staff", "contact", "slots", "summary", "cancelling", "booked", "offer",
    "text", "choice", "address", "photo", "problem", "fix", "review", "copilot",
]  # fmt: skip
"""What the message replies to."""

DangerKind = Literal[
    "gas", "fumes", "fire", "electric", "medical", "selfharm", "violence", "vehicle", "collapse", "animal",
]  # fmt: skip

Act = (
    DangerKind
    | Literal[
        "flood", "urgent",
        "yes", "no", "maybe", "unsure", "wait", "skip", "nod", "drop", "later",
        "book", "anyone", "cheapest", "for_other", "for_me", "seat_more", "seat_fewer", "several", "same",
        "straight_after", "both", "other_services",
        "change", "wrong_time", "wrong_service", "wrong_staff", "wrong_name", "wrong_email", "wrong_phone",
        "wrong_address",
        "cancel", "move", "keep", "my_booking", "wait_join", "wait_leave", "wait_status", "ticket_status",
        "price", "duration", "hours", "location", "phone", "area", "menu", "who", "offered", "details",
        "remote", "followup", "more", "advice",
        "human", "angry", "complaint", "team", "demand",
        "hello", "thanks", "bye", "praise", "too_dear", "hurry", "bot", "why_details", "no_details",
        "how_photo", "when_reply",
        "fault", "get_help", "ticket", "summarize", "solved", "failed", "not_it", "trying", "did_it",
        "file_it",
        "c_customer", "c_booking", "c_move", "c_cancel", "c_block", "c_away", "c_diary", "c_free", "c_book",
        "c_ticket", "c_tickets", "c_search", "c_update", "c_assign", "c_comment", "c_new", "c_wiki", "c_undo",
        "c_figures",
    ]
)  # fmt: skip

ClauseRole = Literal["q", "note", "need"]

SpanRole = Literal[
    "when", "notwhen", "after", "before", "oldwhen", "otherwhen",
    "svc", "addsvc", "notsvc", "pastsvc",
    "name", "guest", "staff", "notstaff", "person",
    "addr", "notmine", "count", "place", "text",
]  # fmt: skip

CONTEXTS: tuple[Expecting, ...] = get_args(Expecting)
DANGER_KINDS: tuple[DangerKind, ...] = get_args(DangerKind)
ACTS: tuple[Act, ...] = tuple(act for part in get_args(Act) for act in get_args(part))
REJECTION_ACTS: tuple[Act, ...] = tuple(act for act in ACTS if act.startswith("wrong_"))
CLAUSE_ROLES: tuple[ClauseRole | None, ...] = (None, *get_args(ClauseRole))
SPAN_ROLES: tuple[SpanRole | None, ...] = (None, *get_args(SpanRole))

Role = ClauseRole | SpanRole | Literal["email", "phone", "pick"]
"""The last three are found by their shape, and not by a reader."""

LIKELY = 0.5
SURE = 0.9
"""Of the acts that the local reader scores this high, at least 98 in 100 are right."""
DOUBT_THRESHOLD = 0.15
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


class MessageReading(Struct, frozen=True):
    text: str
    acts: Mapping[Act, float]
    """The probability of each."""
    spans: tuple[Span, ...]
    """Clauses and details, in order."""
    chosen: tuple[str, ...] | None = None
    """From the LLM: the services or options that would do. None leaves it to the matcher."""
    read_by: Literal["local", "model"] = "local"

    def score(self, *acts: Act) -> float:
        return max(self.acts.get(act, 0.0) for act in acts)

    def total_score(self, *acts: Act) -> float:
        """The probability of any of these acts, where only one of them can be meant."""
        return min(sum(map(self.score, acts)), 1)

    def has(self, *acts: Act) -> bool:
        return self.score(*acts) >= LIKELY

    @property
    def has_any_act(self) -> bool:
        return any(score >= LIKELY for score in self.acts.values())

    def find(self, *roles: Role) -> list[Span]:
        return [span for span in self.spans if span.role in roles]

    def find_stated(self, *roles: Role) -> list[Span]:
        """Finds spans outside any question: "is Ana in on Fridays?" chooses neither Ana nor Friday."""
        questions = self.find("q")
        return [span for span in self.find(*roles) if not any(span in each for each in questions)]

    def find_in_questions(self, *roles: Role) -> list[Span]:
        stated = self.find_stated(*roles)
        return [span for span in self.find(*roles) if span not in stated]

    def with_spans(self, spans: list[Span]) -> "MessageReading":
        """Returns a copy with these spans in place of any details that they overlap."""
        kept = (
            old
            for old in self.spans
            if old.role in CLAUSE_ROLES
            or not any(new.start < old.end and old.start < new.end for new in spans)
        )
        return replace(self, spans=tuple(sorted((*kept, *spans), key=lambda span: span.start)))

    def quote(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def text_without(self, spans: Iterable[Span], blank: str = " ") -> str:
        """The text with these spans blanked, so that every other character keeps its place."""
        characters = list(self.text)
        for span in spans:
            characters[span.start : span.end] = blank * (span.end - span.start)
        return "".join(characters)
