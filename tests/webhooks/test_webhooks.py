"""A receiver on loopback checks each request with the Standard Webhooks library."""

from datetime import datetime, timedelta
from uuid import UUID

import pytest

from deskbell.bookings.service import BookingService
from deskbell.infra import clock
from deskbell.infra.errors import Conflict, Unavailable
from deskbell.webhooks.deliveries import emit_webhook_event
from deskbell.webhooks.jobs import DELETE_OLD_DELIVERIES, DELIVER_WEBHOOK
from tests.support.dashboard import SOON, parsed, texts
from tests.support.forms import submit
from tests.support.shop import checked


async def test_each_thing_that_happens_is_sent_once_and_signed(shop, visitor, hook, run_jobs, open_shop):
    await visitor.reach_confirm()
    await visitor.tap("confirm", "human", "human")
    (booking,) = await shop.items("bookings")
    later = (await shop.slots(str(SOON + timedelta(days=60))))[0]
    checked(await shop.admin("POST", f"bookings/{booking['id']}/move", {"start": later}))
    for _ in range(2):
        await shop.admin("POST", f"bookings/{booking['id']}/cancel")
    checked(await (await open_shop()).book(later, email="other@example.com"))
    await run_jobs()
    assert [each["type"] for each in sorted(hook.events, key=lambda each: each["timestamp"])] == [
        *("contact.created", "booking.confirmed", "ticket.created", "conversation.escalated"),
        *("ticket.updated", "booking.moved", "booking.cancelled"),
    ]
    data = {each["type"]: each["data"] for each in hook.events}
    assert (data["booking.confirmed"], data["booking.moved"]["start"]) == (booking, later)
    assert await hook.log() == [("delivered", 1)] * 7


async def test_a_moved_booking_that_is_approved_again_is_confirmed_again(shop, hook, run_jobs):
    await shop.change(services=[{"key": "cut", "name": "Survey", "minutes": 30, "approval": True}])
    first, second, *_ = await shop.slots(str(SOON))
    key = UUID(checked(await shop.book(first))["id"])
    business = await shop.business()
    async with shop.transaction() as tx:
        await BookingService(tx, business, None, by_customer=True).move(key, datetime.fromisoformat(second))
    checked(await shop.admin("POST", f"bookings/{key}/approve"))
    await run_jobs()
    events = sorted(hook.events, key=lambda each: datetime.fromisoformat(each["timestamp"]))
    assert [(each["type"], each["data"]["status"]) for each in events] == [
        ("booking.confirmed", "confirmed"),
        ("booking.moved", "awaiting_approval"),
        ("booking.confirmed", "confirmed"),
    ]


async def test_nothing_is_queued_for_a_hold_an_undone_change_or_an_unwanted_event(shop, visitor, hook):
    await shop.admin("PATCH", hook.path, {"events": ["booking.confirmed", "booking.cancelled"]})
    await visitor.reach_confirm()
    await visitor.tap("cancel")
    with pytest.raises(Conflict):
        async with shop.transaction() as tx:
            await emit_webhook_event(tx, "booking.confirmed", shop.id, {})
            raise Conflict
    assert await hook.log() == []


async def test_a_failure_is_retried_and_resent_under_one_id(shop, hook, run_jobs):
    hook.answers = [500]
    await shop.admin("POST", f"{hook.path}/test")
    await run_jobs()
    assert await hook.log() == [("pending", 1)]
    assert "private words" not in str(await shop.items(f"{hook.path}/deliveries"))
    hook.secret = checked(await shop.admin("POST", f"{hook.path}/secret"))["secret"]
    await run_jobs(retries_too=True)
    await shop.admin("POST", f"{hook.path}/deliveries/{hook.ids[0]}/resend")
    await run_jobs()
    assert await hook.log() == [("delivered", 3)]
    assert hook.ids == hook.ids[:1] * 3


async def test_gone_pauses_the_webhook_and_the_log_is_kept_thirty_days(shop, hook, run_jobs, travel):
    hook.answers = [410]
    await shop.admin("POST", f"{hook.path}/test")
    await run_jobs()
    assert (await shop.admin("POST", f"{hook.path}/test")).status_code == 409
    assert [each["page"] for each in await shop.items("tasks")] == ["webhooks"]
    for days, kept in ((29, [("failed", 1)]), (2, [])):
        travel(clock.now() + timedelta(days=days))
        await DELETE_OLD_DELIVERIES.run(shop.runtime)
        assert await hook.log() == kept


async def test_a_private_address_is_not_called_and_giving_up_shows(shop, hook, configure):
    await shop.admin("POST", f"{hook.path}/test")
    (delivery,) = await shop.items(f"{hook.path}/deliveries")
    job = configure(allowed_networks=""), shop.id, UUID(delivery["id"])
    with pytest.raises(Unavailable, match="private address") as failure:
        await DELIVER_WEBHOOK.run(*job)
    await DELIVER_WEBHOOK.give_up(*job, failure.value)
    assert (hook.events, await hook.log()) == ([], [("failed", 1)])
    assert ["private address" in each["detail"] for each in await shop.items("tasks")] == [True]


@pytest.mark.parametrize(
    "fault", [{"url": "http://hooks.invalid"}, {"url": "hooks"}, {"events": []}, {"events": ["x"]}]
)
async def test_bad_settings_are_refused(shop, fault):
    assert (await shop.admin("POST", "webhooks", {"url": "https://hooks.invalid"} | fault)).is_client_error
    assert await shop.items("webhooks") == []


async def test_it_is_set_up_tried_paused_and_removed_in_the_dashboard(shop, hook, owner, run_jobs):
    added = await owner.post("webhooks", {"url": hook.url, "events": ["booking.moved", "ticket.created"]})
    path, hook.secret = added.url.path, parsed(added).select_one("#secret").text
    await owner.post(f"{path}/test")
    await run_jobs()
    assert texts(await owner.read(path), "#deliveries .badge") == ["Delivered"]
    await owner.post(f"{path}/active")
    assert [(each["events"], each["active"]) for each in await shop.items("webhooks")][1] == (
        ["booking.moved", "ticket.created"],
        False,
    )
    await owner.post(f"{path}/remove")
    assert len(await shop.items("webhooks")) == 1
    assert hook.secret not in str(await shop.items("audit"))


@pytest.mark.parametrize(("time", "overridden"), [("10:10", False), ("20:10", True)])
async def test_an_owners_booking_is_overridden_only_if_it_breaks_a_rule(
    shop,
    owner,
    hook,
    run_jobs,
    time,
    overridden,
):
    day = str(SOON + timedelta(days=5))
    parsed(await submit(owner, "bookings/new", name="Lu", date=day, start=time, anyway="on"))
    (booking,) = await shop.items("bookings")
    move = f"bookings/{booking['id']}/move"
    parsed(await submit(owner, move, date=day, start=time.replace(":10", ":20"), anyway="on"))
    await run_jobs()
    sent = [each["data"]["overridden"] for each in hook.events if each["type"].startswith("booking")]
    assert sent == [overridden] * 2
