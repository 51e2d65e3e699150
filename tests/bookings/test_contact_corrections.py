"""A mistyped address may be a stranger's. Once it is corrected, they can see and change nothing."""

from uuid import UUID

import pytest

from deskbell.bookings.links import signed_link
from tests.support.bookings import act, at, booked, link_in, mail, opened
from tests.support.shop import checked

STRANGER, KIM = "kmi@example.com", "kim@example.com"


@pytest.fixture(autouse=True)
def the_day_before(travel):
    travel("2027-03-08T08:00+01:00")


@pytest.fixture
async def shop(open_shop):
    service = {"key": "cut", "name": "Haircut", "minutes": 30, "recall_days": 30}
    return await open_shop(services=[service], booking={"reminder_hours": [], "step_minutes": 30})


def links_to(smtp, address):
    texts = [each.get_body(["plain"]).get_content() for to, each in smtp.messages if to == [address]]
    return [link_in({"text": text}) for text in texts if "/my/" in text]


async def correct(shop, address=KIM):
    contact = next(each for each in await shop.items("contacts") if each["email"] == STRANGER)
    checked(await shop.admin("PATCH", f"contacts/{contact['id']}", {"email": address}))


async def statuses(http, *links):
    return [(await http.get(link)).status_code for link in links]


@pytest.mark.parametrize("shown", ["on", "off"])
async def test_the_old_link_ends_and_the_email_sent_again_has_one_that_works(
    shop, http, smtp, run_jobs, configure, shown
):
    configure(show_signed_links=shown)
    booking = await booked(shop, "09:00", email=STRANGER)
    await run_jobs()
    (mailed,) = links_to(smtp, STRANGER)
    of_first_release = signed_link(
        shop.runtime.settings, await shop.business(), "booking", UUID(booking["id"])
    )
    assert await statuses(http, mailed, of_first_release) == [200, 200]

    await correct(shop)
    checked(await shop.admin("POST", f"emails/{(await mail(shop))[0]['id']}/send-again"))
    await run_jobs()
    (new,) = links_to(smtp, KIM)
    assert await statuses(http, mailed, f"{mailed}/move", of_first_release, new) == [404, 404, 404, 200]
    assert (await http.post(mailed, data={"sure": "yes"})).status_code == 404
    assert "cancelled" in (await opened(http, new, sure="yes")).h1.text


async def test_a_change_of_case_ends_no_link(shop, http):
    booking = await booked(shop, "09:00", email=STRANGER)
    link = signed_link(shop.runtime.settings, await shop.business(), "booking", UUID(booking["id"]))
    await correct(shop, "Kmi@example.com")
    assert await statuses(http, link) == [200]


async def test_mail_that_was_waiting_goes_to_the_new_address_in_order(shop, http, smtp, run_jobs):
    smtp.down, booking = True, await booked(shop, "09:00", email=STRANGER)
    checked(await act(shop, booking, "move", start=at("10:00")))
    await run_jobs()
    await correct(shop)
    smtp.down = False
    await run_jobs(retries_too=True)
    assert [to for to, _ in smtp.messages] == [[KIM], [KIM]]
    assert [each["kind"] for each in await mail(shop, to=KIM)] == ["confirmation", "change"]
    assert await statuses(http, *links_to(smtp, KIM)) == [200, 200]


async def test_a_correction_after_the_visit_ends_its_link_and_gets_the_recall(
    shop, http, smtp, run_jobs, travel
):
    await booked(shop, "09:00", email=STRANGER)
    await run_jobs()
    travel(at("12:00"))
    await correct(shop)
    travel("2027-04-08T09:45+02:00")
    assert "no longer works" in (await http.get(*links_to(smtp, STRANGER))).text
    travel("2027-04-09T12:00+02:00")
    await run_jobs(retries_too=True)
    assert [each["to"] for each in await mail(shop, "recall")] == [KIM]
    assert await statuses(http, *links_to(smtp, KIM)) == [200]


async def test_a_waitlist_link_ends_too(shop, http, smtp, run_jobs):
    booking = await booked(shop, "09:00")
    wish = {"service": "cut", "earliest": at("09:00"), "latest": at("09:00"), "name": "Kim"}
    checked(await shop.admin("POST", "waitlist", wish | {"email": STRANGER}))
    checked(await act(shop, booking, "cancel", notify=False))
    await run_jobs()
    old = links_to(smtp, STRANGER)[-1]
    assert await statuses(http, old) == [200]
    await correct(shop)
    checked(await shop.admin("POST", f"emails/{(await mail(shop, 'offer'))[0]['id']}/send-again"))
    await run_jobs()
    assert await statuses(http, old, *links_to(smtp, KIM)) == [404, 200]
