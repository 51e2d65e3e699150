"""Signing up, in and out: passwords and resets, the TOTP step, invitations and choosing a business."""

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery
from msgspec import Struct

from deskbell.accounts import sign_in, sign_up, team
from deskbell.accounts.queries import sign_out
from deskbell.accounts.roles import ROLE_PHRASES
from deskbell.accounts.schemas import LinkExpired
from deskbell.dashboard.auth import SESSION_COOKIE, find_account, get_caller, set_session_and_redirect
from deskbell.dashboard.csrf import require_csrf_token
from deskbell.dashboard.forms import Form, Verbatim
from deskbell.dashboard.pages.onboarding import START_PAGE, can_start_business
from deskbell.dashboard.rendering import ROOT, redirect, render, render_sign_in, render_with_notice
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra.errors import NotFound, attach_field
from deskbell.mail.service import can_send_email
from deskbell.tenants.business import Business
from deskbell.tenants.service import get_business

JOIN_PATH = "/_/join/{business:str}/{token:str}"


class SignInForm(Struct):
    email: str = ""
    password: Verbatim = ""
    onward: str = ROOT


class SignInCodeForm(Struct):
    code: str = ""
    onward: str = ROOT


class EmailForm(Struct):
    email: str = ""


class PasswordForm(Struct):
    password: Verbatim = ""


@get("/sign-in")
async def sign_in_page(request: DashboardRequest, onward: FromQuery[str] = ROOT) -> Response[str]:
    return render_sign_in(request, onward=onward)


@post("/sign-in")
async def submit_sign_in(request: DashboardRequest, form: Form[SignInForm]) -> Response[str]:
    result = await sign_in.sign_in_with_password(
        request.runtime, get_caller(request), form.email, form.password
    )
    return await set_session_and_redirect(request, result, form.onward)


@get("/sign-in/{token:str}")
async def sign_in_link_page() -> Response[str]:
    """Spends nothing, because mail scanners fetch every link."""
    return render("auth/link.html")


@post("/sign-in/{token:str}")
async def use_sign_in_link(request: DashboardRequest, token: FromPath[str]) -> Response[str]:
    return await set_session_and_redirect(
        request, await sign_in.sign_in_with_link(request.runtime, get_caller(request), token)
    )


@get("/_/code")
async def totp_page(onward: FromQuery[str] = ROOT) -> Response[str]:
    return render("auth/code.html", onward=onward)


@post("/_/code")
async def submit_totp(request: DashboardRequest, form: Form[SignInCodeForm]) -> Response[str]:
    waiting = request.cookies.get(SESSION_COOKIE, "")
    with attach_field("code"):
        result = await sign_in.sign_in_with_code(request.runtime, get_caller(request), waiting, form.code)
    return await set_session_and_redirect(request, result, form.onward)


@post("/_/sign-out")
async def submit_sign_out(request: DashboardRequest) -> Response[str]:
    async with request.runtime.database.transaction(None) as tx:
        await sign_out(tx, request.account.session)
    response = redirect(request, f"{ROOT}/sign-in")
    response.delete_cookie(SESSION_COOKIE, path=ROOT)
    return response


@get("/")
async def businesses_page(request: DashboardRequest) -> Response[str]:
    account = request.account
    if len(account.businesses) == 1:
        return redirect(request, f"{ROOT}/{account.businesses[0].slug}")
    if not account.businesses and can_start_business(request):
        return redirect(request, START_PAGE)
    return render_with_notice(request, "auth/businesses.html", account=account)


def _render_password_form(
    request: DashboardRequest, title: str, email: str, about: str = ""
) -> Response[str]:
    return render("auth/password.html", title=title, email=email, about=about, action=request.url.path)


@get("/_/check-your-email")
async def email_sent_page() -> Response[str]:
    return render("auth/sent.html")


@get("/_/password")
async def forgot_password_page(request: DashboardRequest) -> Response[str]:
    return render("auth/forgot.html", sends_mail=can_send_email(request.runtime.settings))


@post("/_/password")
async def submit_forgot_password(request: DashboardRequest, form: Form[EmailForm]) -> Response[str]:
    with attach_field("email"):
        await sign_in.request_password_reset(request.runtime, get_caller(request), form.email)
    return redirect(request, f"{ROOT}/_/check-your-email")


@get("/_/password/{token:str}")
async def reset_password_page(request: DashboardRequest, token: FromPath[str]) -> Response[str]:
    user = await sign_in.get_password_reset_user(request.runtime, token)
    return _render_password_form(
        request, "Choose a new password", user.email, "This signs you out everywhere else."
    )


@post("/_/password/{token:str}")
async def submit_password_reset(
    request: DashboardRequest, token: FromPath[str], form: Form[PasswordForm]
) -> Response[str]:
    with attach_field("password"):
        result = await sign_in.finish_password_reset(
            request.runtime, get_caller(request), token, form.password
        )
    return await set_session_and_redirect(request, result)


@get("/sign-up")
async def sign_up_page(request: DashboardRequest) -> Response[str]:
    return render("auth/sign_up.html", is_open=sign_up.is_sign_up_open(request.runtime.settings))


@post("/sign-up")
async def submit_sign_up(request: DashboardRequest, form: Form[EmailForm]) -> Response[str]:
    with attach_field("email"):
        await sign_up.request_sign_up(request.runtime, get_caller(request), form.email)
    return redirect(request, f"{ROOT}/_/check-your-email")


@get("/sign-up/{token:str}")
async def first_password_page(request: DashboardRequest, token: FromPath[str]) -> Response[str]:
    email = await sign_up.verify_sign_up_token(request.runtime, token)
    return _render_password_form(request, "Choose a password", email)


@post("/sign-up/{token:str}")
async def submit_first_password(
    request: DashboardRequest, token: FromPath[str], form: Form[PasswordForm]
) -> Response[str]:
    with attach_field("password"):
        result = await sign_up.finish_sign_up(request.runtime, get_caller(request), token, form.password)
    return await set_session_and_redirect(request, result)


async def _find_inviting_business(request: DashboardRequest, slug: str) -> Business:
    try:
        return await get_business(request.runtime.database, slug)
    except NotFound:
        raise LinkExpired from None


@get(JOIN_PATH)
async def invitation_page(
    request: DashboardRequest, business: FromPath[str], token: FromPath[str]
) -> Response[str]:
    inviting = await _find_inviting_business(request, business)
    invitation, has_account = await team.get_invitation_by_token(request.runtime, inviting, token)
    title = f"Join {inviting.profile.name}"
    about = f"{invitation.invited_by} has invited you as {ROLE_PHRASES[invitation.role]}."
    if not has_account:
        return _render_password_form(request, title, invitation.email, about)
    account = await find_account(request)
    return render(
        "auth/join.html",
        title=title,
        about=about,
        email=invitation.email,
        account=account,
        action=request.url.path,
    )


@post(JOIN_PATH)
async def submit_invitation(
    request: DashboardRequest, business: FromPath[str], token: FromPath[str], form: Form[PasswordForm]
) -> Response[str]:
    runtime, inviting = request.runtime, await _find_inviting_business(request, business)
    invitation, has_account = await team.get_invitation_by_token(runtime, inviting, token)
    home = f"{ROOT}/{inviting.slug}"
    if not has_account:
        with attach_field("password"):
            result = await team.accept_invitation_as_new_user(
                runtime, invitation, form.password, get_caller(request).device
            )
        return await set_session_and_redirect(request, result, home)
    if account := await find_account(request):
        request.state.account = account
        await require_csrf_token(request, None)
    await team.accept_invitation(runtime, invitation, account.user if account else None)
    return redirect(request, home)


public_router = Router(
    "/",
    route_handlers=[
        sign_in_page,
        submit_sign_in,
        sign_in_link_page,
        use_sign_in_link,
        totp_page,
        submit_totp,
        email_sent_page,
        forgot_password_page,
        submit_forgot_password,
        reset_password_page,
        submit_password_reset,
        sign_up_page,
        submit_sign_up,
        first_password_page,
        submit_first_password,
        invitation_page,
        submit_invitation,
    ],
)
