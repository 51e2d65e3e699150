"""What a message says, as typed data. A reading only proposes: the chat decides what follows from it."""

from datetime import date, datetime, tzinfo
from typing import Literal

from msgspec import Struct

Intent = Literal["yes", "no", "book", "cancel", "reschedule", "human", "greeting", "thanks", "other"]
Expecting = Literal[
    "service", "staff", "choice", "text", "address", "photo", "name", "email", "phone", "when", "confirmation"
]
Topic = Literal["hours", "address", "phone", "price", "duration", "services", "staff", "service_area"]
Detail = Literal["service", "staff", "when", "name", "email", "phone", "address"]

ServiceUse = Literal["named", "added", "replacing", "mentioned", "asked_about"]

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
    """Who is coming. None is not said."""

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
    grave: bool = False
    """Choosing it raises an alarm, so it is not guessed lightly."""


class Context(Struct, frozen=True, kw_only=True):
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
    expecting: Expecting | None = None
    proposed: datetime | None = None
    """The wall-clock start awaiting confirmation."""
    proposed_service: str | None = None
    proposed_staff: str | None = None
    offered: tuple[datetime, ...] = ()
    """The wall-clock starts on screen, in order."""
    booked: datetime | None = None
    """The wall-clock start of the booking that a move would be about."""
    services: tuple[Candidate, ...] = ()
    has_classes: bool = False
    staff: tuple[Candidate, ...] = ()
    options: tuple[Candidate, ...] = ()
    """The options of the choice now being asked."""


class Reading(Struct, frozen=True, kw_only=True, omit_defaults=True):
    intent: Intent = "other"
    """`yes` is consent to what was proposed, unchanged, or plain agreement when nothing was."""
    when: When | None = None
    services: tuple[str, ...] = ()
    """Keys of the services wanted or asked about; several when the words fit more than one."""
    all_services: bool = False
    """Each of `services` was asked for ("a cut and a beard trim"), so they are not alternatives."""
    not_services: tuple[str, ...] = ()
    service_use: ServiceUse = "named"
    """ "The drain is also slow" only mentions one."""
    guessed: bool = False
    """The services were described, or named only in part."""
    party: Party | None = None
    staff: str | None = None
    staff_for: tuple[tuple[str, str], ...] = ()
    """Each service with its person, when several people are named. `staff` is then the first of them."""
    not_staff: tuple[str, ...] = ()
    any_staff: bool = False
    cheapest: bool = False
    """Whoever charges least or, when a service is asked for, the one that costs least."""
    option: str | None = None
    ordinal: int | None = None
    """Index into what is on screen: 1 for "the second one", -1 for "the last"."""
    points: bool = False
    """ "The afternoon one" means something on screen."""
    name: str | None = None
    email: str | None = None
    """As heard, and so perhaps not well formed: "mia@"."""
    phone: str | None = None
    """As heard."""
    address: str | None = None
    note: str | None = None
    """The words that tell whoever does the job how to get in, or whom to ring."""
    wrong: tuple[Detail, ...] = ()
    """Details to change, with no new value given: "wrong email", "a different day"."""
    skip: bool = False
    """Declines an optional step: "skip", "I don't have a photo"."""
    question: str | None = None
    """The words of a question that is not about finding a time. Its dates stay out of `when`."""
    topics: tuple[Topic, ...] = ()
    """The business facts that the question asks for."""
    question_dates: DateRange | None = None
    """The days that the question is about: "are you open on Sunday?"."""
    corrects: bool = False
    """Has the words of a change, even if put as a question."""
    moves: bool = False
    same_again: bool = False
    follows_on: bool = False
    """ "Straight after" the last booking."""
    waitlist: bool = False
    own_booking: bool = False
    """Speaks of a booking that has been made."""
    asks_when: bool = False
    """ "When is my appointment?"."""
    old_when: When | None = None
    """The time that a booking is to be moved from."""
    drops: bool = False
    """ "Never mind", which cancels nothing that is booked."""
    keeps: bool = False
    hesitates: bool = False
    yes_to_cancel: bool = False
    yes_to_move: bool = False
    frustrated: bool = False
    sure: bool = True
