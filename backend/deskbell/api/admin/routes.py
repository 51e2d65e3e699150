"""The owner API's router. Its guard checks the API key, so no route can forget to."""

from litestar import Router

from deskbell.accounts.api_keys import api_key_actor
from deskbell.accounts.audit_log import audit_middleware
from deskbell.accounts.queries import authenticate_api_key
from deskbell.api.admin import (
    audit_log,
    billing,
    bookings,
    calendars,
    classes,
    contacts,
    conversations,
    copilot,
    data,
    emails,
    github,
    helpdesk,
    knowledge,
    overview,
    settings,
    team,
    template,
    tickets,
    waitlist,
    webhooks,
    widget,
)
from deskbell.infra.errors import NotSignedIn
from deskbell.tenants.service import get_business
from deskbell.web.requests import Connection, get_bearer_token, get_runtime


async def _require_api_key(connection: Connection, _: object) -> None:
    database = get_runtime(connection).database
    business = await get_business(database, connection.path_params["slug"])
    async with database.transaction(business.id) as tx:
        if not (name := await authenticate_api_key(tx, get_bearer_token(connection))):
            raise NotSignedIn("Send one of this business's API keys as `Authorization: Bearer KEY`.")
    connection.state.business = business
    connection.state.actor = api_key_actor(name)


router = Router(
    "/admin",
    route_handlers=[
        *bookings.HANDLERS,
        *classes.HANDLERS,
        *waitlist.HANDLERS,
        *settings.HANDLERS,
        *conversations.HANDLERS,
        *contacts.HANDLERS,
        *emails.HANDLERS,
        *audit_log.HANDLERS,
        *overview.HANDLERS,
        *knowledge.HANDLERS,
        *copilot.HANDLERS,
        *template.HANDLERS,
        *widget.HANDLERS,
        *data.HANDLERS,
        *calendars.HANDLERS,
        *webhooks.HANDLERS,
        *team.HANDLERS,
        *billing.HANDLERS,
        *tickets.HANDLERS,
        *helpdesk.HANDLERS,
        *github.HANDLERS,
    ],
    guards=[_require_api_key],
    middleware=[audit_middleware],
    security=[{"token": []}],
    tags=["Owners"],
)
