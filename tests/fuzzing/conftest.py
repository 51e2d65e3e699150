"""A server for generated input. That names other people's addresses, so nothing may be fetched for it.

It has a database of its own, on which no worker ever runs. Routes that fetch while they answer are given the
address of a fake, and any other address fails the test before it is looked up.
"""

import random
from contextlib import nullcontext

import httpx
import pytest
from msgspec.structs import replace

from deskbell.app import create_app
from deskbell.infra import web
from deskbell.infra.errors import Unavailable
from deskbell.infra.migrations import migrate
from deskbell.infra.outbound import Outbound
from deskbell.infra.runtime import open_runtime
from tests.fuzzing.failures import Failures
from tests.knowledge.readers import loopback
from tests.support.serving import free_socket, serving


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
    await migrate(urls)
    listener = free_socket()
    settings = replace(
        settings,
        public_url=f"http://127.0.0.1:{listener.getsockname()[1]}",
        rate_limits="off",
        allowed_networks="127.0.0.1/32",
        github_url=elsewhere.url,
    )
    async with open_runtime(settings, urls.app) as runtime:
        app = create_app(lambda: nullcontext(runtime))
        async with serving(app, listener):
            yield app
            runtime.live.close()


@pytest.fixture(scope="session")
async def http(app):
    address = app.state.runtime.settings.public_url
    async with httpx.AsyncClient(base_url=address, timeout=180, trust_env=False) as client:
        yield client


@pytest.fixture
def failures(monkeypatch, elsewhere):
    found, fetch = Failures(), Outbound.fetch

    async def fetch_only_the_fake(self, url, **options):
        if not f"{url}/".startswith(f"{elsewhere.url}/"):
            found.add("a route that fetches was given a generated address", url)
            raise Unavailable("Not fetched.")
        return await fetch(self, url, **options)

    monkeypatch.setattr(Outbound, "fetch", fetch_only_the_fake)
    monkeypatch.setattr(web.log, "error", found.logged)
    return found
