"""What a message asks for, as typed commands. They only propose: the chat decides what follows."""

from collections.abc import Iterable, Iterator
from typing import Literal, TypeVar

from msgspec import Struct

from deskbell.understanding.context import DateRange, Detail, Party, Topic, When
from deskbell.understanding.reading import SURE

Flow = Literal["booking", "move", "cancel", "waitlist", "leave_waitlist", "help", "ticket", "summary"]
ServiceUse = Literal["wanted", "added", "mentioned"]
Outcome = Literal["solved", "failed", "not_it", "trying", "did_it"]
HandoffReason = Literal["human", "angry", "demand", "complaint", "team", "advice"]
ChatKind = Literal[
    "hello", "thanks", "bye", "praise", "nod", "wait", "maybe", "too_dear", "hurry", "bot", "why_details",
    "no_details", "how_photo", "when_reply", "more", "several", "file_it",
]  # fmt: skip


class Command(Struct, frozen=True, kw_only=True):
    confidence: float = 1.0
    words: str = ""
    """Those that it came from."""

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE


class Danger(Command, frozen=True):
    """To someone's life. With a low confidence it earns only a line about emergency numbers."""

    kind: str
    advice: str | None = None
    """The template's own, if it has any for this."""
    is_graver: bool = False
    """Than that advice may allow for, so that the general advice goes first."""


class Emergency(Command, frozen=True):
    """Cannot wait, but threatens no life."""

    flood: bool = False


class Handoff(Command, frozen=True):
    reason: HandoffReason


class Start(Command, frozen=True):
    flow: Flow
    same_again: bool = False
    straight_after: bool = False
    """Of the last booking."""


class Cancel(Command, frozen=True):
    """Gives up what is under way, which cancels nothing that is booked."""

    for_now: bool = False


class Keep(Command, frozen=True):
    """Wants things left as they are."""


class Affirm(Command, frozen=True):
    """Consent, if it is sure."""


class Deny(Command, frozen=True):
    pass


class Skip(Command, frozen=True):
    does_not_know: bool = False


class SetService(Command, frozen=True):
    keys: tuple[str, ...]
    """All of them, in one visit."""
    use: ServiceUse = "wanted"
    described: bool = False
    """As a need, rather than named."""


class Clarify(Command, frozen=True):
    """A service is wanted, but which is unclear."""

    keys: tuple[str, ...]
    """The likeliest. Empty if none on the menu seems to fit."""
    use: ServiceUse = "wanted"


class SetStaff(Command, frozen=True):
    key: str | None
    """None for anyone."""
    by_service: tuple[tuple[str, str], ...] = ()


class Exclude(Command, frozen=True):
    services: tuple[str, ...] = ()
    staff: tuple[str, ...] = ()


class Unknown(Command, frozen=True):
    """Asks for a person or a day that there is not."""

    what: Literal["staff", "day"]


class SetWhen(Command, frozen=True):
    when: When
    points: bool = False
    """At something on screen, as "the afternoon one" does."""


class WhichBooking(Command, frozen=True):
    """Clues to the one that is meant."""

    when: When | None = None
    services: tuple[str, ...] = ()
    staff: str | None = None
    name: str | None = None


class SetContact(Command, frozen=True):
    """As heard, and so perhaps not well formed."""

    name: str | None = None
    email: str | None = None
    phone: str | None = None


class SetParty(Command, frozen=True):
    party: Party


class SetAddress(Command, frozen=True):
    pass


class SetAnswer(Command, frozen=True):
    """To an owner's or a case's question: an option's key, or else the words themselves."""

    option: str | None = None
    step: str | None = None
    """None for the question just asked."""


class Pick(Command, frozen=True):
    which: int | Literal["cheapest", "both", "others"]
    """An index into what is on screen: 1 for the second, -1 for the last."""


class Revise(Command, frozen=True):
    """Wants something changed, and does not say to what."""

    detail: Detail | None = None
    step: str | None = None


class Note(Command, frozen=True):
    """For whoever does the job."""

    is_the_need: bool = False
    """Describes the trouble that the visit is for."""


class Ask(Command, frozen=True):
    """A question. With no confidence, it is a message that may be one."""

    topics: tuple[Topic, ...] = ()
    services: tuple[str, ...] = ()
    together: bool = False
    """The services would be in one visit, rather than being alternatives."""
    described: bool = False
    staff: str | None = None
    dates: DateRange | None = None
    place: str | None = None
    follows: bool = False
    """Leans on the question before."""
    context: str = ""
    """The whole message, whose other parts may say what the question is about."""
    is_personal: bool = True
    """About this business or this visitor, so that the web cannot know."""

    @property
    def was_asked(self) -> bool:
        return self.confidence > 0


class Status(Command, frozen=True):
    of: Literal["booking", "waitlist", "ticket"]
    reference: str | None = None


class Fault(Command, frozen=True):
    """Describes a problem that the helpdesk could work on."""


class Report(Command, frozen=True):
    outcome: Outcome


class Retitle(Command, frozen=True):
    """Gives the draft ticket a new title."""


class Chat(Command, frozen=True):
    kind: ChatKind


class Unread(Command, frozen=True):
    """The reader's model is missing, so only a plain answer or a listed phrase could be made out."""


C = TypeVar("C", bound=Command)


class Commands:
    """One message's commands."""

    def __init__(self, commands: Iterable[Command] = (), text: str = "") -> None:
        self._all = tuple(commands)
        self.text = text
        """To be passed on or stored, and never looked into. Empty for a tap."""

    @property
    def is_empty(self) -> bool:
        return not self._all

    @property
    def is_a_sentence(self) -> bool:
        """Rather than a few stray words."""
        return len(self.text.split(maxsplit=4)) >= 4

    @property
    def as_question(self) -> Ask:
        """For a message that was not read as one, but that the knowledge may have something on."""
        return Ask(words=self.text, confidence=0)

    def __iter__(self) -> Iterator[Command]:
        return iter(self._all)

    def __repr__(self) -> str:
        return repr(self._all)

    def all(self, kind: type[C]) -> list[C]:
        return [each for each in self._all if isinstance(each, kind)]

    def find(self, kind: type[C], /, **fields: object) -> C | None:
        """The first of this kind whose fields have these values."""
        fitting = (each for each in self.all(kind) if all(getattr(each, k) == v for k, v in fields.items()))
        return next(fitting, None)

    def has(self, *kinds: type[Command]) -> bool:
        return any(isinstance(each, kinds) for each in self._all)

    def without(self, *kinds: type[Command]) -> "Commands":
        return Commands((each for each in self._all if not isinstance(each, kinds)), self.text)


DETAIL_COMMANDS = (
    SetService, Clarify, SetStaff, Exclude, Unknown, SetWhen, SetContact, SetParty, SetAddress, SetAnswer,
    Pick,
    Revise,
)  # fmt: skip
"""The commands that give or change a detail of a booking."""
