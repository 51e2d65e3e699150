"""Each dashboard page at 100,000 conversations and bookings against 1,000: python benchmarks/pages.py [SIZE].

Each size has its own database and server on loopback, or reading a whole table would slow both alike. They
take turns, because the machine may be busy. The pages are read from the routes, and get their ids from the
tests' `fill`. Exits with 1 if a page misses the target.
"""

import asyncio
import sys
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from datetime import timedelta
from pathlib import Path
from statistics import median
from time import perf_counter

import httpx
from history import STAFF, add_history
from serving import new_database, serving

from deskbell.app import create_app
from deskbell.infra import clock

sys.path.append(str(Path(__file__).parents[1]))
from tests.support.dashboard import TRADES, fill, page_routes
from tests.support.shop import Shop

SMALL, LARGE = 1000, int(sys.argv[1]) if sys.argv[1:] else 100_000
WARM_UP, ROUNDS, TARGET = 6, 15, 2
ROOT = "/dashboard/{slug}/"

# Besides each page as it opens.
VIEWS = [
    *("inbox?status=escalated", "inbox?status=open", "inbox?status=resolved", "calendar?view=week"),
    *("bookings?show=past", "bookings?show=cancelled", "bookings?show=requests"),
    *("contacts?status=lead", "contacts?status=lost", "contacts?search=mia", "contacts?search=nobody"),
    *("tickets?status=overdue", "tickets?status=resolved", "tickets?priority=P1", "tickets?search=nothing"),
    *("audit?search=booking", "search?search=mia", "search?search=mia+roy", "search?search=m"),
    *("search?search=park&kind=chats", "search?search=0151+20000037", "search?search=nothing"),
    *("search?search=cards+sink", "reports?from={a_year_ago}"),
]


@asynccontextmanager
async def dashboard_with(size):
    """Yields the app, the owner's client and values for the routes' parameters."""
    async with AsyncExitStack() as stack:
        runtime, owner_url = await stack.enter_async_context(new_database())
        app = create_app(lambda: nullcontext(runtime))
        app.state.runtime = runtime
        server = stack.enter_context(serving(runtime.settings))
        client = httpx.AsyncClient(
            base_url=f"http://{server.host}:{server.port}", timeout=60, trust_env=False
        )
        http = await stack.enter_async_context(client)
        staff = [{"key": name.lower(), "name": name} for name in STAFF]
        shop = await Shop.open(app, http, TRADES | {"staff": staff})
        ids = await fill(shop)
        await add_history(owner_url, await shop.business(), size)
        ids["contact_id"] = (await shop.items("contacts?search=mia+roy"))[0]["id"]  # A name and a phone.
        await http.post(httpx.URL(await shop.sign_in_link()).path)
        yield app, http, ids | {"a_year_ago": clock.now().date() - timedelta(days=364)}


async def time_page(path, dashboards):
    """The median for each, in milliseconds."""
    times = [[] for _ in dashboards]
    for _ in range(WARM_UP + ROUNDS):
        for taken, (_, http, ids) in zip(times, dashboards, strict=True):
            start = perf_counter()
            response = await http.get(path.format(**ids))
            taken.append(1000 * (perf_counter() - start))
            response.raise_for_status()
    return [median(taken[WARM_UP:]) for taken in times]


async def compare(small, large):
    print(f"{'':52}{SMALL:>9,}{LARGE:>10,}  ratio")
    ratios = {}
    for path in sorted([*page_routes(small[0]), *(ROOT + view for view in VIEWS)]):
        few, many = await time_page(path, [small, large])
        name = path.removeprefix(ROOT)
        ratio = ratios[name] = many / few
        print(f"{name:52}{few:6.1f} ms{many:7.1f} ms{ratio:7.2f}{' MISS' * (ratio > TARGET)}", flush=True)
    worst = max(ratios, key=ratios.get)
    print(f"{len(ratios)} pages, median ratio {median(ratios.values()):.2f}")
    print(f"Worst: {worst}, {ratios[worst]:.2f}")
    return ratios[worst] <= TARGET


async def main():
    async with dashboard_with(SMALL) as small, dashboard_with(LARGE) as large:
        return await compare(small, large)


if __name__ == "__main__":
    sys.exit(not asyncio.run(main()))
