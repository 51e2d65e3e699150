"""The copilot: one thread for each person."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery
from msgspec import Struct

from deskbell.copilot import answering, approving, drafts
from deskbell.copilot.caller import Caller
from deskbell.copilot.plans import Plan
from deskbell.copilot.results import Change
from deskbell.copilot.storing import clear_thread, thread_of
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.rendering import go_to
from deskbell.infra.forms import read_fields
from deskbell.tenants.auditing import CHANGES_NOTHING, audit_as

PLAN = "/plans/{plan_id:uuid}"


class _Absence(Struct, frozen=True):
    staff: str
    day: date


def _caller(request: OfficeRequest) -> Caller:
    return Caller(request.runtime, request.business, request.author, request.role)


def _by_subject(changes: Sequence[Change]) -> list[tuple[str, list[Change]]]:
    return [(subject, list(own)) for subject, own in groupby(changes, lambda change: change.subject)]


def _beside_fields(changes: Sequence[Change], fields: Sequence[drafts.DraftField]) -> list[Change]:
    """New text that stands in its own field of the card is not said twice."""
    shown = {(each.title, each.text) for each in fields}
    return [change for change in changes if change.before or (change.what, change.after) not in shown]


@get("/")
async def copilot(request: OfficeRequest) -> Response[str]:
    async with request.transaction() as tx:
        thread = await thread_of(tx, request.author)
    return await request.page(
        "copilot/page.html",
        thread=thread,
        has_model=_caller(request).has_model,
        longest=answering.LONGEST_MESSAGE,
        editable_fields=drafts.editable_fields,
        by_subject=_by_subject,
        beside_fields=_beside_fields,
        people={each.key: each.name for each in request.business.calendars if each.person},
    )


# Whatever a message writes is audited by its tool.
@post("/messages", opt=CHANGES_NOTHING)
async def send(request: OfficeRequest) -> Response[str]:
    await answering.answer(_caller(request), await request.field("text"), await request.field("client_id"))
    return request.stay(request.link("copilot"))


@post("/sick-day", opt=CHANGES_NOTHING)
async def sick_day(request: OfficeRequest) -> Response[str]:
    absence = read_fields(await request.fields("staff", "day"), _Absence)
    await answering.report_absence(_caller(request), absence.staff, absence.day)
    return request.stay(request.link("copilot"))


@post("/clear", summary="Clear own copilot thread")
async def clear(request: OfficeRequest) -> Response[str]:
    async with request.transaction() as tx:
        await clear_thread(tx, request.author)
    return request.stay(request.link("copilot"))


async def _typed(request: OfficeRequest, plan: Plan, prefix: str) -> dict[str, str]:
    names = [each.name for each in drafts.editable_fields(plan.steps[0])] if plan.kind == "draft" else []
    given = await request.fields(*(prefix + name for name in names))
    return {name.removeprefix(prefix): text for name, text in given.items()}


@post(f"{PLAN}/approve", summary="Approve a plan or a draft")
async def approve(request: OfficeRequest, plan_id: FromPath[UUID], version: FromQuery[int]) -> Response[str]:
    """A draft's Refine buttons come here too, as they share its form."""
    caller = _caller(request)
    plan = await approving.get_plan(caller, plan_id)
    edits = await _typed(request, plan, "field-")
    if pressed := await request.field("refine"):
        # Enter presses the form's first button, whichever field it was typed in.
        wishes = {name: wish for name, wish in (await _typed(request, plan, "wish-")).items() if wish}
        name = pressed if pressed in wishes else next(iter(wishes), pressed)
        await drafts.refine(caller, plan_id, version, name, wishes.get(name, ""), edits)
        audit_as(request, "Refine a draft")
    else:
        await approving.approve(caller, plan_id, version, edits)
    return go_to(request, request.link("copilot")) if edits else request.stay(request.link("copilot"))


@post(f"{PLAN}/reject", summary="Discard or stop a plan")
async def reject(request: OfficeRequest, plan_id: FromPath[UUID]) -> Response[str]:
    await approving.reject(_caller(request), plan_id)
    return request.stay(request.link("copilot"))


router = Router("/copilot", route_handlers=[copilot, send, sick_day, clear, approve, reject])
