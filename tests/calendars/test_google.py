from datetime import UTC, datetime, timedelta

import pytest

from tests.support.calendars import (
    DAY,
    at,
    blocked,
    book,
    cancel,
    disconnect,
    link_of,
    mails,
    move,
    person,
    refresh,
)
from tests.support.dashboard import Owner, new_client, parsed, texts


async def start(owner, **options):
    return await owner.post(f"calendars/{(await person(owner.shop))['id']}/google", **options)


async def return_address(owner):
    consent = (await start(owner, follow_redirects=False)).headers["location"]
    return (await owner.client.get(consent, follow_redirects=False)).headers["location"]


@pytest.fixture
async def connected(owner, google, run_jobs):
    assert texts(parsed(await start(owner)), "[id^=link-] h3") == ["ana@example.com"]


async def test_busy_time_comes_from_every_page(shop, google, connected, run_jobs):
    google.add(at("09:00"), at("09:30"))
    google.add(at("10:00"), at("10:30"), transparency="transparent")
    google.add(at("11:00"), at("11:30"), attendees=[{"self": True, "responseStatus": "declined"}])
    google.add(at("12:00"), at("12:30"), attendees=[{"responseStatus": "declined"}])
    google.add(at("13:00"), at("13:30"), eventType="workingLocation")
    google.add(at("14:00"), at("14:30"), eventType="outOfOffice")
    holiday = google.add(DAY, DAY + timedelta(days=1), transparency="transparent")
    await run_jobs()
    assert await blocked(shop) == ["09:00", "12:00", "14:00"]
    assert (await link_of(shop))["free_all_day"] == [str(DAY)]
    del holiday["transparency"]
    assert (await refresh(shop, run_jobs))["free_all_day"] == [] and len(await blocked(shop)) == 16


async def test_one_entry_through_moving_reassigning_and_cancelling(shop, google, connected, run_jobs):
    async def entries():
        await run_jobs()
        return [
            (each["iCalUID"], datetime.fromisoformat(each["start"]["dateTime"])) for each in google.visible()
        ]

    booking = await book(shop, "13:00", service="colour")
    uid = f"{booking}@deskbell"
    assert await entries() == [(uid, at("13:00"))]
    await refresh(shop, run_jobs)
    assert google.writes == 1
    await move(shop, booking, "13:30")
    assert await entries() == [(uid, at("13:30"))]
    google.visible()[0]["start"] = {"dateTime": at("09:00").isoformat()}
    await refresh(shop, run_jobs)
    assert await entries() == [(uid, at("13:30"))]
    await move(shop, booking, "13:30", staff="ben")
    assert await entries() == [] and await blocked(shop) == []
    await move(shop, booking, "10:00", staff="ana")
    assert await entries() == [(uid, at("10:00"))]
    await cancel(shop, booking)
    assert await entries() == []


async def test_withdrawn_access_is_told_once_and_connecting_again_catches_up(
    shop, owner, google, connected, run_jobs
):
    google.add(at("09:00"), at("09:30"))
    await run_jobs()
    google.withdraw()
    await book(shop, "13:00")
    await run_jobs()
    assert "Connect it again" in (await refresh(shop, run_jobs))["problem"]
    assert await blocked(shop) == ["09:00", "13:00"] and len(await mails(shop, "calendar_problem")) == 1
    await start(owner)
    await run_jobs()
    assert (await link_of(shop))["state"] == "working" and len(google.visible()) == 2


async def test_throttling_is_retried_and_disconnecting_gives_the_permission_back(
    shop, google, connected, run_jobs
):
    google.throttled = True
    await book(shop, "13:00")
    await run_jobs()
    google.throttled = False
    await run_jobs(retries_too=True)
    assert len(google.visible()) == 1 and not await mails(shop, "calendar_problem")
    await disconnect(shop, await link_of(shop))
    await run_jobs()
    assert not google.visible() and not google.refresh_tokens


async def test_the_permission_stays_while_another_business_needs_it(
    shop, google, connected, open_shop, run_jobs
):
    other = await open_shop()
    async with new_client(other.runtime) as client:
        await start(await Owner(other, client).sign_in())
    for leaving, still_needed in ((other, True), (shop, False)):
        await disconnect(leaving, await link_of(leaving))
        await run_jobs()
        assert bool(google.refresh_tokens) == still_needed


async def test_a_consent_works_once_and_in_its_own_session_for_a_while(shop, owner, google, travel):
    address = await return_address(owner)
    async with new_client(shop.runtime) as client:
        assert (await client.get(address)).status_code == 401
        await Owner(shop, client).sign_in()
        assert (await client.get(address)).status_code == 422
    ana, ben = [(await person(shop, key))["id"].replace("-", "") for key in ("ana", "ben")]
    assert (await owner.client.get(address.replace(ana, ben))).status_code == 422
    assert (await person(shop))["connected"] == []
    assert [(await owner.client.get(address)).status_code for _ in range(2)] == [200, 422]
    late = await return_address(owner)
    travel(datetime.now(UTC) + timedelta(minutes=31))
    assert "took too long" in (await owner.client.get(late)).text


async def test_no_permission_connects_nothing(shop, owner, google, configure):
    for google.answer, said in (("deny", "Nothing was connected"), ("untick", "tick the calendar")):
        assert said in (await start(owner)).text
    configure(google_client_secret="wrong")
    assert "does not accept this installation" in (await start(owner)).text
    configure(google_client_id=None)
    assert (await start(owner)).status_code == 409
    assert "Google Calendar" not in texts(await owner.read("calendars"), "button")
    assert (await person(shop))["connected"] == []


async def test_an_api_that_is_not_enabled_is_named_as_the_cause(shop, owner, google, connected, run_jobs):
    google.api_enabled = False
    assert "API is not enabled" in (await refresh(shop, run_jobs))["problem"]
    assert len(await mails(shop, "calendar_problem")) == 1
    assert "API is not enabled" in (await start(owner)).text
