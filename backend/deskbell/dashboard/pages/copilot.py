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
from deskbell.copilot.schemas import CopilotPlan
from deskbell.copilot.tools.base import ChangeLine
from deskbell.dashboard.rendering import redirect
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra.validation import parse_fields

PLAN_PATH = "/plans/{plan_id:uuid}"


class _AbsenceForm(Struct, frozen=True):
    staff: str
    day: date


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
        has_model=_caller(request).has_llm,
        longest=service.MAX_MESSAGE_LENGTH,
        editable_fields=drafts.editable_fields,
        by_subject=_group_by_subject,
        beside_fields=_omit_shown_changes,
        people={each.key: each.name for each in request.business.calendars if each.person},
    )


# Whatever a message writes is audited by its tool.
@post("/messages", opt=NOT_AUDITED)
async def send(request: DashboardRequest) -> Response[str]:
    await service.answer_message(
        _caller(request), await request.field("text"), await request.field("client_id")
    )
    return request.refresh(request.link("copilot"))


@post("/sick-day", opt=NOT_AUDITED)
async def sick_day(request: DashboardRequest) -> Response[str]:
    absence = parse_fields(await request.fields("staff", "day"), _AbsenceForm)
    await service.report_absence(_caller(request), absence.staff, absence.day)
    return request.refresh(request.link("copilot"))


@post("/clear", summary="Clear own copilot thread")
async def clear(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        await clear_thread(tx, request.author)
    return request.refresh(request.link("copilot"))


async def _read_draft_fields(request: DashboardRequest, plan: CopilotPlan, prefix: str) -> dict[str, str]:
    names = [each.name for each in drafts.editable_fields(plan.steps[0])] if plan.kind == "draft" else []
    given = await request.fields(*(prefix + name for name in names))
    return {name.removeprefix(prefix): text for name, text in given.items()}


@post(f"{PLAN_PATH}/approve", summary="Approve a plan or a draft")
async def approve(
    request: DashboardRequest, plan_id: FromPath[UUID], version: FromQuery[int]
) -> Response[str]:
    """A draft's Refine buttons come here too, as they share its form."""
    caller = _caller(request)
    plan = await service.get_plan(caller, plan_id)
    edits = await _read_draft_fields(request, plan, "field-")
    if pressed := await request.field("refine"):
        # Enter presses the form's first button, whichever field it was typed in.
        wishes = {
            name: wish for name, wish in (await _read_draft_fields(request, plan, "wish-")).items() if wish
        }
        name = pressed if pressed in wishes else next(iter(wishes), pressed)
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
