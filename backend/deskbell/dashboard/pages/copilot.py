"""The copilot: one thread for each user."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery
from msgspec import Struct

from deskbell.accounts.audit_log import NOT_AUDITED, set_audit_details
from deskbell.copilot import drafts, service
from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.queries import clear_thread, list_exchanges
from deskbell.copilot.tools.base import ChangeLine
from deskbell.dashboard.forms import Form, MessageForm
from deskbell.dashboard.rendering import redirect
from deskbell.dashboard.request import DashboardRequest

PLAN_PATH = "/plans/{plan_id:uuid}"


class AbsenceForm(Struct):
    staff: str
    day: date


class DraftFieldRow(Struct):
    name: str
    text: str = ""
    wish: str = ""
    """How the LLM should change the text."""


class DraftForm(Struct):
    fields: tuple[DraftFieldRow, ...] = ()
    refine: str = ""
    """The name of the field whose Rewrite button was pressed."""


def _caller(request: DashboardRequest) -> CopilotCaller:
    return CopilotCaller(request.runtime, request.business, request.author, request.role)


def _group_by_subject(changes: Sequence[ChangeLine]) -> list[tuple[str, list[ChangeLine]]]:
    return [(subject, list(own)) for subject, own in groupby(changes, lambda change: change.subject)]


def _omit_shown_changes(
    changes: Sequence[ChangeLine], fields: Sequence[drafts.DraftField]
) -> list[ChangeLine]:
    """New text that stands in its own field of the card is not said twice."""
    shown = {(each.title, each.text) for each in fields}
    return [change for change in changes if change.before or (change.what, change.after) not in shown]


@get("/")
async def copilot_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        thread = await list_exchanges(tx, request.author)
    return await request.render(
        "copilot/page.html",
        thread=thread,
        has_llm=_caller(request).has_llm,
        max_length=service.MAX_MESSAGE_LENGTH,
        editable_fields=drafts.editable_fields,
        by_subject=_group_by_subject,
        beside_fields=_omit_shown_changes,
        people={each.key: each.name for each in request.business.calendars if each.person},
    )


# Whatever a message writes is audited by its tool.
@post("/messages", opt=NOT_AUDITED)
async def send(request: DashboardRequest, form: Form[MessageForm]) -> Response[str]:
    await service.answer_message(_caller(request), form.text, form.client_id)
    return request.refresh(request.link("copilot"))


@post("/sick-day", opt=NOT_AUDITED)
async def sick_day(request: DashboardRequest, form: Form[AbsenceForm]) -> Response[str]:
    await service.report_absence(_caller(request), form.staff, form.day)
    return request.refresh(request.link("copilot"))


@post("/clear", summary="Clear own copilot thread")
async def clear(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        await clear_thread(tx, request.author)
    return request.refresh(request.link("copilot"))


@post(f"{PLAN_PATH}/approve", summary="Approve a plan or a draft")
async def approve(
    request: DashboardRequest, plan_id: FromPath[UUID], version: FromQuery[int], form: Form[DraftForm]
) -> Response[str]:
    """A draft's Refine buttons come here too, as they share its form."""
    caller = _caller(request)
    plan = await service.get_plan(caller, plan_id)
    editable = {each.name for each in drafts.editable_fields(plan.steps[0])} if plan.kind == "draft" else ()
    rows = [row for row in form.fields if row.name in editable]
    edits = {row.name: row.text for row in rows}
    if form.refine:
        # Enter presses the form's first button, whichever field it was typed in.
        wishes = {row.name: row.wish for row in rows if row.wish}
        name = form.refine if form.refine in wishes else next(iter(wishes), form.refine)
        await drafts.refine_draft(caller, plan_id, version, name, wishes.get(name, ""), edits)
        set_audit_details(request, "Refine a draft")
    else:
        await service.approve_plan(caller, plan_id, version, edits)
    return redirect(request, request.link("copilot")) if edits else request.refresh(request.link("copilot"))


@post(f"{PLAN_PATH}/reject", summary="Discard or stop a plan")
async def reject(request: DashboardRequest, plan_id: FromPath[UUID]) -> Response[str]:
    await service.reject_plan(_caller(request), plan_id)
    return request.refresh(request.link("copilot"))


router = Router("/copilot", route_handlers=[copilot_page, send, sick_day, clear, approve, reject])
