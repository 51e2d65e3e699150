"""The chat's own page, on the dashboard's host name."""

from playwright.async_api import expect

from tests.support.widget import Chat


async def test_a_reload_keeps_the_chat_and_the_sandbox(runtime, shop, page):
    address, chat = f"{runtime.settings.public_url}/chat/{shop.slug}", Chat(page)
    await page.goto(address)
    await expect(chat.replies.first).to_be_visible()
    await chat.say("Can I talk to a person?")
    await chat.box.fill("Half a thought")
    await page.reload()

    (conversation,) = await shop.items("conversations")
    await shop.admin("POST", f"conversations/{conversation['id']}/reply", {"text": "Ana here"})
    await expect(chat.log.locator(".staff")).to_contain_text("Ana here")
    await expect(chat.said).to_have_text("Can I talk to a person?")
    await expect(chat.box).to_have_value("Half a thought")
    assert (page.url, await page.evaluate("origin")) == (address, "null")

    await chat.start_new()
    await page.reload()
    await chat.go_back_to("Can I talk to a person?")
    await expect(chat.log.locator(".staff")).to_contain_text("Ana here")
