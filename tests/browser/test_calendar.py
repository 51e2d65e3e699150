import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE, accessibility_faults
from tests.support.dashboard import SOON, sign_in
from tests.support.shop import checked

HOUR = 80  # pixels
STAFF = [{"key": "ana", "name": "Ana"}, {"key": "ben", "name": "Ben", "hours": {"mon-sun": ["12:00-17:00"]}}]


@pytest.fixture(autouse=True)
def short_pause(monkeypatch):
    monkeypatch.setattr("deskbell.dashboard.live.PAUSE_SECONDS", 0.05)


async def placed(shop):
    return [(each["name"], each["start"][11:16], each["staff"]) for each in await shop.items("bookings")]


async def drag(page, block, across, down):
    # Near its edge the calendar scrolls under a dragged block, unless it is at the top already.
    await page.locator(".ec-main").evaluate("calendar => calendar.scrollTo(0, 0)")
    await block.hover(position={"x": 20, "y": 10})
    box = await block.bounding_box()
    await page.mouse.down()
    await page.mouse.move(box["x"] + 20 + across, box["y"] + 10 + down, steps=4)
    await page.mouse.up()


async def test_dragging_asks_first_and_a_refusal_snaps_back(open_shop, new_page):
    shop, page = await open_shop(staff=STAFF), await new_page(timezone_id="America/Los_Angeles")
    starts = await shop.slots(str(SOON))
    checked(await shop.book(starts[0], staff="ana"))
    await sign_in(page, shop, f"calendar?date={SOON}")
    kim, dialog = page.get_by_role("button", name="Kim"), page.get_by_role("dialog")
    checked(await shop.book(starts[2], staff="ana", name="Lu"))
    lu = page.get_by_role("button", name="Lu 10:00 Haircut")
    await expect(lu).to_be_visible()
    assert await accessibility_faults(page) == []

    async def gap():
        return (await lu.bounding_box())["y"] - (await kim.bounding_box())["y"]

    await drag(page, kim, 0, HOUR)
    await dialog.get_by_role("button", name="Move it").click()
    await expect(page.locator("#notice")).to_have_text("Not moved. Ana has Lu from 10:00 to 10:30.")
    assert await gap() == HOUR

    await drag(page, kim, (await kim.bounding_box())["width"] + 20, HOUR / 2)
    await expect(dialog).to_contain_text("at 09:30, with Ben")
    await dialog.get_by_role("button", name="Move it").click()
    await expect(dialog).to_contain_text("That’s outside Ben’s working hours.")
    assert await placed(shop) == [("Kim", "09:00", "ana"), ("Lu", "10:00", "ana")]
    await dialog.get_by_label("Move it anyway").check()
    await dialog.get_by_role("button", name="Move it").click()
    await expect(page.get_by_role("button", name="Kim 09:30 Haircut")).to_be_visible()
    assert await placed(shop) == [("Kim", "09:30", "ben"), ("Lu", "10:00", "ana")]
    await kim.press("Enter")
    await expect(page.get_by_role("link", name="Move", exact=True)).to_be_visible()


async def test_on_a_phone_hours_are_changed_and_an_empty_spot_is_booked(open_shop, new_page):
    shop, page = await open_shop(staff=STAFF), await new_page(**PHONE)
    await sign_in(page, shop, "hours")
    monday = page.get_by_role("group", name="Monday")
    await monday.get_by_label("Until").fill("12:00")
    await monday.get_by_role("button", name="Add hours").click()
    await monday.get_by_label("From").last.fill("16:00")
    await page.get_by_role("button", name="Copy the first day").click()
    await page.get_by_role("button", name="Save").click()
    await expect(page.locator("#notice")).to_have_text("Hours saved.")
    assert (await shop.business()).hours.serialize() == {"mon-sun": ["09:00-12:00", "16:00-17:00"]}

    await page.goto(page.url.replace("hours", f"calendar?date={SOON}"))
    await page.locator(".ec-body .ec-day").first.tap(position={"x": 30, "y": 2 * HOUR + 5})
    await expect(page.get_by_role("radio", name="10:00")).to_be_checked()
    await page.get_by_label("Customer’s name").fill("Mo")
    await page.get_by_label("Service", exact=True).select_option("colour")
    await expect(page.get_by_role("radio")).to_have_count(5)
    await page.get_by_role("button", name="Book", exact=True).click()
    await expect(page.get_by_role("button", name="Mo 10:00 Colour")).to_be_visible()
    assert await placed(shop) == [("Mo", "10:00", "ana")]


async def test_dragging_one_part_of_a_visit_leaves_the_others_person(open_shop, page):
    shop = await open_shop(staff=[{"key": key, "name": key.title()} for key in ("ana", "ben", "cy")])
    start = (await shop.slots(str(SOON)))[0]
    checked(await shop.book(start, staff="ana", then=[{"service": "colour", "staff": "ben"}]))
    await sign_in(page, shop, f"calendar?date={SOON}")
    colour = page.get_by_role("button", name="Kim 09:30 Colour")
    await expect(colour).to_be_visible()
    await drag(page, colour, (await colour.bounding_box())["width"] + 20, 0)
    await page.get_by_role("dialog").get_by_role("button", name="Move it").click()
    await expect(page.locator("#notice")).to_contain_text("Moved")
    assert [line["staff"] for line in (await shop.items("bookings"))[0]["lines"]] == ["ana", "cy"]


async def test_the_present_is_drawn_by_the_clock_of_a_business_on_utc(open_shop, new_page, travel):
    travel("2027-01-12T11:00Z")
    shop, page = await open_shop(timezone="Europe/London"), await new_page(timezone_id="Europe/Berlin")
    checked(await shop.book("2027-01-12T12:00:00Z"))
    await page.clock.set_fixed_time("2027-01-12T11:00:00Z")
    await sign_in(page, shop, "calendar")
    noon = await page.get_by_role("button", name="Kim").bounding_box()
    line = await page.locator(".ec-now-indicator").bounding_box()
    assert noon["y"] - line["y"] == pytest.approx(HOUR, abs=6)


async def test_approving_into_time_off_asks_first(open_shop, page):
    shop = await open_shop(services=[{"key": "cut", "name": "Cut", "minutes": 30, "approval": True}])
    checked(await shop.book((await shop.slots(str(SOON)))[0], approved=False))
    checked(await shop.admin("POST", "time-off", {"when": str(SOON)}))
    await sign_in(page, shop, "bookings?show=requests")
    await page.get_by_role("button", name="Approve").click()
    await expect(page.get_by_text("no longer fits: it falls in time off")).to_be_visible()
    assert (await placed(shop), await accessibility_faults(page)) == ([], [])
    await page.get_by_label("Approve it anyway").check()
    await page.get_by_role("button", name="Approve").click()
    await expect(page.locator("#notice")).to_contain_text("Request approved")
