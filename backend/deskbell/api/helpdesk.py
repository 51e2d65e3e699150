"""Approvals, the audit trail of tools, and the helpdesk's settings and connections."""

from typing import Any
from uuid import UUID

from litestar import delete, get, post, put
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec import Struct

from deskbell.api.owners import Limit, business_of, transaction_for
from deskbell.api.tickets import Signed, author_of
from deskbell.helpdesk import editing
from deskbell.helpdesk.approvals import Approval, list_approvals
from deskbell.helpdesk.configuring import load_helpdesk
from deskbell.helpdesk.editing import SecretName
from deskbell.helpdesk.runs import decide
from deskbell.helpdesk.settings import Helpdesk
from deskbell.infra.codec import to_plain
from deskbell.infra.errors import NotFound
from deskbell.infra.forms import read_fields, revision_of
from deskbell.infra.pages import DEFAULT_SIZE, Page
from deskbell.infra.web import Request, client_of, runtime_of
from deskbell.tenants.auditing import AUDITED_READ
from deskbell.tickets.github import connecting
from deskbell.tickets.github.connecting import GitHubAccess
from deskbell.tickets.github.mirroring import find_repository
from deskbell.tools.audit import ListedRun, list_runs
from deskbell.tools.tables import RunStatus


class HelpdeskSettings(Struct, frozen=True, forbid_unknown_fields=True):
    revision: str
    """Send back the one that was read. The change is refused if there has been another since."""
    helpdesk: dict[str, Any]
    """As under `helpdesk` in the business file."""


class Secret(Struct, frozen=True, forbid_unknown_fields=True):
    secret: str | None


class ConnectedRepository(Struct, frozen=True):
    repository: str
    public: bool


@get("/approvals", summary="Tool calls that wait for a decision, oldest first")
async def approvals(
    request: Request, limit: Limit = DEFAULT_SIZE, cursor: FromQuery[str | None] = None
) -> Page[Approval]:
    async with transaction_for(request) as tx:
        return await list_approvals(tx, await load_helpdesk(tx), limit, cursor)


@post("/approvals/{run_id:uuid}/approve", status_code=204, summary="Let a tool call run")
async def approve(request: Request, run_id: FromPath[UUID], data: JSONBody[Signed | None] = None) -> None:
    async with transaction_for(request) as tx:
        await decide(tx, run_id, author_of(data), approve=True)


@post("/approvals/{run_id:uuid}/reject", status_code=204, summary="Refuse a tool call")
async def reject(request: Request, run_id: FromPath[UUID], data: JSONBody[Signed | None] = None) -> None:
    async with transaction_for(request) as tx:
        await decide(tx, run_id, author_of(data), approve=False)


@get("/tool-runs", summary="The audit trail of tool calls, newest first")
async def tool_runs(
    request: Request,
    status: FromQuery[RunStatus | None] = None,
    conversation_id: FromQuery[UUID | None] = None,
    cursor: FromQuery[str | None] = None,
    limit: Limit = DEFAULT_SIZE,
) -> Page[ListedRun]:
    async with transaction_for(request) as tx:
        return await list_runs(tx, status, conversation_id=conversation_id, cursor=cursor, limit=limit)


@get("/helpdesk", summary="The helpdesk's settings")
async def read_helpdesk(request: Request) -> HelpdeskSettings:
    async with transaction_for(request) as tx:
        helpdesk = await load_helpdesk(tx)
    return HelpdeskSettings(revision_of(helpdesk), to_plain(helpdesk))


@put("/helpdesk", summary="Replace the helpdesk's settings")
async def write_helpdesk(request: Request, data: JSONBody[HelpdeskSettings]) -> HelpdeskSettings:
    helpdesk = read_fields(data.helpdesk, Helpdesk)
    async with transaction_for(request) as tx:
        await editing.replace_helpdesk(tx, data.revision, helpdesk)
    return HelpdeskSettings(revision_of(helpdesk), to_plain(helpdesk))


@put("/helpdesk/tools/{key:str}/authorization", status_code=204, summary="Set a tool's Authorization header")
async def authorize_tool(request: Request, key: FromPath[str], data: JSONBody[Secret]) -> None:
    async with transaction_for(request) as tx:
        await editing.set_authorization(tx, runtime_of(request).settings, key, data.secret)


@get("/helpdesk/secrets/{name:str}", summary="Reveal the signing or the identity secret", opt=AUDITED_READ)
async def read_secret(request: Request, name: FromPath[SecretName]) -> Secret:
    async with transaction_for(request) as tx:
        return Secret(await editing.reveal_secret(tx, runtime_of(request).settings, name))


@post("/helpdesk/secrets/{name:str}/replace", status_code=200, summary="Make a new secret, ending the old")
async def replace_secret(request: Request, name: FromPath[SecretName]) -> Secret:
    async with transaction_for(request) as tx:
        return Secret(await editing.replace_secret(tx, runtime_of(request).settings, name))


async def _connected(request: Request) -> ConnectedRepository:
    async with transaction_for(request) as tx:
        if not (found := await find_repository(tx)):
            raise NotFound("No GitHub repository is connected.")
    return ConnectedRepository(found.name, found.public)


@get("/github", summary="The repository that tickets are mirrored to")
async def read_github(request: Request) -> ConnectedRepository:
    return await _connected(request)


@put("/github", summary="Mirror new tickets to a repository")
async def connect_github(request: Request, data: JSONBody[GitHubAccess]) -> ConnectedRepository:
    await connecting.connect(runtime_of(request), business_of(request), data, client_of(request))
    return await _connected(request)


@delete("/github", summary="Stop mirroring, and forget the token")
async def disconnect_github(request: Request) -> None:
    async with transaction_for(request) as tx:
        await connecting.disconnect(tx, runtime_of(request).settings)


HANDLERS = [
    *(approvals, approve, reject, tool_runs, read_helpdesk, write_helpdesk, authorize_tool),
    *(read_secret, replace_secret, read_github, connect_github, disconnect_github),
]
