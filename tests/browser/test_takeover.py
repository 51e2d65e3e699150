import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE, accessibility_faults
from tests.support.dashboard import sign_in
from tests.support.widget import Chat


@pytest.fixture(autouse=True)
def short_pause(monkeypatch):
    monkeypatch.setattr("deskbell.dashboard.live.PAUSE_SECONDS", 0.05)


async def test_a_takeover_is_seen_live_from_both_sides(shop, host_page, new_page):
    chat, inbox = await Chat.open(await new_page(), host_page(shop)), await new_page()
    await chat.say("Can I talk to a person?")
    await sign_in(inbox, shop)
    await inbox.get_by_role("link", name="Asked for a person").click()
    box, messages = inbox.get_by_role("textbox", name="Reply"), inbox.locator("#messages")

    await box.fill("Hello, this is")
    await chat.answered(inbox.get_by_role("button", name="Take over").click())
    await expect(inbox.locator("#holder")).to_contain_text("You have this chat")
    replies = await chat.replies.count()
    await box.focus()
    await chat.send("When are you open?")
    await expect(messages).to_contain_text("When are you open?")
    await expect(box).to_have_value("Hello, this is")
    await expect(box).to_be_focused()

    await inbox.get_by_role("button", name="Add note").click()
    await inbox.get_by_role("textbox", name="Note").fill("A regular")
    await inbox.get_by_role("button", name="Save note").click()
    await expect(messages.locator(".note")).to_contain_text("A regular")
    await box.press("End")
    await box.press_sequentially(" Ana.")
    await box.press("Enter")
    await expect(chat.log).to_contain_text("Hello, this is Ana.")
    await expect(messages.locator(".staff")).to_contain_text(shop.owner_email)
    await expect(box).to_have_value("")
    await expect(chat.log).not_to_contain_text("A regular")
    assert await chat.replies.count() == replies
    assert await accessibility_faults(inbox) == []

    await chat.answered(inbox.get_by_role("button", name="Hand back").click())
    await expect(inbox.locator("#holder")).to_contain_text("The assistant has this chat")
    await chat.say("Where are you?")
    await expect(chat.log).to_contain_text("4 Mill Lane")


async def test_a_saved_reply_is_sent_by_name_from_a_tickets_page(shop, owner, host_page, new_page):
    await owner.post("/dashboard/account/name", {"name": "Ana"})
    for title, text in (("Bye", "Goodbye"), ("Café hours", "Hi {first_name}, {my_name} here.")):
        await shop.admin("POST", "saved-replies", {"title": title, "text": text})
    chat, page = await Chat.open(await new_page(), host_page(shop)), await new_page()
    await chat.say("Can I talk to a person?")
    (ticket,) = await shop.items("tickets")
    await sign_in(page, shop, f"tickets/{ticket['id']}")
    box = page.get_by_role("textbox", name="Reply")

    await box.press("/")
    assert await accessibility_faults(page) == []
    await page.keyboard.type("hours cafe")
    await expect(page.locator("#saved-replies li:visible")).to_have_count(1)
    await page.keyboard.press("Enter")
    await expect(box).to_have_value("Hi, Ana here.")
    await page.keyboard.press("Enter")

    await expect(chat.log.locator(".staff .caption")).to_have_text("Ana")
    await expect(chat.log.page.get_by_text("Ana is here")).to_be_visible()
    await expect(page.locator("#messages .staff")).to_contain_text("Hi, Ana here.")
    await expect(page.locator("#planning")).to_contain_text("Ana")
    await box.fill("Half a")
    await chat.send("Thank you")
    await expect(page.locator("#messages")).to_contain_text("Thank you")
    await expect(box).to_have_value("Half a")


async def test_a_reply_whose_answer_is_lost_is_posted_once(shop, visitor, new_page):
    await visitor.tap("human")
    await sign_in(page := await new_page(), shop, f"inbox/{visitor.id}")
    box = page.get_by_role("textbox", name="Reply")

    async def lose_the_answer(route):
        await route.fetch()
        await route.abort()

    await page.route("**/reply", lose_the_answer, times=1)
    await box.fill("Yes")
    await box.press("Enter")
    await expect(page.locator("#reply .problem")).not_to_be_empty()
    for posted in (1, 2):
        await box.fill("Yes")
        await box.press("Enter")
        await expect(box).to_have_value("")
        messages = (await visitor.request("GET")).json()["messages"]
        assert [each["role"] for each in messages].count("staff") == posted


async def test_a_long_chat_opens_at_its_end_on_a_phone_and_a_reply_returns_there(shop, visitor, new_page):
    await visitor.reach_confirm()
    await sign_in(page := await new_page(**PHONE), shop, f"inbox/{visitor.id}")
    await expect(page.locator("#messages > li").last).to_be_in_viewport()
    await page.get_by_role("link", name="Details").click()
    await expect(page.get_by_role("button", name="Mark resolved")).to_be_in_viewport()
    await page.get_by_role("textbox", name="Reply").fill("Hello")
    await page.get_by_role("button", name="Send").click()
    await expect(page.locator("#messages .staff")).to_be_in_viewport()


async def test_an_approval_arrives_live_on_a_phone_and_is_granted(company, new_page):
    page = await new_page(**PHONE)
    await sign_in(page, company.shop, "helpdesk")
    visitor = await company.reach_approval()
    await page.get_by_role("button", name="More 1 to approve").click()
    await page.get_by_role("link", name="Approvals 1 to approve").click()
    await page.get_by_role("button", name="Approve", exact=True).click()
    await expect(page.get_by_role("dialog")).to_contain_text("export_id: EX-7")
    assert await accessibility_faults(page) == []
    await page.get_by_role("button", name="Yes, run it").click()
    await expect(page.get_by_text("Nothing to approve")).to_be_visible()
    await company.news(visitor)
    assert company.calls[-1]["tool"] == "retry_export"


async def test_a_secret_is_revealed_and_a_yaml_error_selects_its_line(company, page):
    await sign_in(page, company.shop, "helpdesk/connections")
    await page.get_by_role("region", name="Identity secret").get_by_role("button", name="Reveal").click()
    await expect(page.locator("#identity-value")).to_have_text(await company.secret("identity"))
    await page.goto(page.url.replace("connections", "runbooks/export/yaml"))
    box = page.get_by_role("textbox", name="YAML")
    await box.fill((await box.input_value()).replace("like:", "lyke:"))
    await page.get_by_role("button", name="Save").click()
    await expect(page.locator("main .problem")).to_contain_text("lyke: there is no such setting")
    assert (
        await box.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)")
        == "  lyke: EX-1042"
    )
