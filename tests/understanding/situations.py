"""The moments of a chat at which messages are read, and a short notation for what was read."""

from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from deskbell.understanding.context import Candidate, Context

MONDAY_MORNING = datetime(2027, 3, 8, 10)

SALON = Context(
    now=MONDAY_MORNING,
    locale="en-GB",
    services=(
        Candidate("cut", ("Haircut", "trim", "cut"), ("my hair is too long",)),
        Candidate("colour", ("Colour", "color", "highlights"), ("cover my greys", "dye my hair")),
        Candidate("shave", ("Beard shave",)),
        Candidate("blow", ("Blow dry",)),
    ),
    staff=(Candidate("ana", ("Ana",)), Candidate("ben", ("Ben",)), Candidate("will", ("Will Okafor",))),
)
PLUMBER = Context(
    now=MONDAY_MORNING,
    services=(
        Candidate("leak", ("Leak repair",), ("a pipe is dripping", "water under the sink")),
        Candidate("drain", ("Drain clearing",), ("the toilet is blocked", "the bath won't empty")),
        Candidate("boiler", ("Boiler service",), ("no hot water", "the heating is off")),
    ),
)
URGENCY = (
    Candidate("emergency", ("Emergency",), ("it is flooding", "it can't wait")),
    Candidate("soon", ("This week",), ("in the next few days",)),
    Candidate("routine", ("No rush",), ("whenever suits you", "it is not urgent")),
)
SITUATIONS = {
    "opening": SALON,
    "opening, plumber": PLUMBER,
    "service": replace(SALON, expecting="service"),
    "service, plumber": replace(PLUMBER, expecting="service"),
    "staff": replace(SALON, expecting="staff"),
    "urgency": replace(PLUMBER, expecting="choice", options=URGENCY),
    "address": replace(PLUMBER, expecting="address"),
    "photo": replace(PLUMBER, expecting="photo"),
    "text": replace(PLUMBER, expecting="text"),
    "name": replace(SALON, expecting="name"),
    "email": replace(SALON, expecting="email"),
    "phone": replace(SALON, expecting="phone"),
    "when": replace(SALON, expecting="when"),
    "when, American": replace(SALON, expecting="when", locale="en-US"),
    "when, in Chicago": replace(
        SALON,
        expecting="when",
        zone=ZoneInfo("America/Chicago"),
        visitor_zone=ZoneInfo("America/Chicago"),
        business_zone=ZoneInfo("America/Denver"),
    ),
    "times on offer": replace(
        SALON, expecting="when", offered=tuple(datetime(2027, 3, 9, hour) for hour in (9, 11, 14, 16))
    ),
    "summary": replace(
        SALON,
        expecting="confirmation",
        proposed=datetime(2027, 3, 12, 15),
        proposed_service="cut",
        proposed_staff="ben",
    ),
}


def tables():
    """Each row of messages/ as (situation, message, what should be read)."""
    for path in sorted(Path(__file__).with_name("messages").iterdir()):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                situation = line.strip("[]")
            elif line and not line.startswith("# "):
                text, _, expected = line.rpartition(" =>")
                yield situation, text, {part.strip() for part in expected.split(";")} - {""}


def _days(first, last):
    day = f"{first.day} {first:%b}"
    if (last - first).days > 300:
        return f"from {day}"
    return day if first == last else f"{day}-{last.day} {last:%b}"


def _times(first, last):
    return "-".join(f"{minute // 60}:{minute % 60:02}" for minute in dict.fromkeys((first, last)))


def _when(when):
    weekday = "Mon Tue Wed Thu Fri Sat Sun".split()  # noqa: SIM905
    for denial, dates, weekdays, times in (
        ("", when.dates, when.weekdays, when.times),
        ("not ", when.not_dates, when.not_weekdays, when.not_times),
    ):
        yield from (denial + _days(*span) for span in dates)
        yield weekdays and denial + " ".join(weekday[day] for day in weekdays)
        # The other reading of "at 3" is left out, as no business here is open then.
        yield from (denial + _times(*span) for span in times if span[1] > 7 * 60 and span[0] < 20 * 60)
    yield when.shift
    yield when.soonest and "soonest"
    yield when == type(when)() and "any time"


def described(reading):
    """Everything in a reading, so that a table's row also says what must not be there."""
    parts = [
        reading.intent != "other" and reading.intent,
        ("+" if reading.all_services else "|").join(reading.services),
        reading.staff and f"with {reading.staff}",
        *(f"not {key}" for key in reading.not_staff),
        reading.any_staff and "anyone",
        *(_when(reading.when) if reading.when else ()),
        reading.option,
        reading.ordinal is not None and f"[{reading.ordinal}]",
        *(
            f"{field} {value}"
            for field in ("name", "email", "phone", "address")
            if (value := getattr(reading, field))
        ),
        *(f"wrong {detail}" for detail in reading.wrong),
        reading.skip and "skip",
        reading.question and "?" + " ".join(reading.topics),
        reading.question_dates and f"about {_days(*reading.question_dates)}",
        reading.frustrated and "frustrated",
        not reading.sure and "unsure",
    ]
    return set(filter(None, parts))


def lines_of(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("# ")]
