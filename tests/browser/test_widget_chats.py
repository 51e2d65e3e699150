"""Earlier chats, and whose they are."""

from datetime import timedelta

import pytest
from playwright.async_api import expect

from deskbell.infra import clock
from tests.support.widget import Chat


@pytest.fixture
async def chat(page, company, host_page):
    return await Chat.open(page, host_page(company.shop))


async def expect_empty(chat):
    await expect(chat.said).to_have_count(0)
    await expect(chat.replies).to_have_count(1)
    await expect(chat.box).to_be_empty()
    await chat.button("Chat options").click()
    await expect(chat.page.get_by_role("menuitem").last).to_have_text("Start a new chat")
    await chat.page.keyboard.press("Escape")


async def test_an_earlier_chat_comes_back_as_it_was_left_until_it_is_forgotten(chat):
    await chat.say("Where are you?")
    await chat.box.fill("half a thought")
    await chat.start_new()
    await expect(chat.box).to_be_focused()
    await expect(chat.box).to_be_empty()
    await chat.say("When are you open?")

    await chat.reload()
    await chat.go_back_to("Where are you?")
    await expect(chat.said).to_have_text(["Where are you?"])
    await expect(chat.box).to_have_value("half a thought")
    await chat.choose("Earlier chats")
    await expect(chat.page.locator(".earlier b")).to_have_text(["When are you open?"])
    await chat.button("Forget these chats").click()
    assert "When are you open" not in await chat.page.evaluate("JSON.stringify(localStorage)")


async def test_leaving_a_case_offers_stay_pause_and_cancel(chat, company):
    leaving = chat.page.get_by_role("dialog", name="Leave this case?")
    await chat.start_case()
    await chat.choose("Start a new chat")
    await leaving.get_by_role("button", name="Stay").click()
    await expect(chat.notice("Case:")).to_be_visible()

    await chat.choose("Start a new chat")
    await leaving.get_by_role("button", name="Pause the case").click()
    await expect(chat.said).to_have_count(0)
    await chat.go_back_to("Case paused")
    await expect(chat.notice("Waiting for your reply")).to_be_visible()
    assert await company.outcomes() == [(None, None)]

    await chat.choose("Start a new chat")
    await leaving.get_by_role("button", name="Cancel the case").click()
    await expect(chat.said).to_have_count(0)
    assert await company.outcomes() == [("aborted", None)]


async def test_another_user_or_nobody_starts_empty(chat, company):
    await chat.say("Said before signing in")
    await chat.identify(await company.token("mia"))
    await expect_empty(chat)
    await chat.say("Where are you?")
    await chat.start_new()
    await chat.say("When are you open?")
    await chat.box.fill("half a thought")

    for token in (await company.token("kim"), None):
        await chat.identify(token)
        await expect_empty(chat)
    await chat.identify(await company.token("mia"))
    await expect(chat.said).to_have_text(["When are you open?"])
    await chat.reload()
    await expect_empty(chat)


async def test_a_reset_signs_every_tab_out_and_forgets_every_chat(chat, company):
    token = await company.token()
    await chat.identify(token)
    await chat.say("Where are you?")
    await chat.start_new()
    await chat.say("When are you open?")
    other = await chat.page.context.new_page()
    await other.goto(chat.page.url)
    await expect(Chat(other).launcher).to_be_visible()

    async with chat.page.expect_request("**/conversations") as opening:
        await other.evaluate("Deskbell.reset()")
    assert "x-deskbell-identity" not in (await opening.value).headers
    await expect_empty(chat)
    await chat.identify(token)
    await expect_empty(chat)


async def test_an_expired_token_is_refreshed_and_the_message_sent_once(page, company, host_page, travel):
    tokens = []

    async def new_token():
        tokens.append(await company.token(seconds=60))
        return tokens[-1]

    await page.expose_function("newToken", new_token)
    await page.add_init_script("addEventListener('deskbell:ready', () => Deskbell.identify(newToken))")
    chat = await Chat.open(page, host_page(company.shop))
    await chat.say("Where are you?")
    travel(clock.now() + timedelta(minutes=5))
    await chat.say("When are you open?")
    await expect(chat.said).to_have_text(["Where are you?", "When are you open?"])
    assert len(tokens) == 2
    assert len(await company.shop.items("conversations")) == 1
    assert tokens[-1] not in await page.evaluate("JSON.stringify(localStorage)")


async def test_a_host_with_only_bad_tokens_is_asked_once_and_the_message_waits(
    page, company, host_page, travel
):
    tokens = [await company.token(seconds=60 + more) for more in range(9)]
    await page.clock.install()
    chat = await Chat.open(page, host_page(company.shop))
    await page.evaluate("tokens => { window.left = tokens; Deskbell.identify(() => left.pop()) }", tokens)
    await chat.say("Where are you?")
    travel(clock.now() + timedelta(minutes=5))
    await chat.send("When are you open?")
    await expect(chat.notice("sign in again")).to_be_visible()
    await expect(chat.notice("Not sent yet")).to_be_visible()
    await page.clock.run_for(40_000)
    assert await page.evaluate("left.length") == len(tokens) - 2

    await chat.answered(chat.identify(await company.token()))
    await expect(chat.notice("sign in again")).to_be_hidden()
    await expect(chat.said).to_have_text(["Where are you?", "When are you open?"])
