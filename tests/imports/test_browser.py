from playwright.async_api import expect

from tests.imports.samples import BOOKINGS
from tests.support.browser import PHONE, accessibility_faults
from tests.support.calendars import TEAM
from tests.support.dashboard import sign_in


async def test_an_owner_checks_a_file_imports_it_and_downloads_it_on_a_phone(open_shop, new_page, run_jobs):
    shop, page = await open_shop(staff=TEAM), await new_page(**PHONE)
    await sign_in(page, shop, "data")
    await page.get_by_role("link", name="Import bookings").click()
    file = {"name": "diary.csv", "mimeType": "text/csv", "buffer": BOOKINGS.encode()}
    await page.get_by_label("File").set_input_files(file)
    await page.get_by_role("button", name="Check the file").click()
    await expect(page.get_by_role("heading", name="3 bookings ready to import")).to_be_focused()
    await expect(page.locator("#outcome")).to_contain_text("Row 8: We don’t know “Perm”")
    assert await accessibility_faults(page) == []
    assert await shop.items("bookings") == []

    await page.get_by_label("Email these customers").select_option("confirmations")
    await page.get_by_role("button", name="Import 3 bookings").click()
    await expect(page.get_by_role("heading", name="Done: 3 bookings imported")).to_be_visible()
    await run_jobs()
    assert len(await shop.items("emails")) == 2
    await page.locator("main").get_by_role("link", name="Your data").click()
    async with page.expect_download() as started:
        await page.get_by_role("link", name="Download bookings").click()
    assert "Late Night" in (await (await started.value).path()).read_text()
