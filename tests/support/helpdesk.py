"""A software company with a runbook, and its product on loopback."""

import asyncio
import json
import time
import uuid
from datetime import UTC, datetime

import jwt
import pytest
from litestar import Litestar, Request, Response, post
from standardwebhooks import Webhook

from deskbell.helpdesk.settings_store import PRODUCT_SECRET
from deskbell.helpdesk.tool_runs import decide_approval
from deskbell.tenants.secrets import ensure_signing_secret
from deskbell.tenants.visitor_identity import IDENTITY_SECRET
from deskbell.tools.queries import list_tool_runs
from tests.support.knowledge import Knowledge
from tests.support.servers import serving
from tests.support.shop import Reply, Visitor, checked

FAILED_EXPORT = "My export EX-7 failed with error EXP-504"
BLANK_CHARTS = {
    "title": "Charts are blank",
    "kind": "known_issue",
    "symptoms": "The charts on the dashboard are blank or empty.",
    "cause": "An ad blocker stops them from loading.",
    "remedy": "1. Turn off your ad blocker for this site.\n2. Reload the page.",
    "verification": "The charts appear.",
    "category": "dashboards",
}


def helpdesk_at(address):
    export = {"export_id": "text"}
    steps = [
        {"key": "which", "ask": "Which export is it?", "save_as": "export_id", "like": "EX-1042"},
        {
            "key": "status",
            "tool": "export_status",
            "branches": [{"when": {"state": "too_large"}, "next": "narrow"}],
        },
        {"key": "retry", "tool": "retry_export"},
        {
            "key": "check",
            "verify": "{export_id} completes.",
            "event": "export.completed",
            "expect": {"export_id": "{export_id}"},
        },
        {
            "key": "narrow",
            "instruct": "Export a shorter period.",
            "steps": ["Choose one month.", "Press Export."],
        },
        {"key": "give-up", "escalate": "Run {export_id} by hand."},
    ]
    tool = {"url": address, "input": export, "seconds": 5}
    return {
        "products": [{"key": "reports", "name": "Reports"}],
        "tools": [
            tool
            | {
                "key": "export_status",
                "name": "Check the export",
                "risk": "low",
                "output": {"state": "text"},
            },
            tool
            | {
                "key": "retry_export",
                "name": "Run the export again",
                "risk": "high",
                "products": ["reports"],
            },
        ],
        "runbooks": [
            {"key": "export", "name": "An export timed out", "error_codes": ["EXP-504"], "steps": steps}
        ],
    }


class Company:
    """A shop, with `calls` to its product and the `replies` that the product gives, by tool."""

    def __init__(self, shop, run_jobs):
        self.shop, self.run_jobs, self.calls = shop, run_jobs, []
        self.replies = {"export_status": {"state": "failed"}, "retry_export": {}}
        self.released = asyncio.Event()
        """Clear it to keep the product from answering."""
        self.released.set()

    async def secret(self, name):
        async with self.shop.transaction() as tx:
            return await ensure_signing_secret(tx, self.shop.runtime.settings, name)

    async def token(self, customer="c-1", seconds=3600, **claims):
        claims = {"sub": customer, "exp": int(time.time()) + seconds} | claims
        return jwt.encode(claims, await self.secret(IDENTITY_SECRET))

    async def visitor(self, customer="c-1", mode="agent"):
        token = customer and await self.token(customer, name="Mia Roy", email="mia@example.com")
        headers = {"X-Deskbell-Identity": token} if token else {}
        opening = await self.shop.http.post(f"{self.shop.base}/conversations", headers=headers)
        visitor = Visitor(self.shop, checked(opening))
        visitor.headers |= headers
        checked(await visitor.request("PUT", "/mode", json={"mode": mode}))
        return visitor

    async def case(self, problem=FAILED_EXPORT, **who):
        visitor = await self.visitor(**who)
        await visitor.tap("get_help")
        await visitor.say(problem)
        return visitor

    async def news(self, visitor, **options):
        """Runs the jobs that are due, and returns what the visitor has been told since."""
        await self.run_jobs(**options)
        turn = checked(await visitor.request("GET"))
        visitor.last = Reply(turn | {"messages": turn["messages"][int(visitor.last.last_id) :]})
        return visitor.last

    async def reach_approval(self):
        await self.news(visitor := await self.case())
        await visitor.tap("case:go")
        return visitor

    async def reach_verification(self):
        visitor = await self.reach_approval()
        await self.decide(approve=True)
        await self.news(visitor)
        return visitor

    async def runs(self, status=None):
        async with self.shop.transaction() as tx:
            return (await list_tool_runs(tx, status)).items

    async def decide(self, approve):
        (run,) = await self.runs("awaiting_approval")
        async with self.shop.transaction() as tx:
            await decide_approval(tx, run.id, "ana@example.com", approve=approve)

    async def send_event(self, secret=None, **changes):
        event = {"type": "export.completed", "customer_id": "c-1", "data": {"export_id": "EX-7"}} | changes
        body, key, now = json.dumps(event), uuid.uuid4().hex, datetime.now(UTC)
        signature = Webhook(secret or await self.secret(PRODUCT_SECRET)).sign(key, now, body)
        headers = {
            "webhook-id": key,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": signature,
        }
        return await self.shop.http.post(f"{self.shop.base}/events", content=body, headers=headers)

    async def outcomes(self):
        async with self.shop.transaction() as tx:
            return [
                tuple(row) for row in await tx.sql.fetch("SELECT outcome, evidence FROM cases ORDER BY id")
            ]

    async def reasons(self):
        async with self.shop.transaction() as tx:
            return [row[0] for row in await tx.sql.fetch("SELECT reason FROM escalations ORDER BY id")]

    async def change(self, **parts):
        await self.shop.change(helpdesk=self.shop.settings["helpdesk"] | parts)


@pytest.fixture
async def company(shop, configure, run_jobs):
    company = Company(shop, run_jobs)

    @post("/", status_code=200)
    async def product(request: Request) -> Response:
        call = Webhook(await company.secret(PRODUCT_SECRET)).verify(
            await request.body(), dict(request.headers)
        )
        company.calls.append(call)
        await company.released.wait()
        reply = company.replies[call["tool"]]
        return reply if isinstance(reply, Response) else Response(reply)

    async with serving(Litestar([product], openapi_config=None, logging_config=None)) as address:
        configure(allowed_networks="127.0.0.1/32")
        await shop.change(helpdesk=helpdesk_at(address))
        await Knowledge(shop).add(**BLANK_CHARTS)
        yield company
        company.released.set()
