"""A business's profile, booking rules and widget settings, and the validated types that settings use."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Annotated, Literal
from urllib.parse import urlsplit
from zoneinfo import available_timezones

from babel import Locale, UnknownLocaleError
from babel.numbers import is_currency
from msgspec import Meta, Struct, field

from deskbell.infra.codec import ValidatedStr
from deskbell.infra.text import EmailAddress, truncate
from deskbell.tenants.hours import MINUTES_PER_DAY, DateOverrides, HolidayRegion, TimeOff, WeeklyHours
from deskbell.tenants.labels import Language

MAX_PHRASES = 50

Name = Annotated[str, Meta(min_length=1, max_length=120)]
ShortText = Annotated[str, Meta(min_length=1, max_length=300)]
Paragraph = Annotated[str, Meta(min_length=1, max_length=2000)]
Phrases = Annotated[tuple[ShortText, ...], Meta(max_length=MAX_PHRASES)]
Count = Annotated[int, Meta(ge=1, le=10_000)]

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
