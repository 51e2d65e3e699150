"""The owner API's router. Its guard checks the API key, so no route can forget to."""

from litestar import Router

from deskbell.accounts.api_keys import api_key_actor, authenticate_api_key
from deskbell.accounts.audit_log import audit_middleware
from deskbell.api.admin import (
    billing,
    bookings,
    calendars,
    copilot,
    data,
    helpdesk,
    knowledge,
    overview,
    settings,
    team,
    template,
    tickets,
    webhooks,
)
from deskbell.api.admin.contacts import contacts
from deskbell.api.admin.conversations import conversations, transcript
from deskbell.api.admin.emails import emails
from deskbell.api.admin.team import changes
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
        *(*bookings.HANDLERS, *bookings.SESSION_HANDLERS, *settings.TIME_OFF_HANDLERS, *settings.HANDLERS),
        *(conversations, transcript, contacts, emails, changes),
        *(*overview.HANDLERS, *overview.TASK_HANDLERS),
        *knowledge.HANDLERS,
        *copilot.HANDLERS,
        *template.HANDLERS,
        *data.HANDLERS,
        *calendars.HANDLERS,
        *(*webhooks.HANDLERS, *team.HANDLERS, *billing.HANDLERS),
        *(*tickets.HANDLERS, *helpdesk.HANDLERS),
    ],
    guards=[_require_api_key],
    middleware=[audit_middleware],
    security=[{"token": []}],
    tags=["Owners"],
)
