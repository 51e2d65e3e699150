"""Order, retries and failures, as the customer's mailbox and the owner's Today show them."""

import random

import pytest
from icalendar import Calendar

from deskbell.jobs.queue import NO_TENANT
from deskbell.mail.jobs import SEND_EMAIL
from deskbell.mail.schemas import MISCONFIGURED, OUTAGE, OVER_QUOTA, TemporaryMailError
from tests.support.bookings import act, at, booked, mail
from tests.support.dashboard import parsed, texts
from tests.support.mail import RESEND_KEY
from tests.support.shop import checked

KIM, PHONE = "kim@example.com", "+49 151 23456789"


@pytest.fixture(autouse=True)
def the_day_before(travel, configure):
    travel("2027-03-08T08:00+01:00")
    configure(mail_per_second=1000)


@pytest.fixture
async def shop(open_shop):
    return await open_shop(booking={"reminder_hours": [], "step_minutes": 30})


def invites(smtp):
    parts = [
        part for _, each in smtp.messages for part in each.walk() if part.get_content_subtype() == "calendar"
    ]
    return [Calendar.from_ical(part.get_content()).events[0] for part in parts]


async def statuses(shop):
    return [each["status"] for each in await mail(shop)]


async def tasks(shop):
    return [(each["title"], each["phone"]) for each in await shop.items("tasks")]


async def send(shop, email):
    """One run of that email's job."""
    await SEND_EMAIL.run(shop.runtime, shop.id, email["id"])


async def test_a_cancellation_never_overtakes_its_confirmation(shop, smtp, run_jobs):
    smtp.down, booking = True, await booked(shop, "09:00", email=KIM)
    await run_jobs()
    smtp.down = False
    checked(await act(shop, booking, "cancel"))
    await run_jobs()
    assert [each["STATUS"] for each in invites(smtp)] == ["CONFIRMED", "CANCELLED"]
    await run_jobs(retries_too=True)
    assert len(smtp.messages) == 2


@pytest.mark.parametrize("seed", range(4))
async def test_notices_keep_their_order_whatever_fails_and_whichever_job_runs(shop, smtp, seed):
    chance, booking = random.Random(seed), await booked(shop, "09:00", email=KIM)
    for hour in range(10, 15):
        checked(await act(shop, booking, "move", start=at(f"{hour}:00")))
        smtp.refusals = ["451 Try later"] * chance.randrange(2)
        try:
            await send(shop, chance.choice(await mail(shop)))
        except TemporaryMailError:
            assert "queued" in await statuses(shop)
    smtp.refusals = []
    for email in chance.sample(await mail(shop), 6):
        await send(shop, email)
    assert [each["SEQUENCE"] for each in invites(smtp)] == list(range(6))


@pytest.mark.parametrize(("action", "body"), [("cancel", {}), ("move", {"start": at("11:00")})])
async def test_waiting_news_is_dropped_after_a_change_that_nobody_is_told_of(
    shop, smtp, run_jobs, action, body
):
    booking = await booked(shop, "09:00", email=KIM)
    checked(await act(shop, booking, "move", start=at("10:00")))
    checked(await act(shop, booking, action, notify=False, **body))
    await run_jobs()
    assert (smtp.messages, await statuses(shop), await tasks(shop)) == ([], ["dropped"] * 2, [])


async def test_an_outage_of_days_loses_nothing_and_uses_up_no_allowance(
    shop, smtp, run_jobs, runtime, travel
):
    smtp.down = True
    checked(await shop.book(at("09:00", "2027-03-25"), email=KIM))
    (email,) = await mail(shop)
    for _ in range(51):
        with pytest.raises(TemporaryMailError):
            await send(shop, email)
    travel("2027-03-18T08:00+01:00")
    await runtime.database.fetch_global_row("UPDATE pgqueuer SET attempts = 1500")
    await run_jobs(retries_too=True)
    assert await tasks(shop) == [("Emails are waiting to go out", None)]
    smtp.down = False
    await run_jobs(retries_too=True)
    assert (await statuses(shop), await tasks(shop)) == (["sent"], [])


@pytest.mark.parametrize(
    ("settings", "quota", "cause"),
    [
        ({}, 0, OVER_QUOTA),
        ({"resend_api_key": "re_tset"}, 9, MISCONFIGURED),
        ({"mail_from": "desk@unverified.example"}, 9, MISCONFIGURED),
    ],
)
async def test_mail_waits_until_the_resend_account_works(
    shop, resend_fake, configure, settings, quota, cause
):
    configure(**settings)
    resend_fake.quota = quota
    await booked(shop, "09:00", email=KIM)
    with pytest.raises(TemporaryMailError):
        await send(shop, *await mail(shop))
    assert [(each["status"], each["error"]) for each in await mail(shop)] == [("queued", cause)]
    configure(resend_api_key=RESEND_KEY, mail_from="desk@example.com")
    resend_fake.quota = 9
    await send(shop, *await mail(shop))
    assert await statuses(shop) == ["sent"]


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        ("550 5.4.5 Daily user sending limit exceeded", OVER_QUOTA),
        ("554 5.7.1 Relay access denied", MISCONFIGURED),
        ("451 4.3.0 Try later", OUTAGE),
    ],
)
async def test_an_smtp_refusal_that_is_not_about_the_email_is_retried(shop, smtp, refusal, cause):
    smtp.refusals.append(refusal)
    await booked(shop, "09:00", email=KIM)
    with pytest.raises(TemporaryMailError):
        await send(shop, *await mail(shop))
    assert [(each["status"], each["error"]) for each in await mail(shop)] == [("queued", cause)]


async def test_late_news_of_a_near_visit_is_a_call_to_make_once_and_is_not_sent_after_the_visit(
    shop, smtp, run_jobs, travel
):
    smtp.down = True
    await booked(shop, "09:00", email=KIM, phone=PHONE)
    await run_jobs()
    assert await tasks(shop) == []
    travel("2027-03-08T08:20+01:00")
    await run_jobs(retries_too=True)
    assert await tasks(shop) == [
        ("An email hasn’t gone out yet", PHONE),
        ("Emails are waiting to go out", None),
    ]

    for task in await shop.items("tasks"):
        assert (await shop.admin("POST", f"tasks/{task['id']}/done")).status_code == 204
    await run_jobs(retries_too=True)
    assert await tasks(shop) == []
    travel(at("10:00"))
    smtp.down = False
    await run_jobs(retries_too=True)
    assert (smtp.messages, await statuses(shop), await tasks(shop)) == ([], ["failed"], [])


async def test_a_refused_email_is_sent_again_to_the_corrected_address_once(shop, smtp, run_jobs, colleague):
    smtp.unknown.add("kmi@example.com")
    await booked(shop, "09:00", email="kmi@example.com", phone=PHONE)
    await run_jobs()
    staff, (task,) = await colleague(shop, "staff"), await shop.items("tasks")
    (shown,) = texts(await staff.read("today"), f"#task-{task['id']}")
    assert all(each in shown for each in ("didn’t arrive", "Kim", PHONE, "No such user", "Send again"))
    assert texts(await staff.read("today"), f"[href$='{task['contact_id']}']") == ["Correct their address"]

    checked(await shop.admin("PATCH", f"contacts/{task['contact_id']}", {"email": KIM}))
    parsed(await staff.post(f"tasks/{task['id']}/send-again"))
    assert (await shop.admin("POST", f"emails/{task['unsent_email_id']}/send-again")).status_code == 409
    await run_jobs()
    ((to, message),) = smtp.messages
    assert (to, invites(smtp)[0]["ATTENDEE"]) == ([KIM], f"mailto:{KIM}")
    assert "/my/" in message.get_body(["plain"]).get_content()
    assert (await statuses(shop), await tasks(shop)) == (["failed", "sent"], [])


async def test_old_news_cannot_be_sent_again_and_only_the_latest_is_a_task(shop, owner, smtp, run_jobs):
    smtp.unknown.add(KIM)
    booking = await booked(shop, "09:00", email=KIM)
    await run_jobs()
    checked(await act(shop, booking, "cancel"))
    await run_jobs()
    confirmation, cancellation = await mail(shop)
    assert [each["unsent_email_id"] for each in await shop.items("tasks")] == [cancellation["id"]]
    assert "Send again" not in texts(await owner.read(f"mail/{confirmation['id']}"), "main button")
    assert (await owner.post(f"mail/{confirmation['id']}/send-again")).status_code == 409
    assert (await owner.post(f"mail/{cancellation['id']}/send-again")).status_code == 200


async def test_a_refused_invitation_is_a_task_for_admins_until_it_is_withdrawn(
    shop, owner, smtp, run_jobs, configure, colleague
):
    configure(show_signed_links="on")
    smtp.unknown.add(KIM)
    invitation = checked(await shop.admin("POST", "team/invitations", {"email": KIM, "role": "admin"}))
    await run_jobs()
    assert await tasks(shop) == [("An invitation didn’t arrive", None)]
    assert texts(await owner.read("team"), "#invited .badge") == ["Admin", "Failed"]
    assert "/join/" not in (await mail(shop))[0]["text"]
    staff, (task,) = await colleague(shop, "staff"), await shop.items("tasks")
    assert KIM not in (await staff.read("today")).text
    for action in ("done", "send-again"):
        assert (await staff.post(f"tasks/{task['id']}/{action}")).status_code == 404

    await shop.admin("DELETE", f"team/invitations/{invitation['id']}")
    assert await tasks(shop) == []
    assert (await shop.admin("POST", f"emails/{task['unsent_email_id']}/send-again")).status_code == 409


async def test_a_reset_link_is_not_sent_once_it_has_run_out(shop, http, smtp, runtime, travel):
    await runtime.database.fetch_global_row("DELETE FROM account_emails")
    await http.post("/dashboard/_/password", data={"email": shop.owner_email})
    (waiting,) = await runtime.database.fetch_global_row("SELECT id FROM account_emails")
    travel("2027-03-08T09:30+01:00")
    await SEND_EMAIL.run(shop.runtime, NO_TENANT, waiting)
    assert smtp.messages == []
    assert await runtime.database.fetch_global_row("SELECT 1 FROM account_emails") is None


async def test_mail_queued_by_the_first_release_still_goes(shop, smtp, run_jobs):
    await booked(shop, "09:00", email=KIM)
    async with shop.transaction() as tx:
        await tx.sql.execute("UPDATE emails SET booking_id = NULL, expires_at = NULL")
    await run_jobs()
    assert await statuses(shop) == ["sent"]
