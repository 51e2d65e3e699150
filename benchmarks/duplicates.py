"""How long finding tickets takes: python benchmarks/duplicates.py [TICKETS | FILE].

Tickets are random words, and their vectors are random too: a scan costs the same whatever they hold.
The times are of the copilot's tools, with embedding the query.

Given a JSON Lines file instead, whose rows each have `questions` that mean the same,
it scores the judging of pairs.
"""

import asyncio
import itertools
import json
import random
import sys
import time
from datetime import timedelta
from pathlib import Path

import numpy as np
from importing import WORDS, show_searches
from serving import open_business, run_on_a_new_database

from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.tool_calls import parse_call, run_read
from deskbell.tenants.service import get_business
from deskbell.tickets.search import MIN_DUPLICATE_SIMILARITY, duplicate_score

AT_ONCE = 1000
ANALYSED_WITHIN = 70
"""Seconds, for autovacuum. A real table grows slowly enough to keep its statistics."""
TICKETS = """
    INSERT INTO tickets (tenant_id, id, created_at, updated_at, number, origin, title, description, status,
                         priority, public, resolution, embedded_with)
    SELECT $1, gen_random_uuid(), now() - number * interval '5 minutes', now(), number, 'staff',
           left(text, 40), text, 'open', 'P3', false, '', $2
    FROM unnest($3::text[]) WITH ORDINALITY AS made (text, place), CAST(place + $4 AS int) number
"""
VECTORS = """
    WITH made AS MATERIALIZED (
        SELECT text::halfvec AS vector, place FROM unnest($1::text[]) WITH ORDINALITY AS given (text, place)
    )
    INSERT INTO ticket_vectors
    SELECT tenant_id, id, embedded_with, vector FROM tickets JOIN made ON place = 1 + number % 500
"""


async def score_pairs(runtime, file):
    rows = map(json.loads, file.read_text().splitlines())
    groups, texts = zip(
        *((n, text) for n, row in enumerate(rows) for text in row["questions"][:5]), strict=True
    )
    vectors = await runtime.embedder.embed(texts)
    pairs = list(itertools.combinations(range(len(texts)), 2))
    same = {(a, b) for a, b in pairs if groups[a] == groups[b]}
    found = {
        (a, b)
        for a, b in pairs
        if duplicate_score(vectors[a] @ vectors[b], texts[a], texts[b]) >= MIN_DUPLICATE_SIMILARITY
    }
    right = len(same & found)
    print(f"{len(texts)} texts: precision {right / len(found):.0%}, recall {right / len(same):.0%}")


async def measure(runtime, size):
    chance = random.Random(1)
    tenant_id = await open_business(runtime, "shop")
    texts = [" ".join(chance.choices(WORDS, k=40)) for _ in range(size)]
    width = (await runtime.embedder.embed(["ticket"])).shape[1]
    vectors = np.random.default_rng(1).normal(size=(500, width)) / width**0.5
    for done in range(0, size, AT_ONCE):
        async with runtime.database.transaction(tenant_id) as tx:
            batch = texts[done : done + AT_ONCE]
            await tx.sql.execute(TICKETS, tenant_id, runtime.settings.embedding_model, batch, done)
    await asyncio.sleep(ANALYSED_WITHIN)
    async with runtime.database.transaction(tenant_id) as tx:
        await tx.sql.execute(VECTORS, [str(each.round(4).tolist()) for each in vectors])
    caller = CopilotCaller(
        runtime, await get_business(runtime.database, tenant_id), "owner@example.com", "owner"
    )
    week = str(caller.today - timedelta(days=7))
    await asyncio.sleep(ANALYSED_WITHIN)
    print(f"{size:,} tickets")
    for label, tool, given in (
        ("duplicates", "find_duplicates", lambda n: {"ticket": f"T-{n + 1}"}),
        ("search, one week", "search_tickets", lambda n: {"query": f"lost coat {n}", "since": week}),
        ("search, no word found", "search_tickets", lambda n: {"query": f"lost coat {n}"}),
        ("list by an unused label", "list_tickets", lambda n: {"label": str(n)}),
    ):
        times = []
        for number in range(20):
            start = time.perf_counter()
            await run_read(caller, parse_call(tool, given(number)))
            times.append(1000 * (time.perf_counter() - start))
        show_searches(label, times)


async def main(runtime):
    given = sys.argv[1] if sys.argv[1:] else "100000"
    await (measure(runtime, int(given)) if given.isdigit() else score_pairs(runtime, Path(given)))


if __name__ == "__main__":
    run_on_a_new_database(main)
