"""A server for generated input. That names other people's addresses, so nothing may be fetched for it.

It has a database of its own, on which no worker ever runs. Routes that fetch while they answer are given the
address of a fake, and any other address fails the test before it is looked up.
"""

import random

import pytest
from msgspec.structs import replace

from deskbell.infra.errors import Unavailable
from deskbell.web.responses import log
from deskbell.web.safe_client import SafeHttpClient
from tests.fuzzing.failures import Failures
from tests.support import loopback
from tests.support.app import client_for, running_app


@pytest.fixture(scope="session")
def effort(pytestconfig):
    return pytestconfig.getoption("fuzz")


@pytest.fixture(scope="session")
def seed(pytestconfig):
    return pytestconfig.getoption("fuzz_seed")


@pytest.fixture
def dice(seed):
    return random.Random(seed)


@pytest.fixture
def tries(dice, effort):
    """`tries(0.25)` has one round in four calls, times the effort."""
    return lambda usual: range(int(usual * effort + dice.random()))


@pytest.fixture(scope="session")
async def elsewhere():
    async with loopback.serving() as fake:
        yield fake


@pytest.fixture(scope="session")
async def app(new_database, elsewhere):
    settings, urls = await new_database("fuzzing")
    settings = replace(settings, allowed_networks="127.0.0.1/32", github_url=elsewhere.url)
    async with running_app(settings, urls) as app:
        yield app


@pytest.fixture(scope="session")
async def http(app):
    """Declared again, or this folder and the others would share one client of whichever app came first."""
    async with client_for(app) as client:
        yield client


@pytest.fixture
def failures(monkeypatch, elsewhere):
    found, fetch = Failures(), SafeHttpClient.fetch

    async def fetch_only_the_fake(self, url, **options):
        if not f"{url}/".startswith(f"{elsewhere.url}/"):
            found.add("a route that fetches was given a generated address", url)
            raise Unavailable("Not fetched.")
        return await fetch(self, url, **options)

    monkeypatch.setattr(SafeHttpClient, "fetch", fetch_only_the_fake)
    monkeypatch.setattr(log, "error", found.logged)
    return found
