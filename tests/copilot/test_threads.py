"""What is kept of a thread, and how it is shown."""

from io import BytesIO
from zipfile import ZipFile

from tests.copilot.client import SICK_DAY, call, says, script
from tests.support.data import erase

MARKUP = "\"'></textarea><i id=x>{{7*7}}"


async def test_plans_are_exported_and_go_with_a_customer_who_is_erased(salon):
    await salon.book("09:00", "Quillon")
    await salon.ask("help")
    plan = await salon.plan_for(SICK_DAY)
    exported = ZipFile(BytesIO((await salon.shop.admin("GET", "data/exports/everything")).content))
    assert b"Quillon" in exported.read("tables/copilot_plans.jsonl")
    assert b"Ana is ill" in exported.read("tables/copilot_exchanges.jsonl")

    await erase(salon.shop, "quillon@example.com")

    assert [each["message"] for each in await salon.shop.items("copilot/messages")] == ["help"]
    assert (await salon.post(plan, "approve")).status_code == 404


async def test_what_strangers_and_models_write_stays_text(copilot, model, owner):
    await copilot.tickets(MARKUP, description=MARKUP)
    comment = call("comment_on_ticket", ticket="T-1", text=MARKUP)
    script(
        model,
        says("plan", call("list_tickets"), comment, text=MARKUP),
        says("look", comment),
        says("reply", text=MARKUP),
    )
    for text in ("show T-1", "make a plan", MARKUP):
        await owner.post("copilot/messages", {"text": text})

    page = await owner.read("copilot")

    assert not page.select("i")
    for part in (".result", ".plan h2", ".plan .changes", ".draft textarea"):
        assert MARKUP in page.select_one(part).text, part


async def test_clearing_a_thread_leaves_a_running_plan_and_other_peoples_threads(salon, owner_of):
    owner = await owner_of(salon.shop)
    await salon.ask("help")
    for text in ("help", SICK_DAY):
        await owner.post("copilot/messages", {"text": text})
    await owner.post((await owner.read("copilot")).select_one("form[id^=approve]")["action"])

    await owner.post("copilot/clear")

    assert sorted(await salon.column("SELECT message FROM copilot_exchanges")) == [SICK_DAY, "help"]
