"""Visits with several people, classes, and events that land on bookings."""

import pytest

from tests.support.calendars import (
    DAY,
    at,
    blocked,
    book,
    calendar,
    connect,
    link_of,
    mails,
    meeting,
    move,
    refresh,
)
from tests.support.dashboard import texts
from tests.support.shop import USUAL, checked

pytestmark = pytest.mark.usefixtures("quick_reading")


@pytest.fixture
async def shown(shop, new_account, run_jobs):
    """Connects Ana and Ben. Awaiting it syncs, and gives what each sees on DAY."""
    accounts = {staff: await new_account().make() for staff in ("ana", "ben")}
    for staff, account in accounts.items():
        checked(await connect(shop, "caldav", staff, **account.login))

    async def look():
        await run_jobs()
        return [
            [
                (each["SUMMARY"], each.start, each.end)
                for each in await account.events()
                if each.start.date() == DAY
            ]
            for account in accounts.values()
        ]

    return look


async def test_each_person_sees_their_own_part_of_a_visit(shop, shown):
    await book(
        shop, "10:00", then=[{"service": "cut", "staff": "ana"}, {"service": "colour", "staff": "ben"}]
    )
    assert await shown() == [
        [("Haircut + Haircut: Kim", at("10:00"), at("11:00"))],
        [("Colour: Kim", at("11:00"), at("12:30"))],
    ]


async def test_a_class_is_one_entry_that_follows_its_teacher_and_its_timetable(shop, shown, run_jobs):
    timetable = [{"when": f"{DAY:%a} 10:00".lower(), "staff": "ana"}]
    yoga = {"key": "yoga", "name": "Yoga", "minutes": 60, "seats": 8, "timetable": timetable}
    await shop.change(services=[*USUAL["services"], yoga], booking={"horizon_days": 14, "step_minutes": 30})
    assert await shown() == [[("Yoga (0/8)", at("10:00"), at("11:00"))], []]

    await shop.change(services=USUAL["services"])
    await refresh(shop, run_jobs)
    assert await shown() == [[], []] and await blocked(shop) == []

    await shop.change(services=[*USUAL["services"], yoga])
    await book(shop, "10:00", service="yoga", seats=2)
    await book(shop, "10:00", service="yoga")
    entry = ("Yoga (3/8)", at("10:00"), at("11:00"))
    assert await shown() == [[entry], []]
    (session,) = await shop.items(f"sessions?from={DAY}&to={DAY}")
    checked(await shop.admin("POST", f"sessions/{session['id']}/substitute", {"staff": "ben"}))
    assert await shown() == [[], [entry]]
    checked(await shop.admin("POST", f"sessions/{session['id']}/cancel", {}))
    assert await shown() == [[], []]


async def test_the_owner_is_told_once_of_each_collision_and_nothing_is_cancelled(shop, owner, host, run_jobs):
    first = await book(shop, "10:00")
    await book(shop, "10:00", "ben")
    await book(shop, "14:00", name="Lee")
    host.body = calendar(meeting("10:15", "10:45"))
    checked(await connect(shop, "ical", address=host.address))
    await run_jobs()
    assert [each["booking_id"] for each in (await refresh(shop, run_jobs))["collisions"]] == [first]
    (mail,) = await mails(shop, "calendar_collision")
    assert "Kim, Haircut with Ana" in mail["text"] and len(await shop.items("bookings")) == 3
    assert "overlap 1 booking" in texts(await owner.read("calendars"), "[id^=link-] .callout")[0]

    host.body = calendar(meeting("10:15", "10:45"), meeting("13:00", "15:00"))
    await refresh(shop, run_jobs)
    newest, _ = await mails(shop, "calendar_collision")
    assert "Lee" in newest["text"] and "Kim" not in newest["text"]
    await move(shop, first, "11:00")
    assert [each["name"] for each in (await link_of(shop))["collisions"]] == ["Lee"]
