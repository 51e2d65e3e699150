"""Every example in docs/site-developers/widget.md, read from that page and run."""

import re
from pathlib import Path

import pytest
import yaml
from playwright.async_api import expect

from tests.support.loopback import Reply, serving
from tests.support.widget import Chat

MANUAL = (Path(__file__).parents[2] / "docs/site-developers/widget.md").read_text()
# Fails here when the page gains an example that nothing runs.
TAG, LINK, INLINE, SCOPED, BOOK_ON_HASH, IDENTIFY, APPEARANCE, POLICY = re.findall(
    r"^```\w*\n(.*?)\n```$", MANUAL, re.DOTALL | re.MULTILINE
)
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'


@pytest.fixture
async def site():
    async with serving() as site:
        yield site


@pytest.fixture
def visit(page, site, shop, runtime):
    """Opens a page of examples. It allows what the manual asks for, and the site's own script."""

    def filled(example):
        return example.replace("https://HOST", runtime.settings.public_url).replace("SLUG", shop.slug)

    async def visit(html, script="", fragment=""):
        policy = f"default-src 'none'; img-src https://example.com; {filled(POLICY)}"
        if script:
            policy = re.sub("(script|connect)-src", r"\g<0> 'self'", policy)
            html += '<script src="/site.js"></script>'
            site.pages["/site.js"] = Reply(script, headers={"Content-Type": "text/javascript"})
        site.pages["/"] = Reply(f"<!doctype html>{filled(html)}", headers={"Content-Security-Policy": policy})
        await page.goto(f"{site.url}/{fragment}")
        return Chat(page)

    return visit


async def test_the_tag_shows_the_businesss_colour_logo_and_greeting(page, shop, visit):
    look = yaml.safe_load(APPEARANCE)["widget"]
    await shop.change(widget=look)
    await page.route(look["logo"], lambda route: route.fulfill(body=LOGO, content_type="image/svg+xml"))
    chat = await visit(TAG)
    await expect(chat.launcher).to_have_css("background-color", f"rgb{(*bytes.fromhex(look['color'][1:]),)}")
    assert await page.evaluate("localStorage.length") == 0
    await chat.launcher.click()
    await expect(chat.replies).to_contain_text([look["greeting"]])
    await expect(chat.panel.locator("img")).to_have_js_property("naturalWidth", 9)


async def test_a_link_starts_a_booking_and_is_followed_if_the_chat_cannot_load(page, site, visit):
    chat, link = await visit(LINK + TAG), page.get_by_role("link")
    await expect(chat.launcher).to_be_visible()
    await link.click()
    await expect(chat.said).to_have_text(["Haircut"])
    assert page.url == f"{site.url}/"

    site.pages["/contact"] = "Write to us"
    await page.route("**/chat.js*", lambda route: route.abort())
    await page.reload()
    await expect(chat.launcher).to_be_visible()
    await link.click()
    await expect(page).to_have_url(f"{site.url}/contact")


async def test_a_chat_inside_an_element_without_a_height_has_room(visit):
    chat = await visit(INLINE)
    await expect(chat.replies.first).to_be_in_viewport(ratio=1)
    await chat.tap("Book an appointment")


async def test_what_the_page_is_about_goes_with_each_message(page, visit):
    async def scope_sent():
        async with page.expect_request(lambda sent: sent.url.endswith("/messages")) as sending:
            await chat.say("hello")
        return (await sending.value).post_data_json["scope"]

    chat = await visit(SCOPED)
    await chat.answered(chat.launcher.click())
    assert await scope_sent() == {"product": "Reports", "feature": "Export"}
    await page.evaluate("document.querySelector('script').dataset.feature = 'Charts'")
    assert await scope_sent() == {"product": "Reports", "feature": "Charts"}


@pytest.mark.parametrize("loading", ["", "defer"], ids=["after the widget", "before it"])
async def test_a_script_signs_the_user_in_and_starts_a_booking(company, site, visit, loading):
    site.pages["/deskbell-token"] = await company.token(name="Mia Roy", email="mia@example.com")
    chat = await visit(TAG.replace("async", loading), f"{IDENTIFY}\n{BOOK_ON_HASH}", "#book")
    await chat.tap("Haircut")
    await expect(chat.times.first).to_be_visible()  # without being asked who they are


async def test_with_nobody_signed_in_the_visitor_is_anonymous(site, visit):
    site.pages["/deskbell-token"] = Reply("Please sign in", status=401)
    chat = await visit(INLINE, IDENTIFY)
    await expect(chat.replies).to_have_count(1)
    await chat.say("Where are you?")
    assert "/deskbell-token" in site.paths
