"""Parses cells as other systems export them: durations, prices, dates and names. Ambiguity is an error."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from functools import cache
from zoneinfo import ZoneInfo

from babel.dates import get_day_names, get_month_names
from babel.numbers import get_currency_precision, get_currency_symbol

from deskbell.imports.schemas import DateOrder, ImportRecord
from deskbell.infra.errors import BadInput
from deskbell.infra.text import join_words, one_line, strip_unprintable, truncate
from deskbell.spreadsheets.reader import EXCEL_EPOCH
from deskbell.spreadsheets.writer import unescape_formula
from deskbell.tenants.business import Business
from deskbell.tenants.hours import MINUTES_PER_DAY
from deskbell.tenants.schemas import ZoneName
from deskbell.tenants.services_and_staff import MAX_VISIT_MINUTES

_NUMBER = r"(\d{1,6}(?:[.,]\d{1,2})?)"
_DURATION = re.compile(
    rf"(?:{_NUMBER} ?(?:h|hrs?|hours?|std)\.?,? ?(?:and )?)?"
    rf"(?:{_NUMBER} ?(?:m|mins?|minutes?|minuten|minutos)?\.?)?"
)
_PRICE = re.compile(r"([^\d.,(\-−]*)([\d.,'’ ]*\d)(?:[.,]-)?([^\d.,\-]*\.?)")
_ON_REQUEST = {"variable", "varies", "on request", "price on request", "poa", "tbc", "tbd"}

_YEAR_FIRST_DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST_DATE = re.compile(r"(?<![\d/.:-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_CLOCK = r"(\d\d?)(?:[:.h](\d\d)(?::(\d\d)(?:\.0+)?)?)? ?(?:([ap])\.? ?m\b\.?|uhr|h\b)?"
_TIME = re.compile(rf"{_CLOCK} ?(?P<zone>[a-z+-].*)?")
_TIME_START = re.compile(r"(?<![\d.:/-])\d\d?(?:[:h]\d\d| ?[ap]\.? ?m\b|\.\d\d(?![\d.]))")
_OFFSET = re.compile(r"(?:utc|gmt|z)?(?:([+-])([01]?\d):?([0-5]\d)?)?")


_NAME_SEPARATOR = re.compile(r" \+ |[,;|]")
_ANYONE = {"any", "anyone", "all", "everyone", "no preference"}

# Soft hyphens, zero-width spaces and the marks of writing direction. Joiners stay: names may need them.
_INVISIBLE = re.compile("[\u00ad\u061c\u180e\u200b\u200e\u200f\u2060-\u206f\ufeff]")
_JOINERS = re.compile("[\u200c\u200d]")
_PROSE_FIELDS = {"name", "first_name", "last_name", "variation", "description"}
_MULTILINE_FIELDS = {"description", "email", "phone"}
_DATE_FIELDS = {"date", "start", "end", "since"}
_EMPTY_VALUES = {"", "-", "–", "—", "n/a", "null"}

_SERIAL_DATE = re.compile(r"([2-7]\d{4}|0)(?:[.,](\d{1,20}))?")


def clean_cell(cell: str, field: str) -> str:
    """Removes what programs add to a value. Returns "" for a cell that only says that it is empty."""
    if not cell:
        return ""
    text = _INVISIBLE.sub("", unescape_formula(cell))
    if field in _PROSE_FIELDS:
        text = unicodedata.normalize("NFC", text)
    else:
        text = unicodedata.normalize("NFKC", _JOINERS.sub("", text))
    if text.startswith('="') and text.endswith('"'):  # How some exports keep a phone's leading zero.
        text = text[2:-1]
    if field in _MULTILINE_FIELDS:
        text = strip_unprintable("\n".join(map(one_line, text.splitlines())))
    else:
        text = one_line(text)
    if field in _DATE_FIELDS or field == "minutes":
        text = _format_serial(text, is_duration=field == "minutes") or text
    return "" if text.lower() in _EMPTY_VALUES else text


def _format_serial(text: str, *, is_duration: bool) -> str | None:
    """Writes out a date or time that Excel left as a number of days: 46455.5 is noon on 2027-03-09."""
    if not (found := _SERIAL_DATE.fullmatch(text)):
        return None
    days, digits = int(found[1]), found[2] or ""
    minutes = round(Decimal(f"0.{digits}0") * MINUTES_PER_DAY)
    clock = f"{minutes // 60 % 24:02}:{minutes % 60:02}"
    if days:
        day = EXCEL_EPOCH + timedelta(days=days + minutes // MINUTES_PER_DAY)
        return None if is_duration else f"{day} {clock}" if minutes else f"{day}"
    # A short fraction may be something else: 0.30 for half past midnight, 0.5 for half an hour.
    return clock if len(digits) > 2 or (digits in ("25", "5", "75") and not is_duration) else None


def quote_cell(text: str) -> str:
    return f"“{truncate(text, 60)}”"


def parse_minutes(text: str) -> int:
    """Parses a duration. A bare number is minutes."""
    minutes = Decimal()
    if clock := re.fullmatch(r"(\d{1,2}):([0-5]\d)(?::00)?", text):
        minutes = Decimal(int(clock[1]) * 60 + int(clock[2]))
    elif found := _DURATION.fullmatch(text.lower()):
        hours, rest = (Decimal(each.replace(",", ".")) for each in found.groups("0"))
        minutes = hours * 60 + rest
    if minutes % 1 or not 1 <= minutes <= MAX_VISIT_MINUTES:
        raise BadInput(f"{quote_cell(text)} is not a duration of up to a day, such as 45 min or 1h 30min.")
    return int(minutes)


@cache
def _currency_symbols(currency: str, locale: str) -> set[str]:
    symbols = {get_currency_symbol(currency, each) for each in ("en", locale.replace("-", "_"))}
    signs = {currency, *symbols, *(each[-1] for each in symbols if not each[-1].isalpha())}
    return {"", *(each.casefold().rstrip(".") for each in signs)}


def check_currency(sign: str, currency: str, locale: str) -> None:
    if sign.strip(" .").casefold() not in _currency_symbols(currency, locale):
        raise BadInput(f"The price says {quote_cell(sign)}. It must be a plain amount in {currency}.")


def parse_price(text: str, currency: str, locale: str) -> Decimal | None:
    """Parses an amount, or returns None for a price on request."""
    if text.lower() in _ON_REQUEST:
        return None
    if re.fullmatch(r"\d\.\d{1,15}E[+-]0?\d", text, re.IGNORECASE):
        text = f"{Decimal(text):.10f}"
    if not (found := _PRICE.fullmatch("0" if text.lower() == "free" else text)):
        raise BadInput(f"{quote_cell(text)} is not a price such as 35.00.")
    check_currency(found[1], currency, locale)
    check_currency(found[3], currency, locale)
    digits = found[2].strip()
    places = get_currency_precision(currency)
    if places and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        whole = re.sub(r"\D", "", digits)
        raise BadInput(f"The price {quote_cell(text)} can be read two ways. If it means {whole}, write that.")
    grouped = r"(\d{0,9}|[1-9]\d{0,2}([.,'’ ])(?:\d{2,3}\2)?\d{3})(?:(?!\2)[.,](\d{1,2}|\d{4,20}))?"
    if not (number := re.fullmatch(grouped, digits)):
        raise BadInput(f"{quote_cell(text)} is not a price such as 35.00.")
    amount = Decimal("0{}.{}".format(re.sub(r"\D", "", number[1]), number[3] or 0))
    if abs(amount - round(amount, places)) > Decimal("1e-9"):  # Less is a spreadsheet's rounding.
        raise BadInput(
            f"The price {quote_cell(text)} has more than the {places} decimal places of {currency}."
        )
    return round(amount, places)


@cache
def _month_and_filler_words() -> tuple[dict[str, int], set[str]]:
    """Returns month names with their numbers, and the words to ignore in a date."""
    months = {"sept": 9}
    fillers = {"at", "of", "de", "um", "à", "st", "nd", "rd", "th", "er", "t", "tues", "thurs"}
    for language in ("en", "es", "fr", "de"):
        for width in ("wide", "abbreviated"):
            names = get_month_names(width, locale=language)
            months |= {name.lower().rstrip("."): number for number, name in names.items()}
            fillers |= {name.lower().rstrip(".") for name in get_day_names(width, locale=language).values()}
    return months, fillers


def detect_date_order(
    records: Iterable[ImportRecord], fields: Sequence[str], given: DateOrder | None
) -> DateOrder:
    """Decides whether days or months come first. One unambiguous date settles it for the file."""
    found = [
        (int(match[1]), int(match[3]), f"{quote_cell(match[0])} in row {record.row}")
        for record in records
        for field in fields
        if (match := _YEAR_LAST_DATE.search(record.values.get(field, "")))
    ]
    day_first = any(first > 12 >= second for first, second, _ in found)
    month_first = any(second > 12 >= first for first, second, _ in found)
    if given or day_first != month_first:
        return given or ("day_first" if day_first else "month_first")
    for first, second, place in found:
        if first != second:
            raise BadInput(f"Does the day or the month come first in {place}? Say how dates are written.")
    return "day_first"


def _parse_date(text: str, order: DateOrder) -> date:
    months, fillers = _month_and_filler_words()
    words = [word for word in re.findall(r"[^\W\d_]+", text) if word in months or word not in fillers]
    numbers = re.findall(r"\d+", text)
    bare = re.sub(r"[^\W\d_]+\.?|,", "", text).strip()
    if len(words) == 1 and words[0] in months and len(numbers) == 2:
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        month = str(months[words[0]])
    elif not words and (found := _YEAR_FIRST_DATE.fullmatch(bare)):
        year, month, day = filter(None, found.groups())
    elif not words and (found := _YEAR_LAST_DATE.fullmatch(bare)):
        day, month, year = found.group(1, 3, 4) if order == "day_first" else found.group(3, 1, 4)
    else:
        raise ValueError
    if not 1900 <= (full_year := int(year) + 2000 * (len(year) == 2)) < 2200:
        raise ValueError
    return date(full_year, int(month), int(day))


def _parse_time(found: re.Match[str]) -> time:
    hour, minute, second = (int(each or 0) for each in found.group(1, 2, 3))
    if half := found[4]:
        if not 1 <= hour <= 12:
            raise ValueError
        hour = hour % 12 + 12 * (half == "p")
    elif found[2] is None:
        raise ValueError
    return time(hour, minute, second)


def parse_timezone(name: str) -> tzinfo:
    try:
        return ZoneInfo(ZoneName.check(name))
    except ValueError as error:
        raise BadInput(f"{error}.") from None


def _localize(local: datetime, named: str | None, zone: tzinfo, text: str, *, exact: bool) -> datetime:
    if named and (offset := _OFFSET.fullmatch(named)):
        ahead = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return local.replace(tzinfo=timezone(-ahead if offset[1] == "-" else ahead))
    first, second = (local.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    if named:
        for moment in (first, second):
            if (moment.tzname() or "").lower() == named:
                return moment
        raise BadInput(f"{quote_cell(text)} ends in something other than your time zone, {first.tzname()}.")
    if exact and first.utcoffset() != second.utcoffset():
        raise BadInput(f"The clocks change at {quote_cell(text)}. Add its offset, such as {first:%z}.")
    return first


def parse_datetime(text: str, order: DateOrder, zone: tzinfo, *, exact: bool = True) -> datetime:
    """Parses a date and time into UTC. Unless it must be `exact`, a date alone will do."""
    lower = text.lower()[:200]
    begins = _TIME_START.search(lower)
    day_part, time_part = (lower[: begins.start()], lower[begins.start() :]) if begins else (lower, "0:00")
    if swapped := not day_part.strip() and re.fullmatch(r"(.+?) - (\w+day, .+)", time_part):
        time_part, day_part = swapped.groups()  # Calendly: "10:00am - Tuesday, March 9, 2027"
    try:
        day = _parse_date(day_part, order)
        if exact and not begins:
            raise BadInput(f"The time is missing from {quote_cell(text)}. Add one, such as 14:30.")
        if not (found := _TIME.fullmatch(time_part)):
            raise ValueError
        local = datetime.combine(day, _parse_time(found))
    except ValueError:
        raise BadInput(f"{quote_cell(text)} is not a date and time such as 2027-03-09 14:30.") from None
    return _localize(local, found["zone"], zone, text, exact=exact).astimezone(UTC)


def may_be_afternoon(text: str) -> bool:
    """Whether the time, such as "1:30", could be on a twelve-hour clock."""
    lower = text.lower()[:200]
    begins = _TIME_START.search(lower)
    if not begins or not (found := _TIME.match(lower, begins.start())):
        return False
    return 1 <= int(found[1]) <= 11 and not found[4] and not _OFFSET.fullmatch(found["zone"] or "none")


def has_date(text: str) -> bool:
    return bool(re.search(r"(?<![+\d-])\d{4}", text) or _YEAR_LAST_DATE.search(text))


def date_part(text: str) -> str:
    begins = _TIME_START.search(text.lower())
    return text[: begins.start()].rstrip("T ") if begins else text


def split_time_range(text: str) -> tuple[str, str | None]:
    """Splits a range such as "10:00-10:45", whose end would otherwise be read as a UTC offset."""
    found = re.fullmatch(
        r"(\d\d?[:.]\d\d(?::00)?(?: ?[ap]m)?) ?(?:-|–|to) ?(\d\d?[:.]\d\d.*)", text, re.IGNORECASE
    )
    # In "2:00-3:00pm" the start lacks its half of the day, and stays unreadable.
    whole = found and found[1].lower().endswith("m") == found[2].lower().endswith("m")
    return (found[1], found[2]) if found and whole else (text, None)


def normalize_name(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name).casefold().replace("&", " and ")
    return " ".join(re.findall(r"\w+|\+", folded))


def _build_index(*names: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    """Maps names to keys. A name from an earlier list hides the same one from a later."""
    index: dict[str, set[str]] = {}
    for pairs in reversed(names):
        level: dict[str, set[str]] = {}
        for name, key in pairs:
            level.setdefault(normalize_name(name), set()).add(key)
        index |= level
    return index


class NameResolver:
    def __init__(self, business: Business) -> None:
        self._people = people = [each.person for each in business.calendars if each.person]
        services = business.services.values()
        self._services = _build_index(
            ((each.name, str(each.key)) for each in services),
            ((name, str(each.key)) for each in services for name in (each.key, *each.aliases)),
        )
        self._staff = _build_index(
            ((each.name, str(each.key)) for each in people),
            ((name, str(each.key)) for each in people for name in (each.key, *each.aliases)),
            ((each.name.split()[0], str(each.key)) for each in people),
        )

    def service_keys(self, text: str) -> list[str]:
        advice = "Add it under Services first."
        return _resolve_keys(text, lambda name: self._services.get(normalize_name(name)), advice)

    def staff_keys(self, text: str | None) -> list[str]:
        """Returns the keys of those named: none for "anyone", or if the business has no staff."""
        if not text or not self._people or normalize_name(text) in _ANYONE:
            return []
        known = join_words([each.name for each in self._people[:8]], "or")
        return _resolve_keys(text, self._find_staff, f"Write {known}, or add them under Staff first.")

    def _find_staff(self, name: str) -> set[str] | None:
        """Also matches a full name, such as "Ana Ruiz", to staff known only as "Ana"."""
        first = normalize_name(name).partition(" ")[0]
        return self._staff.get(normalize_name(name)) or {
            str(each.key)
            for each in self._people
            if normalize_name(each.name) == first and not _NAME_SEPARATOR.search(name)
        }


def _resolve_keys(text: str, find: Callable[[str], set[str] | None], advice: str) -> list[str]:
    keys: list[str] = []
    for name in [text] if find(text) else filter(str.strip, _NAME_SEPARATOR.split(text)):
        if not (found := find(name)):
            raise BadInput(f"We don’t know {quote_cell(name)}. {advice}")
        if len(found) > 1:
            raise BadInput(f"{quote_cell(name)} could mean more than one. Write the full name.")
        keys += found
    return keys
