"""The widget in the language of its page."""

from playwright.async_api import expect


async def test_a_german_page_gets_a_german_widget(page, open_shop, host_page):
    shop, fetched = await open_shop(widget={"languages": ["en", "de"]}), []
    page.on("request", lambda request: "/strings/" in request.url and fetched.append(request.url))
    await page.goto(host_page(shop))
    await expect(page.get_by_role("button", name="Chat with")).to_be_visible()
    assert not fetched

    await page.goto(host_page(shop, lang="de-AT") + "?again")
    await page.get_by_role("button", name="Chat mit").click()
    await page.get_by_role("log").get_by_role("button", name="Termin buchen").click()
    await expect(page.get_by_role("textbox", name="Nachricht")).to_be_visible()
    await expect(page.locator("deskbell-widget")).to_have_attribute("lang", "de")
    assert len(fetched) == 1


async def test_a_refusal_is_in_the_widgets_language(page, open_shop, host_page):
    await page.goto(host_page(await open_shop(widget={"languages": ["de"]}), lang="de"))
    refusal = {"json": {"detail": "Too many messages."}, "headers": {"Access-Control-Allow-Origin": "*"}}
    await page.route("**/messages", lambda route: route.fulfill(status=429, **refusal))
    await page.get_by_role("button", name="Chat mit").click()
    await page.get_by_role("log").get_by_role("button", name="Termin buchen").click()
    await expect(page.get_by_role("status").get_by_text("zu viele Anfragen")).to_be_visible()
