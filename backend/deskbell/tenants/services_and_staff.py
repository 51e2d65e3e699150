"""The settings of a business's services, staff and resources, as its file, API and forms share them."""

from decimal import Decimal
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from deskbell.infra.text import one_line
from deskbell.tenants.hours import MINUTES_PER_DAY, WeeklyHours, WeeklyTime
from deskbell.tenants.schemas import Count, Key, Name, Paragraph, Phrases, StrictStruct, TimeOffList

MAX_VISIT_MINUTES = MINUTES_PER_DAY
MAX_BUFFER_MINUTES = MINUTES_PER_DAY // 2
MAX_TRAVEL_MINUTES = MINUTES_PER_DAY // 4

VisitMinutes = Annotated[int, Meta(ge=1, le=MAX_VISIT_MINUTES)]


class StaffMember(StrictStruct, frozen=True, kw_only=True):
    key: Key
    name: Name
    aliases: Phrases = ()
    hours: WeeklyHours | None = None
    """Replaces the business's weekly hours."""
    time_off: TimeOffList = ()
    max_per_day: Count | None = None
    max_per_week: Count | None = None


class Resource(StrictStruct, frozen=True, kw_only=True):
    key: Key
    name: Name
    count: Annotated[int, Meta(ge=1, le=200)] = 1


class ProcessingTime(StrictStruct, frozen=True, kw_only=True):
    """A pause within a service, in which its person is free for someone else."""

    after: VisitMinutes
    minutes: VisitMinutes


class StaffOverride(StrictStruct, frozen=True, kw_only=True):
    """What differs when this person does the service."""

    staff: Key
    minutes: VisitMinutes | None = None
    price: Decimal | None = None
    processing: ProcessingTime | None = None


class TimetableEntry(StrictStruct, frozen=True, kw_only=True):
    when: WeeklyTime
    staff: Key | None = None
    """By default, the first person who does the service."""


class Service(StrictStruct, frozen=True, kw_only=True):
    key: Key
    name: Name
    minutes: VisitMinutes
    price: Decimal | None = None
    deposit: Decimal | None = None
    """For each seat. Asked for only where the business has connected Stripe."""
    description: Paragraph | None = None
    buffer_before: Annotated[int, Meta(ge=0, le=MAX_BUFFER_MINUTES)] = 0
    buffer_after: Annotated[int, Meta(ge=0, le=MAX_BUFFER_MINUTES)] = 0
    remote: bool = False
    staff: tuple[Key, ...] = ()
    """Empty means everyone."""
    needs: Annotated[tuple[Key, ...], Meta(max_length=10)] = ()
    """The resources that it needs, one unit of each."""
    aliases: Phrases = ()
    asked_as: Phrases = ()
    """How customers describe wanting it: "my sink is leaking"."""
    by_staff: Annotated[tuple[StaffOverride, ...], Meta(max_length=1000)] = ()
    processing: ProcessingTime | None = None
    travel_minutes: Annotated[int, Meta(ge=0, le=MAX_TRAVEL_MINUTES)] = 0
    """Before the visit. Unlike a buffer, it lies within working time."""
    arrival_window: Annotated[int, Meta(ge=15, le=MINUTES_PER_DAY // 2)] | None = None
    """Customers choose a window of this many minutes, and the visit starts somewhere in it."""
    approval: bool = False
    recall_days: Annotated[int, Meta(ge=1, le=1100)] | None = None
    meeting_url: Annotated[str, Meta(pattern=r"^https://\S+$", max_length=1000)] | None = None
    max_per_day: Count | None = None
    max_per_week: Count | None = None
    seats: Annotated[int, Meta(ge=1, le=1000)] | None = None
    """Makes the service a class, which takes place at the times of its timetable."""
    timetable: Annotated[tuple[TimetableEntry, ...], Meta(max_length=50)] = ()

    def __post_init__(self) -> None:
        for price in (self.price, *(override.price for override in self.by_staff)):
            if price is not None and not (price.is_finite() and 0 <= price < 10**9):
                raise ValueError(f"the price of {one_line(self.name)} must be from 0 to 999,999,999")
        if self.deposit is not None and not (self.deposit.is_finite() and 0 <= self.deposit < 10**9):
            raise ValueError(f"the deposit for {one_line(self.name)} must be from 0 to 999,999,999")

    def for_staff(self, staff: str | None) -> "Service":
        """Returns the service with this person's duration, price and processing time."""
        if not (override := next((each for each in self.by_staff if each.staff == staff), None)):
            return self
        return replace(
            self,
            minutes=override.minutes or self.minutes,
            price=self.price if override.price is None else override.price,
            processing=override.processing or self.processing,
            by_staff=(),
        )

    @property
    def max_minutes(self) -> int:
        return max([self.minutes, *(override.minutes or 0 for override in self.by_staff)])
