"""The visitor's and the owner's screens together."""

import re

from playwright.async_api import expect

from tests.support.browser import accessibility_faults
from tests.support.dashboard import sign_in
from tests.support.knowledge import PARKING, Knowledge
from tests.support.widget import Chat


async def tab_to(page, target):
    for _ in range(30):
        await page.keyboard.press("Tab")
        if await target.evaluate("element => element.matches(':focus')"):
            return
    raise AssertionError("the keyboard never reaches it")


async def test_a_visitor_books_by_keyboard_and_escalates_while_the_owner_watches(shop, new_page, host_page):
    bookings, inbox, page = await new_page(), await new_page(), await new_page()
    await sign_in(bookings, shop, "bookings")
    await sign_in(inbox, shop)
    loads = []
    for owners in (bookings, inbox):
        owners.on("load", loads.append)

    async def type_in(text):
        await expect(chat.box).to_be_focused()
        await page.keyboard.type(text)
        await chat.answered(page.keyboard.press("Enter"))

    await page.goto(host_page(shop))
    chat = Chat(page)
    await expect(chat.launcher).to_be_visible()
    await tab_to(page, chat.launcher)
    await chat.answered(page.keyboard.press("Enter"))
    await type_in("can I get a trim tomorrow afternoon?")
    await type_in("Mia Roy, mia@example.com")
    await tab_to(page, chat.times.last)
    await chat.answered(page.keyboard.press("Enter"))
    await expect(chat.log.get_by_role("heading", name="Your booking")).to_be_visible()
    await expect(bookings.locator("main")).not_to_contain_text("Mia Roy")
    await type_in("yes please")
    await expect(chat.log.get_by_role("heading", name="Booked")).to_be_visible()
    await expect(bookings.locator("#bookings")).to_contain_text("Mia Roy")

    await expect(inbox.locator("#chats")).to_contain_text("Mia Roy")
    await expect(inbox.locator("#chats")).not_to_contain_text("Escalated")
    await type_in("I'd like to talk to a person")
    await expect(chat.log).to_contain_text("someone will follow up")
    await expect(inbox.locator("#chats")).to_contain_text("Escalated")
    assert loads == []
    for each in (page, bookings, inbox):
        assert await accessibility_faults(each) == []


async def test_a_visitor_opens_a_source_and_the_owner_reads_their_feedback(shop, new_page, page, host_page):
    await Knowledge(shop).add(
        title=PARKING["title"], body=f"{PARKING['body']}\n\n## Bikes\n\nUse the **rack**."
    )
    chat = await Chat.open(page, host_page(shop))
    await chat.say("where can I park my car?")
    await chat.button(PARKING["title"]).click()
    await expect(page.get_by_role("dialog", name=PARKING["title"]).locator("strong")).to_have_text("rack")
    assert await accessibility_faults(page) == []
    await page.keyboard.press("Escape")
    await chat.button("Not helpful").click()
    await page.get_by_label("Add a comment").fill("Which street?")
    await chat.button("Send comment").click()

    owners = await new_page()
    await sign_in(owners, shop, f"inbox/{(await shop.items('conversations'))[0]['id']}")
    await expect(owners.locator(".feedback")).to_contain_text("Which street?")


async def test_the_owner_answers_an_unanswered_question_and_the_next_visitor_gets_it(
    shop, new_page, host_page
):
    first = await Chat.open(await new_page(), host_page(shop))
    await first.say("Do you have wifi for customers?")
    await expect(first.replies.last).to_contain_text("I don't know")

    owners = await new_page()
    await sign_in(owners, shop, "knowledge/unanswered")
    await owners.get_by_role("button", name=re.compile("^Answer")).click()
    await owners.get_by_role("dialog").get_by_label("Answer", exact=True).fill("Yes, ask for the password.")
    await owners.get_by_role("button", name="Publish answer").click()
    await expect(owners.locator("main")).not_to_contain_text("Do you have wifi for customers?")

    second = await Chat.open(await new_page(), host_page(shop))
    await second.say("is there wifi I can use?")
    await expect(second.replies.last).to_contain_text("Yes, ask for the password.")


async def test_an_answer_shows_while_it_is_written_and_the_web_can_be_switched_on(
    model, configure, shop, page, host_page
):
    configure(model_web_search="on")
    await Knowledge(shop).add(**PARKING)
    chat = await Chat.open(page, host_page(shop))
    model.reply = "[1] You can park behind the shop today."
    model.released.clear()
    await chat.send(PARKING["title"])
    await expect(chat.panel).to_contain_text("You can park behind the shop")
    await expect(chat.panel).not_to_contain_text("today")
    model.released.set()
    await expect(chat.replies.filter(has_text="You can park")).to_contain_text("today.")

    await page.get_by_role("switch", name="Search the web").click()
    await chat.say("When is high tide?")
    assert model.requests[-1]["tools"] == [{"type": "web_search"}]
