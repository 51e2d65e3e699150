"""Who may call the visitors' routes: allowed sites, conversation tokens and identity tokens. Cookies are
ignored.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from deskbell.api.dependencies import get_request_business
from deskbell.chat.events.visitor import StaleBusiness, Visitor
from deskbell.conversations.schemas import Conversation
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import AppError, NotAllowed, NotSignedIn
from deskbell.tenants.business import Business
from deskbell.tenants.service import get_business, get_cached_business
from deskbell.tenants.visitor_identity import VisitorIdentity, verify_identity
from deskbell.tenants.widget import apply_preview_token
from deskbell.web.requests import Connection, Request, get_bearer_token, get_client_key, get_runtime

T = TypeVar("T")

_IDENTITY = "x-deskbell-identity"

TAKES_A_TURN = {"takes_a_turn": True}
"""For a route that goes through `run_as_visitor`, and so can spare the round trip for the business's versions."""


async def require_allowed_site(connection: Connection) -> None:
    """Finds the business. A browser says which website is calling, and nothing else can be made to."""
    slug = connection.path_params["slug"]
    is_plain_turn = connection.route_handler.opt.get("takes_a_turn") and _IDENTITY not in connection.headers
    if is_plain_turn and (business := get_cached_business(slug)):
        with suppress(AppError):
            return _check_site(connection, business, unchecked=True)
    return _check_site(connection, await get_business(get_runtime(connection).database, slug))


def _check_site(connection: Connection, business: Business, *, unchecked: bool = False) -> None:
    runtime, origin = get_runtime(connection), connection.headers.get("origin")
    business.require_open()
    widget, given = business.profile.widget, connection.headers.get("x-deskbell-preview")
    if given is not None:
        business = apply_preview_token(runtime.settings, business, given)
    elif (
        origin
        and origin not in (runtime.settings.public_url, runtime.settings.chat_url)
        and not widget.allows_origin(origin)
    ):
        raise NotAllowed("This website is not one of those that the business allows to show its chat.")
    connection.state.update(business=business, is_preview=given is not None, unchecked=unchecked)


async def require_token(connection: Connection) -> None:
    if not get_bearer_token(connection) and connection.scope.get("method") != "OPTIONS":
        raise NotSignedIn("Send the conversation's token as `Authorization: Bearer TOKEN`.")


async def get_identity(request: Request, business: Business) -> VisitorIdentity | None:
    if not (token := request.headers.get(_IDENTITY)):
        return None
    runtime = get_runtime(request)
    async with runtime.database.transaction(business.id) as tx:
        return await verify_identity(tx, runtime.settings, token)


async def get_visitor(request: Request) -> Visitor:
    """Whether the token is right shows when the conversation is opened with it."""
    business = get_request_business(request)
    identity = await get_identity(request, business)
    token, client = get_bearer_token(request), get_client_key(request)
    return Visitor(business, request.path_params["id"], token, client, identity, request.state.unchecked)


async def run_as_visitor(request: Request, turn: Callable[[Visitor], Awaitable[T]]) -> T:
    """A turn that cannot begin with the business as it was last seen is begun with the business as it is."""
    with suppress(StaleBusiness):
        return await turn(await get_visitor(request))
    _check_site(request, await get_business(get_runtime(request).database, request.path_params["slug"]))
    return await turn(await get_visitor(request))


@asynccontextmanager
async def open_visitor_conversation(
    request: Request,
) -> AsyncIterator[tuple[Transaction, Business, Conversation]]:
    visitor = await get_visitor(request)
    async with get_runtime(request).database.transaction(visitor.business.id) as tx:
        yield tx, visitor.business, await visitor.open(tx)
