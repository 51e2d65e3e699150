import asyncio

from deskbell.helpdesk.settings_store import has_authorization
from tests.support.helpdesk import helpdesk_at
from tests.support.shop import checked


async def test_an_approval_names_the_customer_and_is_decided_once(company):
    shop, visitor = company.shop, await company.reach_approval()
    (waiting,) = await shop.items("approvals")
    assert [waiting[name] for name in ("action", "input", "customer_id", "conversation_id")] == [
        *("Run the export again", {"export_id": "EX-7"}, "c-1", visitor.id)
    ]
    path = f"approvals/{waiting['id']}"
    assert (await shop.admin("POST", f"{path}/approve", {"author": "Ana"})).status_code == 204
    assert (await shop.admin("POST", f"{path}/reject")).status_code == 409
    await company.news(visitor)
    latest = (await shop.items(f"tool-runs?status=done&conversation_id={visitor.id}"))[0]
    assert (latest["tool"], latest["decided_by"]) == ("retry_export", "Ana")


async def test_settings_are_checked_and_never_overwritten_unseen(company):
    shop = company.shop
    read = checked(await shop.admin("GET", "helpdesk"))

    def put(**parts):
        return shop.admin("PUT", "helpdesk", read | {"helpdesk": read["helpdesk"] | parts})

    assert checked(await put()) == read
    for parts, cause in (
        ({"tools": []}, "Runbook “An export timed out”, step 2: export_status is not listed under `tools`"),
        ({"bands": [{"high": 7}]}, "bands 1 high: must be at most 1.0"),
        ({"colour": "red"}, "colour: there is no such setting"),
    ):
        assert (await put(**parts)).json()["detail"] == cause
    answers = await asyncio.gather(put(enabled=False), put(bands=[{"high": 0.9}]))
    assert sorted(each.status_code for each in answers) == [200, 409]


async def test_a_tools_secret_does_not_follow_it_to_another_server(company):
    shop, path = company.shop, "helpdesk/tools/export_status/authorization"
    assert (await shop.admin("PUT", path, {"secret": "a\nb"})).status_code == 422
    assert (await shop.admin("PUT", path, {"secret": "Bearer hidden"})).status_code == 204
    for change, kept in (("{}/v2", True), ("http://127.0.0.1:1", False)):
        read = await shop.admin("GET", "helpdesk")
        assert "hidden" not in read.text
        tool = (settings := read.json())["helpdesk"]["tools"][0]
        tool["url"] = change.format(tool["url"])
        checked(await shop.admin("PUT", "helpdesk", settings))
        async with shop.transaction() as tx:
            assert await has_authorization(tx, shop.runtime.settings, "export_status") == kept


async def test_nor_does_it_when_a_business_file_moves_the_tool(shop):
    await shop.change(helpdesk=helpdesk_at("https://a.example"))
    for address, kept in {
        "https://a.example/v2": True,
        "https://b.example": False,
        "http://b.example": False,
    }.items():
        await shop.admin("PUT", "helpdesk/tools/export_status/authorization", {"secret": "Bearer hidden"})
        await shop.change(helpdesk=helpdesk_at(address))
        async with shop.transaction() as tx:
            assert await has_authorization(tx, shop.runtime.settings, "export_status") == kept


async def test_replacing_a_secret_ends_the_old_one(company):
    old = checked(await company.shop.admin("GET", "helpdesk/secrets/signing"))["secret"]
    assert (await company.send_event(old)).is_success
    new = checked(await company.shop.admin("POST", "helpdesk/secrets/signing/replace"))["secret"]
    assert [(await company.send_event(each)).is_success for each in (old, new)] == [False, True]
    assert (await company.shop.admin("GET", "helpdesk/secrets/github")).status_code == 400


async def test_approvals_come_a_page_at_a_time(company):
    waiting = [(await company.reach_approval()).id for _ in range(2)]
    first = checked(await company.shop.admin("GET", "approvals?limit=1"))
    second = checked(await company.shop.admin("GET", f"approvals?limit=1&cursor={first['next']}"))
    assert [each["conversation_id"] for each in first["items"] + second["items"]] == waiting
    assert second["next"] is None
