"""What one address, and all addresses together, can cause at one business."""

import asyncio
from collections import Counter
from datetime import datetime, timedelta

import pytest
from msgspec.structs import replace

from deskbell.availability.spans import to_minute
from deskbell.chat.events import greeting
from deskbell.escalation import emails as alerts
from deskbell.escalation import jobs
from deskbell.infra import clock
from deskbell.mail import delivery
from deskbell.mail.schemas import Email
from deskbell.mail.service import queue_emails


@pytest.fixture
def cap(configure, monkeypatch):
    configure(rate_limits="on")
    return lambda module, name, **most: monkeypatch.setattr(
        module, name, replace(getattr(module, name), **most)
    )


async def start(shop, address):
    return await shop.http.post(f"{shop.base}/conversations", json={}, headers={"X-Forwarded-For": address})


async def test_new_chats_are_capped_for_each_address_and_each_business(shop, open_shop, cap, travel):
    travel("2027-03-08T08:00Z")
    cap(greeting, "NEW_CONVERSATION_LIMIT", per_client=2, per_business=3)
    addresses = ["2001:db8::1", "2001:db8:0:1::2", "2001:db8:0:ff::3", "192.0.2.1", "192.0.2.2"]
    responses = [await start(shop, address) for address in addresses]
    assert [each.status_code for each in responses] == [201, 201, 429, 201, 429]
    assert 3500 < int(responses[2].headers["Retry-After"]) <= 3600
    assert (await start(await open_shop(), addresses[0])).status_code == 201
    travel("2027-03-08T09:01Z")
    assert (await start(shop, addresses[0])).status_code == 201


async def test_one_address_cannot_hold_a_day_but_can_still_book(shop, cap, travel):
    travel("2027-03-08T08:00Z")
    before = await shop.slots("2027-03-09")
    visitors = [await shop.visitor() for _ in before[:6]]
    for visitor, start in zip(visitors, before, strict=False):
        await visitor.reach_slots()
        assert (await visitor.tap(f"slot:{to_minute(datetime.fromisoformat(start))}")).step == "confirm"
    assert await shop.slots("2027-03-09") == before[3:]
    assert (await visitors[-1].tap("confirm")).step == "done"


async def test_a_time_that_is_sent_several_times_at_once_counts_as_one_hold(shop, cap, travel):
    travel("2027-03-08T08:00Z")
    before = await shop.slots("2027-03-09")
    for start in before[:3]:
        await (visitor := await shop.visitor()).reach_slots()
        chip = f"slot:{to_minute(datetime.fromisoformat(start))}"
        await asyncio.gather(*(visitor.post(client_id="one", chip=chip) for _ in range(4)))
    assert await shop.slots("2027-03-09") == before[3:]


async def test_a_flood_of_any_request_is_refused_until_the_next_minute(shop, cap, monkeypatch, travel):
    monkeypatch.setattr("deskbell.rate_limits.MAX_REQUESTS_PER_MINUTE", 2)

    async def status(address):
        return (await shop.http.get(f"{shop.base}/widget", headers={"X-Forwarded-For": address})).status_code

    travel("2027-03-08T08:00Z")
    assert [await status("192.0.2.80") for _ in range(3)] + [await status("192.0.2.81")] == [
        200,
        200,
        429,
        200,
    ]
    travel("2027-03-08T08:01Z")
    assert await status("192.0.2.80") == 200


async def test_past_the_cap_on_alerts_a_chat_is_still_escalated(shop, cap):
    cap(alerts, "ALERT_LIMIT", per_client=1)
    for _ in range(2):
        assert (await (await shop.visitor()).tap("human")).status == "escalated"
    assert len(await shop.items("emails")) == 1
    await (await shop.visitor()).say("I have chest pain")
    assert (await shop.items("emails"))[0]["subject"].startswith("Urgent")


async def test_many_unanswered_chats_bring_only_so_many_reminders(shop, cap, travel, run_jobs):
    cap(jobs, "OVERDUE_REMINDER_LIMIT", per_client=2)
    travel(clock.now())
    for _ in range(3):
        await (await shop.visitor()).tap("human")
    travel(clock.now() + timedelta(days=4))
    await run_jobs(retries_too=True)
    assert Counter(each["kind"] for each in await shop.items("emails")) == {"escalation": 3, "overdue": 2}


async def test_a_new_business_mails_only_so_many_people_a_day_and_the_rest_wait(
    shop, smtp, configure, run_jobs, travel
):
    configure(rate_limits="on", mail_addresses_per_day=20)
    travel(clock.now())
    day = str(clock.now().date() + timedelta(days=9))
    for start, name in zip(await shop.slots(day), ["a", "b", "a", "c", "b"], strict=False):
        await shop.book(start, email=f"{name}@example.com")
    await run_jobs()
    assert sorted(to[0][0] for to, _ in smtp.messages) == ["a", "a", "b", "b"]
    (waiting,) = [each for each in await shop.items("emails") if each["status"] == "queued"]
    assert "as much mail as it may" in waiting["error"]

    travel(clock.now() + timedelta(hours=25))
    await run_jobs(retries_too=True)
    assert ["c@example.com"] in [to for to, _ in smtp.messages]


async def send_letters(shop, addresses):
    async with shop.transaction() as tx:
        for to in addresses:
            said = {"subject": "Hello", "heading": "Hello", "opening": "Hello"}
            await queue_emails(
                tx, shop.runtime.settings, Email(kind="reminder", sender_name="Shop", to=to, **said)
            )


async def test_a_business_cannot_bury_one_person_in_mail(shop, smtp, cap, run_jobs):
    cap(delivery, "PER_ADDRESS_LIMIT", per_client=2)
    await send_letters(shop, ["kim@example.com", "Kim@example.com", shop.owner_email] * 3)
    await run_jobs()
    assert Counter(to[0].lower() for to, _ in smtp.messages) == {"kim@example.com": 2, shop.owner_email: 3}


async def test_a_business_cannot_take_up_everyones_mail_queue(shop, smtp, configure, run_jobs):
    configure(rate_limits="on", mail_addresses_per_day=10)
    await send_letters(shop, [shop.owner_email] * 12)
    await run_jobs()
    assert len(smtp.messages) == delivery.EMAILS_PER_ADDRESS


async def test_the_team_hears_even_when_no_more_people_may_be_emailed(shop, smtp, configure, run_jobs):
    configure(rate_limits="on", mail_addresses_per_day=10)
    await send_letters(shop, ["a@example.com", "b@example.com", shop.owner_email])
    await run_jobs()
    assert sorted(to[0] for to, _ in smtp.messages) == sorted(["a@example.com", shop.owner_email])
