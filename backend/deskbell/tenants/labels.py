"""Formats dates, times, prices and hours for a business's locale, in each supported language.

This is never left to a browser, whose time zone rules may be out of date.
"""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache, lru_cache
from typing import Literal, get_args

from babel import Locale, localedata
from babel.dates import format_date, format_time, get_timezone_location
from babel.numbers import format_currency
from babel.units import format_unit
from msgspec import Struct

from deskbell.tenants.hours import MINUTES_PER_DAY, WEEKDAYS, OpeningPeriods, WeeklyHours

Language = Literal["en", "es", "fr", "de"]

LANGUAGES: tuple[Language, ...] = get_args(Language)

_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip

_YEAR = re.compile(r",?\s('de'\s)?y$")


def parse_language(tag: str | None) -> Language | None:
    """Returns the supported language of a tag such as "es-MX" or "ES_mx", or None."""
    code = (tag or "").replace("_", "-").partition("-")[0].lower()
    return next((language for language in LANGUAGES if language == code), None)


def choose_language(offered: Sequence[Language], tag: str | None) -> Language:
    """Returns the tag's language if it is offered, else English, else the first offered."""
    if (wanted := parse_language(tag)) and wanted in offered:
        return wanted
    return "en" if tag and "en" in offered else offered[0]


@lru_cache(10_000)
def _format_money(amount: Decimal, currency: str, locale: Locale) -> str:
    return format_currency(amount, currency, locale=locale)


class LabelWords(Struct, frozen=True, kw_only=True):
    moment: str
    zone: str
    on_day: str
    today: str
    tomorrow: str
    on_request: str
    free: str
    all_day: str
    closed: str


_WORDS = {
    "en": LabelWords(
        moment="{day} at {time}",
        zone="{city} time",
        on_day="on {day}",
        today="today",
        tomorrow="tomorrow",
        on_request="On request",
        free="Free",
        all_day="all day",
        closed="closed",
    ),
    "es": LabelWords(
        moment="{day} a las {time}",
        zone="hora de {city}",
        on_day="el {day}",
        today="hoy",
        tomorrow="mañana",
        on_request="A consultar",
        free="Gratis",
        all_day="todo el día",
        closed="cerrado",
    ),
    "fr": LabelWords(
        moment="{day} à {time}",
        zone="heure locale, {city}",
        on_day="le {day}",
        today="aujourd’hui",
        tomorrow="demain",
        on_request="Sur demande",
        free="Gratuit",
        all_day="toute la journée",
        closed="fermé",
    ),
    "de": LabelWords(
        moment="{day} um {time} Uhr",
        zone="Ortszeit {city}",
        on_day="am {day}",
        today="heute",
        tomorrow="morgen",
        on_request="Auf Anfrage",
        free="Kostenlos",
        all_day="ganztägig",
        closed="geschlossen",
    ),
}


class Labels:
    """Formats in English, with the locale's order of day and month, clock and currency format."""

    def __init__(self, locale: str) -> None:
        self._locale = Locale.parse(locale, sep="-")
        self._words = _WORDS["en"]
        date_pattern = self._locale.date_formats["long"].pattern
        self._month_first = date_pattern.find("M") < date_pattern.find("d")
        self._twelve_hours = "h" in self._locale.time_formats["short"].pattern

    def _day(self, day: date, letters: int | None) -> str:
        weekday = WEEKDAYS[day.weekday()].title()[:letters]
        month = _MONTHS[day.month - 1][:letters]
        return f"{weekday}, {month} {day.day}" if self._month_first else f"{weekday} {day.day} {month}"

    def weekday(self, number: int) -> str:
        """Returns the abbreviated name. Monday is 0."""
        return WEEKDAYS[number][:3].title()

    def day(self, day: date) -> str:
        return self._day(day, None)

    def short_day(self, day: date) -> str:
        return self._day(day, 3)

    def full_date(self, day: date) -> str:
        return f"{self.day(day)}{',' * self._month_first} {day.year}"

    def day_and_month(self, day: date) -> str:
        return self.short_day(day).split(" ", 1)[1]

    def minute_of_day(self, minutes: int) -> str:
        hour, minute = divmod(minutes % MINUTES_PER_DAY, 60)
        if not self._twelve_hours:
            return f"{hour:02}:{minute:02}"
        return f"{hour % 12 or 12}:{minute:02} {'AM' if hour < 12 else 'PM'}"

    def time(self, moment: datetime) -> str:
        """Names the zone in the hour that happens twice when clocks go back."""
        happens_twice = moment.replace(fold=0).utcoffset() != moment.replace(fold=1).utcoffset()
        clock = self.minute_of_day(moment.hour * 60 + moment.minute)
        return f"{clock} {moment.tzname()}" if happens_twice else clock

    def short_moment(self, moment: datetime) -> str:
        return f"{self.short_day(moment)}, {self.time(moment)}"

    def moment(self, moment: datetime) -> str:
        return self._words.moment.format(day=self.day(moment), time=self.time(moment))

    def _city(self, moment: datetime) -> str:
        return str(moment.tzinfo).rpartition("/")[2].replace("_", " ")

    def zone(self, moment: datetime) -> str:
        offset = f"{moment:%z}"
        area = str(moment.tzinfo).rpartition("/")[0]
        utc = "UTC" if offset == "+0000" else f"UTC{offset[:3]}:{offset[3:5]}"
        return utc if area in ("", "Etc") else f"{self._words.zone.format(city=self._city(moment))} ({utc})"

    def price(self, amount: Decimal | None, currency: str) -> str:
        if amount is None:
            return self._words.on_request
        return _format_money(amount, currency, self._locale) if amount else self._words.free

    def duration(self, minutes: int) -> str:
        hours, rest = divmod(minutes, 60)
        parts = [f"{hours} hour{'s' * (hours > 1)}"] * bool(hours) + [f"{rest} min"] * bool(rest)
        return " ".join(parts)

    def periods(self, periods: OpeningPeriods) -> str:
        if periods == ((0, MINUTES_PER_DAY),):
            return self._words.all_day
        ranges = ("–".join(map(self.minute_of_day, period)) for period in periods)
        return ", ".join(ranges) or self._words.closed

    def week(self, week: WeeklyHours) -> list[tuple[str, str]]:
        """Formats each run of days with the same hours, and those hours."""
        return [
            ("–".join(map(self.weekday, sorted({first, last}))), self.periods(periods))
            for first, last, periods in week.day_ranges()
        ]

    def on_day(self, day: date) -> str:
        return self._words.on_day.format(day=self.day(day))

    def relative_day(self, day: date, today: date) -> str:
        """Formats a day to follow a verb: "today", "tomorrow" or "on Friday 12 March"."""
        near = {today: self._words.today, today + timedelta(days=1): self._words.tomorrow}
        return near.get(day) or self.on_day(day)


class TranslatedLabels(Labels):
    """Formats as the language is written in the business's country, or else in its home country."""

    def __init__(self, locale: str, language: Language) -> None:
        regional = f"{language}_{Locale.parse(locale, sep='-').territory}"
        super().__init__(regional.replace("_", "-") if localedata.exists(regional) else language)
        self._words = _WORDS[language]

    def _date(self, day: date, pattern: str) -> str:
        if day.day == 1 and self._locale.language == "fr":
            pattern = pattern.replace("d", "d'er'")
        return format_date(day, pattern, self._locale)

    def weekday(self, number: int) -> str:
        return str(self._locale.days["format"]["abbreviated"][number])

    def day(self, day: date) -> str:
        return self._date(day, _YEAR.sub("", self._locale.date_formats["full"].pattern))

    def short_day(self, day: date) -> str:
        return self._date(day, self._locale.datetime_skeletons["MMMEd"].pattern)

    def full_date(self, day: date) -> str:
        return self._date(day, self._locale.date_formats["full"].pattern)

    def day_and_month(self, day: date) -> str:
        return self._date(day, self._locale.datetime_skeletons["MMMd"].pattern)

    def minute_of_day(self, minutes: int) -> str:
        return format_time(time(*divmod(minutes % MINUTES_PER_DAY, 60)), "short", locale=self._locale)

    def moment(self, moment: datetime) -> str:
        return super().moment(moment).replace(" a las 1:", " a la 1:")  # one o'clock is singular

    def _city(self, moment: datetime) -> str:
        return get_timezone_location(moment.tzinfo, self._locale, return_city=True)

    def duration(self, minutes: int) -> str:
        hours, rest = divmod(minutes, 60)
        parts = [format_unit(hours, "duration-hour", "long", locale=self._locale)] * bool(hours)
        parts += [format_unit(rest, "duration-minute", "short", locale=self._locale)] * bool(rest)
        return " ".join(parts)


@cache
def get_labels(locale: str, language: Language) -> Labels:
    return Labels(locale) if language == "en" else TranslatedLabels(locale, language)
