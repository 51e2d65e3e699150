import pyotp
from playwright.async_api import expect

from tests.accounts.support import PASSWORD
from tests.support.browser import PHONE, accessibility_faults


async def test_from_sign_up_to_two_step_sign_in_on_a_phone(runtime, new_page, mailed_link, address):
    page, dashboard = await new_page(**PHONE), f"{runtime.settings.public_url}/dashboard"

    async def on(heading):
        await expect(page.get_by_role("heading", name=heading)).to_be_visible()
        assert await accessibility_faults(page) == [], heading
        assert await page.evaluate("document.documentElement.scrollWidth") <= 390, heading

    async def press(button, **fields):
        for name, value in fields.items():
            await page.locator(f"[name={name}]:visible").fill(value)
        await page.get_by_role("button", name=button, exact=True).click()

    await page.goto(f"{dashboard}/sign-up")
    await on("Create your front desk")
    await press("Email me a link", email=address)
    await on("Check your email")
    await page.goto(await mailed_link(address))
    await press("Continue", password="password1234")
    await expect(page.locator(".field-error")).to_contain_text("easy to guess")
    await press("Continue", password=PASSWORD)
    await on("Name your business")
    await expect(page.get_by_label("Time zone")).to_have_value("Europe/Berlin")
    await press("Create my front desk", name=address[:20])
    await page.wait_for_url(f"{dashboard}/{address[:20]}/**")

    await page.goto(f"{dashboard}/{address[:20]}/keys")
    await press("New key")
    await press("Create key", name="Till")
    await expect(page.locator("#new-key")).to_contain_text("dbk_")

    await page.goto(f"{dashboard}/account")
    await on("Your account")
    await press("Set up")
    await press("Continue", current=PASSWORD)
    await on("Connect your app")
    await press("Turn on", code=pyotp.TOTP(await page.locator("#secret").text_content()).now())
    await on("Save your recovery codes")
    recovery_code = (await page.locator("#codes").text_content()).split()[0]
    await page.get_by_role("link", name="I’ve saved them").click()
    await press("Sign out")
    await page.wait_for_url("**/sign-in")
    await press("Sign in", email=address, password=PASSWORD)
    await on("Enter your code")
    await press("Sign in", code=recovery_code)
    await page.wait_for_url(f"{dashboard}/{address[:20]}/**")
