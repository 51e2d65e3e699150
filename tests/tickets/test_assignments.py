from deskbell.accounts.team import set_member_role
from tests.copilot.client import TEAM, Copilot
from tests.copilot.support import use


async def assignees(shop):
    return [each["assignee"] for each in reversed(await shop.items("tickets"))]


async def test_one_email_tells_of_all_that_others_have_given(shop, colleague, smtp, run_jobs):
    email = (await colleague(shop, "staff")).user.email
    await Copilot(shop).tickets("Mia’s refund", "Sign", "A slip", "Mine")
    await run_jobs()
    smtp.messages.clear()

    given = await use(shop, "bulk_update_tickets", tickets=["T-1", "T-2", "T-3"], assignee=email)
    await use(shop, "bulk_update_tickets", tickets=["T-3", "T-4"], assignee="me")
    await run_jobs(retries_too=True)

    assert f"Email to {email}" in [each.what for each in given.changes]
    assert [to for to, _ in smtp.messages] == [[email]]
    (text,) = await Copilot(shop).column("SELECT text FROM emails WHERE kind = 'assigned'")
    assert "T-1" in text and "T-2" in text and "T-3" not in text and "Mia" not in text


async def test_tickets_follow_a_new_name_and_are_let_go_by_who_leaves(open_shop, colleague, run_jobs):
    shop = await open_shop(**TEAM)
    user = (await colleague(shop, "staff")).user
    for assignee in ("Ana", "Ben", "Ben", user.email):
        await Copilot(shop).tickets("Sign", assignee=assignee)
    await use(shop, "update_ticket", ticket="T-3", status="closed")

    await shop.change(staff=[{"key": "ana", "name": "Ana Costa"}])
    await run_jobs()
    assert await assignees(shop) == ["Ana Costa", None, "Ben", user.email]

    async with shop.transaction() as tx:
        await set_member_role(tx, user.id, None, by="owner")
    await run_jobs()
    assert await assignees(shop) == ["Ana Costa", None, "Ben", None]
