"""Races between this process's server and a second `deskbell serve` on the same database."""

import asyncio
import os
import subprocess
import sys
from contextlib import suppress
from copy import copy
from datetime import date, timedelta
from itertools import cycle
from pathlib import Path

import httpx
import pytest

from tests.support.bookings import act
from tests.support.servers import eventually, spare_port
from tests.support.shop import checked

pytestmark = pytest.mark.slow

STAFF = [{"key": f"s{n}", "name": f"Staff {n}"} for n in range(8)]
CUT = {"key": "cut", "name": "Cut", "minutes": 30}
RULES = {"horizon_days": 10}
PROXY = "127.0.0.2"


@pytest.fixture
def monday():
    """The other process keeps the real time."""


@pytest.fixture(scope="module")
async def second_server(app, data_dir):
    port = spare_port()
    command = [Path(sys.executable).with_name("deskbell"), "serve", "--port", str(port)]
    environment = os.environ | {"DESKBELL_DATA_DIR": data_dir, "DESKBELL_TRUSTED_PROXIES": PROXY}
    await app.state.runtime.database.fetch_global_row(
        "DELETE FROM pgqueuer"
    )  # its worker would run other tests' jobs
    server = await asyncio.create_subprocess_exec(*command, env=environment, stderr=subprocess.DEVNULL)

    async def ready():
        with suppress(httpx.TransportError):
            return (await client.get("/readyz")).is_success

    try:
        async with httpx.AsyncClient(
            base_url=f"http://127.0.0.1:{port}", timeout=30, trust_env=False
        ) as client:
            await eventually(ready, seconds=120)
            yield client
    finally:
        server.terminate()
        await server.wait()


@pytest.fixture
def on_both(open_shop, second_server):
    async def open_twice(**settings):
        here = await open_shop(**{"staff": STAFF, "booking": RULES} | settings)
        there = copy(here)
        there.http = second_server
        return here, there

    return open_twice


def days():
    return [str(date.today() + timedelta(days=ahead)) for ahead in range(2, 6)]


async def winners(attempts):
    statuses = [response.status_code for response in await asyncio.gather(*attempts)]
    assert set(statuses) <= {200, 201, 409}
    return len(statuses) - statuses.count(409)


@pytest.mark.parametrize(
    "settings",
    [
        {
            "resources": [{"key": "chair", "name": "Chair", "count": 2}],
            "services": [CUT | {"needs": ["chair"]}],
        },
        {"services": [CUT | {"seats": 2, "timetable": [{"when": "mon-sun 18:00"}]}]},
        {"services": [CUT | {"max_per_day": 2}]},
        {"booking": RULES | {"max_per_day": 2}},
    ],
    ids=["chair", "seat", "service cap", "business cap"],
)
async def test_the_last_one_has_one_winner(on_both, settings):
    shops = await on_both(**settings)
    for day in days():
        start = (await shops[1].slots(day))[0]
        checked(await shops[1].book(start))
        assert await winners(shop.book(start) for shop in shops * 4) == 1


async def test_the_last_place_under_a_persons_cap_has_one_winner(on_both):
    shops = await on_both(staff=[STAFF[0] | {"max_per_day": 1}])
    for day in days():
        starts = (await shops[1].slots(day))[:8]
        assert await winners(shop.book(start) for shop, start in zip(cycle(shops), starts)) == 1


async def test_a_move_against_a_booking_has_one_winner(on_both):
    shops = await on_both(staff=STAFF[:1])
    for day, (mover, booker) in zip(days(), cycle([shops, shops[::-1]])):
        old, new = (await booker.slots(day))[:2]
        booking = checked(await booker.book(old))
        assert await winners([act(mover, booking, "move", start=new), booker.book(new)]) == 1
        kept = checked(await mover.admin("GET", f"bookings/{booking['id']}"))["start"]
        assert (old in await booker.slots(day)) == (kept == new)


async def test_two_staff_answering_one_request_give_one_answer(on_both):
    shops = await on_both(services=[CUT | {"approval": True}])
    for day in days():
        request = checked(await shops[0].book((await shops[1].slots(day))[0], approved=False))
        assert await winners([act(shops[0], request, "approve"), act(shops[1], request, "decline")]) == 1


async def test_a_cap_holds_across_processes_and_believes_only_the_named_proxy(on_both, configure):
    here, there = await on_both()
    configure(rate_limits="on")

    async def start(client, address):
        headers = {"X-Forwarded-For": address}
        return (await client.post(f"{here.base}/conversations", json={}, headers=headers)).status_code

    through_proxy = httpx.AsyncHTTPTransport(local_address=PROXY)
    async with httpx.AsyncClient(base_url=there.http.base_url, transport=through_proxy) as proxy:
        assert {await start(client, "192.0.2.9") for client in [here.http, proxy] * 30} == {201}
        assert [await start(client, "192.0.2.9") for client in (here.http, proxy)] == [429, 429]
        assert await start(proxy, "192.0.2.10, 192.0.2.9") == 429
        assert await start(proxy, "192.0.2.10") == 201
    claims = [await start(there.http, f"198.51.100.{n}") for n in range(61)]
    assert claims == [201] * 60 + [429]
