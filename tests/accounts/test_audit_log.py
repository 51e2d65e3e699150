from deskbell.accounts import audit_log
from tests.support.dashboard import SOON, texts
from tests.support.shop import checked


async def test_writes_are_recorded_with_who_what_and_which_but_not_what_was_typed(shop, owner, open_shop):
    booking = checked(await shop.book((await shop.slots(str(SOON)))[0], name="Secret Name"))
    await owner.post(f"bookings/{booking['id']}/cancel")
    log = await shop.items("audit")
    assert [(each["actor"], each["action"], each["area"], each["record"]) for each in log] == [
        (shop.owner_email, "Cancel a booking", "bookings", booking["id"]),
        ("API key “Command line”", "Book", "bookings", booking["id"]),
    ]
    assert "Secret" not in str(log)
    assert texts(await owner.read("audit"), ".row strong") == ["Cancel a booking", "Book"]
    assert await (await open_shop()).items("audit") == []


async def test_reads_refusals_and_trials_leave_no_entry(shop, owner):
    await shop.items("bookings")
    assert (await shop.book("2001-01-01T10:00:00Z")).is_error
    assert (await owner.post("knowledge/new", {"form_token": "wrong"})).is_error
    assert (await owner.post("knowledge/try", {"question": "Open today?"})).is_success
    assert await shop.items("audit") == []


async def test_a_change_has_its_entry_even_if_nothing_runs_after_its_commit(shop, owner, monkeypatch):
    booking = checked(await shop.book((await shop.slots(str(SOON)))[0]))

    async def never(*_):
        pass

    monkeypatch.setattr(audit_log._PendingAuditEntry, "finish", never)
    await owner.post(f"bookings/{booking['id']}/cancel")
    assert (await owner.post(f"bookings/{booking['id']}/cancel")).status_code == 409
    log = await shop.items("audit")
    assert [(each["action"], each["record"]) for each in log] == [
        ("Cancel a booking", booking["id"]),
        ("Book", booking["id"]),
    ]


async def test_a_request_that_commits_and_is_then_refused_leaves_no_entry(shop, owner, stripe):
    assert (await owner.post("billing/checkout", {"plan": "solo"})).is_success
    await owner.client.post(stripe.all("checkout.session")[-1]["url"])
    assert (await owner.post("billing/checkout", {"plan": "team"})).status_code == 409
    assert [each["action"] for each in await shop.items("audit")] == ["Choose a plan"]
