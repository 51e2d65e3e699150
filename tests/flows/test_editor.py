"""Drafts, previews and versions of a template, through the owner's API."""

import pytest
from msgspec.structs import replace

from deskbell.flows.template import read_template, stock_template_file
from deskbell.flows.versions import publish_from_file
from deskbell.infra.errors import Conflict
from tests.support.databases import tenant_tables
from tests.support.previews import pass_in, preview_chat
from tests.support.shop import checked

ALLERGIES = {"kind": "text", "key": "allergies", "label": "Allergies", "ask": "Any allergies?"}


async def draft_with_allergies(shop):
    template = checked(await shop.admin("GET", "template"))["template"]
    template["steps"].insert(1, ALLERGIES)
    return checked(await shop.admin("PUT", "template/draft", template))


async def second_step(shop):
    return (await (await shop.visitor()).tap("service:cut")).step


async def row_counts(shop):
    async with shop.transaction() as tx:
        tables = {*await tenant_tables(tx), "pgqueuer"} - {"conversations", "messages"}
        return {table: await tx.sql.fetchval(f"SELECT count(*) FROM {table}") for table in tables}


async def test_a_draft_reaches_visitors_when_published_and_can_be_rolled_back(shop):
    assert (await draft_with_allergies(shop))["changes"] == ["Added “Allergies”"]
    assert await second_step(shop) == "contact"
    assert (await shop.admin("POST", "template/publish?revision=old")).status_code == 409
    assert checked(await shop.admin("POST", "template/publish"))["published_version"] == 2
    assert await second_step(shop) == "allergies"
    assert (await shop.admin("POST", "template/publish")).status_code == 409
    checked(await shop.admin("POST", "template/versions/1/restore"))
    assert await second_step(shop) == "contact"
    history = [each["changes"] for each in await shop.items("template/versions")]
    assert history == [["Removed “Allergies”"], ["Added “Allergies”"], []]
    assert (await shop.admin("POST", f"template/versions/{10**12}/restore")).status_code == 404


async def test_a_flow_without_confirm_is_refused_and_changes_nothing(shop):
    draft = await draft_with_allergies(shop)
    broken = draft["template"] | {"steps": draft["template"]["steps"][:-1]}
    refusal = await shop.admin("PUT", "template/draft", broken)
    assert (refusal.status_code, refusal.json()["detail"]) == (422, "steps: a flow needs a confirm step")
    assert checked(await shop.admin("GET", "template"))["revision"] == draft["revision"]


async def test_a_preview_follows_the_draft_and_leaves_nothing_behind(shop):
    draft = await draft_with_allergies(shop)
    before, visitor = await row_counts(shop), await preview_chat(shop, draft)
    assert (await visitor.tap("service:cut")).step == "allergies"
    offer = await visitor.say("Latex", "Mia Roy, mia@example.com")
    done = await visitor.tap(offer.times[-1]["id"], "confirm")
    assert done.step == "done" and done.says("preview_not_booked")
    await visitor.say("thanks", "Do you sell wigs?", "Cancel my booking", "I want to talk to a person")
    assert await row_counts(shop) == before
    assert await shop.items("conversations") == await shop.items("conversations?status=escalated") == []


async def test_a_preview_chat_outlives_its_draft_but_not_a_day(shop, travel):
    visitor = await preview_chat(shop, await draft_with_allergies(shop))
    await visitor.tap("service:cut")
    draft = checked(await shop.admin("DELETE", "template/draft"))
    assert (await visitor.say("Latex")).step == "contact"
    travel("2099-01-01T00:00Z")
    assert (await shop.http.post(f"{shop.base}/conversations", headers=pass_in(draft))).status_code == 404
    await preview_chat(shop, checked(await shop.admin("GET", "template")))
    assert (await visitor.request("GET")).status_code == 404


async def test_a_pass_is_for_one_business(shop, open_shop):
    theirs = pass_in(checked(await (await open_shop()).admin("GET", "template")))
    for headers in (theirs, {"X-Deskbell-Preview": ""}, {"X-Deskbell-Preview": "é.é".encode()}):
        assert (await shop.http.post(f"{shop.base}/conversations", headers=headers)).status_code == 404


async def test_applying_a_file_never_silently_undoes_what_an_owner_did(shop):
    await draft_with_allergies(shop)
    checked(await shop.admin("POST", "template/publish"))
    checked(await shop.admin("PATCH", "widget", {"color": "#0f766e"}))
    await shop.change(name="Renamed")
    assert await second_step(shop) == "allergies"
    assert checked(await shop.http.get(f"{shop.base}/widget"))["color"] == "#0f766e"
    with pytest.raises(Conflict, match="--replace"):
        await shop.change(template="salon")
    async with shop.transaction() as tx:
        salon = replace(read_template(stock_template_file("salon")), examples=())
        assert await publish_from_file(tx, salon, "salon", overwrite_edits=True) == 3
