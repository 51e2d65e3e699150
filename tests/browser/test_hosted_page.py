"""The chat's own page, on the dashboard's host name."""

from playwright.async_api import expect

from tests.support.widget import Chat


async def test_the_chat_outlives_its_page_in_that_browser_alone(runtime, shop, page, new_page):
    address, chat = f"{runtime.settings.public_url}/chat/{shop.slug}", Chat(page)
    async with page.expect_response("**/current/*"):
        await page.goto(address)
    await chat.say("Can I talk to a person?")
    await page.reload()

    (conversation,) = await shop.items("conversations")
    await shop.admin("POST", f"conversations/{conversation['id']}/reply", {"text": "Ana here"})
    await expect(chat.log.locator(".staff")).to_contain_text("Ana here")
    assert (page.url, await page.evaluate("origin")) == (address, "null")

    for other, said in ((await page.context.new_page(), 1), (await new_page(), 0)):
        await other.goto(address)
        await expect(Chat(other).replies.first).to_be_visible()
        await expect(Chat(other).said).to_have_count(said)
        await other.close()

    async with page.expect_response("**/current/*"):
        await chat.start_new()
    await page.reload()
    await expect(chat.replies).to_have_count(1)
    await expect(chat.said).to_have_count(0)


async def test_only_a_chats_own_token_makes_it_a_browsers_and_other_sites_cannot_read_it(shop, visitor, http):
    key, page = "k" * 43, f"/chat/{shop.slug}"
    token = visitor.headers["Authorization"].split()[1]
    for sender, status in ((await shop.visitor(), 404), (visitor, 204)):
        headers = sender.headers | {"X-Deskbell-Browser": key}
        assert (await http.put(f"{page}/current/{visitor.id}", headers=headers)).status_code == status
        headers = {"Cookie": f"deskbell_chat={key}", "Origin": "https://elsewhere.example"}
        response = await http.get(page, headers=headers)
        assert (token in response.text) == (status == 204)
        assert "access-control-allow-credentials" not in response.headers
