"""The widget in the language of its page."""

from playwright.async_api import expect

from tests.support.browser import PHONE
from tests.support.widget import Chat

BROKEN_WORDS = r"""element => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), range = new Range(), broken = [];
    for (let text; text = texts.nextNode(); ) for (const word of text.data.matchAll(/[^\s-]+/g)) {
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        if (new Set([...range.getClientRects()].map(line => line.top)).size > 1) broken.push(word[0]);
    }
    return broken;
}"""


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


async def test_long_labels_on_a_small_phone_break_only_between_words(new_page, open_shop, host_page, travel):
    travel("2027-03-08T08:00+01:00")
    page = await new_page(**PHONE | {"viewport": {"width": 320, "height": 568}})
    shop, chat = await open_shop(template="trades", services=None, widget={"languages": ["de"]}), Chat(page)
    await page.goto(host_page(shop, lang="de"))
    await chat.answered(page.get_by_role("button", name="Chat mit").click())
    await chat.tap("Termin vor Ort buchen", "Leak repair", "Es eilt nicht")
    chat.box = page.get_by_role("textbox", name="Nachricht")
    await chat.say("12 Mill Lane, 24103 Kiel")
    await chat.tap("Überspringen")
    await chat.say("Mia Roy, mia.roy.privat@example.com, 0431 1234567")
    await page.set_viewport_size({"width": 375, "height": 667})
    assert await page.locator(".slots").evaluate(BROKEN_WORDS) == []
    await page.set_viewport_size({"width": 320, "height": 568})
    await chat.button("Tag wählen").click()
    await expect(page.locator(".times")).to_be_visible()
    assert await page.locator(".times").evaluate(BROKEN_WORDS) == []
    await chat.answered(page.locator(".times button").last.click())
    assert await page.locator(".summary").evaluate(BROKEN_WORDS) == []
