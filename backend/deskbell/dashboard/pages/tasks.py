"""All the tasks that Today has the first of, and ticking them off."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath

from deskbell.dashboard.office import OfficeRequest
from deskbell.infra import clock
from deskbell.infra.errors import Conflict
from deskbell.overview.tasks import done_tasks, get_task, open_tasks
from deskbell.scheduling.readdressing import send_again
from deskbell.tasks.service import mark_task


def _back(request: OfficeRequest) -> str:
    return request.link("tasks" if request.query_params.get("back") == "tasks" else "today")


@get("/")
async def tasks(request: OfficeRequest) -> Response[str]:
    business, now, as_admin = request.business, clock.now(), request.may("admin")
    async with request.transaction() as tx:
        to_do = await open_tasks(tx, business, now, as_admin=as_admin)
        done = await done_tasks(tx, business, now, as_admin=as_admin)
    return await request.page("tasks.html", to_do=to_do, done=done)


@post("/{task_id:uuid}/done", summary="Tick off a task")
async def tick_off(request: OfficeRequest, task_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await mark_task(tx, task_id, done=True, as_admin=request.may("admin"))
    return request.done("Ticked off.", _back(request))


@post("/{task_id:uuid}/reopen", summary="Put a task back")
async def reopen(request: OfficeRequest, task_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await mark_task(tx, task_id, done=False, as_admin=request.may("admin"))
    return request.done("It’s back on Today.", _back(request))


@post("/{task_id:uuid}/send-again", summary="Send an email again")
async def resend(request: OfficeRequest, task_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        task = await get_task(tx, request.business, task_id, clock.now(), as_admin=request.may("admin"))
        if not task.unsent_email_id:
            raise Conflict("This task has no email that can be sent again.")
        copy = await send_again(tx, request.runtime.settings, task.unsent_email_id)
    return request.done(f"We’re sending it to {copy.to}.", _back(request))


router = Router("/tasks", route_handlers=[tasks, tick_off, reopen, resend])
