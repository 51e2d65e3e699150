"""How long imports take, and what they do to searches meanwhile: python benchmarks/importing.py [SIZE ...].

Entries are made of random words: a title, two other ways of asking and four sentences, so nine units each.
Imports use one thread, as they do in a server.
"""

import asyncio
import json
import random
import statistics
import sys
import time
from contextlib import contextmanager
from datetime import date

from serving import open_business, run_on_a_new_database

from deskbell.knowledge.imports import import_now
from deskbell.knowledge.readers.upload import KnowledgeUpload
from deskbell.knowledge.search import search_knowledge
from deskbell.tenants.service import get_business

WORDS = """
    appointment boiler colour deposit delivery discount door evening filter fitting guarantee invoice key
    lift morning order parking payment pipe receipt refund repair sample stairs tap visit voucher weekend
    arrange bring cancel change check clean collect cover include move need open pay replace send wait
    after and any before can each for free how late new our the usually we when with without you your
""".split()  # noqa: SIM905
TODAY = date(2027, 3, 8)
QUESTION = "Can I move my appointment to the weekend?"


def made_up_rows(count):
    chance = random.Random(count)

    def words(length):
        return " ".join(chance.choices(WORDS, k=length)).capitalize()

    return [
        {
            "id": str(number),
            "title": f"{words(7)}?",
            "questions": [f"{words(8)}?" for _ in range(2)],
            "body": " ".join(f"{words(12)}." for _ in range(4)),
        }
        for number in range(count)
    ]


async def learn(runtime, tenant_id, rows):
    upload = KnowledgeUpload("sample.jsonl", "\n".join(map(json.dumps, rows)).encode())
    await import_now(runtime, await get_business(runtime.database, tenant_id), upload, "Benchmark")


async def search(runtime, tenant_id):
    """Milliseconds, with finding the business as a request would."""
    start = time.perf_counter()
    await search_knowledge(runtime, await get_business(runtime.database, tenant_id), QUESTION, TODAY)
    return 1000 * (time.perf_counter() - start)


def show_searches(label, times):
    median, slowest = statistics.median(times), statistics.quantiles(times, n=100, method="inclusive")[-1]
    print(f"  {label:32}{median:8.1f} ms median, {slowest:.1f} ms at the 99th percentile")


@contextmanager
def timed(label):
    start, used = time.perf_counter(), time.process_time()
    yield
    elapsed, used = time.perf_counter() - start, time.process_time() - used
    print(f"  {label:32}{elapsed:8.2f} s, {used:.2f} s of it working")


async def measure(runtime, size):
    print(f"{size:,} entries")
    shop, neighbour = (
        await open_business(runtime, f"shop-{size}"),
        await open_business(runtime, f"busy-{size}"),
    )
    rows = made_up_rows(size)
    with timed("first import"):
        await learn(runtime, shop, rows)
    with timed("first search"):
        await search(runtime, shop)
    show_searches("search", [await search(runtime, shop) for _ in range(200)])
    rows[0]["body"] += " This has changed."
    with timed("import with one entry changed"):
        await learn(runtime, shop, rows)
    with timed("first search after that"):
        await search(runtime, shop)
    importing, times = asyncio.create_task(learn(runtime, neighbour, rows)), []
    while not importing.done():
        times.append(await search(runtime, shop))
        await asyncio.sleep(0.02)
    await importing
    show_searches("search during a like import", times)


async def main(runtime):
    await runtime.embedder.embed([QUESTION])
    for size in map(int, sys.argv[1:] or (200, 2000)):
        await measure(runtime, size)


if __name__ == "__main__":
    run_on_a_new_database(main)
