"""Fixtures for outside calendars: a business that may call them, and their servers."""

import asyncio
import itertools
import subprocess
import sys
from contextlib import suppress

import pytest

from deskbell.calendars.ical import occurrences
from tests.support.calendar_servers import PASSWORD, DavAccount, FeedHost
from tests.support.calendars import TEAM
from tests.support.google import CLIENT, FakeGoogle
from tests.support.servers import eventually, serving, spare_port

ACCOUNTS = 50


@pytest.fixture
async def calendar_shop(open_shop, configure, monkeypatch):
    """Ana and Ben, who may call loopback. Their links end with the test, as its servers do."""
    monkeypatch.setattr("deskbell.app.CRON_JOBS", [])
    configure(allowed_networks="127.0.0.1/32")
    shop = await open_shop(staff=TEAM)
    yield shop
    async with shop.transaction() as tx:
        await tx.sql.execute("DELETE FROM calendar_links")


@pytest.fixture
def quick_reading(monkeypatch):
    """Spares the child process's start, in tests that sync many times."""

    async def read(documents, window):
        return occurrences.expand_documents(documents, window)

    for module in ("ical_feed", "caldav"):
        monkeypatch.setattr(f"deskbell.calendars.providers.{module}.read_documents", read)


@pytest.fixture
async def host():
    feeds = FeedHost()
    async with serving(feeds) as address:
        feeds.address = f"{address}/private-8f3a/basic.ics"
        yield feeds


@pytest.fixture
async def google(shop, configure):
    fake = FakeGoogle()
    async with serving(fake.app()) as address:
        configure(google_url=address, **{f"google_{name}": value for name, value in CLIENT.items()})
        yield fake


@pytest.fixture(scope="session")
async def new_account(tmp_path_factory):
    """Makes an account on a real Radicale."""
    folder = tmp_path_factory.mktemp("radicale")
    (folder / "users").write_text("".join(f"user{number}:{PASSWORD}\n" for number in range(ACCOUNTS)))
    port = spare_port()
    options = {
        "server-hosts": f"127.0.0.1:{port}",
        "storage-filesystem-folder": folder / "data",
        "auth-type": "htpasswd",
        "auth-htpasswd-filename": folder / "users",
        "auth-delay": 0,
        "auth-htpasswd-encryption": "plain",
        "logging-level": "critical",
        "config": "",
    }
    command = [sys.executable, "-m", "radicale", *(f"--{name}={value}" for name, value in options.items())]
    server = await asyncio.create_subprocess_exec(*command, stdin=subprocess.DEVNULL)

    async def listening():
        assert server.returncode is None, "Radicale did not start"
        with suppress(OSError):
            (await asyncio.open_connection("127.0.0.1", port))[1].close()
            return True

    numbers = itertools.count()
    try:
        await eventually(listening, seconds=60)
        yield lambda: DavAccount(f"http://127.0.0.1:{port}", f"user{next(numbers)}")
    finally:
        with suppress(ProcessLookupError):
            server.terminate()
        await server.wait()
