"""/admin/copilot. An API key has an owner's rights here, and a thread of its own."""

from typing import Annotated
from uuid import UUID

from litestar import get, post
from litestar.params import FromPath, JSONBody
from msgspec import Meta, Struct

from deskbell.accounts.audit_log import NOT_AUDITED
from deskbell.api.request import ApiRequest
from deskbell.copilot import drafts, service
from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.queries import list_exchanges
from deskbell.copilot.schemas import CopilotExchange, CopilotPlan
from deskbell.database.pagination import Page

PLAN_PATH = "/copilot/plans/{plan_id:uuid}"


class CopilotMessageBody(Struct, frozen=True, forbid_unknown_fields=True):
    text: str
    client_id: Annotated[str, Meta(max_length=64)] = ""
    """Makes it safe to send the same text again."""


class ApprovePlanBody(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    version: int
    """Of the plan that was read."""
    fields: Annotated[dict[str, str], Meta(max_length=20)] = {}
    """Edits to a draft's texts. A list has one item on each line."""


class RefineDraftBody(ApprovePlanBody, frozen=True, kw_only=True):
    field: str
    wish: str = ""


def _build_caller(request: ApiRequest) -> CopilotCaller:
    return CopilotCaller(request.runtime, request.business, request.state.actor, "owner")


# Whatever a message writes is audited by its tool.
@post("/copilot/messages", summary="Ask the copilot", opt=NOT_AUDITED)
async def ask_copilot(request: ApiRequest, data: JSONBody[CopilotMessageBody]) -> CopilotExchange:
    return await service.answer_message(_build_caller(request), data.text, data.client_id)


@get("/copilot/messages", summary="This key's latest exchanges with the copilot, oldest first")
async def copilot_thread(request: ApiRequest) -> Page[CopilotExchange]:
    async with request.transaction() as tx:
        return Page(await list_exchanges(tx, request.state.actor), None)


@get(PLAN_PATH, summary="A plan or a draft, and how far it has got")
async def read_plan(request: ApiRequest, plan_id: FromPath[UUID]) -> CopilotPlan:
    return await service.get_plan(_build_caller(request), plan_id)


@post(f"{PLAN_PATH}/approve", summary="Approve a plan or a draft", status_code=200)
async def approve_plan(
    request: ApiRequest, plan_id: FromPath[UUID], data: JSONBody[ApprovePlanBody]
) -> CopilotPlan:
    return await service.approve_plan(_build_caller(request), plan_id, data.version, data.fields)


@post(f"{PLAN_PATH}/reject", summary="Discard or stop a plan", status_code=200)
async def reject_plan(request: ApiRequest, plan_id: FromPath[UUID]) -> CopilotPlan:
    return await service.reject_plan(_build_caller(request), plan_id)


@post(f"{PLAN_PATH}/refine", summary="Have a draft's field rewritten", status_code=200, opt=NOT_AUDITED)
async def refine_draft(
    request: ApiRequest, plan_id: FromPath[UUID], data: JSONBody[RefineDraftBody]
) -> CopilotPlan:
    return await drafts.refine_draft(
        _build_caller(request), plan_id, data.version, data.field, data.wish, data.fields
    )


HANDLERS = [ask_copilot, copilot_thread, read_plan, approve_plan, reject_plan, refine_draft]
