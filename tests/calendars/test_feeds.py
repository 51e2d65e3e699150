from datetime import timedelta
from urllib.parse import urljoin
from uuid import uuid4

import pytest
from icalendar import Calendar

from deskbell.calendars.providers.base import normalize_url
from deskbell.calendars.sync import sync_all
from tests.support.calendar_servers import FeedHost
from tests.support.calendars import (
    DAY,
    at,
    blocked,
    book,
    calendar,
    cancel,
    connect,
    disconnect,
    event,
    link_of,
    mails,
    meeting,
    move,
    person,
    refresh,
)
from tests.support.dashboard import texts
from tests.support.servers import serving
from tests.support.shop import checked


@pytest.fixture
async def connected(shop, host, run_jobs, quick_reading):
    host.body = calendar(meeting("10:15", "10:45"))
    checked(await connect(shop, "ical", address=host.address))
    await run_jobs()


async def test_a_feed_blocks_its_person_only_and_slots_never_fetch_it(shop, host, run_jobs):
    host.body = calendar(meeting("10:15", "10:45", "SUMMARY:Therapy"))
    link = checked(await connect(shop, "ical", address=host.address, name="Family"))
    await run_jobs()
    fetches = host.requests
    assert (await blocked(shop), await blocked(shop, "ben")) == (["10:00", "10:30"], [])
    assert (await shop.book(at("10:00").isoformat(), staff="ana")).status_code == 409
    assert host.requests == fetches
    async with shop.transaction() as tx:
        stored = await tx.sql.fetchval("SELECT l::text || encode(access, 'escape') FROM calendar_links l")
    shown = await link_of(shop)
    assert (shown["name"], shown["state"]) == ("Family", "working") and shown["fetched_at"]
    assert "private-8f3a" not in stored + str(shown) and "Therapy" not in stored

    await disconnect(shop, link)
    assert await blocked(shop) == [] and (await person(shop))["connected"] == []
    await run_jobs()
    async with shop.transaction() as tx:
        assert not await tx.sql.fetch("SELECT FROM calendar_links")


async def test_the_unnamed_calendar_has_feeds_and_its_heir_keeps_them(shop, host, run_jobs, quick_reading):
    await shop.change(staff=[])
    host.body = calendar(meeting("09:00", "09:30"))
    checked(await connect(shop, "ical", None, address=host.address))
    await run_jobs()
    assert await blocked(shop, None) == ["09:00"]
    await shop.change(staff=[{"key": "cy", "name": "Cy"}])
    assert await blocked(shop, "cy") == ["09:00"] and await link_of(shop, "cy")


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (404, b"", "no calendar at this link"),
        (200, b"<html>", "not a calendar"),
        (200, calendar(meeting("09:00", "10:00"))[:-20], "breaks off"),
        (200, calendar(meeting("09:00", "10:00", "RRULE:FREQ=MINUTELY")), "event that repeats"),
    ],
    ids=["gone", "page", "cut", "endless"],
)
async def test_a_failing_feed_keeps_its_busy_time_and_the_owner_is_told_once(
    shop, host, connected, run_jobs, status, body, cause
):
    host.status, host.body = status, body
    await refresh(shop, run_jobs)
    link = await refresh(shop, run_jobs)
    assert link["state"] == "failing" and cause in link["problem"]
    assert await blocked(shop) == ["10:00", "10:30"]
    (mail,) = await mails(shop, "calendar_problem")
    assert mail["to"] == shop.owner_email and cause in mail["text"] and "private-8f3a" not in mail["text"]


async def test_a_passing_fault_is_retried_before_it_is_news(shop, host, connected, run_jobs):
    host.status = 503
    assert (await refresh(shop, run_jobs))["state"] == "failing"
    assert not await mails(shop, "calendar_problem")
    for _ in range(2):
        await run_jobs(retries_too=True)
    assert len(await mails(shop, "calendar_problem")) == 1

    host.status, host.body = 200, calendar(meeting("12:00", "12:30"))
    await sync_all(shop.runtime)
    await run_jobs()
    assert (await link_of(shop))["problem"] is None and await blocked(shop) == ["12:00"]
    host.status = 403
    await refresh(shop, run_jobs)
    assert len(await mails(shop, "calendar_problem")) == 2


async def test_a_sync_that_died_is_taken_over_when_its_lease_ends(shop, host, connected, run_jobs):
    host.body = calendar()
    for lease, expected in (("1 minute", ["10:00", "10:30"]), ("-1 minute", [])):
        async with shop.transaction() as tx:
            await tx.sql.execute(f"UPDATE calendar_links SET syncing_until = now() + interval '{lease}'")
        await refresh(shop, run_jobs)
        assert await blocked(shop) == expected


async def test_a_bad_link_is_refused_and_changes_nothing(shop, host, configure, quick_reading):
    host.body = bytes(20_000_001)
    causes = {
        " ": "Give the",
        "file:///a.ics": "not a web address",
        "a" * 2001: "2,000",
        host.address: "more than",
    }
    for address, cause in causes.items():
        response = await connect(shop, "ical", address=address)
        assert response.is_client_error and cause in response.json()["detail"]
    configure(allowed_networks="")
    assert "private address" in (await connect(shop, "ical", address=host.address)).text
    assert (await person(shop))["connected"] == [] and host.requests == 1


async def test_a_link_counts_once_and_a_person_has_only_so_many(shop, host, quick_reading, monkeypatch):
    monkeypatch.setattr("deskbell.calendars.service.MAX_CALENDARS_PER_STAFF", 1)
    statuses = [
        (await connect(shop, "ical", address=host.address + more)).status_code for more in ("", "", "?2")
    ]
    assert statuses == [201, 201, 409] and await link_of(shop)


def test_addresses_as_people_paste_them():
    for typed in (" WEBCAL://a.example/b.ics\n", "webcals://a.example/b.ics", "a.example/b.ics"):
        assert normalize_url(typed) == "https://a.example/b.ics"


async def test_our_own_booking_in_a_feed_blocks_nothing_but_another_businesss_does(
    shop, host, connected, run_jobs
):
    booking = await book(shop, "13:00", service="colour")
    theirs = meeting("16:00", "16:30", uid=f"{uuid4()}@deskbell")
    host.body = calendar(meeting("13:00", "14:30", uid=f"{booking}@deskbell"), theirs)
    await refresh(shop, run_jobs)
    await move(shop, booking, "13:30")
    assert await blocked(shop) == ["13:30", "14:00", "14:30", "16:00"]


async def test_the_page_notes_free_all_day_events_and_unreadable_ones(
    shop, host, owner, run_jobs, quick_reading
):
    days = (f"DTSTART;VALUE=DATE:{DAY - timedelta(days=ago):%Y%m%d}" for ago in (0, 30))
    host.body = calendar(*(event(day, "TRANSP:TRANSPARENT") for day in days), event("DTSTART:soon"))
    await owner.post(f"calendars/{(await person(shop))['id']}/ical", {"address": host.address})
    await run_jobs()
    assert (await link_of(shop))["free_all_day"] == [str(DAY)] and await blocked(shop) == []
    free, unreadable = texts(await owner.read("calendars"), "[id^=link-] .callout")
    assert "marked “Free”" in free and "couldn’t fully read 1 event" in unreadable


async def test_the_private_feed_follows_bookings_and_can_be_revoked(shop, http):
    async def publish(staff):
        return checked(await shop.admin("POST", f"calendars/{(await person(shop, staff))['id']}/feed"))[
            "feed_url"
        ]

    async def entries(url):
        response = await http.get(url)
        assert response.headers["content-type"].startswith("text/calendar")
        return [
            (each.uid, each["SEQUENCE"], each.start, each["SUMMARY"])
            for each in Calendar.from_ical(response.text).events
        ]

    ana, ben, name = await publish("ana"), await publish("ben"), "O'Neil & 李; +,\\"
    booking = await book(shop, "09:00", name=name)
    assert await entries(ana) == [(f"{booking}@deskbell", 0, at("09:00"), f"Haircut: {name}")]
    await move(shop, booking, "11:00", staff="ben")
    assert await entries(ana) == []
    assert await entries(ben) == [(f"{booking}@deskbell", 1, at("11:00"), f"Haircut: {name}")]
    await cancel(shop, booking)
    assert await entries(ben) == []

    crossed = f"{ben.rpartition('/')[0]}/{ana.rpartition('/')[2]}"
    assert (await http.get(crossed)).status_code == 404
    renewed = await publish("ana")
    await shop.admin("DELETE", f"calendars/{(await person(shop, 'ben'))['id']}/feed")
    assert [(await http.get(url)).status_code for url in (ana, ben, renewed)] == [404, 404, 200]
    await shop.change(staff=[{"key": "ben", "name": "Ben"}])
    assert (await http.get(renewed)).status_code == 404


@pytest.mark.parametrize("way", ["event removed", "disconnected"])
async def test_time_that_a_calendar_frees_is_held_for_the_waitlist(shop, host, connected, run_jobs, way):
    start = at("10:00").isoformat()
    wish = {"service": "cut", "staff": "ana", "earliest": start, "latest": start}
    checked(await shop.admin("POST", "waitlist", wish | {"name": "Kim", "email": "kim@example.com"}))
    await run_jobs()
    if way == "disconnected":
        await disconnect(shop, await link_of(shop))
    else:
        host.body = calendar()
        await refresh(shop, run_jobs)
    assert await blocked(shop) == ["10:00"]


async def test_microsoft_365_gives_its_link_to_us_even_after_a_redirect(shop, host, run_jobs, quick_reading):
    outlook, path = FeedHost(), "/owa/calendar/8f3a@example.com/c8ef/calendar.ics"
    outlook.body = calendar(meeting("10:00", "10:30"))
    async with serving(outlook) as address:
        host.status, host.headers = 302, {"Location": address + path}
        checked(await connect(shop, "ical", address=urljoin(host.address, path)))
        await run_jobs()
    assert await blocked(shop) == ["10:00"]
