"""/admin/helpdesk, /admin/approvals and /admin/tool-runs."""

from uuid import UUID

from litestar import get, post, put
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec import Struct

from deskbell.accounts.audit_log import AUDITED_READ
from deskbell.api.admin.schemas import AuthorBody, JsonObject, get_author
from deskbell.api.request import ApiRequest, PageSize
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page
from deskbell.helpdesk.queries import list_approvals, load_helpdesk
from deskbell.helpdesk.schemas import PendingApproval
from deskbell.helpdesk.settings import Helpdesk
from deskbell.helpdesk.settings_store import (
    SecretName,
    replace_helpdesk,
    reveal_secret,
    rotate_secret,
    set_authorization,
)
from deskbell.helpdesk.tool_runs import decide_approval
from deskbell.infra.codec import to_plain
from deskbell.infra.edit_conflicts import compute_revision
from deskbell.infra.validation import parse_fields
from deskbell.tools.policy import ListedToolRun, ToolRunStatus
from deskbell.tools.queries import list_tool_runs


class HelpdeskSettingsBody(Struct, frozen=True, forbid_unknown_fields=True):
    revision: str
    """Send back the one that was read. The change is refused if there has been another since."""
    helpdesk: JsonObject
    """As under `helpdesk` in the business file."""


class SecretBody(Struct, frozen=True, forbid_unknown_fields=True):
    secret: str | None


@get("/approvals", summary="Tool calls that wait for a decision, oldest first")
async def approvals(
    request: ApiRequest, limit: PageSize = DEFAULT_PAGE_SIZE, cursor: FromQuery[str | None] = None
) -> Page[PendingApproval]:
    async with request.transaction() as tx:
        return await list_approvals(tx, await load_helpdesk(tx), limit, cursor)


@post("/approvals/{run_id:uuid}/approve", status_code=204, summary="Let a tool call run")
async def approve(
    request: ApiRequest, run_id: FromPath[UUID], data: JSONBody[AuthorBody | None] = None
) -> None:
    async with request.transaction() as tx:
        await decide_approval(tx, run_id, get_author(data), approve=True)


@post("/approvals/{run_id:uuid}/reject", status_code=204, summary="Refuse a tool call")
async def reject(
    request: ApiRequest, run_id: FromPath[UUID], data: JSONBody[AuthorBody | None] = None
) -> None:
    async with request.transaction() as tx:
        await decide_approval(tx, run_id, get_author(data), approve=False)


@get("/tool-runs", summary="The audit trail of tool calls, newest first")
async def tool_runs(
    request: ApiRequest,
    status: FromQuery[ToolRunStatus | None] = None,
    conversation_id: FromQuery[UUID | None] = None,
    cursor: FromQuery[str | None] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
) -> Page[ListedToolRun]:
    async with request.transaction() as tx:
        return await list_tool_runs(tx, status, conversation_id=conversation_id, cursor=cursor, limit=limit)


@get("/helpdesk", summary="The helpdesk's settings")
async def read_helpdesk(request: ApiRequest) -> HelpdeskSettingsBody:
    async with request.transaction() as tx:
        helpdesk = await load_helpdesk(tx)
    return HelpdeskSettingsBody(compute_revision(helpdesk), to_plain(helpdesk))


@put("/helpdesk", summary="Replace the helpdesk's settings")
async def write_helpdesk(request: ApiRequest, data: JSONBody[HelpdeskSettingsBody]) -> HelpdeskSettingsBody:
    helpdesk = parse_fields(data.helpdesk, Helpdesk)
    async with request.transaction() as tx:
        await replace_helpdesk(tx, data.revision, helpdesk)
    return HelpdeskSettingsBody(compute_revision(helpdesk), to_plain(helpdesk))


@put("/helpdesk/tools/{key:str}/authorization", status_code=204, summary="Set a tool's Authorization header")
async def authorize_tool(request: ApiRequest, key: FromPath[str], data: JSONBody[SecretBody]) -> None:
    async with request.transaction() as tx:
        await set_authorization(tx, request.settings, key, data.secret)


@get("/helpdesk/secrets/{name:str}", summary="Reveal the signing or the identity secret", opt=AUDITED_READ)
async def read_secret(request: ApiRequest, name: FromPath[SecretName]) -> SecretBody:
    async with request.transaction() as tx:
        return SecretBody(await reveal_secret(tx, request.settings, name))


@post("/helpdesk/secrets/{name:str}/replace", status_code=200, summary="Make a new secret, ending the old")
async def replace_secret(request: ApiRequest, name: FromPath[SecretName]) -> SecretBody:
    async with request.transaction() as tx:
        return SecretBody(await rotate_secret(tx, request.settings, name))


HANDLERS = [
    approvals,
    approve,
    reject,
    tool_runs,
    read_helpdesk,
    write_helpdesk,
    authorize_tool,
    read_secret,
    replace_secret,
]
