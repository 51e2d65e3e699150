"""A business's team. A key has an admin's rights here, so one that leaks cannot take the business over."""

from datetime import datetime
from uuid import UUID

import msgspec
from litestar import delete, get, patch, post
from litestar.params import FromPath, JSONBody
from msgspec import Struct

from deskbell.api.owners import business_of, transaction_for
from deskbell.infra.pages import Page
from deskbell.infra.web import Request, client_of, runtime_of
from deskbell.tenants import invitations
from deskbell.tenants.auditing import audit_as
from deskbell.tenants.invitations import AS_ROLE
from deskbell.tenants.roles import Role
from deskbell.tenants.team import Member, change_member, list_members


class NewRole(Struct, frozen=True, forbid_unknown_fields=True):
    role: Role


class NewInvitation(NewRole, frozen=True):
    email: str


class ListedInvitation(Struct, frozen=True):
    id: UUID
    email: str
    role: Role
    invited_by: str
    expires_at: datetime


@get("/team", summary="The people who can sign in, and their roles")
async def members(request: Request) -> Page[Member]:
    async with transaction_for(request) as tx:
        return Page(await list_members(tx), None)


@patch("/team/{member_id:uuid}", status_code=204, summary="Change someone's role")
async def change_role(request: Request, member_id: FromPath[UUID], data: JSONBody[NewRole]) -> None:
    async with transaction_for(request) as tx:
        member = await change_member(tx, member_id, data.role, by="admin")
        audit_as(request, f"Make someone {AS_ROLE[data.role]}", member.email)


@delete("/team/{member_id:uuid}", summary="Remove someone from the team")
async def remove(request: Request, member_id: FromPath[UUID]) -> None:
    async with transaction_for(request) as tx:
        audit_as(request, record=(await change_member(tx, member_id, None, by="admin")).email)


@get("/team/invitations", summary="Invitations that are still open")
async def invited(request: Request) -> Page[ListedInvitation]:
    async with transaction_for(request) as tx:
        found = await invitations.list_invitations(tx)
    return Page([msgspec.convert(each, ListedInvitation, from_attributes=True) for each in found], None)


@post("/team/invitations", summary="Invite someone")
async def invite(request: Request, data: JSONBody[NewInvitation]) -> ListedInvitation:
    async with transaction_for(request) as tx:
        sent = await invitations.invite(
            *(tx, runtime_of(request).settings, business_of(request), data.email, data.role),
            inviter=request.state.actor,
            by="admin",
            client=client_of(request),
        )
        audit_as(request, f"Invite someone as {AS_ROLE[data.role]}", sent.email)
    return msgspec.convert(sent, ListedInvitation, from_attributes=True)


@delete("/team/invitations/{invitation_id:uuid}", summary="Withdraw an invitation")
async def withdraw(request: Request, invitation_id: FromPath[UUID]) -> None:
    async with transaction_for(request) as tx:
        audit_as(request, record=(await invitations.withdraw(tx, invitation_id, by="admin")).email)


HANDLERS = [members, change_role, remove, invited, invite, withdraw]
