"""Who can sign in to this business, and who has been invited."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, URLEncodedBody
from msgspec import Struct

from deskbell.dashboard.fields import Fields
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.rendering import ROOT
from deskbell.dashboard.words import counted
from deskbell.infra.database import Transaction
from deskbell.infra.web import client_of
from deskbell.mail.outbox import latest_statuses
from deskbell.tenants import invitations, team
from deskbell.tenants.api_keys import list_api_keys, revoke_keys_made_by
from deskbell.tenants.audit import record_change
from deskbell.tenants.auditing import audit_as
from deskbell.tenants.invitations import AS_ROLE
from deskbell.tenants.roles import Role


class RoleForm(Struct):
    role: Role = "staff"


class InvitationForm(RoleForm):
    email: str = ""


@get("/")
async def people(request: OfficeRequest) -> Response[str]:
    async with request.transaction() as tx:
        members, invited = await team.list_members(tx), await invitations.list_invitations(tx)
        keys = await list_api_keys(tx)
        mailed = await latest_statuses(tx, [each.id for each in invited])
    return await request.page("team.html", members=members, invited=invited, mailed=mailed, keys=keys)


@post("/invitations", summary="Invite someone")
async def invite(request: OfficeRequest, data: URLEncodedBody[InvitationForm]) -> Response[str]:
    async with request.transaction() as tx:
        sent = await invitations.invite(
            *(tx, request.runtime.settings, request.business, data.email, data.role),
            inviter=request.author,
            by=request.role,
            client=client_of(request),
        )
    audit_as(request, f"Invite someone as {AS_ROLE[data.role]}", sent.email)
    return request.done(f"We’re emailing {sent.email}.", request.link("team"))


@post("/invitations/{invitation_id:uuid}/withdraw", summary="Withdraw an invitation")
async def withdraw(request: OfficeRequest, invitation_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        invitation = await invitations.withdraw(tx, invitation_id, by=request.role)
    audit_as(request, record=invitation.email)
    return request.done("That invitation no longer works.", request.link("team"))


async def _revoke_ticked_keys(request: OfficeRequest, tx: Transaction, member: team.Member) -> str:
    """Returns a sentence for the notice, if there were any."""
    revoked = await revoke_keys_made_by(tx, member.email, (await Fields.of(request)).all("revoke"))
    for key in revoked:
        await record_change(tx, request.author, "Revoke an API key", "keys", str(key.id))
    return f" {counted(len(revoked), 'API key')} revoked." if revoked else ""


@post("/{member_id:uuid}/role", summary="Change someone's role")
async def change_role(
    request: OfficeRequest, member_id: FromPath[UUID], data: URLEncodedBody[RoleForm]
) -> Response[str]:
    async with request.transaction() as tx:
        member = await team.change_member(tx, member_id, data.role, by=request.role)
        revoked = "" if data.role == "owner" else await _revoke_ticked_keys(request, tx, member)
    audit_as(request, f"Make someone {AS_ROLE[data.role]}", member.email)
    onward = request.link() if member.email == request.author else request.link("team")
    return request.done(f"{member.email} is now {AS_ROLE[data.role]}.{revoked}", onward)


@post("/{member_id:uuid}/remove", summary="Remove someone from the team")
async def remove(request: OfficeRequest, member_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        member = await team.change_member(tx, member_id, None, by=request.role)
        revoked = await _revoke_ticked_keys(request, tx, member)
    audit_as(request, record=member.email)
    onward = ROOT if member.email == request.author else request.link("team")
    return request.done(f"{member.email} no longer has access.{revoked}", onward)


router = Router("/team", route_handlers=[people, invite, withdraw, change_role, remove])
