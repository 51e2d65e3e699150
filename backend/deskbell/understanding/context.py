"""What the reader is told about the conversation, and the values that it finds."""

from datetime import date, datetime, tzinfo
from typing import Literal

from msgspec import Struct

from deskbell.understanding.reading import Expecting

Topic = Literal[
    "hours", "address", "phone", "price", "duration", "services", "staff", "service_area", "offered",
    "details", "remote",
]  # fmt: skip
Detail = Literal["service", "staff", "when", "name", "email", "phone", "address"]

DateRange = tuple[date, date]
"""First and last day."""

TimeRange = tuple[int, int]
"""Minutes after midnight, up to 1440. Both ends are equal for an exact time."""


class When(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The days and times that would suit. An empty field rules nothing out."""

    dates: tuple[DateRange, ...] = ()
    """Any of these."""
    weekdays: tuple[int, ...] = ()
    """Only these, Monday being 0: "a weekday", "Saturdays"."""
    times: tuple[TimeRange, ...] = ()
    """Any of these, likeliest first. A bare "at 3" gives 15:00 and 03:00, and opening hours decide."""
    not_dates: tuple[DateRange, ...] = ()
    not_weekdays: tuple[int, ...] = ()
    not_times: tuple[TimeRange, ...] = ()
    shift: Literal["earlier", "later"] | None = None
    """Relative to the times on screen."""
    soonest: bool = False
    doubtful: bool = False
    """It may have been misread, so times near it are offered and none is chosen."""


class Party(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Who is coming. None means that the message does not say."""

    size: int | None = None
    one_more: bool = False
    one_fewer: bool = False
    for_others: bool | None = None
    names: tuple[str, ...] = ()


class Candidate(Struct, frozen=True):
    """Something that the visitor may mean: a service, a person or an option."""

    key: str
    names: tuple[str, ...]
    """Its name, then its aliases."""
    needs: tuple[str, ...] = ()
    """How customers describe wanting it: "my sink is leaking"."""
    description: str = ""
    grave: bool = False
    """Choosing it raises an alarm, so it is not guessed lightly."""


class CustomStep(Struct, frozen=True):
    """One of the template's own questions, which may be answered before it is asked."""

    name: str
    label: str
    options: tuple[Candidate, ...] = ()
    like: str | None = None


class SafetyAdvice(Struct, frozen=True):
    """A template's safety phrases, and what to say to them."""

    phrases: tuple[str, ...]
    text: str


class ReaderContext(Struct, frozen=True, kw_only=True):
    now: datetime
    """Wall-clock time in the zone in which the visitor is shown times."""
    zone: tzinfo | None = None
    """That zone. Without it, a time given in a named zone is doubtful."""
    business_zone: tzinfo | None = None
    visitor_zone: tzinfo | None = None
    closes: int | None = None
    """When today's work ends, in minutes after midnight."""
    locale: str = "en-US"
    looks_back: bool = False
    """Days that are over count too."""
    expecting: Expecting = "open"
    awaits: Literal["name", "email", "phone"] | None = None
    """The first contact detail that is missing, when they have been asked for."""
    name: str | None = None
    """The visitor's name, as given so far."""
    proposed: datetime | None = None
    """The wall-clock start awaiting confirmation."""
    chosen_services: tuple[str, ...] = ()
    chosen_staff: tuple[str, ...] = ()
    offered: tuple[datetime, ...] = ()
    """The wall-clock starts on screen, in order."""
    booked: datetime | None = None
    """The wall-clock start of the booking that a move would be about."""
    services: tuple[Candidate, ...] = ()
    shortlist: tuple[str, ...] = ()
    """The services that the visitor was asked to choose between."""
    staff: tuple[Candidate, ...] = ()
    options: tuple[Candidate, ...] = ()
    """The options of the choice now being asked."""
    steps: tuple[CustomStep, ...] = ()
    safety: tuple[SafetyAdvice, ...] = ()
    last_question: str = ""
    """The visitor's last question, which a follow-up refers to."""
    just_answered: bool = False
    """The last reply answered it, so "great, thanks" may be for the answer."""
    last_topics: tuple[Topic, ...] = ()
    last_services: tuple[str, ...] = ()
    asks_which_booking: bool = False
    helpdesk: bool = False
    """Agent mode is on."""
