from litestar import Router

from deskbell.api import admin, billing, calendars, conversations, events, hosted, my, public, resend_events
from deskbell.api.visitors import admits_site
from deskbell.infra.web import guarded_by

_visitors = Router(
    "/",
    route_handlers=[public.appearance, public.slots, conversations.start, conversations.router],
    middleware=[guarded_by(admits_site)],
    tags=["Visitors"],
)

router = Router(
    "/",
    route_handlers=[
        Router(
            "/api/v1/{slug:str}",
            route_handlers=[_visitors, events.report_event, admin.router, calendars.private_feed],
            response_headers={"Cache-Control": "no-store"},
        ),
        hosted.router,
        my.router,
        billing.router,
        resend_events.hear,
        *(public.launcher_script, public.chat_script, public.widget_strings, public.uploaded_logo),
        *(public.alive, public.ready, public.metrics),
    ],
)
