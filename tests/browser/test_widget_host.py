"""The widget as a guest on someone else's site."""

import json

from playwright.async_api import expect

from tests.support.knowledge import DOGS, PARKING, VOUCHERS, Knowledge
from tests.support.widget import Chat

PUSHY_STYLES = """
    html { font-size: 10px }
    body { font: italic 3rem/4 serif; color: red; letter-spacing: 1em; text-transform: uppercase }
    * { box-sizing: content-box; text-align: right !important; margin: 1rem }
    button, textarea { width: 100% !important; padding: 4rem !important; background: lime !important }
    body > * { transform: scale(0.5); opacity: 0.5 }
"""
LOOKS = """elements => elements.map(element => {
    const {font, color, background, textAlign, letterSpacing} = getComputedStyle(element);
    return [element.getBoundingClientRect().toJSON(), font, color, background, textAlign, letterSpacing];
})"""
NO_STORAGE = """
    for (const name of ["localStorage", "sessionStorage", "indexedDB"])
        Object.defineProperty(window, name, {get() { throw new DOMException("Denied", "SecurityError") }});
    Object.defineProperty(document, "cookie", {get: () => "", set() {}});
"""


async def test_the_sites_styles_do_not_reach_the_widget(new_page, shop, host_page):
    async def looks_under(css):
        chat = await Chat.open(await new_page(reduced_motion="reduce"), host_page(shop, css))
        return await chat.page.locator("deskbell-widget :is(button, textarea, h2, p)").evaluate_all(LOOKS)

    plain = await looks_under("")
    assert len(plain) > 5
    assert await looks_under(PUSHY_STYLES) == plain


async def test_the_widgets_styles_do_not_reach_the_site(page, shop, host_page):
    body = '<p class="bubble">Hello</p><button class="chip launcher">Buy</button><a href="/">Home</a>'
    address, site = host_page(shop, PUSHY_STYLES, body), page.locator("body, main, main *")
    await page.route("**/widget.js", lambda route: route.abort(), times=1)
    await page.goto(address)
    without_widget = await site.evaluate_all(LOOKS)
    await Chat.open(page, address)
    assert await site.evaluate_all(LOOKS) == without_widget


async def test_it_opens_styled_under_a_strict_policy_with_trusted_types(page, open_shop, host_page):
    async def require_trusted_types(route):
        response = await route.fetch()
        policy = f"{response.headers['content-security-policy']}; require-trusted-types-for 'script'"
        await route.fulfill(response=response, headers=response.headers | {"content-security-policy": policy})

    shop = await open_shop(widget={"color": "#0f766e"})
    directions = "\n\n1. Turn left\n2. Ring the bell\n\n| Day | Fee |\n|---|--:|\n| Sunday | None |"
    await Knowledge(shop).learn(PARKING | {"body": PARKING["body"] + directions}, DOGS, VOUCHERS)
    address = host_page(shop)
    await page.context.grant_permissions(["local-network-access"])  # a rewritten page counts as public
    await page.route(address, require_trusted_types)
    chat = await Chat.open(page, address)
    await chat.reach_summary()
    await expect(chat.panel).to_have_css("width", "400px")
    await expect(chat.button("Confirm booking")).to_have_css("background-color", "rgb(15, 118, 110)")

    await chat.say(PARKING["title"])
    await chat.button(PARKING["title"]).click()
    source = page.get_by_role("article")
    await expect(source.get_by_role("list")).to_have_js_property("start", 1)
    await expect(source.get_by_role("cell")).to_have_text(["Sunday", "None"])


async def test_a_whole_booking_works_with_storage_blocked(page, shop, host_page):
    await page.add_init_script(NO_STORAGE)
    await (await Chat.open(page, host_page(shop))).book()
    assert [booking["email"] for booking in await shop.items("bookings")] == ["mia@example.com"]


async def test_the_launcher_and_the_opened_widget_keep_to_their_budgets(page, shop, host_page, runtime):
    files = []
    page.on("request", lambda request: request.resource_type != "fetch" and files.append(request))

    async def gzipped_bytes():
        ours = [file for file in files if file.url.startswith(runtime.settings.public_url)]
        assert all([(await file.response()).headers["content-encoding"] == "gzip" for file in ours])
        return sum([(await file.sizes())["responseBodySize"] for file in ours])

    await page.goto(host_page(shop))
    chat = Chat(page)
    await expect(chat.launcher).to_be_visible()
    launcher = await gzipped_bytes()
    await chat.launcher.click()
    await chat.book()
    opened = await gzipped_bytes()
    print(f"launcher: {launcher} bytes, opened: {opened} bytes")
    assert 0 < launcher <= 3_000
    assert launcher < opened <= 30_000


async def test_the_sites_own_button_starts_a_booking(page, shop, host_page):
    body = '<button data-deskbell="book" data-service="colour"><b>Book a colour</b></button>'
    await page.goto(host_page(shop, body=body))
    chat = Chat(page)
    await expect(chat.launcher).to_be_visible()
    await chat.button("Book a colour").click()
    await expect(chat.said).to_have_text(["Colour"])
    await expect(chat.replies.last).to_contain_text("name")
    await page.keyboard.press("Escape")
    await expect(chat.button("Book a colour")).to_be_focused()


async def test_after_a_reset_the_next_person_starts_empty(page, shop, host_page):
    chat = await Chat.open(page, host_page(shop))
    await chat.reach_times()
    await chat.box.fill("half a thought")
    await page.evaluate("Deskbell.reset()")
    await expect(chat.replies).to_have_count(1)
    await expect(chat.box).to_be_empty()
    await Chat.open(page, page.url)
    await expect(chat.said).to_have_count(0)


async def test_the_site_hears_once_of_what_happens_and_no_details(page, shop, host_page, travel):
    travel("2027-03-08T08:00+01:00")
    heard = []
    await page.expose_function("hear", lambda name, detail: heard.append((name, detail)))
    await page.add_init_script("""for (const name of ["open", "close", "booked", "ticket", "escalated"])
        addEventListener(`deskbell:${name}`, event => hear(name, event.detail))""")
    chat = await Chat.open(page, host_page(shop))
    await chat.reach_review()
    await chat.tap("File it")
    await chat.book()
    await chat.say("I need to reschedule")
    await chat.answered(chat.times.last.click())
    await chat.say("yes")
    await expect(chat.log.get_by_role("heading", name="Moved")).to_be_visible()
    await chat.say("I want to talk to a person")
    await chat.reload()
    await expect(chat.notice("Passed to the team")).to_be_visible()
    await chat.button("Close chat").click()
    await page.evaluate("hear('end', null)")
    assert heard == [
        (name, None) for name in ["open", "ticket", "booked", "escalated", "open", "close", "end"]
    ]


async def test_it_can_be_part_of_the_page(page, shop, host_page, runtime):
    snippet = f"""<script src="{runtime.settings.public_url}/widget.js" data-business="{shop.slug}"
        data-inline="#desk"></script><div id="desk"></div>"""
    await page.goto(host_page(shop, "#desk { width: 500px; height: 450px }", snippet))
    chat = Chat(page)
    await chat.reach_times()
    assert await chat.panel.bounding_box() == await page.locator("#desk").bounding_box()
    await expect(chat.launcher).to_have_count(0)


async def test_a_zone_that_the_server_does_not_know_still_gets_a_chat(page, shop, host_page):
    zones = []
    page.on(
        "request", lambda sent: sent.post_data and zones.append(json.loads(sent.post_data).get("timezone"))
    )
    await page.add_init_script(
        "Intl.DateTimeFormat.prototype.resolvedOptions = () => ({timeZone: 'Etc/Unknown'})"
    )
    await Chat.open(page, host_page(shop))
    assert zones == ["Etc/Unknown", None]


async def test_a_chat_that_failed_to_load_says_so_and_loads_on_the_next_try(page, shop, host_page):
    await page.route("**/chat.js*", lambda route: route.abort(), times=1)
    await page.goto(host_page(shop))
    chat = Chat(page)
    await chat.launcher.click()
    await expect(page.get_by_role("status")).to_contain_text("couldn’t load")
    await chat.launcher.click()
    await expect(chat.replies).to_have_count(1)
