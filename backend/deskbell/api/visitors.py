"""Who is calling a conversation's routes. Cookies are ignored: only the conversation's token opens it."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from deskbell.api.owners import business_of
from deskbell.chat.visitor_events import CheckTheBusiness, Visitor
from deskbell.conversations.conversation import Conversation
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotAllowed, NotSignedIn, Refusal
from deskbell.infra.web import Connection, Request, bearer_token, client_of, runtime_of
from deskbell.tenants.business import Business, find_business, remembered_business
from deskbell.tenants.identity import Identity, verify_identity
from deskbell.tenants.previews import as_previewed

T = TypeVar("T")

_IDENTITY = "x-deskbell-identity"

TAKES_A_TURN = {"takes_a_turn": True}
"""For a route that goes through `as_visitor`, and so can spare the round trip for the business's versions."""


async def admits_site(connection: Connection) -> None:
    """Finds the business. A browser says which website is calling, and nothing else can be made to."""
    slug = connection.path_params["slug"]
    is_plain_turn = connection.route_handler.opt.get("takes_a_turn") and _IDENTITY not in connection.headers
    if is_plain_turn and (business := remembered_business(slug)):
        with suppress(Refusal):
            return _admit(connection, business, unchecked=True)
    return _admit(connection, await find_business(runtime_of(connection).database, slug))


def _admit(connection: Connection, business: Business, *, unchecked: bool = False) -> None:
    runtime, origin = runtime_of(connection), connection.headers.get("origin")
    business.refuse_if_closed()
    widget, given = business.profile.widget, connection.headers.get("x-deskbell-preview")
    if given is not None:
        business = as_previewed(runtime.settings, business, given)
    elif (
        origin
        and origin not in (runtime.settings.public_url, runtime.settings.chat_url)
        and not widget.admits(origin)
    ):
        raise NotAllowed("This website is not one of those that the business allows to show its chat.")
    connection.state.update(business=business, is_preview=given is not None, unchecked=unchecked)


async def needs_token(connection: Connection) -> None:
    if not bearer_token(connection) and connection.scope.get("method") != "OPTIONS":
        raise NotSignedIn("Send the conversation's token as `Authorization: Bearer TOKEN`.")


async def identity_of(request: Request, business: Business) -> Identity | None:
    if not (token := request.headers.get(_IDENTITY)):
        return None
    runtime = runtime_of(request)
    async with runtime.database.transaction(business.id) as tx:
        return await verify_identity(tx, runtime.settings, token)


async def visitor_of(request: Request) -> Visitor:
    """Whether the token is right shows when the conversation is opened with it."""
    business = business_of(request)
    identity = await identity_of(request, business)
    token, client = bearer_token(request), client_of(request)
    return Visitor(business, request.path_params["id"], token, client, identity, request.state.unchecked)


async def as_visitor(request: Request, turn: Callable[[Visitor], Awaitable[T]]) -> T:
    """A turn that cannot begin with the business as it was last seen is begun with the business as it is."""
    with suppress(CheckTheBusiness):
        return await turn(await visitor_of(request))
    _admit(request, await find_business(runtime_of(request).database, request.path_params["slug"]))
    return await turn(await visitor_of(request))


@asynccontextmanager
async def opened(request: Request) -> AsyncIterator[tuple[Transaction, Business, Conversation]]:
    visitor = await visitor_of(request)
    async with runtime_of(request).database.transaction(visitor.business.id) as tx:
        yield tx, visitor.business, await visitor.open(tx)
