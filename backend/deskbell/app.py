"""Builds the Litestar app, and lists every job and cron job."""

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
from deskbell.billing.jobs import BILLING_CRON_JOBS, BILLING_JOBS
from deskbell.billing.stripe_client import start_billing
from deskbell.bookings.jobs import (
    EXTEND_TIMETABLES,
    RESCHEDULE_REMINDERS,
    SEND_REMINDER,
    SEND_WAITLIST_OFFERS,
    WAITLIST_EMAIL_JOBS,
)
from deskbell.calendars.jobs import CALENDAR_JOBS, SYNC_CALENDARS
from deskbell.calendars.sync import REWRITE_EVENTS
from deskbell.chat.jobs import POST_BOOKING_UPDATES, POST_TICKET_UPDATES, RESUME_CASE
from deskbell.conversations.jobs import EMAIL_UNSEEN_REPLIES
from deskbell.copilot.jobs import RUN_PLAN
from deskbell.dashboard import routes as dashboard
from deskbell.dashboard.pages.api_docs import api_docs_page
from deskbell.dashboard.rendering import error_response
from deskbell.embeddings.loader import preload_models
from deskbell.escalation.jobs import SEND_OVERDUE_REMINDER
from deskbell.form_submissions.jobs import DELETE_OLD_SUBMISSIONS
from deskbell.helpdesk.tool_runs import RUN_TOOL
from deskbell.imports.jobs import IMPORT_EMAIL_JOBS
from deskbell.jobs.cleanup import DELETE_EXPIRED_RATE_COUNTS, DELETE_FINISHED_JOBS
from deskbell.jobs.queue import CronJob, Job
from deskbell.jobs.worker import run_worker
from deskbell.knowledge.import_runner import RUN_IMPORT
from deskbell.knowledge.jobs import CHECK_FOR_OUTDATED_VECTORS, REEMBED
from deskbell.llm.client import warm_up_llm
from deskbell.mail.jobs import SEND_EMAIL
from deskbell.metrics import save_counts_periodically
from deskbell.privacy.account_closure import CANCEL_UPCOMING_BOOKINGS
from deskbell.privacy.jobs import APPLY_RETENTION, DELETE_ACCOUNT, DELETE_CLOSED_ACCOUNTS
from deskbell.privacy.retention import DELETE_EXPIRED
from deskbell.reports.daily_counts import flush_all_counters
from deskbell.runtime import Runtime
from deskbell.tickets.github.mirror import MIRROR_TICKET, UPDATE_ISSUE
from deskbell.tickets.jobs import SYNC_ASSIGNEES
from deskbell.tickets.search import EMBED_TICKETS
from deskbell.understanding.reader import warm_up
from deskbell.web.requests import LimitedRequest, check_request_rate_limit, guard_middleware
from deskbell.webhooks.jobs import DELETE_OLD_DELIVERIES, DELIVER_WEBHOOK

JOBS: list[Job] = [
    SEND_REMINDER,
    RESCHEDULE_REMINDERS,
    SEND_WAITLIST_OFFERS,
    *WAITLIST_EMAIL_JOBS,
    EMAIL_UNSEEN_REPLIES,
    SEND_OVERDUE_REMINDER,
    MIRROR_TICKET,
    *UPDATE_ISSUE.values(),
    EMBED_TICKETS,
    SYNC_ASSIGNEES,
    RESUME_CASE,
    POST_BOOKING_UPDATES,
    POST_TICKET_UPDATES,
    RUN_TOOL,
    RUN_PLAN,
    RUN_IMPORT,
    REEMBED,
    SEND_EMAIL,
    DELIVER_WEBHOOK,
    DELETE_EXPIRED,
    CANCEL_UPCOMING_BOOKINGS,
    DELETE_ACCOUNT,
    REWRITE_EVENTS,
    *IMPORT_EMAIL_JOBS.values(),
    *CALENDAR_JOBS,
    *BILLING_JOBS,
]
CRON_JOBS: list[CronJob] = [
    EXTEND_TIMETABLES,
    CHECK_FOR_OUTDATED_VECTORS,
    DELETE_FINISHED_JOBS,
    DELETE_EXPIRED_RATE_COUNTS,
    DELETE_OLD_DELIVERIES,
    DELETE_OLD_SUBMISSIONS,
    APPLY_RETENTION,
    DELETE_CLOSED_ACCOUNTS,
    SYNC_CALENDARS,
    *BILLING_CRON_JOBS,
]

MAX_BODY_BYTES = 1_000_000


def create_app(
    open_runtime: Callable[[], AbstractAsyncContextManager[Runtime]], more_routes: Sequence[Router] = ()
) -> Litestar:
    @asynccontextmanager
    async def lifespan(app: Litestar) -> AsyncIterator[None]:
        async with (
            open_runtime() as runtime,
            preload_models(lambda: runtime.embedder, lambda: runtime.knowledge_embedder, warm_up),
        ):
            app.state.runtime = runtime
            warm_up_llm(runtime.settings)
            start_billing(runtime.settings)
            listening = asyncio.create_task(runtime.live.listen())
            try:
                yield
            finally:
                listening.cancel()

    return Litestar(
        [api.router, dashboard.router, api_docs_page, *more_routes],
        lifespan=[lifespan],
        middleware=[guard_middleware(check_request_rate_limit)],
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
async def background_worker(runtime: Runtime) -> AsyncIterator[None]:
    """Runs jobs and saves counters in the background. On leaving, waits for the jobs under way."""
    stop = asyncio.Event()
    counting = save_counts_periodically(runtime.database, stop, flush_all_counters)
    working = asyncio.gather(run_worker(runtime, JOBS, CRON_JOBS, stop), counting)
    try:
        yield
    finally:
        stop.set()
        await working
