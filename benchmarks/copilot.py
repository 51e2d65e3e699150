"""Model calls and prompt size on each of the copilot's paths: python benchmarks/copilot.py.

The model is the tests' scripted one, on loopback behind the real client. So this measures what Deskbell
sends, and says nothing of how well a model plans. Without slimming, results reach it whole.
"""

import dataclasses
import json
import sys
from itertools import count
from pathlib import Path
from unittest.mock import patch

from msgspec.structs import replace
from serving import run_on_a_new_database

from deskbell.business_settings.business_file import read_blueprint
from deskbell.business_settings.service import apply_blueprint
from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.jobs import RUN_PLAN
from deskbell.copilot.prompts import truncate_result
from deskbell.copilot.service import answer_message, approve_plan, get_plan
from deskbell.infra.codec import to_plain
from deskbell.infra.yaml_file import YamlFile
from deskbell.tenants.service import get_business
from deskbell.tickets.schemas import NewTicket
from deskbell.tickets.service import create_ticket

sys.path.append(str(Path(__file__).parents[1]))
from tests.copilot.client import MET, TEAM, call, says, script
from tests.support.llm import FakeModel, serving_model
from tests.support.shop import USUAL

TICKETS = 30
STORY = "I was charged twice for my visit, wrote to you about it, and have heard nothing since. " * 12
CRITERIA = {"criteria": ["Every customer has their money"]}
GROUPING = says(
    "plan",
    call("search_tickets", query="refund"),
    call("create_ticket", title="Refunds", children="$step1.result.ids"),
    call("write_criteria", ticket="$step2.result.id"),
    text="Group the refund complaints",
)
# Each path's messages, and the model's answers to them.
PATHS = {
    "Common commands (five)": (
        [
            "Show T-12",
            "list escalated tickets",
            "set T-4 to P1",
            "what's on tomorrow?",
            "any duplicates of T-9?",
        ],
        [],
    ),
    "Sick-day plan": (["Ana is ill tomorrow"], []),
    "Other one step": (
        ["the fourth ticket is urgent"],
        [says("run", call("update_ticket", ticket="T-4", priority="P1"))],
    ),
    "Plan, run and checked": (
        ["Group the refund complaints and write what done looks like"],
        [GROUPING, CRITERIA, MET],
    ),
    "Conversation, three rounds": (
        ["which complaint is the worst?"],
        [says("look", call("list_tickets")), says("look", call("view_ticket", ticket="T-2")), MET],
    ),
}
_numbers = count()


async def new_owner(runtime):
    settings = USUAL | TEAM | {"slug": f"shop-{next(_numbers)}", "owner_email": "owner@example.com"}
    blueprint = read_blueprint(YamlFile("shop.yaml", json.dumps(settings).encode()), Path())
    business = await get_business(runtime.database, await apply_blueprint(runtime.database, blueprint))
    async with runtime.database.transaction(business.id) as tx:
        for number in range(TICKETS):
            await create_ticket(tx, NewTicket(f"Refund for order {number}", STORY))
    return CopilotCaller(runtime, business, "owner@example.com", "owner")


async def walk(runtime, model, messages, replies):
    """The calls made, and the characters in all of their prompts."""
    caller = await new_owner(runtime)
    script(model, *replies)
    for message in messages:
        exchange = await answer_message(caller, message)
        assert exchange.path != "none", exchange.text
        for plan in exchange.plans:
            await approve_plan(caller, plan.id, plan.version, {})
            await RUN_PLAN.run(runtime, caller.business.id, plan.id)
            assert (await get_plan(caller, plan.id)).status == "done"
    sent = sum(len(message["content"]) for request in model.requests for message in request["messages"])
    return len(model.requests), sent


async def main(runtime):
    model = FakeModel()
    async with serving_model(model) as url:
        runtime = dataclasses.replace(
            runtime, settings=replace(runtime.settings, model_url=url, main_model="fake")
        )
        print(f"{'Characters of prompt':28}{'calls':>6}{'slimmed':>10}{'whole':>10}")
        for name, path in PATHS.items():
            sizes = []
            for shown in (truncate_result, to_plain):
                with patch("deskbell.copilot.prompts.truncate_result", shown):
                    calls, size = await walk(runtime, model, *path)
                sizes.append(size)
            print(f"{name:28}{calls:6}{sizes[0]:10,}{sizes[1]:10,}")


if __name__ == "__main__":
    run_on_a_new_database(main)
