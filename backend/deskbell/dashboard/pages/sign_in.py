"""Signing up, in and out: passwords and their reset, the TOTP step, invitations and choosing a business.

link.
"""

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery

from deskbell.accounts import sessions, sign_in, sign_up, team
from deskbell.accounts.roles import ROLE_PHRASES
from deskbell.accounts.schemas import LinkExpired
from deskbell.dashboard.auth import (
    SESSION_COOKIE,
    SignedInAccount,
    find_account,
    get_caller,
    set_session_and_redirect,
)
from deskbell.dashboard.csrf import require_csrf_token
from deskbell.dashboard.forms import read_form_values
from deskbell.dashboard.pages.onboarding import START_PAGE, can_start_business
from deskbell.dashboard.rendering import (
    ROOT,
    read_asset,
    redirect,
    render,
    render_sign_in,
    render_with_notice,
)
from deskbell.infra.errors import NotFound
from deskbell.mail.service import can_send_email
from deskbell.tenants.business import Business
from deskbell.tenants.service import get_business
from deskbell.web.requests import Request, get_runtime

JOIN_PATH = "/_/join/{business:str}/{token:str}"


@get("/sign-in")
async def sign_in_page(request: Request, onward: FromQuery[str] = ROOT) -> Response[str]:
    return render_sign_in(request, onward=onward)


@post("/sign-in")
async def submit_sign_in(request: Request) -> Response[str]:
    email, password, onward = await read_form_values(request, "email", "password", "onward")
    entry = await sign_in.sign_in_with_password(get_runtime(request), get_caller(request), email, password)
    return await set_session_and_redirect(request, entry, onward)


@get("/sign-in/{token:str}")
async def sign_in_link_page() -> Response[str]:
    """Spends nothing, because mail scanners fetch every link."""
    return render("entrance/link.html")


@post("/sign-in/{token:str}")
async def use_sign_in_link(request: Request, token: FromPath[str]) -> Response[str]:
    return await set_session_and_redirect(
        request, await sign_in.sign_in_with_link(get_runtime(request), get_caller(request), token)
    )


@get("/_/code")
async def totp_page(onward: FromQuery[str] = ROOT) -> Response[str]:
    return render("entrance/code.html", onward=onward)


@post("/_/code")
async def submit_totp(request: Request) -> Response[str]:
    code, onward = await read_form_values(request, "code", "onward")
    waiting = request.cookies.get(SESSION_COOKIE, "")
    entry = await sign_in.sign_in_with_code(get_runtime(request), get_caller(request), waiting, code)
    return await set_session_and_redirect(request, entry, onward)


@post("/_/sign-out")
async def submit_sign_out(request: Request) -> Response[str]:
    async with get_runtime(request).database.transaction(None) as tx:
        await sessions.sign_out(tx, request.state.account.session)
    response = redirect(request, f"{ROOT}/sign-in")
    response.delete_cookie(SESSION_COOKIE, path=ROOT)
    return response


@get("/")
async def businesses_page(request: Request) -> Response[str]:
    account: SignedInAccount = request.state.account
    if len(account.businesses) == 1:
        return redirect(request, f"{ROOT}/{account.businesses[0].slug}")
    if not account.businesses and can_start_business(request):
        return redirect(request, START_PAGE)
    return render_with_notice(request, "entrance/businesses.html", account=account)


PUBLIC_HANDLERS = (
    read_asset,
    sign_in_page,
    submit_sign_in,
    sign_in_link_page,
    use_sign_in_link,
    totp_page,
    submit_totp,
)


def render_password_form(request: Request, title: str, email: str, about: str = "") -> Response[str]:
    return render("entrance/password.html", title=title, email=email, about=about, action=request.url.path)


@get("/_/check-your-email")
async def email_sent_page() -> Response[str]:
    return render("entrance/sent.html")


@get("/_/password")
async def forgot_password_page(request: Request) -> Response[str]:
    return render("entrance/forgot.html", sends_mail=can_send_email(get_runtime(request).settings))


@post("/_/password")
async def submit_forgot_password(request: Request) -> Response[str]:
    await sign_in.request_password_reset(
        get_runtime(request), get_caller(request), *await read_form_values(request, "email")
    )
    return redirect(request, f"{ROOT}/_/check-your-email")


@get("/_/password/{token:str}")
async def reset_password_page(request: Request, token: FromPath[str]) -> Response[str]:
    user = await sign_in.get_password_reset_user(get_runtime(request), token)
    return render_password_form(
        request, "Choose a new password", user.email, "This signs you out everywhere else."
    )


@post("/_/password/{token:str}")
async def submit_password_reset(request: Request, token: FromPath[str]) -> Response[str]:
    (password,) = await read_form_values(request, "password")
    entry = await sign_in.finish_password_reset(get_runtime(request), get_caller(request), token, password)
    return await set_session_and_redirect(request, entry)


@get("/sign-up")
async def sign_up_page(request: Request) -> Response[str]:
    return render("entrance/sign_up.html", is_open=sign_up.is_sign_up_open(get_runtime(request).settings))


@post("/sign-up")
async def submit_sign_up(request: Request) -> Response[str]:
    await sign_up.request_sign_up(
        get_runtime(request), get_caller(request), *await read_form_values(request, "email")
    )
    return redirect(request, f"{ROOT}/_/check-your-email")


@get("/sign-up/{token:str}")
async def first_password_page(request: Request, token: FromPath[str]) -> Response[str]:
    email = await sign_up.verify_sign_up_token(get_runtime(request), token)
    return render_password_form(request, "Choose a password", email)


@post("/sign-up/{token:str}")
async def submit_first_password(request: Request, token: FromPath[str]) -> Response[str]:
    (password,) = await read_form_values(request, "password")
    return await set_session_and_redirect(
        request, await sign_up.finish_sign_up(get_runtime(request), get_caller(request), token, password)
    )


async def _find_inviting_business(request: Request, slug: str) -> Business:
    try:
        return await get_business(get_runtime(request).database, slug)
    except NotFound:
        raise LinkExpired from None


@get(JOIN_PATH)
async def invitation_page(request: Request, business: FromPath[str], token: FromPath[str]) -> Response[str]:
    inviting = await _find_inviting_business(request, business)
    invitation, has_account = await team.get_invitation_by_token(get_runtime(request), inviting, token)
    title = f"Join {inviting.profile.name}"
    about = f"{invitation.invited_by} has invited you as {ROLE_PHRASES[invitation.role]}."
    if not has_account:
        return render_password_form(request, title, invitation.email, about)
    account = await find_account(request)
    return render(
        "entrance/join.html",
        title=title,
        about=about,
        email=invitation.email,
        account=account,
        action=request.url.path,
    )


@post(JOIN_PATH)
async def submit_invitation(request: Request, business: FromPath[str], token: FromPath[str]) -> Response[str]:
    runtime, inviting = get_runtime(request), await _find_inviting_business(request, business)
    invitation, has_account = await team.get_invitation_by_token(runtime, inviting, token)
    home = f"{ROOT}/{inviting.slug}"
    if not has_account:
        (password,) = await read_form_values(request, "password")
        entry = await team.accept_invitation_as_new_user(
            runtime, invitation, password, get_caller(request).device
        )
        return await set_session_and_redirect(request, entry, home)
    if account := await find_account(request):
        request.state.account = account
        await require_csrf_token(request, None)
    await team.accept_invitation(runtime, invitation, account.user if account else None)
    return redirect(request, home)


SIGN_UP_HANDLERS = (
    *(email_sent_page, sign_up_page, submit_sign_up, first_password_page, submit_first_password),
    *(
        forgot_password_page,
        submit_forgot_password,
        reset_password_page,
        submit_password_reset,
        invitation_page,
        submit_invitation,
    ),
)
