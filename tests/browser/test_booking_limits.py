"""What the visitor and the owner see of bookings past a cap."""

from msgspec.structs import replace
from playwright.async_api import expect

from deskbell.chat.events import greeting
from deskbell.flows import booking_limits
from tests.support.browser import PHONE, accessibility_faults
from tests.support.dashboard import sign_in
from tests.support.widget import CONTACT, Chat


async def ask_for_a_haircut(page, shop):
    chat = Chat(page)
    await page.goto(f"{shop.runtime.settings.public_url}/chat/{shop.slug}")
    await chat.say("I'd like a haircut")
    await chat.say(CONTACT)
    await chat.times.last.click()
    await chat.button("Send request").click()
    return chat


async def test_one_is_approved_and_the_next_waits_in_the_inbox(shop, new_page, configure, monkeypatch):
    configure(rate_limits="on")
    monkeypatch.setattr(
        "deskbell.flows.booking_limits.VISIT_ALLOWANCE",
        replace(booking_limits.VISIT_ALLOWANCE, today=0, requests=1),
    )
    first = await ask_for_a_haircut(await new_page(), shop)
    await expect(first.log).to_contain_text("The time is kept for you")
    second = await ask_for_a_haircut(await new_page(**PHONE), shop)
    await expect(second.log).to_contain_text("isn't booked yet")

    page, (request,) = await new_page(), await shop.items("bookings?status=awaiting_approval")
    await sign_in(page, shop, f"bookings/{request['id']}")
    await expect(page.get_by_text("past the limits on bookings by chat")).to_be_visible()
    assert await accessibility_faults(page) == []
    await page.get_by_role("button", name="Approve").click()
    await expect(page.get_by_text("past the limits on bookings by chat")).to_be_hidden()

    await page.goto(f"{shop.runtime.settings.public_url}/dashboard/{shop.slug}/today")
    await page.get_by_text("Wants to book, past the chat’s limits").click()
    await expect(page.get_by_text("Shall I send them your request?").first).to_be_visible()


async def test_whoever_cannot_start_a_chat_is_given_the_phone_number(shop, new_page, configure, monkeypatch):
    configure(rate_limits="on")
    monkeypatch.setattr(
        "deskbell.chat.events.greeting.NEW_CONVERSATION_LIMIT",
        replace(greeting.NEW_CONVERSATION_LIMIT, per_client=0),
    )
    page = await new_page(**PHONE)
    await page.goto(f"{shop.runtime.settings.public_url}/chat/{shop.slug}")
    await expect(page.get_by_text("too many new chats")).to_be_visible()
    await expect(page.get_by_role("link", name="Call")).to_have_attribute("href", "tel:+494315550100")
