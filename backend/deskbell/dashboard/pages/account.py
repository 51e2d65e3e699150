"""A user's own account: password, two-step sign-in (TOTP), devices and businesses."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from uuid import UUID

import segno
from babel.dates import format_timedelta
from litestar import Response, Router, get, post
from litestar.params import FromPath

from deskbell.accounts import sessions, sign_in, team, two_factor
from deskbell.accounts.passwords import hash_new_password
from deskbell.accounts.queries import list_browser_sessions, record_audit_entry
from deskbell.dashboard.auth import SignedInAccount, get_caller
from deskbell.dashboard.forms import read_form_values
from deskbell.dashboard.pages.onboarding import START_PAGE, can_start_business
from deskbell.dashboard.rendering import ROOT, redirect, redirect_with_notice, render, render_with_notice
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import NotFound
from deskbell.infra.ids import hash_token
from deskbell.web.requests import Request, get_client_key, get_runtime

ACCOUNT_PAGE = f"{ROOT}/account"


def _account(request: Request) -> SignedInAccount:
    account: SignedInAccount = request.state.account
    return account


async def _confirm_password(request: Request) -> None:
    (current,) = await read_form_values(request, "current")
    await sign_in.confirm_password(get_runtime(request), get_caller(request), _account(request).user, current)


@asynccontextmanager
async def _totp_verified_transaction(request: Request) -> AsyncIterator[Transaction]:
    runtime, user = get_runtime(request), _account(request).user
    (code,) = await read_form_values(request, "code")
    await sign_in.throttle_attempt(
        runtime.database, sign_in.CODE_THROTTLE, get_client_key(request), user.email
    )
    async with runtime.database.transaction(None) as tx:
        await two_factor.consume_two_factor_code(tx, runtime.settings, user, code)
        yield tx


@get("/")
async def account_page(request: Request) -> Response[str]:
    account = _account(request)
    async with get_runtime(request).database.transaction(None) as tx:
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


@post("/password")
async def change_password(request: Request) -> Response[str]:
    runtime, account = get_runtime(request), _account(request)
    await _confirm_password(request)
    (password,) = await read_form_values(request, "password")
    hashed = await hash_new_password(password, account.user.email)
    async with runtime.database.transaction(None) as tx:
        await sign_in.set_password(tx, runtime.settings, account.user, hashed, session=account.session)
    return redirect_with_notice(request, "Password saved. Your other devices are signed out.", ACCOUNT_PAGE)


@post("/two-step/begin")
async def begin_two_step(request: Request) -> Response[str]:
    await _confirm_password(request)
    async with get_runtime(request).database.transaction(None) as tx:
        await two_factor.start_two_factor_setup(tx, get_runtime(request).settings, _account(request).user)
    return redirect(request, f"{ACCOUNT_PAGE}/two-step")


@get("/two-step")
async def two_step_page(request: Request) -> Response[str]:
    account = _account(request)
    app = two_factor.get_totp(get_runtime(request).settings, account.user)
    if not app or account.user.two_step:
        return redirect(request, ACCOUNT_PAGE)
    address = app.provisioning_uri()
    picture = segno.make(address).svg_inline(scale=4, light="#fff", title="QR code for an authenticator app")
    return render(
        "account/two_step.html", account=account, picture=picture, address=address, secret=app.secret
    )


@post("/two-step")
async def turn_on_two_step(request: Request) -> Response[str]:
    """Also renews the recovery codes."""
    account = _account(request)
    async with _totp_verified_transaction(request) as tx:
        codes = await two_factor.enable_two_factor(tx, account.user)
        if not account.user.two_step:
            await sessions.sign_out_everywhere(tx, account.user, but=account.session)
            await sign_in.send_security_notice(
                tx, get_runtime(request).settings, account.user, "Two-step sign-in is now on"
            )
    return render("account/recovery_codes.html", codes=codes)


@post("/two-step/off")
async def turn_off_two_step(request: Request) -> Response[str]:
    user = _account(request).user
    async with _totp_verified_transaction(request) as tx:
        await two_factor.disable_two_factor(tx, user)
        await sign_in.send_security_notice(
            tx, get_runtime(request).settings, user, "Two-step sign-in is now off"
        )
    return redirect_with_notice(request, "Two-step sign-in is off.", ACCOUNT_PAGE)


@post("/devices/{session_id:uuid}/sign-out")
async def sign_out_device(request: Request, session_id: FromPath[UUID]) -> Response[str]:
    async with get_runtime(request).database.transaction(None) as tx:
        await sessions.sign_out_browser(tx, _account(request).user, session_id)
    return redirect_with_notice(request, "That device is signed out.", ACCOUNT_PAGE)


@post("/devices/sign-out")
async def sign_out_other_devices(request: Request) -> Response[str]:
    async with get_runtime(request).database.transaction(None) as tx:
        await sessions.sign_out_everywhere(tx, _account(request).user, but=_account(request).session)
    return redirect_with_notice(request, "Your other devices are signed out.", ACCOUNT_PAGE)


@post("/businesses/{tenant_id:uuid}/leave")
async def leave_business(request: Request, tenant_id: FromPath[UUID]) -> Response[str]:
    account = _account(request)
    if not (role := account.roles.get(tenant_id)):
        raise NotFound("There is no such business.")
    async with get_runtime(request).database.transaction(tenant_id) as tx:
        await team.set_member_role(tx, account.user.id, None, by=role)
        await record_audit_entry(tx, account.user.email, "Leave the team", "team", account.user.email)
    return redirect_with_notice(request, "You have left the team.", ACCOUNT_PAGE)


router = Router(
    "/account",
    route_handlers=[
        *(account_page, change_password, sign_out_device, sign_out_other_devices, leave_business),
        *(begin_two_step, two_step_page, turn_on_two_step, turn_off_two_step),
    ],
)
