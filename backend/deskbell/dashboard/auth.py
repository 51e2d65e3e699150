"""The session cookie, and the guards for sign-in and roles. They sit on routers, so no route lacks them."""

import hmac
import re
from dataclasses import dataclass
from uuid import UUID

from litestar import Response

from deskbell.accounts.queries import authenticate_session, get_user_roles, list_user_businesses, sign_out
from deskbell.accounts.roles import Role, has_role
from deskbell.accounts.schemas import SignInClient, SignInResult
from deskbell.accounts.sessions import SESSION_LIFETIMES
from deskbell.accounts.tables import User
from deskbell.dashboard.rendering import ROOT, redirect
from deskbell.infra import clock
from deskbell.infra.errors import NotAllowed, NotFound, NotSignedIn
from deskbell.tenants.service import get_business
from deskbell.tenants.tables import Tenant
from deskbell.web.requests import Connection, Request, get_client_key, get_runtime, is_write_request

SESSION_COOKIE = "deskbell_session"

CODE_PAGE = f"{ROOT}/_/code"

# In the order that tells them apart: most browsers also claim to be those after them.
_BROWSERS = {
    "Edg": "Edge",
    "OPR": "Opera",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "Chrome": "Chrome",
    "CriOS": "Chrome",
    "Safari": "Safari",
}
_SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "Windows": "Windows",
    "Mac OS": "Mac",
    "CrOS": "Chromebook",
    "Linux": "Linux",
}
_SAFE_REDIRECT = re.compile(rf"{ROOT}(/[\w-]+)*", re.ASCII)


@dataclass(frozen=True)
class SignedInAccount:
    user: User
    businesses: list[Tenant]
    roles: dict[UUID, Role]
    session: str

    @property
    def csrf_token(self) -> str:
        """Only a page served to this session can know it, and it does not give the session away."""
        return hmac.new(self.session.encode(), b"forms", "sha256").hexdigest()

    def role_in(self, slug: str) -> Role | None:
        """An operator acts as an owner of every business."""
        found = next((business for business in self.businesses if business.slug == slug), None)
        if not found:
            return None
        return "owner" if self.user.is_operator else self.roles.get(found.id)

    def can_access(self, slug: str, least: Role = "staff") -> bool:
        role = self.role_in(slug)
        return role is not None and has_role(role, least)


def require_role(role: Role, *, to_change: Role | None = None) -> dict[str, object]:
    """The `opt` of a router or route: the least role that may open it. The innermost one counts."""
    return {"role": role, "role_to_change": to_change or role}


async def find_account(connection: Connection) -> SignedInAccount | None:
    if not (session := connection.cookies.get(SESSION_COOKIE)):
        return None
    async with get_runtime(connection).database.transaction(None) as tx:
        if not (user := await authenticate_session(tx, session, clock.now())):
            return None
        return SignedInAccount(
            user, await list_user_businesses(tx, user), await get_user_roles(tx, user), session
        )


async def require_session(connection: Connection, _: object) -> None:
    if not (account := await find_account(connection)):
        raise NotSignedIn("Sign in to carry on.")
    connection.state.account = account


async def require_membership(connection: Connection, _: object) -> None:
    slug, account = connection.path_params["slug"], connection.state.account
    least = connection.route_handler.opt.get("role_to_change" if is_write_request(connection) else "role")
    if not least or not account.can_access(slug):
        raise NotFound("There is no such business.")
    if not account.can_access(slug, least):
        raise NotAllowed(f"Only {'an owner' if least == 'owner' else 'an admin or an owner'} can do that.")
    connection.state.actor = account.user.email
    connection.state.business = await get_business(get_runtime(connection).database, slug)


def get_caller(request: Request) -> SignInClient:
    agent = request.headers.get("user-agent", "")
    browser, system = (
        next((name for mark, name in names.items() if mark in agent), None) for names in (_BROWSERS, _SYSTEMS)
    )
    return SignInClient(get_client_key(request), " on ".join(filter(None, (browser or "A browser", system))))


async def set_session_and_redirect(
    request: Request, result: SignInResult, onward: str = ROOT
) -> Response[str]:
    """Replaces the browser's session, then goes on to a page of the dashboard, and nowhere else."""
    runtime = get_runtime(request)
    async with runtime.database.transaction(None) as tx:
        await sign_out(tx, request.cookies.get(SESSION_COOKIE, ""))
    onward = onward if _SAFE_REDIRECT.fullmatch(onward) else ROOT
    response = redirect(request, f"{CODE_PAGE}?onward={onward}" if result.needs_code else onward)
    response.set_cookie(
        SESSION_COOKIE,
        result.token,
        max_age=int(SESSION_LIFETIMES["browser"].total_seconds()),
        path=ROOT,
        httponly=True,
        samesite="lax",  # Strict would show the sign-in page to an owner who follows a link in an email.
        secure=request.url.scheme == "https" or runtime.settings.public_url.startswith("https:"),
    )
    return response
