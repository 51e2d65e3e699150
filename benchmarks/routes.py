"""Each API route at a usual size and at ten times that: python benchmarks/routes.py [TIMES].

Size is history, staff, services and entries together. Each size has its own database and server on loopback,
and they take turns, because the machine may be busy. The servers run no jobs. Every read is found in the
OpenAPI document. Exits with 1 if a route grows faster than its job.
"""

import asyncio
import sys
from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from statistics import median
from time import perf_counter

import httpx
import msgspec
from history import DAYS_AHEAD, add_history
from serving import new_database

from deskbell.app import create_app
from deskbell.knowledge.imports import import_now
from deskbell.knowledge.readers.upload import KnowledgeUpload
from deskbell.runtime import open_runtime

sys.path.append(str(Path(__file__).parents[1]))
from tests.fuzzing.api import BASE, Api
from tests.support.dashboard import SOON, TRADES
from tests.support.servers import free_socket, serving
from tests.support.shop import Shop, checked

TIMES = int(sys.argv[1]) if sys.argv[1:] else 10
HISTORY, STAFF, SERVICES, ENTRIES = 2000, 5, 10, 100
WARM_UP, ROUNDS, TARGET = 1, 5, 2

WRITES = [
    *("POST /conversations", "POST /conversations/{id}/messages", "PUT /conversations/{id}/seen"),
    *("POST /admin/bookings", "POST /admin/bookings/{booking_id}/move"),
    *("POST /admin/bookings/{booking_id}/cancel", "PATCH /admin/contacts/{contact_id}"),
    *("POST /admin/entries", "PATCH /admin/entries/{entry_id}", "POST /admin/copilot/messages"),
    *("POST /admin/tickets", "PATCH /admin/tickets/{ticket}", "POST /admin/tickets/{ticket}/comments"),
    *("POST /admin/conversations/{conversation_id}/reply", "POST /admin/data/imports/{kind}/preview"),
    *("PATCH /admin/settings", "PATCH /admin/settings/{kind}/{key}"),
]
# These return, check or search every person or service, or return every contact. They may grow with the size.
WHOLE = ("/admin/settings", "/admin/calendars", "/admin/data/exports", "/slots", "/days")


@asynccontextmanager
async def api_with(times):
    listener = free_socket()
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    async with new_database() as (plain, owner_url):
        settings = msgspec.structs.replace(plain.settings, public_url=address, rate_limits="off")
        async with open_runtime(settings, plain.database.url) as runtime:
            app = create_app(lambda: nullcontext(runtime))
            client = httpx.AsyncClient(base_url=address, timeout=120, trust_env=False)
            async with serving(app, listener), client as http:
                api = await Api.of(await Shop.open(app, http, TRADES), address)
                await grow(api, times)
                await add_history(owner_url, await api.shop.business(), HISTORY * times)
                yield api


async def grow(api, times):
    shop, services = api.shop, api.settings["services"]
    more = [
        {"key": f"s{n}", "name": f"Job {n}", "minutes": 60} for n in range(len(services), SERVICES * times)
    ]
    staff = [{"key": f"p{n}", "name": f"Person {n}"} for n in range(1, STAFF * times)]
    await shop.change(staff=shop.settings["staff"] + staff, services=services + more)
    rows = "".join(f"How do I clean valve {n}?,Rinse it for {n} seconds.\n" for n in range(ENTRIES * times))
    upload = KnowledgeUpload("valves.csv", f"title,body\n{rows}".encode())
    await import_now(shop.runtime, await shop.business(), upload, "benchmark", as_drafts=False)


async def next_call(api, name, turn):
    """Whatever a call uses up is made for it here, before the clock starts."""
    method, _, route = name.partition(" ")
    call = api.usual_call(method, route if route.endswith("z") else BASE + route)
    if method == "POST" and route.startswith("/admin/bookings"):
        day = SOON + timedelta(days=DAYS_AHEAD + 7 * (turn + 1) + WRITES.index(name) % 3)
        first, *_, last = await api.shop.slots(str(day), str(day + timedelta(days=2)), "drain")
        if "{booking_id}" in route:
            call.path["booking_id"] = checked(await api.shop.book(first, "drain"))["id"]
        return replace(call, body=call.body | {"start": last} if "start" in call.body else call.body)
    if name == "POST /conversations/{id}/messages":
        api.visitor = await api.shop.visitor()
        api.ids["id"] = call.path["id"] = api.visitor.id
    if name == "PATCH /admin/contacts/{contact_id}":
        call.body = {"name": f"Kim {turn}"}
    if name == "POST /admin/copilot/messages":
        call.body["text"] = f"what's on {SOON}?"
    return call


async def time_route(name, apis):
    """The fastest for each in milliseconds, as on a busy machine the others are mostly waiting."""
    times = [[] for _ in apis]
    for turn in range(WARM_UP + ROUNDS):
        for taken, api in zip(times, apis, strict=True):
            call, start = await next_call(api, name, turn), perf_counter()
            response = await api.send(call)
            taken.append(1000 * (perf_counter() - start))
    return *(min(taken[WARM_UP:]) for taken in times), response.status_code


async def main():
    async with api_with(1) as usual, api_with(TIMES) as large:
        reads = [f"GET {route.removeprefix(BASE)}" for method, route in usual.operations() if method == "GET"]
        ratios, misses = [], 0
        print(f"{'':56}{'usual':>9}{f'{TIMES} times':>10}  ratio")
        for name in reads + WRITES:
            few, many, status = await time_route(name, [usual, large])
            missed = many / few > (TIMES if any(part in name for part in WHOLE) else TARGET)
            note = f" refused ({status}), so not counted" if status >= 400 else " MISS" * missed
            print(f"{name:56}{few:6.1f} ms{many:7.1f} ms{many / few:7.2f}{note}", flush=True)
            if status < 400:
                ratios.append(many / few)
                misses += missed
        print(f"{len(ratios)} routes, median ratio {median(ratios):.2f}, {misses} missed")
        return misses


if __name__ == "__main__":
    sys.exit(bool(asyncio.run(main())))
