"""Random businesses on the days around a clock change, against the rules spelled out by brute force."""

import random
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbell.availability.free_times import plan_visit
from deskbell.availability.spans import from_minute, merge_spans, to_minute
from deskbell.availability.visits import build_visit
from deskbell.bookings.availability import list_free_starts
from deskbell.bookings.queries.busy_times import load_busy_times, replace_external_busy_time
from deskbell.bookings.schemas import BookingRequest, Customer, TimeNotFree
from deskbell.bookings.service import BookingService
from deskbell.contacts.schemas import ContactDetails
from tests.availability.rules import Model, minutes_in

CLOCK_CHANGES = [
    ("Europe/Berlin", date(2027, 3, 28)),
    ("Europe/Berlin", date(2027, 10, 31)),
    ("Australia/Lord_Howe", date(2027, 4, 4)),
    ("America/Santiago", date(2027, 9, 5)),
    ("Asia/Kolkata", date(2027, 6, 1)),
]
KIM = Customer(attendee=ContactDetails("Kim"))


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(1, 15)).map(lambda s: (s[0], sum(s)))))
def test_merged_spans_cover_the_same_minutes_and_never_touch(spans):
    joined = merge_spans(spans)
    assert minutes_in(joined) == minutes_in(spans)
    assert all(one[1] < two[0] for one, two in pairwise(joined))


def random_settings(rng, zone, change):
    def maybe(chance, **settings):
        return settings if rng.random() < chance else {}

    def clock(tens):
        return f"{tens % 144 // 6:02}:{tens % 6}0"

    def day():
        opens = [
            rng.choice([0, 6, 50, 54, 130, rng.randrange(144)]) for _ in range(rng.choice([0, 1, 1, 2, 2]))
        ]
        return [f"{clock(tens)}-{clock(tens + rng.choice([4, 18, 30, 45]))}" for tens in opens]

    def week():
        return {"mon-fri": day(), "sat": day(), "sun": day()}

    def caps():
        return maybe(0.15, max_per_day=rng.randint(1, 3)) | maybe(0.1, max_per_week=rng.randint(2, 5))

    def service(key):
        staff = rng.sample(["a", "b", "c"], rng.randint(1, 3))
        return (
            {"key": key, "name": key, "minutes": rng.choice([30, 45, 70]), "staff": staff}
            | {"needs": rng.sample(["chair", "room"], rng.randint(0, 2))}
            | maybe(0.4, buffer_before=rng.randint(1, 20), buffer_after=rng.randint(0, 30))
            | maybe(0.4, processing={"after": rng.randint(1, 5), "minutes": 25})
            | maybe(0.2, minutes=100, processing={"after": 10, "minutes": 80}, by_staff=[])
            | maybe(0.2, travel_minutes=rng.randint(5, 40))
            | maybe(0.2, arrival_window=rng.choice([60, 120]))
            | maybe(0.4, by_staff=[{"staff": staff[0], "minutes": rng.choice([90, 115])}])
            | caps()
        )

    time_off = [f"{change} {clock(rng.randrange(60))} to {clock(rng.randrange(61, 144))}"]
    return {
        "timezone": zone,
        "hours": week(),
        "overrides": maybe(0.3, **{str(change): day()}),
        "booking": {"step_minutes": rng.choice([20, 25, 60]), "notice_hours": rng.choice([0, 0, 30.5])}
        | caps(),
        "resources": [{"key": "chair", "name": "Chair", "count": 2}, {"key": "room", "name": "Room"}],
        "staff": [
            {"key": key, "name": key} | maybe(0.4, hours=week()) | maybe(0.3, time_off=time_off) | caps()
            for key in "abc"
        ],
        "services": [service(key) for key in "xyz"],
    }


async def note_booking(model, tx, services, team, booking):
    """The engine chooses the units. The model checks that it took the right minutes, and only free ones."""
    _, taken, resources = model.needs(services, team, to_minute(booking.start))
    query = "SELECT calendar_id, array_agg((starts, ends)) FROM occupancies WHERE booking_id = $1 GROUP BY 1"
    occupied = {id_: minutes_in(spans) for id_, spans in await tx.sql.fetch(query, booking.id)}
    expected = {calendar.id: minutes for calendar, minutes in taken.items()}
    for need, minutes in resources.items():
        (unit,) = occupied.keys() & model.business.resource_units[need]
        expected[unit] = minutes
    assert occupied == expected
    for id_, minutes in occupied.items():
        assert minutes.isdisjoint(model.busy.setdefault(id_, set()))
        model.busy[id_] |= minutes
    keys = {"services": [each.key for each in services], "staff": [each.key for each in team]}
    model.bookings.append({"start": to_minute(booking.start)} | keys)


@pytest.mark.parametrize("seed", range(25))
async def test_all_that_is_offered_can_be_booked_and_nothing_else(open_shop, monkeypatch, seed):
    # Hours that overlap can no longer be saved, but those from before must still work.
    monkeypatch.setattr("deskbell.business_settings.business_file.find_ambiguities", lambda *_: ())
    rng, (zone, change) = random.Random(seed), CLOCK_CHANGES[seed % len(CLOCK_CHANGES)]
    shop = await open_shop(**random_settings(rng, zone, change))
    model = Model(business := await shop.business())
    dates = [change + timedelta(days=offset) for offset in (-1, 0, 1)]
    days, now = (dates[0], dates[-1]), datetime.combine(change - timedelta(days=2), time(0, 0, 30), UTC)
    minutes = range(model.at(dates[0]), model.at(dates[-1], 24 * 60), 5)
    async with shop.transaction() as tx:
        away = [(start, start + rng.randint(5, 200)) for start in rng.sample(minutes, 4)]
        model.outside[business.calendars[0].id] = minutes_in(away)
        await replace_external_busy_time(
            tx, business.calendars[0].id, shop.id, [map(from_minute, span) for span in away]
        )

        for _ in range(12):
            keys = rng.choices("xyz", k=rng.choice([1, 1, 2, 3]))
            services, visit = (
                [*map(business.service, keys)],
                build_visit(business, [(key, None) for key in keys]),
            )
            offers = model.offers(services, dates, now)
            assert await list_free_starts(tx, business, visit, days, now) == sorted(offers)

            diary = await load_busy_times(tx, business, visit, days, now)
            for named in {*rng.sample(minutes, 8), *rng.sample(sorted(offers), min(8, len(offers)))}:
                plan = plan_visit(business, visit, diary, named, now)
                assert bool(plan) == (named in offers)
                assert not plan or (plan.start, tuple(line.calendar for line in plan.lines)) in offers[named]

            near = [each["start"] + step for each in model.bookings for step in (0, 20, 25, 60)]
            near = [each for each in near if model.date_of(each) in dates]
            refused = rng.choice([each for each in near or minutes if each not in offers] or [minutes[0] + 1])
            service = BookingService(tx, business, None, by_customer=True, now=now)
            with pytest.raises(TimeNotFree):
                await service.book(BookingRequest(visit=visit, start=from_minute(refused), customer=KIM))
            if offers:
                named = rng.choice([each for each in near if each in offers] or sorted(offers))
                request = BookingRequest(visit=visit, start=from_minute(named), customer=KIM)
                booking = await service.book(request)
                people = {each.key: each for each in business.calendars}
                team = tuple(people[line.staff] for line in booking.lines)
                assert (to_minute(booking.start), team) in offers[named]
                await note_booking(model, tx, services, team, booking)
