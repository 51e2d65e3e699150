"""Server-sent events that tell an open page to refresh when its business changes."""

from asyncio import sleep
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress

from litestar import Response, Router, get
from litestar.response import Stream

from deskbell.dashboard.auth import find_account
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.pool import CONNECTION_ERRORS
from deskbell.web.responses import STREAM_HEADERS

PAUSE_SECONDS = 1.0


async def _stream_changes(request: DashboardRequest) -> AsyncIterator[str]:
    """Starts with "changed", so a page that reconnects catches up on whatever it missed."""
    with suppress(*CONNECTION_ERRORS):
        async with aclosing(request.runtime.live.watch(request.business.id)) as changes:
            async for changed in changes:
                account = await find_account(request)
                if not account or not account.can_access(request.business.slug):
                    return
                yield f"data: {'changed' if changed else 'quiet'}\n\n"
                await sleep(PAUSE_SECONDS)  # Changes made meanwhile become one event.


@get("/events", media_type="text/event-stream")
async def events(request: DashboardRequest) -> Stream:
    return Stream(_stream_changes(request), media_type="text/event-stream", headers=STREAM_HEADERS)


@get("/escalated-count")
async def escalated_count(request: DashboardRequest) -> Response[str]:
    """All that a still page refreshes."""
    return await request.render("parts/counts.html")


router = Router("/", route_handlers=[events, escalated_count])
