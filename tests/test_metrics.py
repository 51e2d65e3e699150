import asyncio

import asyncpg
from prometheus_client.parser import text_string_to_metric_families

from deskbell import metrics
from tests.support.knowledge import PARKING, Knowledge

TOKEN = "a token for the scraper"


async def scrape(http):
    text = (await http.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})).text
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return {" ".join([each.name, *each.labels.values()]): each.value for each in samples}


async def test_both_funnels_are_counted_and_not_public(company, http, configure):
    assert (await http.get("/metrics")).status_code == 404
    configure(metrics_token=TOKEN)
    assert (await http.get("/metrics", headers={"Authorization": "Bearer no"})).status_code == 404
    before = await scrape(http)
    visitor = await company.case("the charts on my dashboard are blank")
    await visitor.say("that worked", "When are you open?")
    await visitor.reach_confirm()
    await visitor.tap("confirm", "human")
    counted = {name: value - before.get(name, 0) for name, value in (await scrape(http)).items()}
    once = [
        *("questions_total fact", "cases_started_total help", "agent_questions_total fix"),
        *("tool_calls_total retry_kb", "cases_ended_total resolved_by_agent", "fixes_total said_so"),
        *("flows_started_total", "flow_steps_total contact", "bookings_total", "escalations_total asked"),
    ]
    assert {name: counted.get(f"deskbell_{name}") for name in once} == dict.fromkeys(once, 1)


async def test_an_answer_counts_as_resolved_once_however_often_it_is_rated_so(shop, visitor, http, configure):
    runtime = configure(metrics_token=TOKEN)
    await runtime.database.fetch_global_row("INSERT INTO counters VALUES ('of_a_newer_version', '', 1)")
    await Knowledge(shop).learn(PARKING)
    before, answer = await scrape(http), (await visitor.say("is there somewhere to park my car")).last_id
    for rating in ("up", "up", "down"):
        rated = await visitor.request("PUT", f"/messages/{answer}/feedback", json={"rating": rating})
        assert rated.is_success
    after, names = await scrape(http), ["deskbell_ratings_total up", "deskbell_ratings_total down"]
    assert [after[name] - before.get(name, 0) for name in names] == [1, 1]


async def test_counts_are_saved_again_after_a_failure(runtime, monkeypatch):
    stop, failures = asyncio.Event(), [asyncpg.DiskFullError()]

    async def save_more(_):
        if failures:
            raise failures.pop()
        stop.set()

    monkeypatch.setattr("deskbell.metrics.SAVE_INTERVAL_SECONDS", 0)
    await metrics.save_counts_periodically(runtime.database, stop, save_more)
    assert stop.is_set()
