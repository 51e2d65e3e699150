"""Tasks, and the mail that they offer to send, for the owner's API."""

from uuid import UUID

import msgspec
from litestar import get, post
from litestar.params import FromPath

from deskbell.api.owners import business_of, transaction_for
from deskbell.infra import clock
from deskbell.infra.pages import Page
from deskbell.infra.web import Request, runtime_of
from deskbell.mail.outbox import ListedEmail
from deskbell.overview.tasks import ListedTask, open_tasks
from deskbell.scheduling.following_up import send_overdue_recalls
from deskbell.scheduling.readdressing import send_again
from deskbell.tasks.service import mark_task


@get("/tasks", summary="What failed, and who must be phoned")
async def tasks(request: Request) -> Page[ListedTask]:
    async with transaction_for(request) as tx:
        return Page(await open_tasks(tx, business_of(request), clock.now(), as_admin=True), None)


@post("/tasks/{task_id:uuid}/done", status_code=204, summary="Tick off a task")
async def tick_off(request: Request, task_id: FromPath[UUID]) -> None:
    async with transaction_for(request) as tx:
        await mark_task(tx, task_id, done=True, as_admin=True)


@post("/emails/{email_id:uuid}/send-again", summary="Send an email again")
async def resend(request: Request, email_id: FromPath[UUID]) -> ListedEmail:
    async with transaction_for(request) as tx:
        copy = await send_again(tx, runtime_of(request).settings, email_id)
    return msgspec.convert(copy, ListedEmail, from_attributes=True)


@post("/recalls", status_code=204, summary="Email everyone who is overdue for a recall")
async def recall(request: Request) -> None:
    async with transaction_for(request) as tx:
        await send_overdue_recalls(tx, business_of(request), clock.now())


HANDLERS = [tasks, tick_off, resend, recall]
