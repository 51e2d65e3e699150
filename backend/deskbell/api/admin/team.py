"""/admin/team and /admin/audit. An API key has only an admin's rights, so a leaked one cannot take over."""

from datetime import datetime
from uuid import UUID

import msgspec
from litestar import delete, get, patch, post
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec import Struct

from deskbell.accounts import team
from deskbell.accounts.audit_log import set_audit_details
from deskbell.accounts.queries import list_audit_entries, list_invitations, list_members
from deskbell.accounts.roles import ROLE_PHRASES, Role
from deskbell.accounts.schemas import ListedAuditEntry, TeamMember
from deskbell.accounts.team import set_member_role
from deskbell.api.dependencies import PageSize, get_request_business, open_transaction
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page
from deskbell.web.requests import Request, get_client_key, get_runtime


class RoleBody(Struct, frozen=True, forbid_unknown_fields=True):
    role: Role


class InvitationBody(RoleBody, frozen=True):
    email: str


class ListedInvitation(Struct, frozen=True):
    id: UUID
    email: str
    role: Role
    invited_by: str
    expires_at: datetime


@get("/team", summary="The people who can sign in, and their roles")
async def members(request: Request) -> Page[TeamMember]:
    async with open_transaction(request) as tx:
        return Page(await list_members(tx), None)


@patch("/team/{member_id:uuid}", status_code=204, summary="Change someone's role")
async def change_role(request: Request, member_id: FromPath[UUID], data: JSONBody[RoleBody]) -> None:
    async with open_transaction(request) as tx:
        member = await set_member_role(tx, member_id, data.role, by="admin")
        set_audit_details(request, f"Make someone {ROLE_PHRASES[data.role]}", member.email)


@delete("/team/{member_id:uuid}", summary="Remove someone from the team")
async def remove(request: Request, member_id: FromPath[UUID]) -> None:
    async with open_transaction(request) as tx:
        set_audit_details(request, record=(await set_member_role(tx, member_id, None, by="admin")).email)


@get("/team/invitations", summary="Invitations that are still open")
async def invited(request: Request) -> Page[ListedInvitation]:
    async with open_transaction(request) as tx:
        found = await list_invitations(tx)
    return Page([msgspec.convert(each, ListedInvitation, from_attributes=True) for each in found], None)


@post("/team/invitations", summary="Invite someone")
async def invite(request: Request, data: JSONBody[InvitationBody]) -> ListedInvitation:
    async with open_transaction(request) as tx:
        sent = await team.create_invitation(
            *(tx, get_runtime(request).settings, get_request_business(request), data.email, data.role),
            inviter=request.state.actor,
            by="admin",
            client=get_client_key(request),
        )
        set_audit_details(request, f"Invite someone as {ROLE_PHRASES[data.role]}", sent.email)
    return msgspec.convert(sent, ListedInvitation, from_attributes=True)


@delete("/team/invitations/{invitation_id:uuid}", summary="Withdraw an invitation")
async def withdraw(request: Request, invitation_id: FromPath[UUID]) -> None:
    async with open_transaction(request) as tx:
        set_audit_details(request, record=(await team.revoke_invitation(tx, invitation_id, by="admin")).email)


HANDLERS = [members, change_role, remove, invited, invite, withdraw]


@get("/audit", summary="Who changed what, newest first")
async def changes(
    request: Request,
    record: FromQuery[UUID | None] = None,
    search: FromQuery[str] = "",
    cursor: FromQuery[str | None] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
) -> Page[ListedAuditEntry]:
    async with open_transaction(request) as tx:
        return await list_audit_entries(
            tx, str(record) if record else None, search=search, cursor=cursor, limit=limit
        )
