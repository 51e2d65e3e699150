from playwright.async_api import expect

from tests.copilot.client import SICK_DAY, call, says, script
from tests.support.browser import accessibility_faults
from tests.support.dashboard import sign_in


async def test_a_plan_is_approved_and_watched_and_a_draft_is_edited(salon, model, page, run_jobs):
    await salon.book("09:00", "Kim")
    await salon.book("13:00", "Noa", "colour")
    await sign_in(page, salon.shop, "copilot")

    async def send(text):
        await page.get_by_role("textbox", name="Message").fill(text)
        await page.keyboard.press("Enter")

    await send(SICK_DAY)
    plan = page.locator(".plan")
    await expect(plan).to_contain_text("Kim, Haircut")
    await expect(plan).to_contain_text("Can’t be moved")
    await plan.get_by_role("button", name="Approve and run").dblclick()
    await expect(plan).to_contain_text("Starting")
    await run_jobs()
    await expect(plan).to_contain_text("Moved 1 booking, and left 1")
    await expect(plan).to_contain_text("Not all done")
    assert await salon.who_has_whom() == {"Kim": "ben", "Noa": "ana"}

    drafted = says("run", call("create_ticket", title="call noa", description="no colourist"))
    script(model, drafted, {"text": "Nobody else does colour."})
    await send("remind us to call her")
    draft = page.locator(".draft")
    await draft.get_by_label("Title", exact=True).fill("Call Noa")
    await send("what's on tomorrow?")  # a refresh must not undo the edit
    await expect(page.get_by_text("2 bookings for")).to_be_visible()
    await draft.locator("summary", has_text="Refine description").click()
    assert await accessibility_faults(page) == []
    await draft.get_by_label("How to change the description").fill("a whole sentence")
    await page.keyboard.press("Enter")
    await expect(draft.get_by_label("Description", exact=True)).to_have_value("Nobody else does colour.")
    await draft.get_by_role("button", name="Accept").click()

    await expect(draft.get_by_role("button", name="Accept")).to_have_count(0)
    (ticket,) = await salon.shop.items("tickets")
    assert (ticket["title"], ticket["description"]) == ("Call Noa", "Nobody else does colour.")
