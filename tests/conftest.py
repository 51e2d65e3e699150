"""One real PostgreSQL and one live server for each test process. Every test gets businesses of its own."""

import asyncio
import dataclasses
import gc
import os
import tempfile
import time
from datetime import timedelta
from pathlib import Path

import asyncpg
import pytest
import structlog
import time_machine
from msgspec.structs import replace

from deskbell.app import background_worker
from deskbell.database.startup import open_database
from deskbell.infra.settings import Settings, load_settings
from deskbell.jobs.cleanup import DELETE_EXPIRED_RATE_COUNTS
from deskbell.rate_limits import RateLimiter
from tests.support.app import client_for, running_app
from tests.support.servers import eventually
from tests.support.shop import Shop

pytest_plugins = [
    "tests.support.billing",
    "tests.support.browser",
    "tests.support.calendar_fixtures",
    "tests.support.databases",
    "tests.support.helpdesk",
    "tests.support.knowledge",
    "tests.support.llm",
    "tests.support.mail",
    "tests.support.reuse",
    "tests.support.stripe",
    "tests.support.tagger",
    "tests.support.tiers",
    "tests.support.tool_calls",
    "tests.support.users",
    "tests.support.web_search",
    "tests.support.webhooks",
]
pytest.register_assert_rewrite(*pytest_plugins)  # some import others

# As in the server. By default, the collector walks the libraries' objects again and again.
gc.set_threshold(20_000)

# With Rich installed, structlog would take up to a second to draw each traceback.
structlog.configure(
    processors=[
        structlog.processors.add_log_level,
        structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback),
    ]
)


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests spend some of their time waiting."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that no process is left with one while the others have finished."""
    items.sort(
        key=lambda item: item.path.parent.name not in ("backups", "browser", "cli", "faults", "fuzzing")
    )


def pytest_addoption(parser):
    parser.addoption(
        "--attempts", type=int, default=150, help="bookings tried in tests/faults/test_crashes.py"
    )
    parser.addoption("--crash-seed", type=int, default=1, help="for that test's load and faults")
    parser.addoption("--fuzz", type=int, default=1, help="tests/fuzzing tries this many times more inputs")
    parser.addoption("--fuzz-seed", type=int, default=0, help="tests/fuzzing tries other inputs")


@pytest.fixture(scope="session")
def data_dir():
    with tempfile.TemporaryDirectory(prefix="deskbell-test-") as folder:
        Path(folder).chmod(0o755)  # under root, the database runs as another user
        yield f"{folder}/data"


@pytest.fixture(scope="session")
async def database_urls(data_dir):
    """Its commits do not wait for the disk. Those of `new_database` and of the crash tests do."""
    with open_database(Settings(data_dir=data_dir, cache_dir=load_settings().cache_dir)) as urls:
        sql = await asyncpg.connect(urls.owner)
        await sql.execute("ALTER DATABASE deskbell SET synchronous_commit = off")
        await sql.close()
        yield urls


@pytest.fixture(scope="session")
async def app(data_dir, database_urls):
    async with running_app(Settings(data_dir=data_dir), database_urls) as app:
        gc.freeze()
        yield app


@pytest.fixture(scope="session")
async def http(app):
    async with client_for(app) as client:
        yield client


@pytest.fixture
def runtime(app):
    return app.state.runtime


@pytest.fixture
async def configure(app, runtime):
    """Changes the server's settings for this test, and returns its new runtime."""
    # Every test comes from one address, and must not inherit what the ones before it have used up.
    await runtime.database.fetch_global_row("DELETE FROM rate_counts")
    gate = RateLimiter()

    def change(**settings):
        changed = replace(app.state.runtime.settings, **settings)
        app.state.runtime = dataclasses.replace(runtime, settings=changed, rate_limiter=gate)
        return app.state.runtime

    yield change
    app.state.runtime = runtime


@pytest.fixture
def travel():
    """Sets the clock, which then runs on: `travel("2027-03-08T08:00+01:00")`."""
    with time_machine.travel(time.time()) as clock:
        yield clock.move_to


@pytest.fixture
def open_shop(app, http):
    """Takes any settings of a business file."""
    return lambda **settings: Shop.open(app, http, settings)


@pytest.fixture
async def shop(open_shop):
    return await open_shop()


@pytest.fixture
async def visitor(shop):
    return await shop.visitor()


@pytest.fixture
async def run_jobs(app, monkeypatch):
    """No worker runs by itself. Awaiting `run_jobs()` runs a real one until nothing is due."""
    # On the stroke of their minute, the other chores would queue work for earlier tests' businesses.
    monkeypatch.setattr("deskbell.app.CRON_JOBS", [DELETE_EXPIRED_RATE_COUNTS])
    # A retry comes when the test asks for it, and not because the machine was slow.
    monkeypatch.setattr("deskbell.jobs.worker.FIRST_RETRY_DELAY", timedelta(minutes=20))
    database = app.state.runtime.database
    await database.fetch_global_row("DELETE FROM pgqueuer")
    due = "SELECT FROM pgqueuer WHERE status = 'picked' OR status = 'queued' AND execute_after <= now()"

    async def idle():
        return await database.fetch_global_row(due) is None

    async def run(retries_too=False):
        if retries_too:
            await database.fetch_global_row("UPDATE pgqueuer SET execute_after = now()")
        async with asyncio.timeout(120), background_worker(app.state.runtime):
            await eventually(idle, seconds=100)

    return run
