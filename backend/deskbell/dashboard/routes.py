"""Rings: anyone, anyone signed in, then a business's staff, admins and owners. A new page must join one."""

from typing import cast

from litestar import Response, Router, get
from litestar.types import ControllerRouterHandler, Guard

from deskbell.dashboard import entrance, guards, idempotency, live, mailed_links
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.pages import (
    account,
    appearance,
    approvals,
    assistant,
    audit,
    billing,
    bookings,
    calendars,
    contacts,
    copilot,
    data,
    helpdesk,
    inbox,
    install,
    keys,
    knowledge,
    mail,
    onboarding,
    overview,
    recalls,
    settings,
    tasks,
    team,
    tickets,
    webhooks,
    welcome,
)
from deskbell.dashboard.rendering import ROOT, go_to
from deskbell.tenants.auditing import audited

Ring = list[ControllerRouterHandler]

_needs_form_token = cast(Guard, guards.needs_form_token)  # Litestar hands an HTTP route's guards its Request.


@get("/")
async def home(request: OfficeRequest) -> Response[str]:
    return go_to(request, request.link("today"))


_STAFF: Ring = [
    home,
    live.router,
    overview.today,
    overview.find,
    tasks.router,
    inbox.router,
    tickets.router,
    approvals.router,
    bookings.router,
    contacts.router,
    copilot.router,
]

_STAFF_READ_ADMINS_CHANGE: Ring = [
    knowledge.router,
]

_ADMINS: Ring = [
    overview.reports,
    settings.router,
    calendars.router,
    helpdesk.router,
    assistant.router,
    appearance.router,
    install.router,
    welcome.router,
    mail.router,
    recalls.router,
    audit.router,
    data.router,
    team.router,
    webhooks.router,
]

_OWNERS: Ring = [
    billing.router,
    keys.router,
]

_business = Router(
    "/{slug:str}",
    route_handlers=[
        Router("/", route_handlers=_STAFF, opt=guards.ring("staff")),
        Router("/", route_handlers=_STAFF_READ_ADMINS_CHANGE, opt=guards.ring("staff", to_change="admin")),
        Router("/", route_handlers=_ADMINS, opt=guards.ring("admin")),
        Router("/", route_handlers=_OWNERS, opt=guards.ring("owner")),
    ],
    guards=[guards.needs_session, guards.needs_membership, _needs_form_token],
    middleware=[audited],
    request_class=OfficeRequest,
)

_account = Router(
    "/",
    route_handlers=[
        entrance.choose_business,
        entrance.sign_out,
        account.router,
        onboarding.router,
        calendars.back_from_google,
    ],
    guards=[guards.needs_session, _needs_form_token],
)

router = Router(
    ROOT,
    route_handlers=[
        *(*entrance.OPEN, *mailed_links.OPEN),
        *(_account, _business),
    ],
    guards=[guards.refuses_other_sites],
    before_request=idempotency.refuse_repeats,
    middleware=[idempotency.idempotent],
    include_in_schema=False,
)
