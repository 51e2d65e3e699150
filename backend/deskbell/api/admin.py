"""The owner's API. The router's guard checks the key, so no route can forget to."""

from uuid import UUID

from litestar import Router, get
from litestar.params import FromPath, FromQuery

from deskbell.api import (
    bookings,
    calendars,
    classes,
    copilot,
    data,
    helpdesk,
    knowledge,
    money,
    overview,
    schedule,
    settings,
    tasks,
    team,
    template,
    tickets,
    webhooks,
)
from deskbell.api.owners import Limit, transaction_for
from deskbell.contacts.listing import ListedContact, list_contacts
from deskbell.contacts.tables import ContactStatus
from deskbell.conversations.conversation import get_conversation
from deskbell.conversations.inbox import InboxItem, list_conversations
from deskbell.conversations.messages import Status, Turn
from deskbell.conversations.transcript import turn_since
from deskbell.infra.errors import NotSignedIn
from deskbell.infra.pages import DEFAULT_SIZE, Page
from deskbell.infra.web import Connection, Request, bearer_token, runtime_of
from deskbell.mail.outbox import ListedEmail, list_emails
from deskbell.tenants.api_keys import key_as_actor, use_api_key
from deskbell.tenants.audit import ListedChange, list_changes
from deskbell.tenants.auditing import audited
from deskbell.tenants.business import find_business


async def _needs_api_key(connection: Connection, _: object) -> None:
    database = runtime_of(connection).database
    business = await find_business(database, connection.path_params["slug"])
    async with database.transaction(business.id) as tx:
        if not (name := await use_api_key(tx, bearer_token(connection))):
            raise NotSignedIn("Send one of this business's API keys as `Authorization: Bearer KEY`.")
    connection.state.business = business
    connection.state.actor = key_as_actor(name)


@get("/conversations", summary="Conversations, latest activity first")
async def conversations(
    request: Request,
    status: FromQuery[Status | None] = None,
    cursor: FromQuery[str | None] = None,
    limit: Limit = DEFAULT_SIZE,
) -> Page[InboxItem]:
    async with transaction_for(request) as tx:
        return await list_conversations(tx, status, cursor=cursor, limit=limit)


@get("/conversations/{conversation_id:uuid}", summary="A transcript")
async def transcript(request: Request, conversation_id: FromPath[UUID]) -> Turn:
    async with transaction_for(request) as tx:
        return await turn_since(tx, await get_conversation(tx, conversation_id))


@get("/contacts", summary="Leads and customers, newest first")
async def contacts(
    request: Request,
    status: FromQuery[ContactStatus | None] = None,
    search: FromQuery[str] = "",
    cursor: FromQuery[str | None] = None,
    limit: Limit = DEFAULT_SIZE,
) -> Page[ListedContact]:
    async with transaction_for(request) as tx:
        return await list_contacts(tx, status, search=search, cursor=cursor, limit=limit)


@get("/emails", summary="Mail sent or kept, newest first")
async def emails(
    request: Request, cursor: FromQuery[str | None] = None, limit: Limit = DEFAULT_SIZE
) -> Page[ListedEmail]:
    async with transaction_for(request) as tx:
        return await list_emails(tx, cursor=cursor, limit=limit)


@get("/audit", summary="Who changed what, newest first")
async def changes(
    request: Request,
    record: FromQuery[UUID | None] = None,
    search: FromQuery[str] = "",
    cursor: FromQuery[str | None] = None,
    limit: Limit = DEFAULT_SIZE,
) -> Page[ListedChange]:
    async with transaction_for(request) as tx:
        return await list_changes(
            tx, str(record) if record else None, search=search, cursor=cursor, limit=limit
        )


router = Router(
    "/admin",
    route_handlers=[
        *(*bookings.HANDLERS, *classes.HANDLERS, *schedule.HANDLERS, *settings.HANDLERS),
        *(conversations, transcript, contacts, emails, changes),
        *(*overview.HANDLERS, *tasks.HANDLERS),
        *knowledge.HANDLERS,
        *copilot.HANDLERS,
        *template.HANDLERS,
        *data.HANDLERS,
        *calendars.HANDLERS,
        *(*webhooks.HANDLERS, *team.HANDLERS, *money.HANDLERS),
        *(*tickets.HANDLERS, *helpdesk.HANDLERS),
    ],
    guards=[_needs_api_key],
    middleware=[audited],
    security=[{"token": []}],
    tags=["Owners"],
)
