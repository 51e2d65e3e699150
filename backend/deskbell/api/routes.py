"""Mounts every part of the API at its URL."""

from litestar import Router

from deskbell.api import health, incoming_webhooks
from deskbell.api.admin import routes as admin
from deskbell.api.calendar_feed import private_feed
from deskbell.api.customer_pages import routes as customer_pages
from deskbell.api.request import ApiRequest
from deskbell.api.visitor import conversations, hosted_page, widget
from deskbell.api.visitor.auth import require_allowed_site
from deskbell.web.requests import guard_middleware

_visitor_router = Router(
    "/",
    route_handlers=[widget.appearance, widget.slots, conversations.start, conversations.router],
    middleware=[guard_middleware(require_allowed_site)],
    tags=["Visitors"],
)

_v1_router = Router(
    "/api/v1/{slug:str}",
    route_handlers=[_visitor_router, incoming_webhooks.report_event, admin.router, private_feed],
    response_headers={"Cache-Control": "no-store"},
)

router = Router(
    "/",
    route_handlers=[
        _v1_router,
        hosted_page.router,
        customer_pages.router,
        incoming_webhooks.router,
        widget.assets_router,
        health.router,
    ],
    request_class=ApiRequest,
)
