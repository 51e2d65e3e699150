"""The ticket dialog files what it shows, once, and nothing else."""

import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE
from tests.support.widget import PROBLEM, Chat, drop


@pytest.fixture
async def chat(page, shop, host_page):
    chat = await Chat.open(page, host_page(shop))
    await chat.reach_review()
    return chat


async def filed(shop):
    async with shop.transaction() as tx:
        return [tuple(row) for row in await tx.sql.fetch("SELECT title, description FROM tickets")]


async def test_unsaved_edits_survive_a_reload_and_are_what_is_filed(chat, shop):
    await chat.button("Edit first").click()
    await expect(chat.description).to_be_focused()
    await chat.description.fill("Card 4 <b>only</b>.\nThe others work.")
    await chat.title.fill("One gift card fails")
    await chat.title.press("Enter")
    await chat.reload()
    await expect(chat.review).to_be_focused()
    await expect(chat.title).to_have_value("One gift card fails")
    assert await filed(shop) == []

    await chat.button("File it").dblclick()
    await expect(chat.log.locator(".ticket")).to_contain_text("One gift card fails")
    await expect(chat.box).to_be_focused()
    assert await filed(shop) == [("One gift card fails", "Card 4 <b>only</b>.\nThe others work.")]


async def test_it_holds_the_focus_and_can_be_dismissed_and_reopened(chat, shop):
    keyboard = chat.page.keyboard
    await expect(chat.review).to_be_focused()
    await keyboard.press("Shift+Tab")
    await expect(chat.button("Cancel")).to_be_focused()
    await keyboard.press("Tab")
    await expect(chat.button("Close")).to_be_focused()
    await chat.title.fill("Mine")
    await keyboard.press("Escape")
    await expect(chat.box).to_be_focused()
    await expect(chat.button("File it")).to_be_hidden()

    await chat.page.get_by_role("status").get_by_role("button", name="Review the ticket").click()
    await expect(chat.title).to_have_value("Mine")
    await chat.tap("Cancel")
    await expect(chat.review).to_be_hidden()
    assert await filed(shop) == []


async def test_more_context_is_added_to_the_edited_draft(chat):
    await chat.description.fill("Only card 4.")
    await chat.button("Add more context").click()
    await expect(chat.replies.last).to_contain_text("What would you like to add?")
    await expect(chat.box).to_be_focused()
    await chat.say("It was bought in May")
    await expect(chat.description).to_have_value("Only card 4.\n\nIt was bought in May")


async def test_text_that_the_server_changed_is_shown_again_and_not_filed(chat, shop):
    await chat.description.fill("Card\x074")
    await chat.button("File it").click()
    await expect(chat.notice("wasn’t saved exactly")).to_be_visible()
    await expect(chat.description).not_to_have_value("Card\x074")
    assert await filed(shop) == []


async def test_a_tab_that_fell_behind_cannot_file_another_draft(page, shop, host_page):
    await page.route("**/events", drop)
    behind = await Chat.open(page, host_page(shop))
    await behind.reach_review()
    ahead = await Chat.open(await page.context.new_page(), page.url)
    await ahead.title.fill("A newer title")
    await ahead.tap("Save changes")

    await expect(behind.title).to_have_value(PROBLEM)
    await behind.button("File it").click()
    await expect(behind.review.get_by_text("had moved on")).to_be_visible()
    await expect(behind.title).to_have_value("A newer title")
    assert await filed(shop) == []


async def test_it_fills_a_phones_screen(new_page, shop, host_page):
    chat = await Chat.open(await new_page(reduced_motion="reduce", **PHONE), host_page(shop))
    await chat.reach_review()
    assert await chat.review.bounding_box() == {"x": 0, "y": 0} | PHONE["viewport"]
    await expect(chat.button("Cancel")).to_be_in_viewport(ratio=1)
    await expect(chat.description).to_have_css("font-size", "16px")
