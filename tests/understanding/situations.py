"""The moments of a chat at which messages are read, and a short notation for what was read."""

from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from deskbell.understanding import commands as c
from deskbell.understanding.context import Candidate, ReaderContext, When
from deskbell.understanding.reader import UnderstoodMessage, read_message

MONDAY_MORNING = datetime(2027, 3, 8, 10)

SALON = ReaderContext(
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
PLUMBER = ReaderContext(
    now=MONDAY_MORNING,
    services=(
        Candidate("leak", ("Leak repair",), ("a pipe is dripping", "water under the sink")),
        Candidate("drain", ("Drain clearing",), ("the toilet is blocked", "the bath won't empty")),
        Candidate("boiler", ("Boiler service",), ("no hot water", "the heating is off")),
    ),
)
URGENCY = (
    Candidate("emergency", ("Emergency",), ("it is flooding", "it can't wait"), grave=True),
    Candidate("soon", ("This week",), ("in the next few days",)),
    Candidate("routine", ("No rush",), ("whenever suits you", "it is not urgent")),
)
CUTTING = replace(SALON, chosen_services=("cut",))
MENDING = replace(PLUMBER, chosen_services=("leak",))
SITUATIONS = {
    "opening": SALON,
    "opening, plumber": PLUMBER,
    "service": replace(SALON, expecting="service"),
    "service, plumber": replace(PLUMBER, expecting="service"),
    "staff": replace(CUTTING, expecting="staff"),
    "urgency": replace(MENDING, expecting="choice", options=URGENCY),
    "address": replace(MENDING, expecting="address"),
    "photo": replace(MENDING, expecting="photo"),
    "text": replace(MENDING, expecting="text"),
    "name": replace(CUTTING, expecting="contact", awaits="name"),
    "email": replace(CUTTING, expecting="contact", awaits="email"),
    "phone": replace(CUTTING, expecting="contact", awaits="phone"),
    "when": replace(CUTTING, expecting="slots"),
    "when, American": replace(CUTTING, expecting="slots", locale="en-US"),
    "when, in Chicago": replace(
        CUTTING,
        expecting="slots",
        zone=ZoneInfo("America/Chicago"),
        visitor_zone=ZoneInfo("America/Chicago"),
        business_zone=ZoneInfo("America/Denver"),
    ),
    "times on offer": replace(
        CUTTING, expecting="slots", offered=tuple(datetime(2027, 3, 9, hour) for hour in (9, 11, 14, 16))
    ),
    "summary": replace(
        CUTTING,
        expecting="summary",
        proposed=datetime(2027, 3, 12, 15),
        chosen_staff=("ben",),
        name="Mia Roy",
    ),
}
TABLES = sorted(path.stem for path in Path(__file__).with_name("messages").iterdir())


def understood(text, context):
    """What `understand` gives with no language model."""
    return UnderstoodMessage(read_message(text, context), context)


def consents(text):
    return any(yes.sure for yes in understood(text, SITUATIONS["summary"]).all(c.Affirm))


def rows(table):
    """Each row of a table in messages/ as (situation, message, what should be read)."""
    for line in lines_of(f"messages/{table}.txt"):
        if line.startswith("["):
            situation = line.strip("[]")
        elif line:
            text, _, expected = line.rpartition(" =>")
            yield situation, text, {part.strip() for part in expected.split(";")} - {""}


def _days(first, last):
    day = f"{first.day} {first:%b}"
    if (last - first).days > 300:
        return f"from {day}"
    return day if first == last else f"{day}-{last.day} {last:%b}"


def _times(first, last):
    return "-".join(f"{minute // 60}:{minute % 60:02}" for minute in dict.fromkeys((first, last)))


def _when_parts(when):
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
    yield when == When() and "any time"


def described_when(when):
    return set(filter(None, _when_parts(when)))


def _parts(command):
    match command:
        case c.Start(flow):
            return [{"booking": "book"}.get(flow, flow)]
        case c.Affirm():
            return [command.sure and "yes"]
        case c.Danger():
            return [command.sure and "danger"]
        case c.Deny():
            return ["no"]
        case c.Cancel():
            return ["drop"]
        case c.Handoff(reason) | c.Chat(reason):
            return [reason]
        case c.SetService(keys, use):
            return [use != "mentioned" and "+".join(keys)]
        case c.Clarify(keys, use):
            return [use != "mentioned" and bool(keys) and f"perhaps {keys[0]}"]
        case c.SetStaff(key):
            return [f"with {key}" if key else "anyone"]
        case c.Exclude(services, staff):
            return [f"not {key}" for key in services + staff]
        case c.Unknown(what):
            return [f"no such {what}"]
        case c.SetWhen(when):
            return [*described_when(when), not command.sure and "doubtful"]
        case c.SetContact():
            details = {field: getattr(command, field) for field in ("name", "email", "phone")}
            return [f"{field} {value}" for field, value in details.items() if value]
        case c.SetAddress():
            return [f"address {command.words}"]
        case c.SetAnswer(option):
            return [option or "answer"]
        case c.Pick(which):
            return [f"[{which}]"]
        case c.Revise(detail):
            return [f"wrong {detail or 'something'}"]
        case c.Ask(topics, services, together):
            about = command.dates and f"about {_days(*command.dates)}"
            return ["?" + " ".join(topics), topics and ("+" if together else "|").join(services), about]
        case c.Note() | c.WhichBooking() | c.SetParty() | c.Fault():
            return []
    return [type(command).__name__.lower()]


def described(commands):
    """All that was read, so that a row also says what must not be there. Notes and clues are left out."""
    return {part for command in commands for part in _parts(command) if part}


def is_read_right(found, expected):
    """A part of a row in round brackets may be there or not."""
    optional = {part for part in expected if part.startswith("(")}
    return found - {part.strip("()") for part in optional} == expected - optional


def lines_of(name):
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("# ")]
