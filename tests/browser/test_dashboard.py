import re

import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE, accessibility_faults
from tests.support.dashboard import SOON, TRADES, fill, page_routes, sign_in
from tests.support.shop import checked

NARROW_AND_DARK = PHONE | {"viewport": {"width": 320, "height": 640}, "color_scheme": "dark"}


@pytest.fixture(autouse=True)
def short_pause(monkeypatch):
    monkeypatch.setattr("deskbell.dashboard.live.PAUSE_SECONDS", 0.05)


@pytest.mark.parametrize("device", [{}, NARROW_AND_DARK], ids=["desktop", "phone"])
async def test_every_page_is_accessible_and_fits(app, runtime, open_shop, new_page, device):
    shop, page = await open_shop(**TRADES), await new_page(**device)
    ids = await fill(shop, "Unbroken" * 10)
    await sign_in(page, shop)
    for path in ("/dashboard/sign-in", "/dashboard/sign-in/token", "/dashboard/x/y", *page_routes(app)):
        await page.goto(runtime.settings.public_url + path.format(**ids))
        await page.evaluate("for (const each of document.querySelectorAll('details')) each.open = true")
        assert await accessibility_faults(page) == [], path
        assert await page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], (
            path
        )


async def test_new_messages_are_followed_but_never_move_someone_reading_earlier_ones(shop, visitor, page):
    await visitor.reach_confirm()
    await sign_in(page, shop, f"inbox/{visitor.id}")
    await visitor.say("Where are you?")
    await expect(page.locator("#messages")).to_contain_text("Where are you?")
    await expect(page.locator(".why").last).to_be_in_viewport()

    why = page.locator(".why").first
    await why.locator("summary").press("Enter")
    place = (await why.bounding_box())["y"]
    await visitor.say("When are you open?")
    await (await shop.visitor()).tap("human")
    await expect(page.locator("#messages")).to_contain_text("When are you open?")
    await expect(page).to_have_title(re.compile(r"^\(1\) Chat with Mia Roy"))
    await expect(why.locator("summary")).to_be_focused()
    await expect(why.locator("ul")).to_be_visible()
    assert (await why.bounding_box())["y"] == pytest.approx(place, abs=2)


async def test_a_page_catches_up_after_losing_its_connection_and_leaves_with_its_session(shop, visitor, page):
    await page.route("**/events", lambda route: route.abort())
    await page.route(
        "**/inbox", lambda route: route.fallback() if route.request.is_navigation_request() else route.abort()
    )
    await page.clock.install()
    await sign_in(page, shop)
    await expect(page.locator("#connection")).to_contain_text("Reconnecting")
    await visitor.tap("human")
    await page.unroute_all()
    await page.clock.fast_forward(5000)
    await expect(page.locator("#chats")).to_contain_text("Escalated")
    await expect(page.locator("#connection")).to_be_empty()

    await page.context.clear_cookies()
    await visitor.tap("book")
    await expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


async def test_resolving_and_cancelling_on_a_phone(shop, visitor, new_page):
    page = await new_page(**PHONE)
    await visitor.tap("human")
    await sign_in(page, shop)
    await page.get_by_role("link", name="Asked for a person").click()
    await page.get_by_role("button", name="Mark resolved").click()
    await expect(page.locator("#notice")).to_have_text("Marked as resolved.")

    await page.get_by_role("link", name="Bookings").click()
    await page.get_by_role("link", name="List", exact=True).click()
    await expect(page.get_by_text("No upcoming bookings")).to_be_visible()
    checked(await shop.book((await shop.slots(str(SOON)))[0]))
    await page.get_by_role("link", name="Kim").click()
    await page.get_by_role("button", name="Cancel booking").click()
    await expect(page.get_by_role("button", name="Keep it")).to_be_focused()
    assert await accessibility_faults(page) == []

    await visitor.tap("human")  # A refresh leaves the question open.
    await expect(page.locator(".count")).to_be_attached()
    assert len(await shop.items("bookings")) == 1
    await page.get_by_role("button", name="Yes, cancel it").click()
    await expect(page.locator("#booking .badge")).to_have_text("Cancelled")


async def test_copying_the_snippet_and_signing_out(shop, runtime, new_page):
    page = await new_page(**PHONE, permissions=["clipboard-read", "clipboard-write"])
    await sign_in(page, shop)
    await page.get_by_role("button", name="More").click()
    await page.get_by_text("Settings", exact=True).click()
    await page.get_by_role("link", name="Install").click()
    await page.wait_for_url("**/install")
    await page.get_by_role("button", name="Copy", exact=True).click()
    await expect(page.locator("#notice")).to_have_text("Copied.")
    assert await page.evaluate("navigator.clipboard.readText()") == (
        f'<script src="{runtime.settings.public_url}/widget.js" data-business="{shop.slug}" async></script>'
    )
    await page.get_by_role("button", name="Corner Cuts").click()
    await page.get_by_role("button", name="Sign out", exact=True).click()
    await expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


async def test_a_refused_entry_keeps_what_was_typed(shop, visitor, page):
    await sign_in(page, shop, "knowledge/new")
    await page.get_by_label("Question or title").fill(" ")
    await page.get_by_label("Answer", exact=True).fill("Behind the shop.")
    await visitor.tap("human")
    await expect(page.locator(".count")).to_be_visible()
    await page.get_by_role("button", name="Save").click()
    await expect(page.locator("#title + .field-error")).to_have_text("Please fill in “Question or title”.")

    await page.get_by_label("Question or title").fill("Where can I park?")
    await page.get_by_role("button", name="Save").click()
    await page.get_by_role("link", name="Where can I park?").click()
    await expect(page.get_by_label("Answer", exact=True)).to_have_value("Behind the shop.")


async def test_an_upload_shows_its_progress_and_then_its_result(shop, page, run_jobs):
    await sign_in(page, shop, "knowledge/imports")
    await page.get_by_role("button", name="Import a file").click()
    assert await accessibility_faults(page) == []
    file = {"name": "faq.csv", "mimeType": "text/csv", "buffer": b"title,body\nDo you take cards?,Yes.\n"}
    await page.get_by_label("File", exact=True).set_input_files(file)
    await page.get_by_role("button", name="Read the file").click()
    await expect(page.get_by_role("progressbar", name="Waiting to start")).to_be_visible()
    await run_jobs()
    await expect(page.locator("#imports")).to_contain_text("1 added")
    await page.get_by_role("button", name="Publish drafts").click()
    await expect(page.locator("#notice")).to_have_text("Published 1 draft.")


async def test_trying_a_question_leads_to_writing_its_answer(shop, page):
    await sign_in(page, shop, "knowledge/try")
    box = page.get_by_label("Ask as a visitor would")
    await box.fill("Do you sell gift vouchers?")
    await box.press("Enter")
    await expect(page.locator("#trial")).to_contain_text("No answer")
    await expect(box).to_be_focused()
    assert await accessibility_faults(page) == []
    await page.get_by_role("link", name="Write the answer").click()
    await expect(page.get_by_label("Question or title")).to_have_value("Do you sell gift vouchers?")
