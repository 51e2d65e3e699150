"""Mounts every page under the least role that may use it. A business's page with no role answers 404."""

from typing import cast

from litestar import Response, Router, get
from litestar.di import Provide
from litestar.types import ControllerRouterHandler, Guard

from deskbell.accounts.audit_log import audit_middleware
from deskbell.dashboard import auth, idempotency, live
from deskbell.dashboard.csrf import require_csrf_token, require_same_origin
from deskbell.dashboard.forms import provide_form
from deskbell.dashboard.pages import (
    account,
    api_keys,
    appearance,
    approvals,
    assistant,
    audit,
    billing,
    bookings,
    calendars,
    contacts,
    copilot,
    corrections,
    data,
    helpdesk,
    inbox,
    install,
    knowledge,
    mail,
    onboarding,
    recalls,
    reports,
    search,
    settings,
    sign_in,
    team,
    tickets,
    today,
    webhooks,
)
from deskbell.dashboard.rendering import ROOT, read_asset, redirect
from deskbell.dashboard.request import DashboardRequest

Routes = list[ControllerRouterHandler]

_csrf_guard = cast(Guard, require_csrf_token)  # Litestar hands an HTTP route's guards its Request.


@get("/")
async def home(request: DashboardRequest) -> Response[str]:
    return redirect(request, request.link("today"))


_STAFF: Routes = [
    home,
    live.router,
    today.router,
    search.search_page,
    inbox.router,
    tickets.router,
    approvals.router,
    bookings.router,
    contacts.router,
    copilot.router,
]

_STAFF_READ_ADMINS_CHANGE: Routes = [knowledge.router, corrections.router]

_ADMINS: Routes = [
    reports.reports_page,
    settings.router,
    calendars.router,
    helpdesk.router,
    assistant.router,
    appearance.router,
    install.router,
    onboarding.router,
    mail.router,
    recalls.router,
    audit.audit_page,
    data.router,
    team.router,
    webhooks.router,
]

_OWNERS: Routes = [billing.router, api_keys.router]

_business_router = Router(
    "/{slug:str}",
    route_handlers=[
        Router("/", route_handlers=_STAFF, opt=auth.require_role("staff")),
        Router(
            "/", route_handlers=_STAFF_READ_ADMINS_CHANGE, opt=auth.require_role("staff", to_change="admin")
        ),
        Router("/", route_handlers=_ADMINS, opt=auth.require_role("admin")),
        Router("/", route_handlers=_OWNERS, opt=auth.require_role("owner")),
    ],
    guards=[auth.require_session, auth.require_membership, _csrf_guard],
    middleware=[audit_middleware],
)

_account_router = Router(
    "/",
    route_handlers=[
        sign_in.businesses_page,
        sign_in.submit_sign_out,
        account.router,
        onboarding.new_business_router,
        calendars.google_callback,
    ],
    guards=[auth.require_session, _csrf_guard],
)

router = Router(
    ROOT,
    route_handlers=[read_asset, sign_in.public_router, _account_router, _business_router],
    request_class=DashboardRequest,
    dependencies={"form": Provide(provide_form)},
    guards=[require_same_origin],
    before_request=idempotency.reject_duplicate_submission,
    middleware=[idempotency.idempotent],
    include_in_schema=False,
)
