import pytest

from deskbell.calendars.providers.caldav import discovery_url
from deskbell.infra.errors import BadInput
from tests.support.calendar_servers import with_unique_uids
from tests.support.calendars import (
    at,
    blocked,
    book,
    calendar,
    cancel,
    connect,
    disconnect,
    link_of,
    mails,
    meeting,
    move,
    person,
    refresh,
)
from tests.support.servers import serving
from tests.support.shop import checked

pytestmark = pytest.mark.usefixtures("quick_reading")


@pytest.fixture
async def ana(shop, new_account, run_jobs):
    account = await new_account().make()
    checked(await connect(shop, "caldav", **account.login))
    return account


async def entries(account, name="work"):
    return [(each.uid, each.get("SEQUENCE"), each.start) for each in await account.events(name)]


async def test_book_move_reassign_and_cancel(shop, ana, new_account, run_jobs):
    ben = await new_account().make()
    checked(await connect(shop, "caldav", "ben", **ben.login))
    await ana.put("dentist.ics", meeting("09:00", "09:30", uid="dentist"))
    booking = await book(shop, "13:00", service="colour", email="kim@example.com")
    uid, dentist = f"{booking}@deskbell", ("dentist", None, at("09:00"))
    await run_jobs()
    assert set(await entries(ana)) == {dentist, (uid, 0, at("13:00"))}
    assert not any("ATTENDEE" in each for each in await ana.events())

    await refresh(shop, run_jobs)
    await move(shop, booking, "13:30")
    await run_jobs()
    assert set(await entries(ana)) == {dentist, (uid, 1, at("13:30"))}
    assert await blocked(shop) == ["09:00", "13:30", "14:00", "14:30"]

    await move(shop, booking, "13:30", staff="ben")
    await run_jobs()
    assert (await entries(ana), await entries(ben)) == ([dentist], [(uid, 2, at("13:30"))])
    await cancel(shop, booking)
    await run_jobs()
    assert (await entries(ana), await entries(ben)) == ([dentist], [])


async def test_a_copy_deleted_by_hand_returns_and_disconnecting_takes_only_ours(shop, ana, run_jobs):
    await book(shop, "13:00")
    await run_jobs()
    await ana.clear()
    await ana.put("dentist.ics", meeting("09:00", "09:30", uid="dentist"))
    link = await refresh(shop, run_jobs)
    assert len(await entries(ana)) == 2
    await disconnect(shop, link)
    await run_jobs()
    assert [each.uid for each in await ana.events()] == ["dentist"] and await blocked(shop) == ["13:00"]


async def test_an_emailed_invite_counts_as_the_one_entry(shop, ana, run_jobs):
    booking = await book(shop, "13:00")
    await ana.put("from-mail.ics", meeting("13:00", "13:30", uid=f"{booking}@deskbell"))
    await run_jobs()
    assert len(await entries(ana)) == 1
    await move(shop, booking, "14:00")
    await run_jobs()
    assert await entries(ana) == [(f"{booking}@deskbell", 1, at("14:00"))]
    await cancel(shop, booking)
    await run_jobs()
    assert await entries(ana) == []


@pytest.mark.parametrize("status", [403, 412], ids=["Fastmail", "iCloud"])
async def test_an_account_that_allows_a_uid_in_only_one_calendar(shop, new_account, run_jobs, status):
    account = await (await new_account().make()).make("ben")
    async with serving(with_unique_uids(account, status)) as address:
        login = account.login | {"address": address}
        checked(await connect(shop, "caldav", "ben", **login, calendar="ben"))
        booking = await book(shop, "13:00", "ben")
        invite = meeting("13:00", "13:30", uid=f"{booking}@deskbell")
        await account.put("from-mail.ics", invite)
        await run_jobs()
        ((uid, _, start),) = await entries(account, "ben")
        assert start == at("13:00")

        await move(shop, booking, "14:00")
        await run_jobs()
        assert await entries(account, "ben") == [(uid, 1, at("14:00"))]
        assert not (await refresh(shop, run_jobs, "ben"))["problem"] and await blocked(shop, "ben") == [
            "14:00"
        ]

        await account.clear()
        await account.request("PUT", f"/{account.user}/ben/from-mail.ics", calendar(invite))
        await refresh(shop, run_jobs, "ben")
        assert await entries(account, "ben") == [(f"{booking}@deskbell", 1, at("14:00"))]
        await cancel(shop, booking)
        await run_jobs()
        assert await entries(account, "ben") == [] and await mails(shop, "calendar_problem") == []


async def test_of_two_calendars_the_first_gets_the_bookings_until_it_is_disconnected(shop, ana, run_jobs):
    first = await link_of(shop)
    await ana.make("home")
    checked(await connect(shop, "caldav", **ana.login, calendar="home"))
    await book(shop, "13:00")
    await run_jobs()
    assert (len(await entries(ana)), len(await entries(ana, "home"))) == (1, 0)
    await disconnect(shop, first)
    await run_jobs()
    assert (len(await entries(ana)), len(await entries(ana, "home"))) == (0, 1)


async def test_every_address_of_an_account_leads_to_its_calendar(shop, ana, host):
    await ana.make("chores", "VTODO")
    host.status, host.headers = 301, {"Location": ana.server}
    for path in ("/", "/.well-known/caldav", "/.web/", f"/{ana.user}", f"/{ana.user}/work"):
        checked(await connect(shop, "caldav", **ana.login | {"address": ana.server + path}))
    assert (await link_of(shop))["name"] == "Work"
    assert (
        "without encryption" in (await connect(shop, "caldav", **ana.login | {"address": host.address})).text
    )
    assert "someone else" in (await connect(shop, "caldav", "ben", **ana.login)).text


async def test_what_is_wrong_is_said_plainly(shop, new_account, host):
    async def cause(**changes):
        response = await connect(shop, "caldav", **account.login | changes)
        assert response.status_code == 422
        return response.json()["detail"]

    account = new_account()
    assert "no calendar yet" in await cause()
    await (await account.make()).make("home")
    assert "“Home” or “Work”" in await cause()
    assert "“Home” or “Work”" in await cause(calendar="Play")
    assert "app password" in await cause(password="wrong")
    assert "both" in await cause(password="")
    assert "no calendar service" in await cause(address=host.address)
    assert (await person(shop))["connected"] == []


async def test_a_deleted_calendar_keeps_its_busy_time(shop, ana, run_jobs):
    await ana.put("dentist.ics", meeting("09:00", "09:30"))
    await run_jobs()
    await ana.request("DELETE", f"/{ana.user}/work/")
    assert "no longer there" in (await refresh(shop, run_jobs))["problem"]
    assert await blocked(shop) == ["09:00"] and len(await mails(shop, "calendar_problem")) == 1


def test_where_discovery_starts():
    assert (
        discovery_url("", "ana@me.com")
        == discovery_url("www.icloud.com", "a")
        == "https://caldav.icloud.com/"
    )
    assert (
        discovery_url("", "ana@mail.example") == discovery_url("mail.example", "a") == "https://mail.example"
    )
    for username in ("ana", "ana@gmail.com"):
        with pytest.raises(BadInput):
            discovery_url("", username)
