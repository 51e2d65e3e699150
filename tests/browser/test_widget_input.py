"""Typing, pasting, tapping and uploading."""

from io import BytesIO

import pytest
from PIL import Image
from playwright.async_api import expect

from tests.support.browser import PHONE, tap_early
from tests.support.widget import CONTACT, Chat

# As on an iPhone: the page keeps its size, and only the visual viewport shrinks and slides.
RAISE_KEYBOARD = """([top, height]) => {
    Object.defineProperties(visualViewport, {offsetTop: {value: top}, height: {value: height}});
    visualViewport.dispatchEvent(new Event("resize"));
}"""


@pytest.fixture
async def chat(page, shop, host_page):
    return await Chat.open(page, host_page(shop))


@pytest.mark.parametrize("hosted", [False, True], ids=["on a site", "on its own page"])
async def test_the_box_and_the_newest_message_stay_above_a_phones_keyboard(new_page, shop, host_page, hosted):
    chat = Chat(await new_page(**PHONE))
    if hosted:
        await chat.page.goto(f"{shop.runtime.settings.public_url}/chat/{shop.slug}")
        await expect(chat.replies).to_have_count(1)
    else:
        await Chat.open(chat.page, host_page(shop))
    assert await chat.panel.bounding_box() == {"x": 0, "y": 0} | PHONE["viewport"]
    await chat.say("When are you open?")
    await chat.tap("Book an appointment", "Haircut")
    top, height = 120, 400
    await chat.page.evaluate(RAISE_KEYBOARD, [top, height])

    await expect(chat.panel).to_have_css("height", f"{height}px")
    await expect(chat.replies.last).to_be_in_viewport(ratio=1)
    for part in (chat.box, chat.replies.last):
        box = await part.bounding_box()
        assert top <= box["y"] < box["y"] + box["height"] <= top + height
    await expect(chat.box).to_have_css("font-size", "16px")


async def test_safety_advice_is_what_shows_above_a_phones_keyboard(new_page, open_shop, host_page):
    shop = await open_shop(template="trades", services=None)
    chat = await Chat.open(await new_page(**PHONE), host_page(shop))
    await chat.page.evaluate(RAISE_KEYBOARD, [0, 400])
    await chat.say("I smell gas")
    await expect(chat.button("More below")).to_be_visible()
    await expect(chat.log.get_by_role("heading", name="Safety first")).to_be_in_viewport()


async def test_a_reply_taller_than_the_screen_shows_its_start_and_leads_to_the_rest(
    new_page, shop, host_page
):
    page = await new_page(**PHONE | {"viewport": {"width": 320, "height": 500}})
    chat = await Chat.open(page, host_page(shop))
    await chat.say(f"A haircut tomorrow at 3pm please, I'm {CONTACT}")
    await expect(page.get_by_text("Shall I book")).to_be_in_viewport(ratio=1)
    await expect(chat.button("Never mind")).not_to_be_in_viewport()
    shown, arrow = (
        await page.locator(".scroller").bounding_box(),
        await chat.button("More below").bounding_box(),
    )
    assert shown["y"] + shown["height"] <= arrow["y"] + 1
    await chat.button("More below").tap()
    await expect(chat.button("Never mind")).to_be_in_viewport(ratio=1)
    await expect(chat.button("More below")).to_be_hidden()


async def test_enter_while_composing_does_not_send(chat):
    keyboard = await chat.page.context.new_cdp_session(chat.page)
    await keyboard.send("Input.imeSetComposition", {"text": "よやく", "selectionStart": 3, "selectionEnd": 3})
    await keyboard.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13}
    )
    await keyboard.send("Input.insertText", {"text": "予約"})
    # Safari ends the composition first, and marks the key with 229.
    await keyboard.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    )
    await expect(chat.box).to_have_value("予約")

    await chat.answered(chat.box.press("Enter"))
    await expect(chat.said).to_have_text(["予約"])


async def test_a_long_paste_is_cut_with_a_toast(page, shop, host_page, configure):
    async def paste(text):
        await page.evaluate("text => navigator.clipboard.writeText(text)", text)
        await chat.box.press("ControlOrMeta+v")

    configure(max_message_length=100)
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    chat, toast = await Chat.open(page, host_page(shop)), page.get_by_text("what you pasted was cut")
    await paste("a" * 60)
    await expect(chat.box).to_have_value("a" * 60)
    await expect(toast).to_be_hidden()
    await paste("b" * 60)
    await expect(chat.box).to_have_value("a" * 60 + "b" * 40)
    await expect(toast).to_contain_text("100 characters")
    await chat.answered(chat.box.press("Enter"))


async def test_a_new_chat_has_starters_and_a_full_length_box_and_can_be_summarized(chat):
    await expect(chat.log).to_have_attribute("aria-live", "polite")
    await expect(chat.box).to_have_attribute("maxlength", "10000")
    starter = chat.log.get_by_role("button", name="?").first
    question = await starter.inner_text()
    await chat.answered(starter.click())
    await chat.answered(chat.choose("Summarize this chat"))
    await expect(chat.replies.last).to_contain_text(question)


async def test_what_a_visitor_types_stays_text(chat):
    await chat.say("<img src=x onerror=alert(1)> &amp; <b>bold</b>")
    await expect(chat.said).to_have_text(["<img src=x onerror=alert(1)> &amp; <b>bold</b>"])


async def test_the_day_picker_books_a_time_in_another_week(page, open_shop, host_page, travel):
    travel("2027-03-08T08:00+01:00")
    shop = await open_shop(hours={"mon-fri": ["09:00-17:00"]})
    chat = await Chat.open(page, host_page(shop))
    await chat.reach_times()
    await chat.button("Pick a day").click()
    await expect(chat.button("Previous week")).to_be_disabled()
    await chat.button("Next week").click()
    await expect(chat.button("Sun 21")).to_be_disabled()
    await chat.button("Wed 17").click()
    await chat.tap("14:30", "Confirm booking")
    assert [booking["start"] for booking in await shop.items("bookings")] == ["2027-03-17T14:30:00+01:00"]


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
async def test_the_second_half_of_a_double_tap_does_nothing(new_page, shop, host_page, motion):
    chat = await Chat.open(await new_page(**PHONE, reduced_motion=motion), host_page(shop))
    await chat.reach_times()
    picker = chat.page.get_by_role("dialog", name="Pick a day")
    opener = chat.log.locator("[aria-haspopup=dialog]")
    await tap_early(opener, picker.get_by_role("button", name="Close"))
    await tap_early(picker.locator(".chip").last, chat.button("Confirm booking"))
    await chat.tap("Never mind")
    assert await shop.items("bookings") == []


async def test_a_photo_is_uploaded_and_shown_and_another_file_is_refused(page, open_shop, host_page):
    async def upload(*contents):
        async with page.expect_file_chooser() as opening:
            await chat.log.get_by_role("button", name="Add a photo").click()
        await (await opening.value).set_files(
            [{"name": "leak.png", "mimeType": "image/png", "buffer": content} for content in contents]
        )

    chat = await Chat.open(page, host_page(await open_shop(template="trades", services=None)))
    await chat.tap("Book a visit", "Leak repair", "No rush")
    await chat.say("12 Mill Lane, 24103 Kiel")
    await upload(b"not a picture")
    await expect(page.get_by_text("could not be read as a photo")).to_be_visible()

    picture = BytesIO()
    Image.new("RGB", (800, 600), "blue").save(picture, "PNG")
    await upload(picture.getvalue(), picture.getvalue())
    await expect(chat.log.get_by_text("Thanks for the photo.")).to_have_count(2)
    await Chat.open(page, page.url)
    shown = Image.open(BytesIO(await page.get_by_role("img", name="Your photo").last.screenshot()))
    assert shown.convert("RGB").getpixel((100, 80)) == pytest.approx((0, 0, 255), abs=4)
