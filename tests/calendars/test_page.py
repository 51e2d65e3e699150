from playwright.async_api import expect

from tests.support.browser import PHONE, accessibility_faults
from tests.support.calendars import blocked, calendar, meeting
from tests.support.dashboard import sign_in


async def test_connecting_and_disconnecting_on_a_phone(shop, host, google, new_page, run_jobs):
    page = await new_page(**PHONE)
    await sign_in(page, shop, "calendars")
    ana, dialog = page.get_by_role("region", name="Ana"), page.get_by_role("dialog")
    await ana.get_by_role("button", name="Outlook or a link").click()
    await dialog.get_by_label("Calendar link").fill(host.address)
    host.body = b"<html>"
    await dialog.get_by_role("button", name="Connect").click()
    await expect(dialog.locator(".field-error")).to_contain_text("not a calendar")
    assert await accessibility_faults(page) == []

    host.body = calendar(meeting("09:00", "09:30"))
    await dialog.get_by_role("button", name="Connect").click()
    await expect(ana).to_contain_text("Checking…", timeout=30_000)
    await run_jobs()
    await expect(ana).to_contain_text("Working")
    assert await blocked(shop) == ["09:00"]
    await ana.get_by_role("button", name="Disconnect").click()
    await dialog.get_by_role("button", name="Yes, disconnect").click()
    await expect(ana).to_contain_text("No calendar is connected")

    await ana.get_by_role("button", name="Google Calendar").click()
    await expect(ana).to_contain_text("ana@example.com")
