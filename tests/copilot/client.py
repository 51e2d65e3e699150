"""The copilot over its API, and what a scripted model answers it."""

import json
from uuid import UUID

from litestar import Response

from deskbell.copilot.jobs import RUN_PLAN
from tests.support.shop import USUAL, checked

MONDAY = "2027-03-08T08:00+01:00"
TEAM = {
    "staff": [{"key": "ana", "name": "Ana Silva"}, {"key": "ben", "name": "Ben"}],
    "services": [USUAL["services"][0], USUAL["services"][1] | {"staff": ["ana"]}],
}
REFUSED = "SELECT tool FROM tool_runs WHERE status = 'refused' AND decided_by IS NOT NULL"
SICK_DAY = "Ana is ill on Tuesday: move her appointments to whoever is free and tell the customers."


class Copilot:
    def __init__(self, shop):
        self.shop = shop

    async def ask(self, text, **more):
        return checked(await self.shop.admin("POST", "copilot/messages", {"text": text} | more))

    async def plan_for(self, text):
        exchange = await self.ask(text)
        assert len(exchange["plans"]) == 1, exchange
        return exchange["plans"][0]

    async def post(self, plan, verb, **body):
        path = f"copilot/plans/{plan['id']}/{verb}"
        return await self.shop.admin("POST", path, {"version": plan["version"]} | body)

    async def approve(self, plan, **body):
        return checked(await self.post(plan, "approve", **body))

    async def again(self, plan):
        return checked(await self.shop.admin("GET", f"copilot/plans/{plan['id']}"))

    async def work_on(self, plan):
        """One attempt of its job."""
        await RUN_PLAN.run(self.shop.runtime, self.shop.id, UUID(plan["id"]))
        return await self.again(plan)

    async def run(self, plan):
        await self.approve(plan)
        return await self.work_on(plan)

    async def tickets(self, *titles, **more):
        for title in titles:
            checked(await self.shop.admin("POST", "tickets", {"title": title} | more))

    async def ticket(self, reference):
        return checked(await self.shop.admin("GET", f"tickets/{reference}"))

    async def column(self, query):
        async with self.shop.transaction() as tx:
            return [row[0] for row in await tx.sql.fetch(query)]

    async def book(self, time, name, service="cut", staff="ana"):
        who = {"name": name, "staff": staff, "email": f"{name.lower()}@example.com"}
        return checked(await self.shop.book(f"2027-03-09T{time}:00+01:00", service, **who))["id"]

    async def who_has_whom(self):
        return {each["name"]: each["staff"] for each in await self.shop.items("bookings")}


def call(tool, **given):
    return {"tool": tool, "input": json.dumps(given)}


def says(action, *calls, text=""):
    return {"action": action, "text": text, "calls": list(calls)}


MET = says("reply", text="It is all there.")


def busy():
    return Response({"error": {"message": "Rate limit reached"}}, status_code=429)


def script(model, *replies):
    """In order. One call too many is refused."""
    waiting = list(replies)
    model.requests.clear()
    model.reply = lambda _: waiting.pop(0) if waiting else Response({}, status_code=400)


def statuses(plan):
    return [step["status"] for step in plan["steps"]]


def changes(step):
    return [(each["subject"], each["what"], each["after"]) for each in step["outcome"]["changes"]]
