from playwright.async_api import expect

from deskbell.app import background_worker
from tests.support.billing import SALON
from tests.support.browser import PHONE, accessibility_faults
from tests.support.dashboard import sign_in
from tests.support.widget import Chat


async def test_an_owner_subscribes_and_connects_and_a_visitor_pays(
    stripe, open_shop, new_page, host_page, run_jobs
):
    shop, office, stripe.delivers = await open_shop(**SALON), await new_page(**PHONE), True
    await sign_in(office, shop, "billing")
    for path, ours, stripes, outcome in (
        ("billing", "Choose Team", "Pay", "Your next payment"),
        ("deposits", "Connect Stripe", "Submit", "Pause deposits"),
    ):
        await office.goto(office.url.replace("billing", path))
        await office.get_by_role("button", name=ours).click()
        await office.wait_for_url("**/hosted/*")
        await office.get_by_role("button", name=stripes).click()
        await expect(office.get_by_text(outcome)).to_be_visible()
        assert await accessibility_faults(office) == []

    page = await new_page(**PHONE)
    widget = await Chat.open(page, host_page(shop))
    await widget.reach_summary()
    await widget.tap("Yes, continue to payment")
    async with page.expect_popup() as popup:
        await page.get_by_role("link", name="Pay €10.00 deposit").click()
    checkout = await popup.value
    async with background_worker(shop.runtime):
        await checkout.get_by_role("button", name="Pay").click()
        await expect(checkout.get_by_role("heading")).to_have_text("Thank you, you're booked")
        await expect(page.get_by_text("your deposit is paid")).to_be_visible()
    await expect(page.get_by_role("link", name="Pay €10.00 deposit")).to_have_count(0)
    assert [each["deposit"]["status"] for each in await shop.items("bookings")] == ["paid"]


async def test_the_chosen_country_survives_a_live_update(stripe, open_shop, new_page):
    shop, office = await open_shop(**SALON), await new_page(**PHONE)
    await sign_in(office, shop, "deposits")
    await office.get_by_label("Country").select_option("AT")
    async with shop.transaction() as tx:
        await tx.sql.execute("UPDATE stripe_accounts SET status = 'revoked'")
        tx.notify(shop.id)
    await expect(office.get_by_text("Disconnected")).to_be_visible()
    await expect(office.get_by_label("Country")).to_have_value("AT")
