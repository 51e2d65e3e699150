"""Who is calling a conversation's routes. Cookies are ignored: only the conversation's token opens it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from deskbell.api.owners import business_of
from deskbell.chat.turn import Visitor
from deskbell.conversations.conversation import Conversation
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotAllowed, NotSignedIn
from deskbell.infra.web import Connection, Request, bearer_token, client_of, runtime_of
from deskbell.tenants.business import Business, find_business
from deskbell.tenants.identity import Identity, verify_identity
from deskbell.tenants.previews import as_previewed


async def admits_site(connection: Connection) -> None:
    """Finds the business. A browser says which website is calling, and nothing else can be made to."""
    runtime, origin = runtime_of(connection), connection.headers.get("origin")
    business = await find_business(runtime.database, connection.path_params["slug"])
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
    connection.state.business, connection.state.is_preview = business, given is not None


async def needs_token(connection: Connection) -> None:
    if not bearer_token(connection) and connection.scope.get("method") != "OPTIONS":
        raise NotSignedIn("Send the conversation's token as `Authorization: Bearer TOKEN`.")


async def identity_of(request: Request, business: Business) -> Identity | None:
    if not (token := request.headers.get("x-deskbell-identity")):
        return None
    runtime = runtime_of(request)
    async with runtime.database.transaction(business.id) as tx:
        return await verify_identity(tx, runtime.settings, token)


async def visitor_of(request: Request) -> Visitor:
    """Whether the token is right shows when the conversation is opened with it."""
    business = business_of(request)
    identity = await identity_of(request, business)
    return Visitor(business, request.path_params["id"], bearer_token(request), client_of(request), identity)


@asynccontextmanager
async def opened(request: Request) -> AsyncIterator[tuple[Transaction, Business, Conversation]]:
    visitor = await visitor_of(request)
    async with runtime_of(request).database.transaction(visitor.business.id) as tx:
        yield tx, visitor.business, await visitor.open(tx)
