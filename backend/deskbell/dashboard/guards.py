"""Who may come in. Each guard sits on a router, so no route can forget it."""

import hmac
from dataclasses import dataclass
from urllib.parse import urlsplit
from uuid import UUID

from deskbell.infra import clock
from deskbell.infra.errors import NotAllowed, NotFound, NotSignedIn, Refusal
from deskbell.infra.web import Connection, Request, runtime_of, writes
from deskbell.tenants.business import find_business
from deskbell.tenants.people import businesses_of, roles_of
from deskbell.tenants.roles import Role, reaches
from deskbell.tenants.sessions import signed_in_user
from deskbell.tenants.tables import Tenant, User

SESSION_COOKIE = "deskbell_session"


class Forged(Refusal):
    status = 403

    def __init__(self) -> None:
        super().__init__("That didn’t come from an up-to-date Deskbell page. Reload the page and try again.")


@dataclass(frozen=True)
class Account:
    user: User
    businesses: list[Tenant]
    roles: dict[UUID, Role]
    session: str

    @property
    def form_token(self) -> str:
        """Only a page served to this session can know it, and it does not give the session away."""
        return hmac.new(self.session.encode(), b"forms", "sha256").hexdigest()

    def role_in(self, slug: str) -> Role | None:
        """An operator acts as an owner of every business."""
        found = next((business for business in self.businesses if business.slug == slug), None)
        if not found:
            return None
        return "owner" if self.user.is_operator else self.roles.get(found.id)

    def may_see(self, slug: str, least: Role = "staff") -> bool:
        role = self.role_in(slug)
        return role is not None and reaches(role, least)


def ring(role: Role, *, to_change: Role | None = None) -> dict[str, object]:
    """The `opt` of a router or route: the least role that may open it. The innermost one counts."""
    return {"role": role, "role_to_change": to_change or role}


async def find_account(connection: Connection) -> Account | None:
    if not (session := connection.cookies.get(SESSION_COOKIE)):
        return None
    async with runtime_of(connection).database.transaction(None) as tx:
        user = await signed_in_user(tx, session, clock.now())
        return (
            Account(user, await businesses_of(tx, user), await roles_of(tx, user), session) if user else None
        )


async def refuses_other_sites(connection: Connection, _: object) -> None:
    """Covers signing in too, when there is no session to make a form token from."""
    headers = connection.headers
    if site := headers.get("sec-fetch-site"):
        foreign = site != "same-origin"
    else:  # Browsers send that header only to https and loopback addresses.
        foreign = "origin" in headers and headers["origin"].partition("://")[2] not in _own_hosts(connection)
    if foreign and writes(connection):
        raise Forged


def _own_hosts(connection: Connection) -> tuple[str | None, str]:
    return connection.headers.get("host"), urlsplit(runtime_of(connection).settings.public_url).netloc


async def needs_session(connection: Connection, _: object) -> None:
    if not (account := await find_account(connection)):
        raise NotSignedIn("Sign in to carry on.")
    connection.state.account = account


async def needs_membership(connection: Connection, _: object) -> None:
    slug, account = connection.path_params["slug"], connection.state.account
    least = connection.route_handler.opt.get("role_to_change" if writes(connection) else "role")
    if not least or not account.may_see(slug):
        raise NotFound("There is no such business.")
    if not account.may_see(slug, least):
        raise NotAllowed(f"Only {'an owner' if least == 'owner' else 'an admin or an owner'} can do that.")
    connection.state.actor = account.user.email
    connection.state.business = await find_business(runtime_of(connection).database, slug)


async def needs_form_token(request: Request, _: object) -> None:
    """Comes last, because it reads the body: a stranger's upload is never read."""
    if writes(request):
        given = str((await request.form()).get("form_token"))
        if not (given.isascii() and hmac.compare_digest(given, request.state.account.form_token)):
            raise Forged
