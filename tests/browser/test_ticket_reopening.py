import re

from playwright.async_api import expect

from tests.support.browser import PHONE, accessibility_faults
from tests.support.dashboard import sign_in
from tests.support.widget import Chat
from tests.support.wording import line


async def test_a_resolved_ticket_is_reopened_from_the_chat_and_from_the_email(
    shop, host_page, new_page, run_jobs, configure
):
    configure(show_signed_links="on")
    chat = await Chat.open(widget := await new_page(), host_page(shop))
    await chat.say("Can I talk to a person?")
    await chat.say("Mia Roy, mia@example.com")
    await shop.admin("POST", f"conversations/{(await shop.items('conversations'))[0]['id']}/take-over")

    async def resolve():
        await shop.admin("PATCH", "tickets/T-1", {"status": "resolved"})
        await run_jobs()

    await resolve()
    await widget.get_by_role("button", name="Reopen T-1").click()
    await expect(chat.log).to_contain_text(line("ticket_reopened", ticket="T-1"))

    await resolve()
    email = next(each for each in await shop.items("emails") if each["to"] == "mia@example.com")
    page = await new_page(**PHONE)
    await page.goto(re.search(r"http\S+/my/\S+", email["text"])[0])
    await page.get_by_role("textbox").fill("Nobody has called me back.")
    await page.get_by_role("button", name="Reopen T-1").click()
    await expect(page.get_by_role("status")).to_have_text(line("ticket_reopened", ticket="T-1"))

    await sign_in(page, shop, f"tickets/{(await shop.items('tickets'))[0]['id']}")
    await expect(page.locator("#reports")).to_contain_text("Nobody has called me back.")
    assert await accessibility_faults(page) == []
