"""The mode switch, the banners, and a case from its first question to its end."""

from uuid import UUID

import pytest
from playwright.async_api import expect

from deskbell.chat.events.staff import hand_back, reply_as_staff
from tests.support.browser import PHONE
from tests.support.helpdesk import BLANK_CHARTS, FAILED_EXPORT
from tests.support.web_search import QUESTION, TIDES
from tests.support.widget import Chat


@pytest.mark.usefixtures("searxng")
async def test_the_switch_returns_the_focus_hides_the_web_and_is_remembered(page, shop, host_page):
    chat, web = await Chat.open(page, host_page(shop)), page.get_by_role("switch", name="Search the web")
    await expect(web).to_be_visible()
    await chat.answered(chat.mode.press("Space"))
    await expect(chat.box).to_be_focused()
    await expect(web).to_be_hidden()

    await chat.reload()
    await expect(chat.mode).to_be_checked()
    await chat.mode.click()
    await expect(chat.mode).not_to_be_checked()
    await web.click()
    await chat.send(QUESTION)
    await expect(chat.log.get_by_role("link", name=TIDES["title"])).to_have_attribute("href", TIDES["url"])
    await expect(chat.log.get_by_text("From the web, not from Corner Cuts")).to_have_count(1)


async def test_what_is_typed_after_a_switch_is_read_in_the_new_mode(page, shop, host_page):
    chat = await Chat.open(page, host_page(shop))
    await page.context.set_offline(True)
    await chat.mode.click()
    await chat.send("create a ticket")
    await expect(chat.notice("Not sent yet")).to_be_visible()
    await page.context.set_offline(False)
    await expect(chat.notice("Case: Creating a ticket")).to_be_visible()


async def test_switching_off_asks_before_it_abandons_a_case(page, company, host_page):
    chat = await Chat.open(page, host_page(company.shop))
    await chat.start_case()
    await chat.mode.click()
    await chat.button("Stay").click()
    await expect(chat.box).to_be_focused()
    await expect(chat.mode).to_be_checked()

    await chat.mode.click()
    await page.get_by_role("dialog", name="Cancel this case?").get_by_text("Cancel the case").click()
    await expect(chat.notice("Case:")).to_be_hidden()
    await expect(chat.mode).not_to_be_checked()
    assert await company.outcomes() == [("aborted", None)]


async def test_a_fix_is_shown_under_a_banner_that_cancels(page, company, host_page):
    chat = await Chat.open(page, host_page(company.shop))
    await chat.start_case(BLANK_CHARTS["symptoms"])
    await expect(chat.log.get_by_role("definition").nth(1)).to_have_text(BLANK_CHARTS["cause"])
    await expect(chat.log.locator("ol > li")).to_contain_text(["ad blocker", "Reload"])
    await expect(chat.notice("Waiting for your reply")).to_be_visible()
    await expect(chat.notice("Case:")).to_be_in_viewport()

    await chat.tap("Cancel the case")
    await expect(chat.notice("Waiting for")).to_be_hidden()
    await expect(chat.box).to_be_focused()
    assert await company.outcomes() == [("aborted", None)]


async def test_on_a_phone_the_banner_is_an_icon_that_still_cancels(new_page, company, host_page):
    page = await new_page(**PHONE | {"viewport": {"width": 320, "height": 640}})
    chat = await Chat.open(page, host_page(company.shop))
    await chat.start_case(BLANK_CHARTS["symptoms"])
    await expect(chat.notice("Case:")).to_be_hidden()
    chips = [await chip.bounding_box() for chip in await chat.log.locator(".chip").all()]
    assert len({chip["y"] for chip in chips}) > 1
    assert all(chip["x"] + chip["width"] <= 320 for chip in chips)

    await chat.button("Cancel the case").tap()
    await chat.answered(page.get_by_text("Cancel the case").tap())
    assert await company.outcomes() == [("aborted", None)]


async def test_progress_streams_in_and_the_banner_says_what_is_awaited(page, company, host_page):
    chat = await Chat.open(page, host_page(company.shop))
    await chat.identify(await company.token())
    await chat.start_case(FAILED_EXPORT)
    await expect(chat.replies.last).to_contain_text("Working on it: check the export…")
    await expect(chat.notice("Running a check")).to_be_visible()
    await expect(chat.dots).to_be_visible()

    await company.run_jobs()
    await chat.tap("Go ahead")
    await expect(chat.notice("Waiting for the team’s approval")).to_be_visible()
    await expect(chat.dots).to_be_hidden()
    await company.decide(approve=True)
    await company.run_jobs()
    await expect(chat.notice("Waiting to see that the fix worked")).to_be_visible()
    await expect(chat.button("That solved it")).to_be_visible()

    await company.send_event()
    await company.run_jobs()
    await expect(chat.replies.last).to_contain_text("That's fixed")
    await expect(chat.button("That solved it")).to_be_hidden()
    await expect(chat.mode).not_to_be_checked()


async def test_with_the_agent_off_a_banner_says_so_and_asking_still_works(page, shop, host_page):
    chat = await Chat.open(page, host_page(shop))
    await shop.change(helpdesk={"enabled": False})
    await chat.mode.click()
    await expect(chat.notice("agent is unavailable")).to_be_visible()
    await expect(chat.mode).not_to_be_checked()
    await chat.say("Where are you?")
    await expect(chat.replies.last).to_contain_text("4 Mill Lane")

    await chat.reload()
    await expect(chat.said).to_have_count(1)
    await expect(chat.mode).to_be_hidden()


async def test_a_chat_left_in_agent_mode_keeps_its_way_out(page, shop, host_page):
    chat = await Chat.open(page, host_page(shop))
    await chat.answered(chat.mode.click())
    await shop.change(helpdesk={"enabled": False})
    await page.route("**/widget?*", lambda route: route.continue_())  # routing turns the cache off
    await chat.reload()
    await expect(chat.notice("agent is unavailable")).to_be_visible()
    await chat.mode.click()
    await expect(chat.mode).to_be_hidden()


async def test_a_persons_reply_is_reported_seen_only_once_it_is_on_screen(page, shop, host_page):
    reports = []
    page.on("request", lambda sent: sent.url.endswith("/seen") and reports.append(sent.post_data_json))
    chat = await Chat.open(page, host_page(shop))
    await chat.say("I want to talk to a person")
    await chat.button("Close chat").click()
    [conversation] = await shop.items("conversations")
    where = shop.runtime, await shop.business(), UUID(conversation["id"])
    await reply_as_staff(*where, "Ana", "Ana here.")
    await expect(chat.launcher).to_have_accessible_name("Chat with Corner Cuts, 2 unread")
    assert reports == []

    async with page.expect_response("**/seen") as report:
        await chat.launcher.click()
    assert (await report.value).status == 204
    assert reports == [{"last_id": str(await chat.log.locator(".message").count())}]

    await expect(page.get_by_text("A person is here")).to_be_visible()
    await page.route("**/messages", lambda _: None)
    await chat.send("Hello Ana")
    await expect(chat.said.last).to_have_text("Hello Ana")
    await expect(chat.dots).to_be_hidden()
    await hand_back(*where)
    await expect(page.get_by_text("Automated assistant", exact=True)).to_be_visible()
