"""Mounts every part of the API at its URL."""

from litestar import Router

from deskbell.api import customer_pages, incoming_webhooks
from deskbell.api.admin import routes
from deskbell.api.calendar_feed import private_feed
from deskbell.api.health import alive, metrics, ready
from deskbell.api.visitor import conversations, hosted_page, widget
from deskbell.api.visitor.auth import require_allowed_site
from deskbell.web.requests import guard_middleware

_visitor_router = Router(
    "/",
    route_handlers=[widget.appearance, widget.slots, conversations.start, conversations.router],
    middleware=[guard_middleware(require_allowed_site)],
    tags=["Visitors"],
)

router = Router(
    "/",
    route_handlers=[
        Router(
            "/api/v1/{slug:str}",
            route_handlers=[_visitor_router, incoming_webhooks.report_event, routes.router, private_feed],
            response_headers={"Cache-Control": "no-store"},
        ),
        hosted_page.router,
        customer_pages.router,
        incoming_webhooks.stripe_router,
        incoming_webhooks.resend_webhook,
        *(widget.launcher_script, widget.chat_script, widget.widget_strings, widget.uploaded_logo),
        *(alive, ready, metrics),
    ],
)
