"""/admin/helpdesk, /admin/approvals, /admin/tool-runs and /admin/github."""

from typing import Any
from uuid import UUID

from litestar import delete, get, post, put
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec import Struct

from deskbell.accounts.audit_log import AUDITED_READ
from deskbell.api.admin.schemas import AuthorBody, get_author
from deskbell.api.dependencies import PageSize, get_request_business, open_transaction
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page
from deskbell.helpdesk import settings_store
from deskbell.helpdesk.queries import list_approvals, load_helpdesk
from deskbell.helpdesk.schemas import PendingApproval
from deskbell.helpdesk.settings import Helpdesk
from deskbell.helpdesk.settings_store import SecretName, reveal_secret, rotate_secret, set_authorization
from deskbell.helpdesk.tool_runs import decide_approval
from deskbell.infra.codec import to_plain
from deskbell.infra.edit_conflicts import compute_revision
from deskbell.infra.errors import NotFound
from deskbell.infra.validation import parse_fields
from deskbell.tickets.github import repository
from deskbell.tickets.github.repository import GitHubAccess
from deskbell.tickets.queries import find_repository
from deskbell.tools.queries import list_tool_runs
from deskbell.tools.schemas import ListedToolRun, ToolRunStatus
from deskbell.web.requests import Request, get_client_key, get_runtime


class HelpdeskSettingsBody(Struct, frozen=True, forbid_unknown_fields=True):
    revision: str
    """Send back the one that was read. The change is refused if there has been another since."""
    helpdesk: dict[str, Any]
    """As under `helpdesk` in the business file."""


class SecretBody(Struct, frozen=True, forbid_unknown_fields=True):
    secret: str | None


class ConnectedRepository(Struct, frozen=True):
    repository: str
    public: bool


@get("/approvals", summary="Tool calls that wait for a decision, oldest first")
async def approvals(
    request: Request, limit: PageSize = DEFAULT_PAGE_SIZE, cursor: FromQuery[str | None] = None
) -> Page[PendingApproval]:
    async with open_transaction(request) as tx:
        return await list_approvals(tx, await load_helpdesk(tx), limit, cursor)


@post("/approvals/{run_id:uuid}/approve", status_code=204, summary="Let a tool call run")
async def approve(request: Request, run_id: FromPath[UUID], data: JSONBody[AuthorBody | None] = None) -> None:
    async with open_transaction(request) as tx:
        await decide_approval(tx, run_id, get_author(data), approve=True)


@post("/approvals/{run_id:uuid}/reject", status_code=204, summary="Refuse a tool call")
async def reject(request: Request, run_id: FromPath[UUID], data: JSONBody[AuthorBody | None] = None) -> None:
    async with open_transaction(request) as tx:
        await decide_approval(tx, run_id, get_author(data), approve=False)


@get("/tool-runs", summary="The audit trail of tool calls, newest first")
async def tool_runs(
    request: Request,
    status: FromQuery[ToolRunStatus | None] = None,
    conversation_id: FromQuery[UUID | None] = None,
    cursor: FromQuery[str | None] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
) -> Page[ListedToolRun]:
    async with open_transaction(request) as tx:
        return await list_tool_runs(tx, status, conversation_id=conversation_id, cursor=cursor, limit=limit)


@get("/helpdesk", summary="The helpdesk's settings")
async def read_helpdesk(request: Request) -> HelpdeskSettingsBody:
    async with open_transaction(request) as tx:
        helpdesk = await load_helpdesk(tx)
    return HelpdeskSettingsBody(compute_revision(helpdesk), to_plain(helpdesk))


@put("/helpdesk", summary="Replace the helpdesk's settings")
async def write_helpdesk(request: Request, data: JSONBody[HelpdeskSettingsBody]) -> HelpdeskSettingsBody:
    helpdesk = parse_fields(data.helpdesk, Helpdesk)
    async with open_transaction(request) as tx:
        await settings_store.replace_helpdesk(tx, data.revision, helpdesk)
    return HelpdeskSettingsBody(compute_revision(helpdesk), to_plain(helpdesk))


@put("/helpdesk/tools/{key:str}/authorization", status_code=204, summary="Set a tool's Authorization header")
async def authorize_tool(request: Request, key: FromPath[str], data: JSONBody[SecretBody]) -> None:
    async with open_transaction(request) as tx:
        await set_authorization(tx, get_runtime(request).settings, key, data.secret)


@get("/helpdesk/secrets/{name:str}", summary="Reveal the signing or the identity secret", opt=AUDITED_READ)
async def read_secret(request: Request, name: FromPath[SecretName]) -> SecretBody:
    async with open_transaction(request) as tx:
        return SecretBody(await reveal_secret(tx, get_runtime(request).settings, name))


@post("/helpdesk/secrets/{name:str}/replace", status_code=200, summary="Make a new secret, ending the old")
async def replace_secret(request: Request, name: FromPath[SecretName]) -> SecretBody:
    async with open_transaction(request) as tx:
        return SecretBody(await rotate_secret(tx, get_runtime(request).settings, name))


async def _load_repository(request: Request) -> ConnectedRepository:
    async with open_transaction(request) as tx:
        if not (found := await find_repository(tx)):
            raise NotFound("No GitHub repository is connected.")
    return ConnectedRepository(found.name, found.public)


@get("/github", summary="The repository that tickets are mirrored to")
async def read_github(request: Request) -> ConnectedRepository:
    return await _load_repository(request)


@put("/github", summary="Mirror new tickets to a repository")
async def connect_github(request: Request, data: JSONBody[GitHubAccess]) -> ConnectedRepository:
    await repository.connect_repository(
        get_runtime(request), get_request_business(request), data, get_client_key(request)
    )
    return await _load_repository(request)


@delete("/github", summary="Stop mirroring, and forget the token")
async def disconnect_github(request: Request) -> None:
    async with open_transaction(request) as tx:
        await repository.disconnect_repository(tx, get_runtime(request).settings)


HANDLERS = [
    *(approvals, approve, reject, tool_runs, read_helpdesk, write_helpdesk, authorize_tool),
    *(read_secret, replace_secret, read_github, connect_github, disconnect_github),
]
