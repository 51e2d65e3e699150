"""An owner sets up alone, and changes the template under a running chat."""

import re
from uuid import uuid4

from playwright.async_api import expect

from deskbell.tenants.service import get_business
from tests.accounts.support import PASSWORD, picture
from tests.support.browser import PHONE, accessibility_faults
from tests.support.dashboard import sign_in
from tests.support.loopback import serving
from tests.support.widget import CONTACT, Chat

PARKING = "There is free parking for customers in the yard behind the salon, through the blue gate."


def site_page(title, body):
    head = f'<title>{title}</title><meta name="viewport" content="width=device-width">'
    return f'<!doctype html><html lang="en">{head}<main><h1>{title}</h1>{body}</main>'


async def press(page, name):
    await page.get_by_role("button", name=name, exact=True).click()


async def preview_in(page):
    chat = Chat(page.frame_locator("iframe"))
    await expect(chat.replies.first).to_be_visible()
    return chat


async def test_from_sign_up_to_a_paid_booking_on_a_phone(
    runtime, configure, new_page, mailed_link, stripe, run_jobs
):
    configure(allowed_networks="127.0.0.1/32")
    page = await new_page(**PHONE, permissions=["clipboard-read", "clipboard-write"])
    slug, email = f"salon-{uuid4().hex[:8]}", f"{uuid4().hex}@example.com"

    async def on(heading):
        await expect(page.get_by_role("heading", name=heading)).to_be_visible()
        assert not re.search(r"YAML|JSON|template|tenant|slug", await page.locator("main").inner_text())

    await page.goto(f"{runtime.settings.public_url}/dashboard/sign-up")
    await page.get_by_label("Email address").fill(email)
    await press(page, "Email me a link")
    await on("Check your email")
    await page.goto(await mailed_link(email))
    await page.get_by_label("Password").fill(PASSWORD)
    await press(page, "Continue")
    await page.get_by_label("Business name").fill(slug)
    await page.get_by_label("Kind of business").select_option(label="Hair and beauty salon")
    await press(page, "Create my front desk")

    async with serving() as site:
        site.pages["/"] = site_page("Welcome", '<p>A friendly salon.</p><a href="/parking">Parking</a>')
        site.pages["/parking"] = site_page("Where can I park?", f"<p>{PARKING}</p>")
        await on("Do you have a website?")
        await page.get_by_label("Your website").fill(site.url)
        await press(page, "Next")
        await on("What can people book?")
        await expect(page.get_by_label("Prices are in")).to_have_value("EUR")
        await page.get_by_label("Price", exact=True).first.fill("42")
        await page.get_by_label("Deposit").first.fill("10")
        await press(page, "Remove Highlights")
        await press(page, "Next")
        await on("When and where are you open?")
        await page.get_by_label("Address").fill("4 Mill Lane, Kiel")
        await press(page, "Next")
        await on("Try your assistant")
        await expect(page.get_by_role("progressbar")).to_be_visible()
        await run_jobs()
        await press(page, "Publish")
        await expect(page.get_by_text("can answer from your website")).to_be_visible()

        preview = await preview_in(page)
        await preview.say("Where can I park?")
        await expect(preview.log).to_contain_text("blue gate")
        await page.get_by_role("link", name="Next").click()
        await on("Put it on your website")
        await press(page, "Copy")
        await expect(page.locator("#notice")).to_have_text("Copied.")
        site.pages["/"] += await page.evaluate("navigator.clipboard.readText()")
        await page.get_by_role("link", name="Take deposits").click()
        await press(page, "Connect Stripe")
        await press(page, "Submit")
        await expect(page.get_by_text("Connected", exact=True)).to_be_visible()

        chat = await Chat.open(await new_page(**PHONE), site.url)
        await chat.reach_summary()
        await expect(chat.log).to_contain_text(re.compile("€42|42,00"))
        await chat.tap("Yes, continue to payment")
        async with chat.page.context.expect_page() as checkout:
            await chat.log.get_by_text(re.compile(r"^Pay .* deposit")).click()
        await press(await checkout.value, "Pay")
        await (await checkout.value).wait_for_url("**/back*")

    async with runtime.database.transaction((await get_business(runtime.database, slug)).id) as tx:
        assert [each["status"] for each in await tx.sql.fetch("SELECT status FROM bookings")] == ["confirmed"]
    assert [
        each["amount_total"] for each in stripe.all("checkout.session") if each["status"] == "complete"
    ] == [1000]


async def test_a_chat_finishes_unharmed_while_its_template_is_edited(runtime, configure, shop, new_page):
    apart = runtime.settings.public_url.replace("127.0.0.1", "localhost")
    configure(chat_url=apart)
    visitor, page = Chat(await new_page(**PHONE)), await new_page()
    await visitor.page.goto(f"{apart}/chat/{shop.slug}")
    await expect(visitor.replies.first).to_be_visible()
    await visitor.say("I'd like a haircut")

    await sign_in(page, shop, "assistant")
    await press(page, "Add a step")
    await page.get_by_label("What the assistant asks").fill("How long is your hair?")
    await page.get_by_label("Short name").fill("Hair length")
    for number, label in enumerate(("Long", "Short")):
        await page.get_by_label("Button", exact=True).nth(number).fill(label)
    await page.get_by_role("button", name="Move this button up").last.click()
    await press(page, "Save")
    await expect(page.get_by_role("button", name="Move Hair length down")).to_be_visible()
    await expect(page.get_by_role("button", name="Move Time up")).to_have_count(0)
    preview = await preview_in(page)
    await preview.say("I'd like a haircut")
    await expect(preview.log.get_by_role("button", name=re.compile("Short|Long"))).to_have_text(
        ["Short", "Long"]
    )
    await press(page, "Publish")
    await expect(page.locator("#notice")).to_contain_text("Published")

    await visitor.page.reload()
    await expect(visitor.said).to_have_count(1)
    await visitor.say(CONTACT)
    await visitor.answered(visitor.times.last.click())
    await visitor.tap("Confirm booking")
    await expect(visitor.log).not_to_contain_text("How long is your hair?")
    assert await accessibility_faults(visitor.page) == []
    assert [each["name"] for each in await shop.items("bookings")] == ["Mia Roy"]
    assert len(await shop.items("conversations")) == 1
    assert (await (await shop.visitor()).tap("service:cut")).step == "hair-length"


async def test_the_preview_shows_an_appearance_before_it_is_saved(shop, page):
    await sign_in(page, shop, "appearance")
    await page.get_by_label("French").check()
    await page.get_by_label("Greeting").fill("Moin from the salon!")
    await expect(Chat(page.frame_locator("iframe")).log).to_contain_text("Moin from the salon!")
    assert await page.frames[1].evaluate("origin") == "null"
    assert "Moin" not in (await shop.visitor()).last.text
    await press(page, "Save")
    await expect(page.locator("#notice")).to_contain_text("Saved")
    assert "Moin" in (await shop.visitor()).last.text
    assert (await shop.business()).profile.widget.languages == ("fr",)

    await page.get_by_label("Logo").set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": picture()}
    )
    await press(page, "Save")
    await expect(page.frame_locator("iframe").locator(".avatar img")).to_have_js_property("naturalWidth", 160)
