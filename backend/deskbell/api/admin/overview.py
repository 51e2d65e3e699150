"""/admin/today, /admin/tasks, /admin/reports and /admin/search."""

from datetime import date
from typing import Annotated
from uuid import UUID

from litestar import get, post
from litestar.params import FromPath, FromQuery, QueryParameter

from deskbell.api.request import ApiRequest
from deskbell.database.pagination import Page
from deskbell.database.text_search import MAX_SEARCH_RESULTS
from deskbell.infra import clock
from deskbell.reports.schemas import BusinessReport, resolve_period
from deskbell.reports.service import build_report
from deskbell.search.service import SEARCH_KINDS, SearchKind, SearchResults, search_everything
from deskbell.tasks.queries import set_task_done
from deskbell.today.queries import list_open_tasks
from deskbell.today.schemas import ListedTask, TodaySummary
from deskbell.today.service import get_today_summary


@get("/today", summary="Today's visits, what needs a person, and new leads")
async def today(request: ApiRequest) -> TodaySummary:
    async with request.transaction() as tx:
        return await get_today_summary(tx, request.business, clock.now())


@get("/reports", summary="Funnels, questions, escalations, visits and model cost for some days")
async def report(
    request: ApiRequest,
    first: Annotated[date | None, QueryParameter(name="from")] = None,
    last: Annotated[date | None, QueryParameter(name="to")] = None,
) -> BusinessReport:
    period = resolve_period(request.business.today(clock.now()), first, last)
    return await build_report(request.runtime, request.business, period)


@get("/search", summary="Search contacts, chats, bookings, tickets, knowledge and the audit log")
async def find(
    request: ApiRequest,
    search: FromQuery[str],
    kind: FromQuery[SearchKind | None] = None,
    limit: Annotated[int, QueryParameter(ge=1, le=MAX_SEARCH_RESULTS)] = 10,
) -> SearchResults:
    async with request.transaction() as tx:
        return await search_everything(tx, request.business, search, [kind] if kind else SEARCH_KINDS, limit)


@get("/tasks", summary="What failed, and who must be phoned")
async def tasks(request: ApiRequest) -> Page[ListedTask]:
    async with request.transaction() as tx:
        return Page(await list_open_tasks(tx, request.business, clock.now(), as_admin=True), None)


@post("/tasks/{task_id:uuid}/done", status_code=204, summary="Tick off a task")
async def tick_off(request: ApiRequest, task_id: FromPath[UUID]) -> None:
    async with request.transaction() as tx:
        await set_task_done(tx, task_id, done=True, as_admin=True)


HANDLERS = [today, report, find, tasks, tick_off]
