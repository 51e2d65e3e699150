"""Lost answers, double taps and colleagues' changes in the dashboard's forms."""

from playwright.async_api import expect

from tests.support.browser import PHONE, tap_early
from tests.support.dashboard import SOON, sign_in
from tests.support.shop import checked


async def test_book_pressed_again_after_a_lost_answer_books_once(open_shop, page):
    async def lose_the_answer(route):
        await route.fetch()
        await route.abort()

    shop = await open_shop(staff=[{"key": "ana", "name": "Ana"}, {"key": "ben", "name": "Ben"}])
    await sign_in(page, shop, f"bookings/new?service=cut&date={SOON}")
    await page.get_by_text("10:00", exact=True).click()
    await page.get_by_label("Name").fill("Kim")
    await page.route("**/bookings/new", lose_the_answer, times=1)
    await page.get_by_role("button", name="Book", exact=True).click()
    await expect(page.get_by_text("We couldn’t reach Deskbell")).to_be_visible()
    await page.get_by_role("button", name="Book", exact=True).click()
    await expect(page.locator("#notice")).to_contain_text("Booked")
    assert len(await shop.items("bookings")) == 1


async def test_edit_details_is_current_when_opened_and_saves_over_nothing(
    shop, visitor, new_page, monkeypatch
):
    async def colleague_sets(phone):
        checked(await shop.admin("PATCH", f"contacts/{contact['id']}", {"phone": phone}))
        await expect(page.locator("#contact")).to_contain_text(phone)

    monkeypatch.setattr("deskbell.dashboard.live.PAUSE_SECONDS", 0.05)
    await visitor.reach_slots()
    (contact,) = await shop.items("contacts")
    await sign_in(page := await new_page(**PHONE), shop, f"contacts/{contact['id']}")
    edit, dialog = page.get_by_role("button", name="Edit details"), page.get_by_role("dialog")
    save = dialog.get_by_role("button", name="Save")

    await colleague_sets("0431 111111")
    await tap_early(edit, dialog.get_by_role("button", name="Cancel"))
    await expect(dialog.get_by_label("Phone")).to_have_value("0431 111111")
    await dialog.get_by_label("Name").fill("Mia Lee")
    await colleague_sets("0431 222222")
    await save.click()
    await expect(dialog).to_contain_text("Someone changed this")

    await dialog.get_by_role("button", name="Cancel").click()
    await expect(page.locator("#phone")).to_have_value("0431 222222")
    await edit.click()
    await dialog.get_by_label("Name").fill("Mia Lee")
    await save.click()
    await expect(page.get_by_role("heading", name="Mia Lee")).to_be_visible()
    assert (await shop.items("contacts"))[0]["phone"] == "0431 222222"


async def test_erasing_a_chat_leads_to_the_inbox_though_its_page_hears_first_that_it_is_gone(
    shop, visitor, page, monkeypatch
):
    async def answer_late(route):
        async with page.expect_response(lambda response: response.status == 404):
            response = await route.fetch()
        await route.fulfill(response=response)

    monkeypatch.setattr("deskbell.dashboard.live.PAUSE_SECONDS", 0.05)
    await visitor.tap("human")
    await sign_in(page, shop, f"inbox/{visitor.id}")
    await page.route("**/erase", answer_late)
    await page.get_by_role("button", name="Erase", exact=True).click()
    await page.get_by_role("button", name="Erase for good").click()
    await expect(page.locator("#notice")).to_have_text("That chat has been erased.")
