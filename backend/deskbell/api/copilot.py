"""The copilot. A key has an owner's rights, and a thread of its own."""

from typing import Annotated
from uuid import UUID

from litestar import get, post
from litestar.params import FromPath, JSONBody
from msgspec import Meta, Struct

from deskbell.api.owners import business_of, transaction_for
from deskbell.copilot import answering, approving, drafts
from deskbell.copilot.caller import Caller
from deskbell.copilot.exchanges import Exchange
from deskbell.copilot.plans import Plan
from deskbell.copilot.storing import thread_of
from deskbell.infra.pages import Page
from deskbell.infra.web import Request, runtime_of
from deskbell.tenants.auditing import CHANGES_NOTHING

PLAN = "/copilot/plans/{plan_id:uuid}"


class CopilotMessage(Struct, frozen=True, forbid_unknown_fields=True):
    text: str
    client_id: Annotated[str, Meta(max_length=64)] = ""
    """Makes it safe to send the same text again."""


class PlanApproval(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    version: int
    """Of the plan that was read."""
    fields: Annotated[dict[str, str], Meta(max_length=20)] = {}
    """Edits to a draft's texts. A list has one item on each line."""


class Refinement(PlanApproval, frozen=True, kw_only=True):
    field: str
    wish: str = ""


def _caller(request: Request) -> Caller:
    return Caller(runtime_of(request), business_of(request), request.state.actor, "owner")


# Whatever a message writes is audited by its tool.
@post("/copilot/messages", summary="Ask the copilot", opt=CHANGES_NOTHING)
async def ask_copilot(request: Request, data: JSONBody[CopilotMessage]) -> Exchange:
    return await answering.answer(_caller(request), data.text, data.client_id)


@get("/copilot/messages", summary="This key's latest exchanges with the copilot, oldest first")
async def copilot_thread(request: Request) -> Page[Exchange]:
    async with transaction_for(request) as tx:
        return Page(await thread_of(tx, request.state.actor), None)


@get(PLAN, summary="A plan or a draft, and how far it has got")
async def read_plan(request: Request, plan_id: FromPath[UUID]) -> Plan:
    return await approving.get_plan(_caller(request), plan_id)


@post(f"{PLAN}/approve", summary="Approve a plan or a draft", status_code=200)
async def approve_plan(request: Request, plan_id: FromPath[UUID], data: JSONBody[PlanApproval]) -> Plan:
    return await approving.approve(_caller(request), plan_id, data.version, data.fields)


@post(f"{PLAN}/reject", summary="Discard or stop a plan", status_code=200)
async def reject_plan(request: Request, plan_id: FromPath[UUID]) -> Plan:
    return await approving.reject(_caller(request), plan_id)


@post(f"{PLAN}/refine", summary="Have a draft's field rewritten", status_code=200, opt=CHANGES_NOTHING)
async def refine_draft(request: Request, plan_id: FromPath[UUID], data: JSONBody[Refinement]) -> Plan:
    return await drafts.refine(_caller(request), plan_id, data.version, data.field, data.wish, data.fields)


HANDLERS = [ask_copilot, copilot_thread, read_plan, approve_plan, reject_plan, refine_draft]
