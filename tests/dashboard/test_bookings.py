import json
from datetime import datetime, timedelta
from uuid import uuid4

import pytest

from deskbell.bookings.queries.busy_times import replace_external_busy_time
from tests.support.dashboard import parsed, texts
from tests.support.forms import notice, open_form, refusal, submit
from tests.support.shop import checked

DAY = "2031-03-04"  # a Tuesday
SALON = {
    "staff": [
        {"key": "ana", "name": "Ana", "hours": {"tue": ["09:00-12:00"]}},
        {"key": "ben", "name": "Ben"},
    ],
    "booking": {"step_minutes": 30, "notice_hours": 0, "horizon_days": 30},
    "services": [
        {"key": "cut", "name": "Haircut", "minutes": 30, "buffer_after": 10},
        {"key": "colour", "name": "Colour", "minutes": 90, "processing": {"after": 30, "minutes": 45}},
        {"key": "perm", "name": "Perm", "minutes": 60, "staff": ["ben"], "approval": True},
        {"key": "yoga", "name": "Yoga", "minutes": 60, "seats": 2, "timetable": [{"when": "tue 19:00"}]},
    ],
}


@pytest.fixture
async def shop(open_shop, travel):
    travel("2031-03-03T12:00+01:00")
    return await open_shop(**SALON)


async def book(shop, time, service="cut", **more):
    return checked(
        await shop.book(f"{DAY}T{time}:00+01:00", service, **{"staff": "ana", "notify": False} | more)
    )


async def add(owner, time, **more):
    return await submit(
        owner, "bookings/new", **{"name": "Lu", "date": DAY, "start": "other", "time": time} | more
    )


async def placed(shop):
    return [(each["start"][11:16], each["staff"]) for each in await shop.items("bookings")]


async def sheet_of(owner, query=f"date={DAY}"):
    return json.loads((await owner.read(f"calendar?{query}")).select_one("#sheet")["data-sheet"])


def drawn(sheet, key):
    column = next(each["id"] for each in sheet["columns"] if each["key"] == key)
    blocks = [each for each in sheet["blocks"] if each["column"] == column]
    return {(each["kind"], each["start"][11:16], each["end"][11:16]): each for each in blocks}


async def test_the_calendar_shows_all_that_takes_a_persons_time(shop, owner):
    await book(shop, "09:00", "colour")
    await book(shop, "11:00")
    await book(shop, "19:00", "yoga", seats=2)
    checked(await shop.admin("POST", "time-off", {"when": f"{DAY} 13:00 to 14:00", "staff": "ben"}))
    async with shop.transaction() as tx:
        ben, start = (await shop.business()).calendars[1].id, datetime.fromisoformat(f"{DAY}T15:00+01:00")
        await replace_external_busy_time(tx, ben, uuid4(), [(start, start + timedelta(hours=1))])
    sheet = await sheet_of(owner)
    ana = drawn(sheet, "ana")
    assert {each for each in ana if each[0] != "taken"} == {
        *(("closed", "00:00", "09:00"), ("closed", "12:00", "00:00"), ("class", "19:00", "20:00")),
        *(("confirmed", "09:00", "09:30"), ("waiting", "09:30", "10:15"), ("confirmed", "10:15", "10:30")),
        ("confirmed", "11:00", "11:30"),
    }
    assert ("taken", "11:00", "11:40") in ana
    assert ana["class", "19:00", "20:00"]["about"] == "Seats: 2 of 2"
    assert drawn(sheet, "ben").keys() >= {("time_off", "13:00", "14:00"), ("busy", "15:00", "16:00")}
    assert sheet["hours"] == [8, 21]
    week = await sheet_of(owner, f"date={DAY}&view=week&staff=ben")
    assert (min(week["days"]), len(week["days"]), len(week["columns"])) == ("2031-03-03", 7, 1)
    assert (await owner.client.get(owner.address("calendar?date=9999-12-31"))).status_code == 422


async def test_an_owner_needs_only_a_name_and_overrules_hours_but_never_an_overlap(shop, owner):
    assert notice(await add(owner, "09:10", staff="ana")) == "Booked for Tuesday 4 March at 09:10."
    assert "Ana has Lu from 09:10 to 09:40." in refusal(
        await add(owner, "09:20", staff="ana", anyway="on"), 409
    )
    assert "outside Ana’s working hours" in refusal(await add(owner, "14:00", staff="ana"), 409)
    assert "has passed" in refusal(await add(owner, "10:00", date="2031-03-02"), 409)
    assert "Ana doesn’t do Perm" in refusal(await add(owner, "10:00", staff="ana", service="perm"))
    assert "skip that time" in refusal(await add(owner, "02:30", date="2031-03-30"))
    parsed(await add(owner, "14:00", staff="ana", anyway="on"))
    parsed(await add(owner, "15:05"))
    assert await placed(shop) == [("09:10", "ana"), ("14:00", "ana"), ("15:05", "ben")]
    assert [each["overridden"] for each in await shop.items("bookings")] == [False, True, False]
    assert not await shop.items("collisions")


async def test_each_of_an_hour_that_comes_twice_can_be_booked(open_shop, owner_of, travel):
    travel("2031-10-20T12:00+02:00")
    shop = await open_shop(hours={"sun": ["02:00-03:00"]})
    owner = await owner_of(shop)
    page = await owner.read("bookings/new?date=2031-10-26")
    for choice in page.select("#times [type=radio]")[:-1]:
        parsed(await submit(owner, "bookings/new", name="Lu", date="2031-10-26", start=choice["value"]))
    starts = [each["start"][11:] for each in await shop.items("bookings")]
    assert starts == ["02:00:00+02:00", "02:30:00+02:00", "02:00:00+01:00", "02:30:00+01:00"]
    assert all(each["start"] < each["end"] for each in (await sheet_of(owner, "date=2031-10-26"))["blocks"])


async def test_moving_tells_the_customer_unless_asked_not_to_and_refuses_an_old_page(shop, owner, configure):
    configure(resend_api_key="key")  # No worker runs, so nothing leaves.
    path = f"bookings/{(await book(shop, '09:00', email='kim@example.com'))['id']}/move"
    old = await open_form(owner, path)
    assert "No email was sent" in notice(await submit(owner, path, start="10:00", notify="off"))
    assert "has just moved" in refusal(await old(start="11:00"), 409)
    assert not await shop.items("emails")
    assert "We’re emailing" in notice(await submit(owner, path, start="15:00", staff="ben"))
    assert (await placed(shop), len(await shop.items("emails"))) == ([("15:00", "ben")], 1)


async def test_requests_are_answered_and_attendance_stays_in_the_list(shop, owner, travel):
    first, second = [
        await book(shop, time, "perm", staff="ben", approved=False) for time in ("09:00", "10:00")
    ]
    assert texts(await owner.read("calendar"), "#views .callout") == ["2 to approve"]
    await submit(owner, "bookings?show=requests", action="approve?back=requests")
    assert (
        "No requests waiting"
        in (await submit(owner, "bookings?show=requests", action="decline?back=requests")).text
    )
    assert [each["id"] for each in await shop.items("bookings?status=cancelled")] == [second["id"]]
    travel("2031-03-05T08:00+01:00")
    for action, badge in (("no-show", "Didn’t come"), ("complete", "Completed")):
        await submit(owner, f"bookings/{first['id']}", action=action)
        assert texts(await owner.read("bookings?show=past"), "#bookings .badge") == [badge]


async def test_a_change_leads_to_its_collisions_and_each_can_be_dealt_with(shop, owner):
    ids = [(await book(shop, time, staff="ben"))["id"] for time in ("09:00", "10:00", "11:00", "13:00")]
    page = await submit(owner, "hours", {"tuesday.0.opens": "15:00"})
    assert notice(page) == "Hours saved. This affects 4 bookings. Nothing has been cancelled."
    assert texts(parsed(page), ".why-not") == ["Outside working hours"] * 4
    assert notice(await submit(owner, "details")) == "Saved."
    assert "Nobody else is free" in refusal(await owner.post(f"bookings/{ids[3]}/reassign"), 409)

    for id_, action in zip(ids, ("reassign", "keep", "cancel"), strict=False):
        await submit(owner, "bookings/clashes", action=f"{id_}/{action}?back=clashes")
    page = await submit(owner, f"bookings/{ids[3]}/move?back=clashes", action="back=clashes", start="16:00")
    assert "Everything fits" in page.text
    assert await placed(shop) == [("09:00", "ana"), ("10:00", "ben"), ("16:00", "ben")]


async def test_an_archived_persons_bookings_stay_on_the_calendar(shop, owner):
    booking = await book(shop, "09:00")
    page = parsed(await owner.post(f"staff/{booking['lines'][0]['calendar_id']}/archive"))
    assert texts(page, ".why-not") == ["With someone you’ve archived"]
    assert [each["name"] for each in (await sheet_of(owner))["columns"]] == ["Ben", "Ana (archived)"]


async def test_a_class_fills_gets_a_waitlist_and_a_substitute_and_is_called_off(shop, owner):
    page = await add(owner, "19:00", service="yoga", seats="2", email="lu@example.com")
    path = page.url.path
    assert texts(parsed(page), "#attendees li") == ["Lu · 2 seats"]
    assert "enough free seats" in refusal(await add(owner, "19:00", service="yoga", anyway="on"), 409)
    session = path.rpartition("/")[2]
    page = await submit(owner, path, action=f"waitlist/classes/{session}", name="Mo", email="mo@example.com")
    assert texts(parsed(page), "#class ol strong") == ["Mo"]
    assert "Ben (substitute)" in (await submit(owner, path, action="substitute")).text
    assert texts(parsed(await submit(owner, path, action="cancel")), "#class .badge") == ["Cancelled"]
    assert not await placed(shop)
    assert len(await shop.items("emails")) == 3


async def test_the_waitlist_is_joined_and_left(shop, owner):
    fields = {"name": "Mo", "email": "mo@example.com", "first": DAY, "last": "2031-03-06", "staff": "ana"}
    page = parsed(await submit(owner, "bookings/waitlist", fields))
    assert texts(page, "#waiting .lines .muted") == ["Haircut with Ana · Tue 4 Mar – Thu 6 Mar"]
    assert "Nobody is waiting" in (await submit(owner, "bookings/waitlist", action="remove")).text
