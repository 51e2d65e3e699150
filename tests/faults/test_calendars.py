"""Outside calendars that hang, refuse or lose their answer."""

import pytest

from deskbell.web import safe_client
from tests.faults.proxy import FAULTS, proxy_for
from tests.support.calendars import blocked, book, calendar, connect, link_of, meeting, person, refresh
from tests.support.deadlines import deadlines_of
from tests.support.shop import checked

pytestmark = [pytest.mark.usefixtures("quick_reading"), pytest.mark.parametrize("fault", FAULTS)]


@pytest.fixture
def shop(calendar_shop):
    return calendar_shop


@pytest.fixture
def sync_through(shop, run_jobs, monkeypatch, fault):
    async def book_and_mend(proxy, marker):
        """Returns what was not on offer under the fault."""
        await run_jobs()
        proxy.spoil(fault, marker)
        await book(shop, "13:00")
        proxy.on_hang = deadlines_of(safe_client, monkeypatch)
        await (refresh(shop, run_jobs) if marker == b"GET " else run_jobs())
        assert proxy.spoilt and (await link_of(shop))["problem"]
        taken = await blocked(shop)
        proxy.mend()
        await run_jobs(retries_too=True)
        assert not (await link_of(shop))["problem"]
        return taken

    return book_and_mend


async def test_a_feed_keeps_its_busy_time(shop, host, sync_through):
    host.body = calendar(meeting("10:00", "10:30"))
    async with proxy_for(host.address) as proxy:
        checked(await connect(shop, "ical", address=proxy.url))
        assert await sync_through(proxy, b"GET ") == ["10:00", "13:00"]


async def test_caldav_gets_the_booking_once(shop, new_account, sync_through):
    account = await new_account().make()
    await account.put("dentist.ics", meeting("10:00", "10:30"))
    async with proxy_for(account.server) as proxy:
        checked(await connect(shop, "caldav", **account.login | {"address": proxy.url}))
        assert await sync_through(proxy, b"PUT ") == ["10:00", "13:00"]
    assert len(await account.events()) == 2


async def test_google_gets_the_booking_once(shop, owner, google, configure, sync_through):
    await owner.post(f"calendars/{(await person(shop))['id']}/google")
    async with proxy_for(shop.runtime.settings.google_url) as proxy:
        configure(google_url=proxy.url)
        assert await sync_through(proxy, b"POST /calendar") == ["13:00"]
    assert len(google.visible()) == 1
