"""Today: the day's visits, what needs attention, and the full list of tasks."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from deskbell.bookings.contact_corrections import resend_email
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra import clock
from deskbell.tasks.queries import set_task_done
from deskbell.today.queries import list_done_tasks, list_open_tasks
from deskbell.today.service import get_today_summary, get_unsent_email_id


def _return_url(request: DashboardRequest, back: str) -> str:
    return request.link("tasks" if back == "tasks" else "today")


@get("/today")
async def today_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        today = await get_today_summary(tx, request.business, clock.now(), as_admin=request.has_role("admin"))
    return await request.render("today.html", today=today)


@get("/tasks")
async def tasks_page(request: DashboardRequest) -> Response[str]:
    business, now, as_admin = request.business, clock.now(), request.has_role("admin")
    async with request.transaction() as tx:
        to_do = await list_open_tasks(tx, business, now, as_admin=as_admin)
        done = await list_done_tasks(tx, business, now, as_admin=as_admin)
    return await request.render("tasks.html", to_do=to_do, done=done)


@post("/tasks/{task_id:uuid}/done", summary="Tick off a task")
async def mark_done(
    request: DashboardRequest, task_id: FromPath[UUID], back: FromQuery[str] = ""
) -> Response[str]:
    async with request.transaction() as tx:
        await set_task_done(tx, task_id, done=True, as_admin=request.has_role("admin"))
    return request.done("Ticked off.", _return_url(request, back))


@post("/tasks/{task_id:uuid}/reopen", summary="Put a task back")
async def reopen(
    request: DashboardRequest, task_id: FromPath[UUID], back: FromQuery[str] = ""
) -> Response[str]:
    async with request.transaction() as tx:
        await set_task_done(tx, task_id, done=False, as_admin=request.has_role("admin"))
    return request.done("It’s back on Today.", _return_url(request, back))


@post("/tasks/{task_id:uuid}/send-again", summary="Send an email again")
async def resend(
    request: DashboardRequest, task_id: FromPath[UUID], back: FromQuery[str] = ""
) -> Response[str]:
    as_admin = request.has_role("admin")
    async with request.transaction() as tx:
        email_id = await get_unsent_email_id(tx, request.business, task_id, clock.now(), as_admin=as_admin)
        copy = await resend_email(tx, request.runtime.settings, email_id)
    return request.done(f"We’re sending it to {copy.to}.", _return_url(request, back))


router = Router("/", route_handlers=[today_page, tasks_page, mark_done, reopen, resend])
