"""Seeded random sequences of every booking operation and every settings change. overlaps.py is the judge."""

import dataclasses
import json
import random
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

import pytest
from msgspec.structs import replace

from deskbell.availability.visits import build_visit
from deskbell.bookings import waitlist
from deskbell.bookings.classes import list_sessions
from deskbell.bookings.collisions import list_collisions
from deskbell.bookings.queries.bookings import find_bookings, get_booking
from deskbell.bookings.queries.waitlist import get_waitlist_row
from deskbell.bookings.schemas import (
    BookingAnswer,
    BookingRequest,
    Customer,
    WaitlistPreferences,
    booking_details,
)
from deskbell.bookings.service import BookingService
from deskbell.bookings.waitlist_holds import hold_for_waitlist
from deskbell.business_settings.edits import SCHEDULE_SETTINGS
from deskbell.contacts.schemas import ContactDetails
from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.infra.errors import AppError
from tests.bookings.overlaps import minute, oversold, people_with_two_things_at_once, resource_use
from tests.support.bookings import TUESDAY, at

RUNS = 8
PEOPLE, RESOURCES, KIM = ("ana", "ben", "cy"), ("room", "chair"), "kim@example.com"
STANDING = ("confirmed", "awaiting_approval", "awaiting_payment")
ODDS = {"needs": 0.6, "approval": 0.3}
CLASS_TIMES = ("10:00", "10:30", "12:00")


def news(booking, subject):
    return {"awaiting_payment": [], "awaiting_approval": ["Requested"]}.get(booking.status, [subject])


def essentials(booking):
    """What no change of settings may touch."""
    lines = [(line["calendar_id"], minute(line["start"]), minute(line["end"])) for line in booking["lines"]]
    return booking["id"], booking["status"], booking["seats"], booking["price"], booking["sequence"], lines


def takes_more(old, new):
    if not old or old["status"] == "no_show":
        return new["status"] != "no_show"
    moved = (minute(old["start"]), old["session_id"]) != (minute(new["start"]), new["session_id"])
    return new["status"] != "cancelled" and (moved or new["seats"] > old["seats"])


def as_json(values):
    return {each["id"]: each for each in json.loads(to_json(values))}


def random_service(rng, key):
    service = {"key": key, "name": key.title(), "minutes": rng.choice([30, 60, 90])}
    options = {
        "needs": rng.sample(RESOURCES, rng.randint(1, 2)),
        "buffer_before": 10,
        "buffer_after": 15,
        "travel_minutes": 20,
        "processing": {"after": 10, "minutes": 15},
        "arrival_window": 60,
        "approval": True,
        "max_per_day": 3,
    }
    return service | {name: value for name, value in options.items() if rng.random() < ODDS.get(name, 0.2)}


def random_class(rng):
    timetable = [{"when": f"tue {each}"} for each in rng.sample(CLASS_TIMES, 2)]
    terms = {"minutes": rng.choice([30, 60]), "seats": rng.randint(1, 4), "timetable": timetable}
    return {"key": "yoga", "name": "Yoga", "needs": rng.sample(RESOURCES, rng.randint(0, 1))} | terms


def random_services(rng):
    """Now and then one is archived, or changes between a class and a visit."""
    yoga = random_class(rng) if rng.random() < 0.9 else random_service(rng, "yoga")
    return [random_service(rng, "cut"), yoga, random_service(rng, "colour")][: rng.choice([2, 3, 3, 3])]


def random_staff(rng):
    own = [{}, {}, {}, {"hours": {"tue": ["10:00-12:00"]}}, {"time_off": [f"{TUESDAY} 10:00 to 11:00"]}]
    keys = rng.sample(PEOPLE, rng.choice([0, 1, 2, 3, 3, 3, 3, 3]))
    return [{"key": key, "name": key.title()} | rng.choice(own) for key in keys]


SETTINGS = {
    "hours": lambda rng: {"tue": [rng.choice(["09:00-16:00", "10:00-13:00"])]},
    "overrides": lambda rng: rng.choice([{}, {TUESDAY: ["09:00-12:30"]}]),
    "holidays": lambda rng: rng.choice([None, "DE-SH"]),
    "time_off": lambda rng: rng.choice([[], [f"{TUESDAY} 11:00 to 11:30"]]),
    "booking": lambda rng: {
        "step_minutes": rng.choice([15, 30]),
        "horizon_days": rng.choice([1, 3]),
        "notice_hours": 0,
        "cutoff_hours": 0.5,
    },
    "resources": lambda rng: [{"key": key, "name": key, "count": rng.randint(1, 3)} for key in RESOURCES],
    "staff": random_staff,
    "services": random_services,
    "timezone": lambda rng: rng.choice(["Europe/Berlin", "Europe/Berlin", "Europe/London"]),
}
# How often each comes in one run.
STEPS = dict.fromkeys(SETTINGS, 1) | {
    "services": 6,
    "resources": 4,
    "staff": 2,
    "wait": 7,
    "book": 34,
    "move": 14,
    "reassign": 8,
    "edit": 4,
    "set_note": 2,
    "cancel": 5,
    "answer_request": 6,
    "mark_paid": 6,
    "record_attendance": 22,
    "accept_collisions": 2,
    "cancel_session": 2,
    "substitute_teacher": 3,
    "join_the_waitlist": 4,
    "take_an_offer": 14,
}


def test_every_setting_of_the_schedule_is_changed():
    assert SETTINGS.keys() >= set(SCHEDULE_SETTINGS)


def test_every_operation_is_tried():
    operations = {name for name in vars(BookingService) if not name.startswith(("_", "for_", "silent"))}
    assert operations - BookingService.__dataclass_fields__.keys() <= STEPS.keys()


class NothingToTry(Exception):
    pass


class Walk:
    """Each operation returns the subjects that the customer's new emails must begin with, or raises."""

    def __init__(self, shop, rng):
        self.shop, self.rng = shop, rng
        self.bookings, self.sessions, self.listed, self.mailed = {}, {}, {}, set()
        self.terms = {}
        """For each booking and hold, the services as they were when it was made."""
        self.ever_offered = {}

    @property
    def services(self):
        return {each["key"]: each for each in self.shop.settings["services"]}

    def some(self, *statuses, seats=False):
        found = [
            each
            for each in self.bookings.values()
            if each["status"] in statuses and (each["session_id"] or not seats)
        ]
        if found and self.rng.random() < 0.1:
            found = list(self.bookings.values())
        if not found:
            raise NothingToTry
        return UUID(self.rng.choice(found)["id"])

    def session(self):
        if not self.sessions:
            raise NothingToTry
        return UUID(self.rng.choice(list(self.sessions)))

    def start(self, service):
        """Around now, or that of a session."""
        if self.sessions and self.services.get(service, {}).get("seats"):
            return datetime.fromisoformat(self.sessions[str(self.session())]["start"])
        return datetime.fromtimestamp((self.now // 30 + self.rng.randrange(-1, 9)) * 30 * 60, UTC)

    def person(self):
        return self.rng.choice([None] * 6 + [each["key"] for each in self.shop.settings["staff"]])

    def rules(self):
        return self.rng.choice(["all", "ignore_grid_and_notice", "overlap_only", "overlap_only"])

    def acting(self, service):
        return dataclasses.replace(service, by_customer=self.rng.random() < 0.3)

    async def book(self, service):
        keys = self.rng.sample(sorted(self.services), self.rng.choice([1, 1, 1, 1, 1, 2]))
        seats = self.rng.randint(1, 2) if keys == ["yoga"] else 1
        request = BookingRequest(
            visit=build_visit(service.business, [(key, self.person()) for key in keys], seats),
            start=self.start(keys[0]),
            customer=Customer(attendee=ContactDetails("Kim", KIM)),
            rules=self.rules(),
        )
        new = await self.acting(service).book(request, as_request=True, to_be_paid=self.rng.random() < 0.15)
        assert not new.session_id or new.overridden or self.is_timetabled(new.start)
        return news(new, "Confirmed")

    async def move(self, service):
        old = self.bookings[str(key := self.some(*STANDING))]
        start, staff = self.start(old["service"]), self.person()
        new = await self.acting(service).move(key, start, staff=staff, rules=self.rules())
        return news(
            new, "Changed" if minute(old["arrives_from"] or old["start"]) == minute(start) else "Moved"
        )

    async def reassign(self, service):
        return news(await service.reassign(self.some(*STANDING), self.person()), "Changed")

    async def edit(self, service):
        old = await get_booking(service.tx, service.business, self.some(*STANDING, seats=True))
        details = replace(booking_details(old), seats=self.rng.randint(1, 3), phone=str(self.rng.random()))
        return news(await self.acting(service).edit(old.id, details), "Updated")

    async def set_note(self, service):
        await self.acting(service).set_note(self.some(*STANDING), BookingAnswer("Note", "Ring twice"))
        return []

    async def cancel(self, service):
        old, service = self.bookings[str(key := self.some(*STANDING))], self.acting(service)
        await service.cancel(key)
        if service.by_customer:
            return [] if old["status"] == "awaiting_payment" else ["Cancelled"]
        return ["Not possible" if old["status"] == "awaiting_approval" else "Cancelled"]

    async def answer_request(self, service):
        approved = self.rng.random() < 0.7
        key, anyway = self.some("awaiting_approval"), self.rng.random() < 0.5
        await service.answer_request(key, approved=approved, anyway=anyway)
        assert anyway or not approved or str(key) not in self.listed, "approved with no warning"
        return ["Confirmed" if approved else "Not possible"]

    async def mark_paid(self, service):
        return news(await service.mark_paid(self.some("awaiting_payment")), "Confirmed")

    async def record_attendance(self, service):
        begun = [
            each
            for each in self.bookings.values()
            if each["status"] in ("confirmed", "completed", "no_show") and minute(each["start"]) < self.now
        ]
        if not begun:
            raise NothingToTry
        booking = self.rng.choice([each for each in begun if each["status"] == "no_show"] * 3 + begun)
        await service.record_attendance(UUID(booking["id"]), came=booking["status"] == "no_show")
        return []

    async def accept_collisions(self, service):
        await service.accept_collisions(self.some(*STANDING))
        return []

    async def cancel_session(self, service):
        return ["Cancelled" for _ in await service.cancel_session(self.session())]

    async def substitute_teacher(self, service):
        seats = await service.substitute_teacher(self.session(), self.rng.choice(PEOPLE))
        return [subject for each in seats for subject in news(each, "Changed")]

    async def join_the_waitlist(self, service):
        key = self.rng.choice(sorted(self.services))
        wish = WaitlistPreferences(
            services=((key, None),), earliest=self.start(key), latest=datetime.fromisoformat(at("14:00"))
        )
        customer = Customer(attendee=ContactDetails("Kim", KIM))
        await waitlist.add_to_waitlist(service.tx, service.business, wish, customer, service.now)
        await hold_for_waitlist(service.tx, service.business, service.now)
        return []

    async def take_an_offer(self, service):
        waiting = await waitlist.list_waitlist(service.tx, service.business, service.now)
        offers = [each for each in waiting if each.offer]
        if not offers:
            raise NothingToTry
        entry = await get_waitlist_row(service.tx, self.rng.choice(offers).id)
        terms = self.terms[str(entry.booking_id)]
        new = await waitlist.accept_offer(self.acting(service), entry.id)
        self.terms[str(new.id)] = terms
        return news(new, "Confirmed")

    @property
    def now(self):
        return minute(clock.now())

    def is_timetabled(self, start):
        local = start.astimezone(ZoneInfo(self.shop.settings["timezone"]))
        return {"when": f"tue {local:%H:%M}"} in self.services["yoga"].get("timetable", ())

    async def step(self, name):
        """True unless it was refused."""
        before, expected, done = self.bookings, [], True
        if name in SETTINGS:
            await self.shop.change(**{name: SETTINGS[name](self.rng)})
        elif name != "wait":
            business = await self.shop.business()
            async with self.shop.transaction() as tx:
                # Caught inside, so that whatever a refused operation has written is committed, and seen.
                try:
                    service = BookingService.for_staff(tx, self.shop.runtime.settings, business)
                    expected = await getattr(self, name)(service)
                except NothingToTry:
                    return False
                except AppError:
                    done = False
        assert await self.read() == expected
        if not done or name in SETTINGS:
            assert [*map(essentials, self.bookings.values())] == [*map(essentials, before.values())]
        assert not people_with_two_things_at_once(self.bookings.values(), self.sessions.values(), self.terms)
        newly_placed = {key for key, each in self.bookings.items() if takes_more(before.get(key), each)}
        self.check_resources(newly_placed)
        self.check_seats(newly_placed)
        return done

    async def read(self):
        """Returns how the subjects of the customer's new emails begin."""
        business = await self.shop.business()
        async with self.shop.transaction() as tx:
            found = as_json(await find_bookings(tx, business, "true ORDER BY b.id"))
            emails = await tx.sql.fetch('SELECT id, subject FROM emails WHERE "to" = $1 ORDER BY id', KIM)
            sessions = await list_sessions(tx, business, (date.fromisoformat(TUESDAY),) * 2, clock.now())
            collisions = await list_collisions(tx, business, clock.now())
        self.bookings = {key: each for key, each in found.items() if each["status"] != "held"}
        self.sessions = as_json([each for each in sessions if not each.cancelled])
        self.listed = {str(each.booking.id): each.reason for each in collisions if each.booking}
        self.terms = dict.fromkeys(found, self.services) | self.terms
        self.ever_offered |= self.services
        new = [subject.split(":")[0] for key, subject in emails if key not in self.mailed]
        self.mailed.update(key for key, _ in emails)
        return new

    def check_resources(self, newly_placed):
        counts = {each["key"]: each["count"] for each in self.shop.settings["resources"]}
        use = resource_use(
            self.bookings.values(), self.sessions.values(), self.terms, self.ever_offered, self.now
        )
        too_few = oversold(use.values(), counts)
        assert not any(use[key] & too_few for key in newly_placed), "a unit was sold twice"
        holders = {key: each["session_id"] or key for key, each in self.bookings.items()}
        listed = {holders[key] for key in self.listed}
        to_be_listed = {holders[key] for key, each in self.bookings.items() if self.is_to_come(each)}
        to_be_listed |= {key for key, each in self.sessions.items() if self.is_unbooked(each)}
        assert not oversold([use[key] for key in to_be_listed - listed], counts), "a shortage is not listed"
        for key, reason in self.listed.items():
            assert reason != "resource_removed" or use[holders[key]] & too_few, "listed with a unit free"

    def is_to_come(self, booking):
        return booking["status"] in STANDING and minute(booking["end"]) > self.now

    def is_unbooked(self, session):
        return not session["seats_taken"] and minute(session["start"]) > self.now

    def check_seats(self, newly_placed):
        for key, session in self.sessions.items():
            seats = self.ever_offered[session["service"]].get("seats", 0)
            coming = [
                each
                for each in self.bookings.values()
                if each["session_id"] == key and each["status"] not in ("cancelled", "no_show")
            ]
            unlisted = [each for each in coming if self.is_to_come(each) and each["id"] not in self.listed]
            assert sum(each["seats"] for each in unlisted) <= seats, "too many seats, and not listed"
            if sum(each["seats"] for each in coming) > seats:
                assert not newly_placed & {each["id"] for each in coming}, "a seat was sold twice"
            else:
                assert "over_capacity" not in {self.listed.get(each["id"]) for each in coming}


@pytest.mark.slow
async def test_no_sequence_sells_anything_twice_or_hides_a_collision(open_shop, pytestconfig):
    done = Counter()
    for run in range(RUNS * pytestconfig.getoption("fuzz")):
        rng = random.Random(f"{pytestconfig.getoption('fuzz_seed')} {run}")
        settings = {
            name: SETTINGS[name](rng) for name in ("booking", "resources", "staff", "services", "hours")
        }
        walk = Walk(await open_shop(**settings), rng)
        now = datetime.fromisoformat(at("09:00")).astimezone(UTC)
        for number, name in enumerate(rng.sample([*STEPS], sum(STEPS.values()), counts=STEPS.values())):
            print(f"run {run}, step {number}: {name}")
            now += timedelta(minutes=rng.choice([15, 30])) if name == "wait" else timedelta(seconds=1)
            with clock.freeze(now):
                done[name] += await walk.step(name)
            done.update({f"listed: {reason}" for reason in walk.listed.values()})
    print(done)
    wanted = [*STEPS, "listed: resource_removed", "listed: over_capacity", "listed: timetable"]
    assert all(done[name] for name in wanted), f"the runs were too tame: {done}"
