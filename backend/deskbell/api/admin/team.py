"""/admin/team. An API key has only an admin's rights, so a leaked one cannot take over."""

from datetime import datetime
from uuid import UUID

import msgspec
from litestar import delete, get, patch, post
from litestar.params import FromPath, JSONBody
from msgspec import Struct

from deskbell.accounts import team
from deskbell.accounts.audit_log import set_audit_details
from deskbell.accounts.queries import list_invitations, list_members
from deskbell.accounts.roles import ROLE_PHRASES, Role
from deskbell.accounts.schemas import TeamMember
from deskbell.api.request import ApiRequest
from deskbell.database.pagination import Page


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
async def members(request: ApiRequest) -> Page[TeamMember]:
    async with request.transaction() as tx:
        return Page(await list_members(tx), None)


@patch("/team/{member_id:uuid}", status_code=204, summary="Change someone's role")
async def change_role(request: ApiRequest, member_id: FromPath[UUID], data: JSONBody[RoleBody]) -> None:
    async with request.transaction() as tx:
        member = await team.set_member_role(tx, member_id, data.role, by="admin")
        set_audit_details(request, f"Make someone {ROLE_PHRASES[data.role]}", member.email)


@delete("/team/{member_id:uuid}", summary="Remove someone from the team")
async def remove(request: ApiRequest, member_id: FromPath[UUID]) -> None:
    async with request.transaction() as tx:
        member = await team.set_member_role(tx, member_id, None, by="admin")
        set_audit_details(request, record=member.email)


@get("/team/invitations", summary="Invitations that are still open")
async def invited(request: ApiRequest) -> Page[ListedInvitation]:
    async with request.transaction() as tx:
        found = await list_invitations(tx)
    return Page([msgspec.convert(each, ListedInvitation, from_attributes=True) for each in found], None)


@post("/team/invitations", summary="Invite someone")
async def invite(request: ApiRequest, data: JSONBody[InvitationBody]) -> ListedInvitation:
    async with request.transaction() as tx:
        sent = await team.create_invitation(
            tx,
            request.settings,
            request.business,
            data.email,
            data.role,
            inviter=request.state.actor,
            by="admin",
            client=request.client_key,
        )
        set_audit_details(request, f"Invite someone as {ROLE_PHRASES[data.role]}", sent.email)
    return msgspec.convert(sent, ListedInvitation, from_attributes=True)


@delete("/team/invitations/{invitation_id:uuid}", summary="Withdraw an invitation")
async def withdraw(request: ApiRequest, invitation_id: FromPath[UUID]) -> None:
    async with request.transaction() as tx:
        invitation = await team.revoke_invitation(tx, invitation_id, by="admin")
        set_audit_details(request, record=invitation.email)


HANDLERS = [members, change_role, remove, invited, invite, withdraw]
