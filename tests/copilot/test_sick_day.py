"""The ready-made plan. No model is set up here."""

import asyncio

import pytest

from tests.copilot.client import MONDAY, REFUSED, SICK_DAY, Copilot, changes, statuses
from tests.support.bookings import STUDIO
from tests.support.dashboard import texts


async def test_each_booking_is_shown_and_one_that_cannot_move_is_reported(salon, smtp, run_jobs):
    for booking in (
        ("09:00", "Kim"),
        ("10:00", "Lea"),
        ("10:00", "Max", "cut", "ben"),
        ("13:00", "Noa", "colour"),
    ):
        await salon.book(*booking)
    await run_jobs()
    smtp.messages.clear()

    plan = await salon.plan_for(SICK_DAY)

    assert changes(plan["steps"][1]) == [
        ("Kim, Haircut, Tue 9 Mar, 09:00", "With", "Ben"),
        ("Kim, Haircut, Tue 9 Mar, 09:00", "Email to kim@example.com", None),
        (
            "Lea, Haircut, Tue 9 Mar, 10:00",
            "Can’t be moved, and stays as it is. Nobody else is free then.",
            None,
        ),
        (
            "Noa, Colour, Tue 9 Mar, 13:00",
            "Can’t be moved, and stays as it is. Nobody else can take this booking.",
            None,
        ),
    ]
    await run_jobs()
    assert ((await salon.who_has_whom())["Kim"], smtp.messages) == ("ana", [])
    assert await salon.shop.slots("2027-03-09", staff="ana")

    await asyncio.gather(salon.approve(plan), salon.approve(plan))
    await run_jobs()

    done = await salon.approve(plan)
    assert (done["status"], statuses(done), done["verdict"]["met"]) == ("done", ["done"] * 3, False)
    assert [each["customer"] for each in done["verdict"]["remaining"]["data"]["items"]] == ["Lea", "Noa"]
    assert await salon.who_has_whom() == {"Kim": "ben", "Lea": "ana", "Max": "ben", "Noa": "ana"}
    assert [to for to, _ in smtp.messages] == [["kim@example.com"]]
    assert await salon.shop.slots("2027-03-09", staff="ana") == []
    assert sorted(await salon.column("SELECT tool FROM tool_runs")) == ["block_time", "reassign_bookings"]


async def test_a_plan_replaces_only_its_own_repeat_and_says_so(salon):
    first, other = await salon.plan_for(SICK_DAY), await salon.plan_for("Ben is off on Thursday")
    assert f"replaces the waiting plan “{first['goal']}”" in (await salon.ask(SICK_DAY))["text"]
    assert [(await salon.again(each))["status"] for each in (first, other)] == ["replaced", "proposed"]


async def test_a_change_between_preview_and_approval_is_shown_before_anything_is_done(salon):
    await salon.book("09:00", "Kim")
    await salon.book("11:00", "Lea")
    plan = await salon.plan_for(SICK_DAY)
    await salon.book("11:00", "Max", staff="ben")

    changed = await salon.run(plan)

    assert (changed["status"], statuses(changed)) == ("proposed", ["done", "waiting", "waiting"])
    assert "Can’t be moved" in changes(changed["steps"][1])[-1][1]
    assert (await salon.who_has_whom())["Kim"] == "ana"
    assert (await salon.post(plan, "approve")).status_code == 409
    assert (await salon.run(changed))["status"] == "done"
    assert await salon.who_has_whom() == {"Kim": "ben", "Lea": "ana", "Max": "ben"}


async def test_a_booking_made_after_the_preview_is_never_touched(salon):
    await salon.book("09:00", "Kim")
    plan = await salon.plan_for(SICK_DAY)
    await salon.book("15:00", "Late")

    done = await salon.run(await salon.run(plan))

    assert await salon.who_has_whom() == {"Kim": "ben", "Late": "ana"}
    assert [each["customer"] for each in done["verdict"]["remaining"]["data"]["items"]] == ["Late"]


async def test_classes_get_a_teacher_who_is_at_work_and_free(open_shop, travel, smtp, run_jobs):
    travel(MONDAY)
    staff = [{"key": "ana", "name": "Ana"}, {"key": "ben", "name": "Ben", "hours": {"tue": ["09:00-17:00"]}}]
    studio = Copilot(await open_shop(**STUDIO | {"staff": staff}))
    await studio.book("10:00", "Kim", "yoga")
    await studio.book("14:00", "Lea")
    await run_jobs()
    smtp.messages.clear()

    plan = await studio.plan_for("Ana is ill on Tuesday, find a substitute for her classes")

    assert changes(plan["steps"][0]) == [
        ("Yoga, Tue 9 Mar, 10:00", "With", "Ben"),
        ("Yoga, Tue 9 Mar, 10:00", "Kim", "Email to kim@example.com"),
        ("Yoga, Tue 9 Mar, 19:00", "Has no substitute, and stays as it is. Nobody else is free then.", None),
    ]
    assert await studio.who_has_whom() == {"Kim": "ana", "Lea": "ana"}
    await studio.approve(plan)
    await run_jobs()

    done = await studio.again(plan)
    assert await studio.who_has_whom() == {"Kim": "ben", "Lea": "ben"}
    assert sorted(to for to, _ in smtp.messages) == [["kim@example.com"], ["lea@example.com"]]
    assert done["verdict"]["met"] is False and "19:00" in done["verdict"]["text"]


async def test_an_empty_day_is_only_blocked(salon):
    done = await salon.run(await salon.plan_for("ana called in sick tomorrow"))
    assert (statuses(done), done["verdict"]["met"]) == (["done", "void", "done"], True)


async def test_staff_can_hand_bookings_over_but_not_block_time(salon, colleague):
    await salon.book("09:00", "Kim")
    staff = await colleague(salon.shop, "staff")
    await staff.post("copilot/sick-day", {"staff": "ana", "day": "2027-03-09"})
    await staff.post("copilot/messages", {"text": "block Friday afternoon"})

    page = await staff.read("copilot")
    assert texts(page, ".steps .spread strong") == ["List bookings", "Give bookings to someone else"]
    assert "Ask an admin to block the time" in page.text
    assert "You can’t block time unless you are an admin or an owner." in page.text
    assert not page.select(".draft")
    assert await salon.column(REFUSED) == ["block_time"]


async def test_a_plan_is_its_askers_alone_and_stops_when_they_lose_their_place(
    salon, colleague, owner_of, run_jobs
):
    await salon.book("09:00", "Kim")
    admin, owner = await colleague(salon.shop, "admin"), await owner_of(salon.shop)
    await admin.post("copilot/messages", {"text": SICK_DAY})
    approval = (await admin.read("copilot")).select_one("form[id^=approve]")["action"]

    assert not (await owner.read("copilot")).select(".plan")
    assert (await owner.post(approval)).status_code == 404
    assert (await admin.post(approval)).is_success
    await salon.column(f"UPDATE memberships SET role = 'staff' WHERE user_id = '{admin.user.id}' RETURNING 1")
    await run_jobs()

    assert texts(await admin.read("copilot"), ".plan > .spread .badge") == ["Stopped"]
    assert await salon.who_has_whom() == {"Kim": "ana"}
    assert set(await salon.column(REFUSED)) == {"block_time"}


@pytest.mark.parametrize(
    ("message", "theirs"),
    [
        ("Ana Silva’s off sick tomorrow", {"staff": "ana", "day": "2027-03-09"}),
        (
            "Ben is away Wednesday to Friday, please reassign his bookings",
            {"staff": "ben", "day": "2027-03-10", "last_day": "2027-03-12"},
        ),
        (
            "Ben is ill this afternoon",
            {"staff": "ben", "day": "2027-03-08", "from_time": "12:00", "to_time": "17:00"},
        ),
        ("Tomorrow Ana can’t come in", {"staff": "ana", "day": "2027-03-09"}),
        ("Ana is ill on Tuesday and Friday", None),
        ("Zoe is ill on Tuesday", None),
    ],
)
async def test_what_counts_as_an_absence(salon, message, theirs):
    plans = (await salon.ask(message))["plans"]
    assert (plans[0]["steps"][-1]["input"] if plans else None) == theirs
