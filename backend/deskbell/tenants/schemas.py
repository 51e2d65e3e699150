"""A business's settings: its profile, booking rules, widget, staff, resources and services."""

import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import Annotated, Literal
from urllib.parse import urlsplit
from zoneinfo import available_timezones

from babel import Locale, UnknownLocaleError
from babel.numbers import is_currency
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from deskbell.infra.codec import ValidatedStr
from deskbell.infra.text import EmailAddress, one_line, truncate
from deskbell.tenants.hours import (
    MINUTES_PER_DAY,
    DateOverrides,
    HolidayRegion,
    TimeOff,
    WeeklyHours,
    WeeklyTime,
)
from deskbell.tenants.labels import Language

MAX_PHRASES = 50

Name = Annotated[str, Meta(min_length=1, max_length=120)]
ShortText = Annotated[str, Meta(min_length=1, max_length=300)]
Paragraph = Annotated[str, Meta(min_length=1, max_length=2000)]
Phrases = Annotated[tuple[ShortText, ...], Meta(max_length=MAX_PHRASES)]
Count = Annotated[int, Meta(ge=1, le=10_000)]

MAX_VISIT_MINUTES = MINUTES_PER_DAY
MAX_BUFFER_MINUTES = MINUTES_PER_DAY // 2
MAX_TRAVEL_MINUTES = MINUTES_PER_DAY // 4

VisitMinutes = Annotated[int, Meta(ge=1, le=MAX_VISIT_MINUTES)]
TimeOffList = Annotated[tuple[TimeOff, ...], Meta(max_length=500)]


def _parse_host(url: str) -> str:
    """Returns the host of a URL or bare domain, or an empty string."""
    with suppress(ValueError):
        host = urlsplit(url if "://" in url else f"//{url}").hostname or ""
        return host.removesuffix(".").encode("idna").decode()
    return ""


class SiteDomain(ValidatedStr):
    """A host name, which covers its subdomains too. A pasted URL is reduced to its host."""

    @staticmethod
    def check(text: str) -> str:
        host = _parse_host(text.removeprefix("*."))
        if not re.fullmatch(r"(?=.{,253}\Z)(localhost|[a-z0-9-]+(\.[a-z0-9-]+)+)", host):
            raise ValueError(f"{truncate(text, 60)!r} is not a website such as example.com")
        return host.removeprefix("www.") if host.count(".") > 1 else host


def is_allowed_origin(origin: str, sites: Sequence[str]) -> bool:
    host = f".{_parse_host(origin)}"
    return any(host.endswith(f".{site}") for site in sites)


class Key(ValidatedStr):
    @staticmethod
    def check(text: str) -> str:
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", text.lower()):
            raise ValueError(f"{truncate(text, 70)!r} must be at most 60 letters, digits, - and _")
        return text.lower()


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


class ZoneName(ValidatedStr):
    @staticmethod
    def check(text: str) -> str:
        if name := _zones().get(text.lower().replace(" ", "_")):
            return name
        raise ValueError(f"{truncate(text, 60)!r} is not a time zone such as Europe/Berlin")


class LocaleName(ValidatedStr):
    @staticmethod
    def check(text: str) -> str:
        try:
            return str(Locale.parse(text.replace("-", "_"))).replace("_", "-")
        except (ValueError, UnknownLocaleError):
            raise ValueError(f"{truncate(text, 60)!r} is not a locale such as en-GB") from None


class Currency(ValidatedStr):
    @staticmethod
    def check(text: str) -> str:
        if not is_currency(text.upper()):
            raise ValueError(f"{truncate(text, 60)!r} is not a currency code such as EUR")
        return text.upper()


class Color(ValidatedStr):
    @staticmethod
    def check(text: str) -> str:
        if not re.fullmatch(r"#[0-9a-f]{6}", text.lower()):
            raise ValueError(f'{truncate(text, 60)!r} is not a colour such as "#0f766e"')
        return text.lower()


class StrictStruct(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """Base of the structs read from files, which rejects misspelt settings."""


class BookingRules(StrictStruct, frozen=True, kw_only=True):
    step_minutes: Annotated[int, Meta(ge=5, le=MINUTES_PER_DAY)] = 30
    notice_hours: Annotated[float, Meta(ge=0, le=24 * 365)] = 2
    horizon_days: Annotated[int, Meta(ge=1, le=731)] = 60
    hold_minutes: Annotated[int, Meta(ge=1, le=30)] = 10
    cutoff_hours: Annotated[float, Meta(ge=0, le=24 * 365)] = 2.0
    """Until how long before a visit its customer can move or cancel it."""
    pay_minutes: Annotated[int, Meta(ge=5, le=120)] = 15
    """How long a time is held for its deposit."""
    refund_hours: Annotated[float, Meta(ge=0, le=24 * 365)] = 24.0
    """Until how long before a visit a customer who cancels gets the deposit back."""
    reminder_hours: Annotated[tuple[Annotated[int, Meta(ge=1, le=24 * 30)], ...], Meta(max_length=3)] = (24,)
    offer_minutes: Annotated[int, Meta(ge=5, le=2 * MINUTES_PER_DAY)] = 60
    """How long a freed time is held for each person on the waitlist."""
    max_per_day: Count | None = None
    max_per_week: Count | None = None


class ReplyHours(StrictStruct, frozen=True, kw_only=True):
    """Opening hours within which a person should first reply to an escalation, by its priority."""

    urgent: Annotated[float, Meta(gt=0, le=1000)] = 0.5
    high: Annotated[float, Meta(gt=0, le=1000)] = 2
    normal: Annotated[float, Meta(gt=0, le=1000)] = 8


class WidgetSettings(StrictStruct, frozen=True, kw_only=True):
    color: Color = Color("#4338ca")
    logo: Annotated[str, Meta(pattern=r"^https://\S+$", max_length=1000)] | None = None
    theme: Literal["auto", "light", "dark"] = "auto"
    greeting: Paragraph | None = None
    start_with_booking: bool = False
    sites: Annotated[tuple[SiteDomain, ...], Meta(max_length=20)] = ()
    """The websites that may carry the widget. Empty means any."""
    hosted_page: bool = True
    languages: Annotated[tuple[Language, ...], Meta(max_length=4)] = ()
    """The languages offered. Empty means the locale's language, if it is one of them, and English."""

    def allows_origin(self, origin: str) -> bool:
        """Whether the widget may run there. The hosted page is sandboxed, so its origin is "null"."""
        return not self.sites or (
            self.hosted_page if origin == "null" else is_allowed_origin(origin, self.sites)
        )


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


class UnsavedExamples(StrictStruct, frozen=True, kw_only=True):
    """The examples from sign-up that the owner has yet to save. Visitors cannot book while there are any."""

    hours: bool = False
    services: tuple[Key, ...] = ()


class BusinessProfile(StrictStruct, frozen=True, kw_only=True):
    name: Name
    timezone: ZoneName
    owner_email: EmailAddress
    locale: LocaleName = LocaleName("en-US")
    currency: Currency = Currency("USD")
    address: ShortText | None = None
    phone: Annotated[str, Meta(min_length=3, max_length=40)] | None = None
    service_area: Annotated[tuple[Name, ...], Meta(max_length=2000)] = ()
    """Postcodes, their first parts, or places. Empty means anywhere."""
    hours: WeeklyHours | None = None
    overrides: DateOverrides = field(default_factory=DateOverrides)
    holidays: HolidayRegion | None = None
    """Closed on this region's public holidays, unless an override says otherwise."""
    time_off: TimeOffList = ()
    booking: BookingRules = BookingRules()
    widget: WidgetSettings = WidgetSettings()
    reply_hours: ReplyHours = ReplyHours()
    unsaved: UnsavedExamples = UnsavedExamples()
