"""Who may call the visitors' routes: allowed sites, conversation tokens and identity tokens. No cookies."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from deskbell.api.request import ApiRequest
from deskbell.chat.events.visitor import StaleBusiness, Visitor
from deskbell.conversations.schemas import Conversation
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import AppError, NotAllowed, NotSignedIn
from deskbell.tenants.business import Business
from deskbell.tenants.service import get_business, get_cached_business
from deskbell.tenants.visitor_identity import VisitorIdentity, verify_identity
from deskbell.tenants.widget import apply_preview_token
from deskbell.web.requests import Connection, get_bearer_token, get_runtime

T = TypeVar("T")

_IDENTITY_HEADER = "x-deskbell-identity"

TAKES_A_TURN = {"takes_a_turn": True}
"""The `opt` of a route that uses `run_as_visitor`, and so can start from the cached business."""


async def require_allowed_site(connection: Connection) -> None:
    """Finds the business, and checks the Origin header. Only browsers can be relied on to send one."""
    slug = connection.path_params["slug"]
    takes_a_turn = connection.route_handler.opt.get("takes_a_turn")
    can_use_cache = takes_a_turn and _IDENTITY_HEADER not in connection.headers
    if can_use_cache and (business := get_cached_business(slug)):
        with suppress(AppError):
            return _check_site(connection, business, unchecked=True)
    return _check_site(connection, await get_business(get_runtime(connection).database, slug))


def _check_site(connection: Connection, business: Business, *, unchecked: bool = False) -> None:
    business.require_open()
    settings = get_runtime(connection).settings
    origin = connection.headers.get("origin")
    preview_token = connection.headers.get("x-deskbell-preview")
    own_origins = (settings.public_url, settings.chat_url)
    if preview_token is not None:
        business = apply_preview_token(settings, business, preview_token)
    elif origin and origin not in own_origins and not business.profile.widget.allows_origin(origin):
        raise NotAllowed("This website is not one of those that the business allows to show its chat.")
    connection.state.update(business=business, is_preview=preview_token is not None, unchecked=unchecked)


async def require_token(connection: Connection) -> None:
    if not get_bearer_token(connection) and connection.scope.get("method") != "OPTIONS":
        raise NotSignedIn("Send the conversation's token as `Authorization: Bearer TOKEN`.")


async def get_identity(request: ApiRequest) -> VisitorIdentity | None:
    if not (token := request.headers.get(_IDENTITY_HEADER)):
        return None
    async with request.transaction() as tx:
        return await verify_identity(tx, request.settings, token)


async def get_visitor(request: ApiRequest) -> Visitor:
    """The token is not checked here, but when the conversation is opened with it."""
    return Visitor(
        business=request.business,
        conversation_id=request.path_params["id"],
        token=get_bearer_token(request),
        client=request.client_key,
        identity=await get_identity(request),
        unchecked=request.state.unchecked,
    )


async def run_as_visitor(request: ApiRequest, turn: Callable[[Visitor], Awaitable[T]]) -> T:
    """Runs `turn`, and runs it again with the business reloaded if the cached one was stale."""
    with suppress(StaleBusiness):
        return await turn(await get_visitor(request))
    _check_site(request, await get_business(request.runtime.database, request.path_params["slug"]))
    return await turn(await get_visitor(request))


@asynccontextmanager
async def open_visitor_conversation(request: ApiRequest) -> AsyncIterator[tuple[Transaction, Conversation]]:
    visitor = await get_visitor(request)
    async with request.transaction() as tx:
        yield tx, await visitor.open(tx)
