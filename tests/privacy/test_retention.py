"""The retention period, and closing the account."""

from datetime import timedelta

from deskbell.accounts.queries import find_user
from deskbell.infra import clock
from deskbell.privacy.jobs import enqueue_account_deletions, enqueue_retention_jobs
from deskbell.privacy.queries import is_slug_retired
from tests.support.billing import later, refunded, subscribe, words_on
from tests.support.calendars import connect
from tests.support.dashboard import SOON, TRADES, fill
from tests.support.data import imported, whole_database
from tests.support.shop import checked


async def a_night_passes(shop, run_jobs):
    await enqueue_retention_jobs(shop.runtime)
    await enqueue_account_deletions(shop.runtime)
    await run_jobs()


async def close(shop, bookings="keep"):
    checked(await shop.admin("POST", "data/closure", {"name": " corner CUTS", "bookings": bookings}))


async def test_old_records_go_in_batches_and_what_is_in_use_stays(shop, run_jobs, travel, monkeypatch):
    monkeypatch.setattr("deskbell.privacy.queries.RETENTION_BATCH_SIZE", 2)
    far = await shop.slots(str(SOON + timedelta(days=300)))
    for number, start in enumerate((await shop.slots(str(SOON)))[:5]):
        checked(await shop.book(start, email=f"n{number}@example.com"))
    checked(await shop.book(far[0], email="n0@example.com"))
    gone, waiting = await shop.visitor(), await shop.visitor()
    await gone.reach_confirm()
    await gone.tap("confirm")
    await waiting.tap("human")
    later(travel, days=250)
    await a_night_passes(shop, run_jobs)
    assert len(await shop.items("bookings")) == 7

    assert (await shop.admin("PUT", "data/retention", {"months": 0})).status_code == 422
    checked(await shop.admin("PUT", "data/retention", {"months": 6}))
    await a_night_passes(shop, run_jobs)
    assert [each["start"] for each in await shop.items("bookings")] == far[:1]
    assert [each["email"] for each in await shop.items("contacts")] == ["n0@example.com"]
    assert [each["id"] for each in await shop.items("conversations")] == [waiting.id]
    assert "mia@example.com" not in str(await shop.items("emails"))


async def test_imported_contacts_are_kept_for_the_period_however_long_they_have_been_known(
    shop, run_jobs, travel
):
    checked(await shop.admin("PUT", "data/retention", {"months": 6}))
    await imported(shop, "contacts", "Email,First contact\nmia@example.com,2019-05-20\n")
    for days, left in ((1, 1), (200, 0)):
        later(travel, days=days)
        await a_night_passes(shop, run_jobs)
        assert [each["created_at"][:4] for each in await shop.items("contacts")] == ["2019"] * left


async def test_a_booking_with_a_refund_owed_outlives_the_period(mia, run_jobs, travel):
    await mia.pay_and_return()
    await run_jobs()
    checked(await mia.shop.admin("PUT", "data/retention", {"months": 1}))
    later(travel, days=90)
    for status, left in (("refund_failed", 1), ("refunded", 0)):
        async with mia.shop.transaction() as tx:
            await tx.sql.execute("UPDATE deposits SET status = $1", status)
            await tx.sql.execute("UPDATE bookings SET follow_up_at = NULL")
        await a_night_passes(mia.shop, run_jobs)
        assert len(await mia.shop.items("bookings")) == left


async def test_closing_needs_the_name_and_stripe_and_can_be_undone(stripe, shop, owner, run_jobs, travel):
    subscription = await subscribe(owner, stripe, "team")
    checked(await shop.book((await shop.slots(str(SOON)))[0]))
    assert (await owner.post("data/close", {"name": "Corner"})).status_code == 422
    stripe.faults["cancel_subscription"] = [500, 500]
    assert (await owner.post("data/close", {"name": "Corner Cuts"})).status_code == 503
    assert checked(await shop.admin("GET", "data/closure")) == {"deleted_from": None}

    assert (await owner.post("data/close", {"name": "Corner Cuts"})).is_success
    assert subscription["status"] == "canceled"
    assert "This account is closed" in await words_on(owner, "contacts")
    assert (await shop.http.post(f"{shop.base}/conversations")).status_code == 403
    assert (await shop.book(f"{SOON}T15:00:00+00:00")).status_code == 403
    later(travel, days=13)
    await a_night_passes(shop, run_jobs)
    assert (await owner.post("data/reopen")).is_success
    later(travel, days=2)
    await a_night_passes(shop, run_jobs)
    await shop.visitor()
    assert len(await shop.items("bookings")) == 1


async def test_every_row_goes_and_nobody_elses(open_shop, run_jobs, travel, database_urls):
    shop, other = await open_shop(**TRADES), await open_shop()
    await fill(shop)
    await other.change(owner_email=f"colleague@{shop.slug}.example.com")
    others = await whole_database(database_urls, other.id)
    async with shop.transaction() as tx:
        await tx.sql.execute("DELETE FROM calendar_links")
    assert len(await whole_database(database_urls, shop.id)) > 25
    await close(shop)
    await shop.runtime.database.fetch_global_row("DELETE FROM pgqueuer WHERE execute_after <= now()")
    later(travel, days=15)
    assert (await shop.admin("DELETE", "data/closure")).status_code == 409
    await a_night_passes(shop, run_jobs)
    assert await whole_database(database_urls, shop.id) == {}
    assert await whole_database(database_urls, other.id) == others
    async with shop.runtime.database.transaction(None) as tx:
        assert not await find_user(tx, shop.owner_email) and await find_user(tx, other.owner_email)
        assert await is_slug_retired(tx, shop.slug) and not await is_slug_retired(tx, other.slug)
        assert not await tx.sql.fetch("SELECT FROM pgqueuer WHERE position($1 IN payload) = 1", shop.id.bytes)


async def test_deletion_waits_for_refunds_and_calendars(
    mia, stripe, smtp, configure, new_account, quick_reading, run_jobs, travel, database_urls
):
    shop, account = mia.shop, await new_account().make()
    configure(allowed_networks="127.0.0.1/32")
    checked(await connect(shop, "caldav", **account.login))
    await mia.pay_and_return()
    stripe.refund_status = "pending"
    await close(shop, "cancel")
    await run_jobs()
    assert (await mia.state(), refunded(stripe)) == (("cancelled", "refunding"), [1000])
    assert (
        "cancel"
        in [message["Subject"] for to, message in smtp.messages if to == ["mia@example.com"]][-1].lower()
    )
    later(travel, days=15)
    for _ in range(2):
        await a_night_passes(shop, run_jobs)
    left = await whole_database(database_urls, shop.id)
    assert "deposits" in left and "calendar_links" not in left

    travel(clock.now() + timedelta(days=30))
    await a_night_passes(shop, run_jobs)
    assert await whole_database(database_urls, shop.id) == {}
    to, goodbye = smtp.messages[-1]
    assert to == [shop.owner_email]
    assert stripe.all("refund")[0]["payment_intent"] in goodbye.get_body("plain").get_content()
