"""A user's own account: name, password, two-step sign-in (TOTP), devices and businesses."""

from uuid import UUID

import segno
from babel.dates import format_timedelta
from litestar import Response, Router, get, post
from litestar.params import FromPath
from msgspec import Struct

from deskbell.accounts import sign_in, two_factor
from deskbell.accounts.queries import list_browser_sessions, sign_out_browser, sign_out_everywhere
from deskbell.accounts.user_settings import (
    leave_team,
    replace_password,
    set_display_name,
    turn_off_two_factor,
    turn_on_two_factor,
)
from deskbell.dashboard.auth import get_caller
from deskbell.dashboard.forms import Form, Verbatim
from deskbell.dashboard.pages.onboarding import START_PAGE, can_start_business
from deskbell.dashboard.rendering import ROOT, redirect, render, render_with_notice
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra import clock
from deskbell.infra.errors import NotFound, attach_field
from deskbell.infra.ids import hash_token
from deskbell.web.requests import get_client_key

ACCOUNT_PAGE = f"{ROOT}/account"


class NameForm(Struct):
    name: str = ""


class PasswordChangeForm(Struct):
    current: Verbatim = ""
    password: Verbatim = ""


class TotpForm(Struct):
    code: str = ""


async def _confirm_password(request: DashboardRequest, current: str) -> None:
    with attach_field("current"):
        await sign_in.confirm_password(request.runtime, get_caller(request), request.account.user, current)


@get("/")
async def account_page(request: DashboardRequest) -> Response[str]:
    account = request.account
    async with request.runtime.database.transaction(None) as tx:
        browsers = await list_browser_sessions(tx, account.user)
    return render_with_notice(
        request,
        "account/overview.html",
        account=account,
        browsers=browsers,
        own=hash_token(account.session),
        ago=lambda moment: format_timedelta(
            moment - clock.now(), add_direction=True, granularity="minute", locale="en"
        ),
        start_page=START_PAGE if can_start_business(request) else None,
    )


@post("/name")
async def change_name(request: DashboardRequest, form: Form[NameForm]) -> Response[str]:
    async with request.runtime.database.transaction(None) as tx:
        with attach_field("name"):
            await set_display_name(tx, request.account.user, form.name)
    return request.done("Saved.", ACCOUNT_PAGE)


@post("/password")
async def change_password(request: DashboardRequest, form: Form[PasswordChangeForm]) -> Response[str]:
    await _confirm_password(request, form.current)
    with attach_field("password"):
        await replace_password(request.runtime, request.account.user, form.password, request.account.session)
    return request.done("Password saved. Your other devices are signed out.", ACCOUNT_PAGE)


@post("/two-step/begin")
async def begin_two_step(request: DashboardRequest, form: Form[PasswordChangeForm]) -> Response[str]:
    await _confirm_password(request, form.current)
    async with request.runtime.database.transaction(None) as tx:
        await two_factor.start_two_factor_setup(tx, request.runtime.settings, request.account.user)
    return redirect(request, f"{ACCOUNT_PAGE}/two-step")


@get("/two-step")
async def two_step_page(request: DashboardRequest) -> Response[str]:
    account = request.account
    app = two_factor.get_totp(request.runtime.settings, account.user)
    if not app or account.user.two_step:
        return redirect(request, ACCOUNT_PAGE)
    address = app.provisioning_uri()
    qr_code = segno.make(address).svg_inline(scale=4, light="#fff", title="QR code for an authenticator app")
    return render(
        "account/two_step.html", account=account, qr_code=qr_code, address=address, secret=app.secret
    )


@post("/two-step")
async def turn_on_two_step(request: DashboardRequest, form: Form[TotpForm]) -> Response[str]:
    """Also renews the recovery codes."""
    account = request.account
    with attach_field("code"):
        codes = await turn_on_two_factor(
            request.runtime, account.user, form.code, get_client_key(request), account.session
        )
    return render("account/recovery_codes.html", codes=codes)


@post("/two-step/off")
async def turn_off_two_step(request: DashboardRequest, form: Form[TotpForm]) -> Response[str]:
    with attach_field("code"):
        await turn_off_two_factor(request.runtime, request.account.user, form.code, get_client_key(request))
    return request.done("Two-step sign-in is off.", ACCOUNT_PAGE)


@post("/devices/{session_id:uuid}/sign-out")
async def sign_out_device(request: DashboardRequest, session_id: FromPath[UUID]) -> Response[str]:
    async with request.runtime.database.transaction(None) as tx:
        await sign_out_browser(tx, request.account.user, session_id)
    return request.done("That device is signed out.", ACCOUNT_PAGE)


@post("/devices/sign-out")
async def sign_out_other_devices(request: DashboardRequest) -> Response[str]:
    async with request.runtime.database.transaction(None) as tx:
        await sign_out_everywhere(tx, request.account.user, keep_token=request.account.session)
    return request.done("Your other devices are signed out.", ACCOUNT_PAGE)


@post("/businesses/{tenant_id:uuid}/leave")
async def leave_business(request: DashboardRequest, tenant_id: FromPath[UUID]) -> Response[str]:
    account = request.account
    if not (role := account.roles.get(tenant_id)):
        raise NotFound("There is no such business.")
    async with request.runtime.database.transaction(tenant_id) as tx:
        await leave_team(tx, account.user, role)
    return request.done("You have left the team.", ACCOUNT_PAGE)


router = Router(
    "/account",
    route_handlers=[
        account_page,
        change_name,
        change_password,
        begin_two_step,
        two_step_page,
        turn_on_two_step,
        turn_off_two_step,
        sign_out_device,
        sign_out_other_devices,
        leave_business,
    ],
)
