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
    """The words of the message that it came from."""

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE


class Danger(Command, frozen=True):
    """A danger to life. With a low confidence, it only adds a line about emergency numbers."""

    kind: str
    advice: str | None = None
    """The template's safety advice for this danger, if it has any."""
    is_graver: bool = False
    """It may be graver than that advice allows for, so the general advice goes first."""


class Emergency(Command, frozen=True):
    """Cannot wait, but threatens no life."""

    flood: bool = False


class Handoff(Command, frozen=True):
    reason: HandoffReason


class Start(Command, frozen=True):
    flow: Flow
    same_again: bool = False
    straight_after: bool = False
    """The visit is to follow the last booking directly."""


class Cancel(Command, frozen=True):
    """Gives up what is under way, which cancels nothing that is booked."""

    for_now: bool = False


class Keep(Command, frozen=True):
    """Wants things left as they are."""


class Affirm(Command, frozen=True):
    """A yes. It is consent only if it is sure."""


class Deny(Command, frozen=True):
    pass


class Skip(Command, frozen=True):
    does_not_know: bool = False


class SetService(Command, frozen=True):
    keys: tuple[str, ...]
    """The services, all wanted in one visit."""
    use: ServiceUse = "wanted"
    described: bool = False
    """The visitor described a need and named no service."""


class Clarify(Command, frozen=True):
    """A service is wanted, but which is unclear."""

    keys: tuple[str, ...]
    """The likeliest services. Empty if none on the menu seems to fit."""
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
    """It points at something on screen, as "the afternoon one" does."""


class WhichBooking(Command, frozen=True):
    """Clues to the booking that is meant."""

    when: When | None = None
    services: tuple[str, ...] = ()
    staff: str | None = None
    name: str | None = None


class SetContact(Command, frozen=True):
    """Contact details as typed, which may not be well formed."""

    name: str | None = None
    email: str | None = None
    phone: str | None = None


class SetParty(Command, frozen=True):
    party: Party


class SetAddress(Command, frozen=True):
    pass


class SetAnswer(Command, frozen=True):
    """Answers an owner's or a case's question, with an option's key or else with `words`."""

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
    """A remark for whoever does the job."""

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
    """It is a follow-up to the question before."""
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
    """The tagger's model is missing, so only a plain answer or a listed phrase could be read."""


C = TypeVar("C", bound=Command)


class Commands:
    """One message's commands."""

    def __init__(self, commands: Iterable[Command] = (), text: str = "") -> None:
        self._all = tuple(commands)
        self.text = text
        """The message, only for passing on or storing. Empty for a tap."""

    @property
    def is_empty(self) -> bool:
        return not self._all

    @property
    def is_a_sentence(self) -> bool:
        """Whether the message is more than a few stray words."""
        return len(self.text.split(maxsplit=4)) >= 4

    @property
    def as_question(self) -> Ask:
        """The message as a possible question, for searching the knowledge base all the same."""
        return Ask(words=self.text, confidence=0)

    def __iter__(self) -> Iterator[Command]:
        return iter(self._all)

    def __repr__(self) -> str:
        return repr(self._all)

    def all(self, kind: type[C]) -> list[C]:
        return [each for each in self._all if isinstance(each, kind)]

    def find(self, kind: type[C], /, **fields: object) -> C | None:
        """Finds the first command of this kind whose fields have these values."""
        fitting = (each for each in self.all(kind) if all(getattr(each, k) == v for k, v in fields.items()))
        return next(fitting, None)

    def has(self, *kinds: type[Command]) -> bool:
        return any(isinstance(each, kinds) for each in self._all)

    def without(self, *kinds: type[Command]) -> "Commands":
        return Commands((each for each in self._all if not isinstance(each, kinds)), self.text)


DETAIL_COMMANDS = (
    SetService, Clarify, SetStaff, Exclude, Unknown, SetWhen, SetContact, SetParty, SetAddress, SetAnswer,
    Pick, Revise,
)  # fmt: skip
"""The commands that give or change a detail of a booking."""
