"""Reminders, recall, zones and signed links, as they arrive at a real SMTP server."""

import re

import pytest

from deskbell.bookings.jobs import SEND_REMINDER
from deskbell.privacy.retention import DELETE_EXPIRED, set_retention_months
from tests.support.bookings import act, at, booked, link_in, mail, opened, times_on
from tests.support.dashboard import parsed, texts
from tests.support.shop import checked

KIM = "kim@example.com"
CHECK_UP = {"key": "cut", "name": "Check-up", "minutes": 30, "recall_days": 180}


@pytest.fixture(autouse=True)
def a_week_before(travel):
    travel("2027-03-01T08:00+01:00")


def received(smtp, word):
    return [message for _, message in smtp.messages if message["Subject"].startswith(word)]


async def test_each_reminder_comes_once_and_at_its_time(open_shop, smtp, run_jobs, travel):
    shop = await open_shop(booking={"reminder_hours": [24, 2]})
    await booked(shop, "09:00", email=KIM)
    async with shop.transaction() as tx:
        query = "SELECT execute_after - created FROM pgqueuer WHERE entrypoint = 'scheduling.follow_up'"
        assert round((await tx.sql.fetchval(query)).total_seconds() / 3600) == 7 * 24 + 1
    for now, reminders in ((at("09:00", "2027-03-08"), 1), (at("06:00"), 1), (at("07:00"), 2)):
        travel(now)
        for _ in range(2):
            await SEND_REMINDER.run(shop.runtime, shop.id, (await shop.items("bookings"))[0]["id"])
        await run_jobs()
        assert len(received(smtp, "Reminder: Haircut at Corner Cuts, Tue 9 Mar, 09:00")) == reminders


@pytest.mark.parametrize("already_in_the_outbox", [False, True])
@pytest.mark.parametrize(("action", "body"), [("cancel", {}), ("move", {"start": at("09:00", "2027-03-20")})])
async def test_no_stale_reminder(shop, smtp, run_jobs, travel, action, body, already_in_the_outbox):
    booking = await booked(shop, "09:00", email=KIM)
    travel(at("09:00", "2027-03-08"))
    if already_in_the_outbox:
        await SEND_REMINDER.run(shop.runtime, shop.id, booking["id"])
        assert len(await mail(shop, "reminder")) == 1
    checked(await act(shop, booking, action, **body))
    await run_jobs(retries_too=True)
    assert (len(smtp.messages), received(smtp, "Reminder")) == (2, [])


async def test_recall_is_for_each_child_who_came_and_has_not_booked_again(
    open_shop, configure, http, run_jobs, travel
):
    configure(show_signed_links="on")
    shop = await open_shop(services=[CHECK_UP])
    visits = [
        await booked(shop, clock, name=name, email=KIM)
        for clock, name in (("09:00", "Ida"), ("09:30", "Tom"), ("10:00", "Max"))
    ]
    checked(await shop.book("2027-10-01T09:00:00+02:00", name="tom", email=KIM))
    travel(at("12:00"))
    checked(await act(shop, visits[0], "complete"))
    checked(await act(shop, visits[2], "no-show"))
    travel("2027-09-06T08:00+02:00")
    await run_jobs(retries_too=True)

    (recall,) = await mail(shop, "recall")
    assert "Hello Ida, your last visit to Corner Cuts was on Tuesday 9 March 2027" in recall["text"]
    times = times_on(await opened(http, link_in(recall)))
    assert (await opened(http, link_in(recall), start=times["14:00"])).h1.text == "Your booking"
    assert "already" in (await opened(http, link_in(recall), start=times["15:00"])).h1.text
    assert [each["start"][:16] for each in await shop.items("bookings") if each["name"] == "Ida"] == [
        "2027-09-06T14:00"
    ]


async def test_a_signed_link_reaches_the_customer_and_is_never_stored_readably(shop, http, smtp, run_jobs):
    await booked(shop, "09:00", email=KIM)
    await run_jobs()
    ((_, message),) = smtp.messages
    link = re.search(r"Move or cancel: (\S+)", message.get_body(["plain"]).get_content())[1]
    assert f'href="{link}"' in message.get_body(["html"]).get_content()
    assert (await opened(http, link)).h1.text == "Your booking"
    assert "Move or cancel: [private link 1]" in (await mail(shop))[0]["text"]
    async with shop.transaction() as tx:
        assert link[-24:] not in await tx.sql.fetchval("SELECT emails::text FROM emails")


async def test_a_remote_visit_has_its_meeting_link_and_keeps_the_language(open_shop):
    call = {
        "key": "cut",
        "name": "Call",
        "minutes": 30,
        "remote": True,
        "meeting_url": "https://meet.example/a",
    }
    shop = await open_shop(services=[call], hours={"mon-sun": ["17:00-17:30"]}, widget={"languages": ["de"]})
    visitor = await shop.visitor(timezone="Australia/Adelaide", language="de")
    await visitor.reach_confirm("16 June at 00:30")
    await visitor.tap("confirm")
    assert "Ort: https://meet.example/a" in (await mail(shop))[0]["text"]
    assert (await shop.items("bookings"))[0]["language"] == "de"


@pytest.mark.parametrize(("before", "after", "reminders"), [([], [48], 1), ([24], [48], 1), ([48], [2], 0)])
async def test_new_reminder_times_reach_the_bookings_already_made(
    open_shop, run_jobs, travel, before, after, reminders
):
    shop = await open_shop(booking={"reminder_hours": before})
    await booked(shop, "09:00", email=KIM)
    await shop.change(booking={"reminder_hours": after})
    await run_jobs()
    travel(at("09:00", "2027-03-07"))
    await run_jobs(retries_too=True)
    assert len(await mail(shop, "reminder")) == reminders


@pytest.mark.parametrize(
    ("before", "after", "recalls"),
    [(None, 60, 1), (None, 10, 0), (180, 60, 1), (180, 10, 0), (10, 60, 1), (60, None, 0)],
)
async def test_new_recall_days_reach_past_visits_once(open_shop, run_jobs, travel, before, after, recalls):
    shop = await open_shop(services=[CHECK_UP | {"recall_days": before}], booking={"reminder_hours": []})
    await booked(shop, "09:00", email=KIM)
    travel("2027-04-09T12:00+02:00")
    if before == 10:
        await run_jobs(retries_too=True)
    await shop.change(services=[CHECK_UP | {"recall_days": after}])
    await run_jobs()
    travel("2027-05-09T12:00+02:00")
    await run_jobs(retries_too=True)
    assert len(await mail(shop, "recall")) == recalls


@pytest.mark.parametrize(("answer", "at_once"), [("send", 1), ("tick off", 0), ("undo", 0)])
async def test_a_shorter_recall_asks_before_it_mails_those_now_overdue(
    open_shop, owner_of, run_jobs, travel, answer, at_once
):
    shop = await open_shop(services=[CHECK_UP], booking={"reminder_hours": [], "horizon_days": 365})
    await booked(shop, "09:00", email=KIM)
    await booked(shop, "09:30", name="Tom", email=KIM)
    checked(await shop.book("2028-01-10T09:00:00+01:00", name="Tom", email=KIM))
    travel("2027-04-09T12:00+02:00")
    await shop.change(services=[CHECK_UP | {"recall_days": 10}])
    await run_jobs()
    owner, (task,) = await owner_of(shop), await shop.items("tasks")
    assert (task["title"], await mail(shop, "recall")) == ("Email 1 customer now overdue for a recall?", [])

    if answer == "send":
        assert texts(await owner.read(task["page"]), "main button") == ["Email 1 customer now"]
        parsed(await owner.post("recalls"))
        assert (await shop.admin("POST", "recalls")).status_code == 204
    elif answer == "tick off":
        parsed(await owner.post(f"tasks/{task['id']}/done"))
    else:
        await shop.change(services=[CHECK_UP])
    await run_jobs()
    assert (len(await mail(shop, "recall")), await shop.items("tasks")) == (at_once, [])
    travel("2027-09-06T12:00+02:00")
    await run_jobs(retries_too=True)
    assert len(await mail(shop, "recall")) == 1


async def test_after_a_complaint_only_essential_mail_goes_however_long_ago(open_shop, smtp, run_jobs, travel):
    shop = await open_shop(services=[CHECK_UP], booking={"reminder_hours": [24], "horizon_days": 365})
    await booked(shop, "09:00", email=KIM)
    await run_jobs()
    async with shop.transaction() as tx:
        await tx.sql.execute("UPDATE emails SET status = 'complained'")
        await set_retention_months(tx, 1)
    checked(await shop.book("2027-06-01T09:00:00+02:00", email=KIM.upper()))
    await run_jobs()
    travel("2027-05-31T09:30+02:00")
    await DELETE_EXPIRED.run(shop.runtime, shop.id, shop.id)
    await run_jobs(retries_too=True)
    travel("2027-12-01T12:00+01:00")
    await run_jobs(retries_too=True)
    assert [(each["kind"], each["status"]) for each in await mail(shop)][1:] == [
        ("reminder", "dropped"),
        ("recall", "dropped"),
    ]
    assert (len(smtp.messages), await shop.items("tasks")) == (2, [])
