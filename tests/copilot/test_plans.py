import asyncio
import signal
import sys
from datetime import date, timedelta
from pathlib import Path

import pytest

from deskbell.copilot import queries
from tests.copilot.client import MET, busy, call, changes, says, script, statuses

COMMENTS = "SELECT text FROM comments ORDER BY created_at"


def comment(ticket, text):
    return call("comment_on_ticket", ticket=ticket, text=text)


async def planned(copilot, model, *calls, then=(MET,)):
    script(model, says("plan", *calls, text="Tidy up"), *then)
    return await copilot.plan_for("tidy up the tickets for me")


async def test_a_step_gets_the_ticket_that_an_earlier_one_really_made(copilot, model, run_jobs):
    steps = (
        call("create_ticket", title="Repaint"),
        comment("$step1.result.id", "Blue"),
        call("view_ticket", ticket="$step1.result.id"),
    )
    plan = await planned(copilot, model, *steps)
    assert changes(plan["steps"][1])[0][0].startswith("T-1")
    assert await copilot.shop.items("tickets") == []
    await copilot.tickets("A stranger takes that number")

    await copilot.approve(plan)
    await run_jobs()

    done = await copilot.again(plan)
    assert (done["status"], done["verdict"]["met"]) == ("done", True)
    assert done["steps"][2]["outcome"]["data"]["id"] == "T-2"
    assert [len((await copilot.ticket(each))["comments"]) for each in ("T-1", "T-2")] == [0, 1]


async def test_an_unsound_plan_is_never_shown(copilot, model):
    forward = says("plan", comment("$step2.result.id", "Blue"), call("create_ticket", title="Repaint"))
    script(model, says("plan", *[call("list_tickets")] * 11), forward)

    exchange = await copilot.ask("tidy up the tickets for me")

    assert "this one has 11" in model.requests[1]["messages"][-1]["content"]
    assert exchange["plans"] == [] and "does not come before it" in exchange["text"]


async def test_an_empty_search_voids_the_steps_that_need_it(copilot, model):
    await copilot.tickets("Parking sign is missing")
    plan = await planned(
        copilot,
        model,
        call("list_tickets", priority="P1"),
        call("clone_ticket", ticket="$step1.result.ids.0"),
        comment("$step2.result.id", "A copy"),
        comment("T-1", "Looked for urgent ones"),
    )
    assert statuses(plan) == ["done", "void", "void", "waiting"]
    assert statuses(await copilot.run(plan)) == ["done", "void", "void", "done"]
    assert await copilot.column(COMMENTS) == ["Looked for urgent ones"]


async def test_a_429_is_waited_out_and_nothing_is_planned_again(copilot, model, run_jobs, no_pauses):
    await copilot.tickets("Parking sign is missing")
    steps = call("write_criteria", ticket="T-1"), comment("T-1", "Criteria written")
    plan = await planned(
        copilot, model, *steps, then=(busy(), {"criteria": ["A sign is up"]}, *[busy()] * 2, MET)
    )
    assert len(model.requests) == 3 and model.requests[1] == model.requests[2]

    await copilot.approve(plan)
    await run_jobs()

    assert (await copilot.again(plan))["verdict"]["met"]
    assert len(model.requests) == 6 and model.requests[3] == model.requests[5]


async def test_a_longer_outage_is_left_to_the_jobs_back_off(copilot, model, run_jobs, monkeypatch):
    monkeypatch.setattr("deskbell.copilot.retry.RETRY_DELAYS", ())
    await copilot.tickets("Parking sign is missing")
    plan = await planned(copilot, model, comment("T-1", "One"), comment("T-1", "Two"), then=(busy(), MET))
    await copilot.approve(plan)

    await run_jobs()
    assert (await copilot.again(plan))["status"] == "checking"
    await run_jobs(retries_too=True)

    assert (await copilot.again(plan))["verdict"]["met"]
    assert await copilot.column(COMMENTS) == ["One", "Two"]


async def test_a_lasting_failure_is_replanned_and_approved_again(salon, model):
    kim = await salon.book("09:00", "Kim")

    def move(time):
        return call("move_booking", booking=kim, day="2027-03-09", time=time)

    plan = await planned(salon, model, move("14:00"), then=(says("plan", move("15:00")), MET))
    await salon.book("14:00", "Lea")

    revised = await salon.run(plan)

    assert "Ana Silva has Lea from 14:00 to 14:30." in model.requests[1]["messages"][-1]["content"]
    assert (revised["status"], changes(revised["steps"][0])[0][2]) == ("proposed", "Tue 9 Mar, 15:00")
    assert (await salon.shop.items("bookings"))[0]["start"] == "2027-03-09T09:00:00+01:00"
    assert (await salon.post(plan, "approve")).status_code == 409
    assert (await salon.run(revised))["status"] == "done"
    assert (await salon.shop.items("bookings"))[1]["start"] == "2027-03-09T15:00:00+01:00"


async def test_a_failure_with_no_other_way_stops_the_plan(salon, model):
    kim = await salon.book("09:00", "Kim")
    steps = call("cancel_booking", booking=kim), call("create_ticket", title="Call Kim")
    plan = await planned(salon, model, *steps, then=[says("reply", text="No other way.")])
    await salon.shop.admin("POST", f"bookings/{kim}/cancel")

    stopped = await salon.run(plan)

    assert (stopped["status"], statuses(stopped)) == ("stopped", ["failed", "waiting"])
    assert await salon.shop.items("tickets") == []


async def test_steps_that_all_succeed_may_miss_the_goal(copilot, model):
    await copilot.tickets("Parking sign is missing")
    steps = call("list_tickets"), call("bulk_update_tickets", tickets="$step1.result.ids", priority="P1")
    missing = says("plan", call("update_ticket", ticket="T-2", priority="P1"), text="T-2 is not P1.")
    plan = await planned(copilot, model, *steps, then=[missing])
    await copilot.tickets("Filed after the preview")

    done = await copilot.run(plan)

    assert "Filed after the preview" in model.requests[1]["messages"][-1]["content"]
    assert (statuses(done), done["verdict"]["met"]) == (["done", "done"], False)
    (exchange,) = await copilot.shop.items("copilot/messages")
    assert [each["status"] for each in exchange["plans"]] == ["done", "proposed"]
    assert (await copilot.ticket("T-2"))["priority"] != "P1"


@pytest.fixture
async def three_writes(copilot, model):
    await copilot.tickets("First", "Second")
    steps = comment("T-1", "One"), call("update_ticket", ticket="T-2", priority="P1"), comment("T-1", "Two")
    plan = await planned(copilot, model, *steps, then=(MET, MET))
    await copilot.approve(plan)
    return plan


@pytest.mark.slow
async def test_a_kill_in_mid_plan_repeats_no_write(run_jobs, copilot, three_writes, runtime, data_dir):
    program = Path(__file__).with_name("dying_worker.py")
    worker = await asyncio.create_subprocess_exec(sys.executable, program, data_dir, runtime.database.url)
    assert await worker.wait() == -signal.SIGKILL
    assert statuses(await copilot.again(three_writes)) == ["done", "done", "waiting"]

    await runtime.database.fetch_global_row("UPDATE pgqueuer SET heartbeat = heartbeat - interval '1 minute'")
    await run_jobs()

    assert (await copilot.again(three_writes))["status"] == "done"
    assert await copilot.column(COMMENTS) == ["One", "Two"]
    assert len(await copilot.column("SELECT id FROM tool_runs")) == 3


async def test_two_workers_on_one_plan_repeat_no_write(copilot, three_writes):
    await asyncio.gather(*(copilot.work_on(three_writes) for _ in range(2)))
    assert (await copilot.again(three_writes))["status"] == "done"
    assert await copilot.column(COMMENTS) == ["One", "Two"]


async def test_a_change_in_mid_plan_needs_approval_for_the_rest(copilot, three_writes, monkeypatch):
    save_plan = queries.save_plan

    async def meddle_then_save(tx, plan):
        if plan.steps[0].status == "done":
            monkeypatch.setattr("deskbell.copilot.plans.runner.save_plan", save_plan)
            await copilot.shop.admin("PATCH", "tickets/T-2", {"priority": "P4"})
        return await save_plan(tx, plan)

    monkeypatch.setattr("deskbell.copilot.plans.runner.save_plan", meddle_then_save)

    paused = await copilot.work_on(three_writes)

    assert (paused["status"], statuses(paused)) == ("proposed", ["done", "waiting", "waiting"])
    assert (
        (await copilot.ticket("T-2"))["priority"]
        == paused["steps"][1]["outcome"]["changes"][0]["before"]
        == "P4"
    )
    assert (await copilot.run(paused))["status"] == "done"
    assert await copilot.column(COMMENTS) == ["One", "Two"]


async def test_a_plan_that_is_discarded_before_its_job_runs_does_nothing(copilot, three_writes):
    await copilot.post(three_writes, "reject")
    assert (await copilot.work_on(three_writes))["status"] == "rejected"
    assert await copilot.column(COMMENTS) == []


async def test_refund_complaints_are_grouped_and_the_oldest_is_left_out(copilot, model, colleague, run_jobs):
    ben = (await colleague(copilot.shop, "staff")).user
    await copilot.column(
        f"UPDATE users SET email = 'ben@{copilot.shop.slug}.example.com' WHERE id = '{ben.id}' RETURNING 1"
    )
    await copilot.tickets(
        "Refund for my colour", "Parking sign is missing", "Refund never came", "I want a refund"
    )
    criteria = {"criteria": ["Every customer has their money"]}

    def grouping(children):
        return says(
            "plan",
            call("search_tickets", query="refund", since=str(date.today() - timedelta(days=6))),
            call("create_ticket", title="This week's refunds", children=children),
            call("write_criteria", ticket="$step2.result.id"),
            call("assign_ticket", ticket="$step2.result.id", assignee="Ben"),
            text="Group the refund complaints",
        )

    script(model, grouping("$step1.result.ids"), criteria, grouping(["T-3", "T-4"]), criteria, MET)
    first = await copilot.plan_for(
        "Group this week's refund complaints under one new ticket, write what done looks like, "
        "and hand it to Ben"
    )
    assert "Refund for my colour" in str(changes(first["steps"][1]))
    assert "Every customer has their money" in str(changes(first["steps"][2]))
    second = await copilot.plan_for("leave out the oldest, she has been refunded")
    told = str(model.requests[2]["messages"])
    assert "Refund for my colour" in told and "Every customer has" in told and "T-5" not in told
    assert "Refund for my colour" not in str(changes(second["steps"][1]))
    assert (await copilot.post(first, "approve")).status_code == 409

    await copilot.approve(second)
    await run_jobs()

    assert (await copilot.again(second))["verdict"]["met"]
    parent = (await copilot.ask("show T-5"))["results"][0]["data"]
    assert parent["children"] == ["T-3", "T-4"]
    assert "Every customer has their money" in str(parent["criteria"]) and "ben@" in str(parent["assignee"])
