"""Wires the parts together: routes, jobs, and what runs beside them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from importlib.metadata import version

from litestar import Litestar, Router
from litestar.config.cors import CORSConfig
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme

from deskbell.api import routes as api
from deskbell.billing.upkeep import BILLING_CHORES, BILLING_JOBS, start_billing
from deskbell.calendars.rewriting import REWRITE
from deskbell.calendars.syncing import CALENDAR_JOBS, SYNC_CALENDARS
from deskbell.chat.news import RESUME_CASE, TELL_DECISIONS
from deskbell.conversations.unseen import MAIL_UNSEEN
from deskbell.copilot.executing import RUN_PLAN
from deskbell.dashboard import routes as dashboard
from deskbell.dashboard.idempotency import FORGET_OLD_SUBMISSIONS
from deskbell.dashboard.reference import reference
from deskbell.dashboard.rendering import error_response
from deskbell.escalation.hand_off import REMIND_OF_DEADLINE
from deskbell.helpdesk.runs import RUN_TOOL
from deskbell.infra.jobs import Chore, Job
from deskbell.infra.limits import FORGET_OLD_COUNTS
from deskbell.infra.metrics import keep_saving_counts
from deskbell.infra.model import warm_up_model
from deskbell.infra.model_loading import loading_models
from deskbell.infra.runtime import Runtime
from deskbell.infra.web import LimitedRequest, guarded_by, refuses_floods
from deskbell.infra.worker import FORGET_FINISHED_JOBS, work
from deskbell.knowledge.importing import RUN_IMPORT
from deskbell.knowledge.reembedding import LOOK_FOR_OUTDATED_VECTORS, REEMBED
from deskbell.mail.sending import SEND_EMAIL
from deskbell.overview.counting import save_tallies
from deskbell.scheduling.following_up import FOLLOW_UP, PLAN_REMINDERS
from deskbell.scheduling.offering import OFFER_FREED_TIME
from deskbell.scheduling.timetable import EXTEND_TIMETABLES
from deskbell.scheduling.waitlist_mail import WAITLIST_MAIL
from deskbell.setup.imports.mailing import START_MAILING
from deskbell.setup.privacy.closing import CALL_OFF
from deskbell.setup.privacy.deleting import DELETE_ACCOUNT, DELETE_CLOSED_ACCOUNTS
from deskbell.setup.privacy.retention import APPLY_RETENTION, DELETE_EXPIRED
from deskbell.tickets.github.mirroring import MIRROR_TICKET
from deskbell.tickets.github.updating import UPDATE_ISSUE
from deskbell.tickets.handing_over import FOLLOW_ASSIGNEES
from deskbell.tickets.vectors import EMBED_TICKETS
from deskbell.understanding.reader import warm_up
from deskbell.webhooks.deliveries import DELIVER_EVENT, FORGET_OLD_DELIVERIES

JOBS: list[Job] = [
    FOLLOW_UP,
    PLAN_REMINDERS,
    OFFER_FREED_TIME,
    *WAITLIST_MAIL,
    MAIL_UNSEEN,
    REMIND_OF_DEADLINE,
    MIRROR_TICKET,
    *UPDATE_ISSUE.values(),
    EMBED_TICKETS,
    FOLLOW_ASSIGNEES,
    RESUME_CASE,
    TELL_DECISIONS,
    RUN_TOOL,
    RUN_PLAN,
    RUN_IMPORT,
    REEMBED,
    SEND_EMAIL,
    DELIVER_EVENT,
    *(DELETE_EXPIRED, CALL_OFF, DELETE_ACCOUNT, REWRITE),
    *START_MAILING.values(),
    *CALENDAR_JOBS,
    *BILLING_JOBS,
]
CHORES: list[Chore] = [
    EXTEND_TIMETABLES,
    LOOK_FOR_OUTDATED_VECTORS,
    FORGET_FINISHED_JOBS,
    FORGET_OLD_COUNTS,
    FORGET_OLD_DELIVERIES,
    FORGET_OLD_SUBMISSIONS,
    *(APPLY_RETENTION, DELETE_CLOSED_ACCOUNTS),
    SYNC_CALENDARS,
    *BILLING_CHORES,
]

MAX_BODY_BYTES = 1_000_000


def create_app(
    open_runtime: Callable[[], AbstractAsyncContextManager[Runtime]], more_routes: Sequence[Router] = ()
) -> Litestar:
    @asynccontextmanager
    async def lifespan(app: Litestar) -> AsyncIterator[None]:
        async with (
            open_runtime() as runtime,
            loading_models(lambda: runtime.embedder, lambda: runtime.knowledge_embedder, warm_up),
        ):
            app.state.runtime = runtime
            warm_up_model(runtime.settings)
            start_billing(runtime.settings)
            listening = asyncio.create_task(runtime.live.listen())
            try:
                yield
            finally:
                listening.cancel()

    return Litestar(
        [api.router, dashboard.router, reference, *more_routes],
        lifespan=[lifespan],
        middleware=[guarded_by(refuses_floods)],
        exception_handlers={Exception: error_response, 500: error_response},
        # Any site may carry the widget. Browsers send no cookies under this rule: the dashboard stays shut.
        cors_config=CORSConfig(allow_origins=["*"], expose_headers=["Retry-After"], max_age=7200),
        response_headers={"X-Content-Type-Options": "nosniff"},
        request_class=LimitedRequest,
        request_max_body_size=MAX_BODY_BYTES,
        logging_config=None,
        openapi_config=OpenAPIConfig(
            title="Deskbell",
            version=version("deskbell"),
            path="/api",
            render_plugins=[JsonRenderPlugin()],
            components=Components(security_schemes={"token": SecurityScheme("http", scheme="bearer")}),
        ),
    )


@asynccontextmanager
async def running_jobs(runtime: Runtime) -> AsyncIterator[None]:
    """On leaving, waits for the jobs under way."""
    stop = asyncio.Event()
    counting = keep_saving_counts(runtime.database, stop, save_tallies)
    working = asyncio.gather(work(runtime, JOBS, CHORES, stop), counting)
    try:
        yield
    finally:
        stop.set()
        await working
