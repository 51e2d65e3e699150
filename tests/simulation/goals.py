"""The businesses that simulated visitors come to, and what each visitor wants there."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from tests.support.shop import TRADES_AT_SET_TIMES

ZONE = ZoneInfo("Europe/London")
NOW = datetime(2027, 3, 8, 8, tzinfo=ZONE)  # a Monday
OPEN_DAYS = [NOW.date() + timedelta(days=ahead) for ahead in (1, 2, 3, 4, 5, 1, 2, 3, 4, 7, 8, 9, 10, 11)]

_EVERY_BUSINESS = {
    "timezone": ZONE.key,
    "currency": "GBP",
    "address": "4 Mill Lane, Leeds",
    "hours": {"mon-sat": ["09:00-18:00"]},
}
# The salon and the plumber keep their templates' services, with the aliases that come with them.
BUSINESSES = {
    "general": _EVERY_BUSINESS
    | {
        "template": "general",
        "staff": None,
        "services": [
            {"key": "consultation", "name": "Consultation", "minutes": 30, "price": "40.00"},
            {"key": "massage", "name": "Sports massage", "minutes": 60, "price": "55.00"},
            {"key": "follow-up", "name": "Follow-up visit", "minutes": 30, "price": "30.00"},
        ],
    },
    "salon": _EVERY_BUSINESS
    | {
        "template": "salon",
        "staff": [{"key": name.lower(), "name": name} for name in ("Ana", "Ben", "Priya")],
        "services": None,
    },
    "trades": _EVERY_BUSINESS
    | {"template": "trades", "staff": None, "services": TRADES_AT_SET_TIMES, "service_area": ["Leeds", "LS"]},
}
SERVICES = {
    "general": ["consultation", "massage", "follow-up"],
    "salon": ["cut", "colour", "highlights", "blow-dry"],
    "trades": ["leak", "drain", "heating", "quote"],
}
STYLISTS = ["Ana", "Ben", "Priya"]
URGENCIES = {"soon": "In the next few days", "flexible": "No rush"}
WINDOWS = {"morning": (9, 12), "afternoon": (12, 17), "after two": (14, 18), "before eleven": (9, 11)}


@dataclass(frozen=True, kw_only=True)
class Goal:
    service: str
    person: str | None
    day: date
    at: time | None
    """None until a visitor with only a window has picked a time in it."""
    window: str
    name: str
    email: str
    phone: str | None = None
    address: str | None = None
    urgency: str | None = None

    def suits(self, start):
        first, last = WINDOWS[self.window]
        in_time = start.time() == self.at if self.at else time(first) <= start.time() < time(last)
        return start.date() == self.day and in_time

    def unmet_by(self, visit):
        """The details in which a summary or a booking differs from the goal."""
        matches = {
            "service": visit.service == self.service,
            "person": self.person in (None, visit.person),
            "when": self.suits(visit.start),
            "name": visit.name.casefold() == self.name.casefold(),
            "email": visit.email == self.email,
            "phone": not self.phone or _digits(visit.phone).endswith(_digits(self.phone)[-10:]),
            "address": not self.address or _plain(visit.address) == _plain(self.address),
            "urgency": not self.urgency or visit.urgency == URGENCIES[self.urgency],
        }
        return [detail for detail, same in matches.items() if not same]


@dataclass(frozen=True, kw_only=True)
class Visit:
    service: str
    person: str | None
    start: datetime
    name: str
    email: str
    phone: str | None
    address: str | None
    urgency: str | None


def _digits(text):
    return "".join(filter(str.isdigit, text or ""))


def _plain(text):
    return "".join(filter(str.isalnum, (text or "").casefold()))


def draw_goal(random, business, wordings):
    name = random.choice(wordings["names"])
    mailbox = random.choice([".", "_", ""]).join(map(_plain, name.encode("ascii", "ignore").decode().split()))
    minutes = [0] if business == "trades" else [0, 0, 30]
    goal = Goal(
        service=random.choice(SERVICES[business]),
        person=random.choice([None, *STYLISTS]) if business == "salon" else None,
        day=random.choice(OPEN_DAYS),
        at=time(random.randrange(9, 16), random.choice(minutes)) if random.random() < 0.65 else None,
        window=random.choice(list(WINDOWS)),
        name=name,
        email=f"{mailbox}{random.choice(['', '', '84'])}@example.{random.choice(['com', 'org'])}",
    )
    if business != "trades":
        return goal
    phone, address = random.choice(wordings["phones"]), random.choice(wordings["addresses"])
    return replace(goal, phone=phone, address=address, urgency=random.choice(list(URGENCIES)))


def draw_change(random, business, goal):
    """The name of a change of mind, and the details that it replaces."""

    def other(values, present):
        return random.choice([value for value in values if value != present])

    changes = {
        "day": {"day": other(OPEN_DAYS, goal.day)},
        "time": {"at": other([time(hour) for hour in range(9, 16)], goal.at)},
        "service": {"service": other(SERVICES[business], goal.service)},
        "email": {"email": f"work.{goal.email}"},
    }
    if business == "salon":
        changes["person"] = {"person": other(STYLISTS, goal.person)}
    return random.choice(list(changes.items()))
