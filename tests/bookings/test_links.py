"""What a customer, a mail scanner and the business can each do with a signed link."""

import pytest

from deskbell.bookings.notifications import send_booking_links
from deskbell.infra import clock
from deskbell.infra.errors import RateLimited
from tests.support.bookings import act, at, booked, link_in, mail, opened, times_on
from tests.support.browser import PHONE, accessibility_faults

pytestmark = pytest.mark.usefixtures("readable_links")


async def link_for(shop, clock="09:00", **more):
    await booked(shop, clock, email="kim@example.com", **more)
    return link_in((await mail(shop))[-1])


@pytest.fixture
async def link(shop):
    return await link_for(shop)


async def test_a_scanner_that_opens_every_link_and_sends_every_form_changes_nothing(shop, http, link):
    before = await shop.items("bookings")
    for address in (link, f"{link}/move"):
        form = (await opened(http, address)).form
        assert not form.select("[checked], [type=hidden], select, button[name]")
        assert (await http.post(address)).status_code == 422
        assert "set-cookie" not in (await http.get(address)).headers
    assert (await shop.items("bookings"), len(await mail(shop))) == (before, 1)
    for _ in range(2):
        assert "cancelled" in (await opened(http, link, sure="yes")).h1.text
    assert [each["kind"] for each in await mail(shop)] == ["confirmation", "cancellation", "booking_notice"]


async def test_a_move_offers_free_times_and_copes_with_losing_one(shop, http, link):
    times = times_on(await opened(http, f"{link}/move?day=2027-03-09"))
    assert list(times)[:2] == ["09:30", "10:00"]
    await booked(shop, "10:00")
    page = await opened(http, f"{link}/move?day=2027-03-09", start=times["10:00"])
    assert "just gone" in page.text
    assert "10:00" not in times_on(page)
    for _ in range(2):
        await opened(http, f"{link}/move", start=times["09:30"])
    assert (await shop.items("bookings"))[0]["start"] == at("09:30")
    assert len(await mail(shop, "change")) == 1


async def test_past_the_cut_off_only_the_owner_can_change_it(shop, http, link, travel):
    later = times_on(await opened(http, f"{link}/move?day=2027-03-10"))["12:00"]
    travel(at("07:01"))
    for address, form in ((link, {"sure": "yes"}), (f"{link}/move", {"start": later})):
        assert "too late" in (await opened(http, address, **form)).text
    (booking,) = await shop.items("bookings")
    assert booking["start"] == at("09:00")
    assert (await act(shop, booking, "cancel")).is_success
    travel("2027-05-01T00:00Z")
    assert (await http.get(link)).status_code == 404


async def test_moving_what_needed_approval_asks_for_it_again(open_shop, http):
    shop = await open_shop(services=[{"key": "cut", "name": "Survey", "minutes": 30, "approval": True}])
    link = f"{await link_for(shop)}/move?day=2027-03-10"
    await opened(http, link, start=times_on(await opened(http, link))["12:00"])
    assert len(await shop.items("bookings?status=awaiting_approval")) == 1


async def test_a_link_is_good_for_its_own_booking_purpose_and_business_only(shop, open_shop, http, link):
    own, other = [
        each["id"].replace("-", "") for each in (*await shop.items("bookings"), await booked(shop, "10:00"))
    ]
    for wrong in (
        link[:-1],
        f"{link}é",
        link.replace(own, other),
        link.replace("/booking/", "/recall/"),
        link.replace(shop.slug, (await open_shop()).slug),
    ):
        response = await http.post(wrong, data={"sure": "yes"})
        assert (response.status_code, response.headers["content-type"]) == (404, "text/html; charset=utf-8")
    assert len(await shop.items("bookings")) == 2


async def test_a_typed_address_is_mailed_its_links_within_caps_that_reveal_nothing(shop, link):
    await booked(shop, "10:00", name="Ida", email="kim@example.com")

    async def ask(email, client):
        async with shop.transaction() as tx:
            await send_booking_links(
                tx, shop.runtime.settings, await shop.business(), email, clock.now(), client=client
            )

    for email in ("KIM@example.com", "nobody@example.com"):
        for _ in range(5):
            await ask(email, client=email)
        with pytest.raises(RateLimited):
            await ask(email, client=email)
    sent = await mail(shop, "links")
    assert [each["to"] for each in sent] == ["kim@example.com"] * 3
    assert link in sent[0]["text"]
    assert "Ida: Haircut, Tue 9 Mar, 10:00" in sent[0]["text"]


async def test_on_a_phone_with_no_script(shop, new_page):
    link, page = await link_for(shop, name="<b>Kim</b>"), await new_page(**PHONE)
    await page.goto(link)
    assert await page.evaluate("origin") == "null"
    await page.get_by_role("link", name="Move to another time").click()
    await page.get_by_text("Wednesday 10 March").click()
    await page.get_by_role("radio", name="11:30").last.check()
    await page.get_by_role("button", name="Confirm this time").click()
    assert "Wednesday 10 March 2027" in await page.inner_text("dl")
    assert "<b>Kim</b>" in await page.inner_text("dl")
    await page.locator("summary").click()
    await page.get_by_label("Yes, cancel this booking").check()
    await page.get_by_role("button", name="Cancel booking").click()
    assert await page.inner_text("h1") == "This booking is cancelled"


@pytest.mark.parametrize("scheme", ["light", "dark"])
async def test_the_pages_are_accessible(http, link, new_page, scheme):
    page = await new_page(**PHONE, color_scheme=scheme)
    for address in (link, f"{link}/move"):
        # As content, because the sandbox would stop the checker's timers.
        await page.set_content((await http.post(address)).text)
        assert await accessibility_faults(page) == []
        assert await page.evaluate("document.documentElement.scrollWidth") <= 390
