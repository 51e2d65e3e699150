from playwright.async_api import expect

from tests.support.browser import PHONE, accessibility_faults
from tests.support.dashboard import SOON, sign_in
from tests.support.shop import checked


async def test_a_lead_appears_on_today_and_is_found_and_corrected_on_a_phone(shop, new_page):
    page = await new_page(**PHONE)
    await sign_in(page, shop, "today")
    await expect(page.get_by_role("link", name="Add the chat to your website")).to_be_visible()
    assert await accessibility_faults(page) == []
    await (await shop.visitor()).reach_slots("mia@exmaple.org")
    await expect(page.locator("#leads")).to_contain_text("Mia Roy")

    await page.get_by_role("searchbox").fill("roy")
    await page.keyboard.press("Enter")
    await expect(page.locator("main h2")).to_have_text(["Contacts", "Chats"])
    assert await accessibility_faults(page) == []
    await page.get_by_role("link", name="mia@exmaple.org").first.click()
    await page.get_by_role("button", name="Edit details").click()
    await page.get_by_label("Email").fill("mia@example.org")
    assert await accessibility_faults(page) == []
    await page.get_by_role("button", name="Save").click()
    await expect(page.get_by_role("link", name="mia@example.org")).to_be_visible()
    await page.get_by_role("button", name="Mark contacted").click()
    await expect(page.locator("#contact .heading")).to_contain_text("you’ve been in touch")


async def test_the_narrowest_phone_shows_whom_a_request_is_from(open_shop, new_page):
    shop = await open_shop(services=[{"key": "cut", "name": "Haircut", "minutes": 30, "approval": True}])
    visitor = await shop.visitor()
    await visitor.reach_confirm()
    await visitor.tap("confirm")
    page = await new_page(viewport={"width": 320, "height": 640})
    await sign_in(page, shop, "bookings?show=requests")
    name = page.locator("#bookings .clip", has_text="Mia Roy")
    assert await name.evaluate("name => name.scrollWidth <= name.clientWidth")


async def test_a_call_to_make_appears_on_today_and_is_ticked_off_on_a_phone(shop, new_page):
    page = await new_page(**PHONE)
    await sign_in(page, shop, "today")
    booking = checked(await shop.book((await shop.slots(str(SOON)))[0], phone="+49 151 23456789"))
    checked(await shop.admin("POST", f"bookings/{booking['id']}/cancel"))
    number = page.get_by_role("link", name="+49 151 23456789")
    await expect(number).to_have_attribute("href", "tel:+4915123456789")
    assert await accessibility_faults(page) == []
    await page.get_by_role("button", name="Done").click()
    await expect(number).to_be_hidden()
    await page.get_by_role("link", name="1 ticked off").click()
    await expect(page.get_by_role("button", name="Put back")).to_be_visible()
