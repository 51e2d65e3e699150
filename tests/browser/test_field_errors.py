import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE, accessibility_faults
from tests.support.dashboard import sign_in


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
async def test_an_error_shows_beside_its_field_until_that_is_changed(shop, new_page, device):
    page = await new_page(**device)
    await sign_in(page, shop, "services/new")
    error, save = page.locator(".field-error"), page.get_by_role("button", name="Save")
    await page.get_by_label("Name", exact=True).fill("Wash")
    price = page.get_by_label("Price (EUR)")
    await price.fill("1.005")
    await save.click()
    await expect(price).to_be_focused()
    await expect(price).to_have_attribute("aria-invalid", "true")
    await expect(price).to_have_accessible_description(
        "Empty: on request. “Price”: EUR has 2 decimal places."
    )
    await expect(page.locator("#price + .field-error")).to_be_in_viewport()
    await expect(page.locator("main .problem")).to_be_empty()
    assert await accessibility_faults(page) == []

    await price.fill("1")
    await expect(error).to_have_count(0)
    await expect(price).not_to_have_attribute("aria-invalid", "true")
    await expect(price).to_have_accessible_description("Empty: on request.")

    fold = page.get_by_text("Different for some people")
    await fold.click()
    await page.get_by_role("button", name="Add a person").click()
    await page.get_by_label("Waiting starts after").fill("10")
    await fold.click()
    await save.click()
    lasts = page.get_by_label("Waiting lasts", exact=True)
    await expect(lasts).to_be_focused()
    await expect(lasts).to_be_in_viewport()
    await expect(lasts).to_have_accessible_description(await error.inner_text())
    await expect(error).to_contain_text("fill in both")


async def test_an_error_about_no_field_shows_at_the_top_of_the_form(shop, page):
    await sign_in(page, shop, "details")
    await shop.change(name="Renamed meanwhile")
    await page.get_by_role("button", name="Save").click()
    await expect(page.locator("main .problem")).to_contain_text("Someone changed this")
    await expect(page.locator(".field-error, [aria-invalid]")).to_have_count(0)
