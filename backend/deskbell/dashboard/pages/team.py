"""The team: users who can sign in to a business, their roles, and invitations."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath
from msgspec import Struct

from deskbell.accounts import team
from deskbell.accounts.api_keys import revoke_member_api_keys
from deskbell.accounts.audit_log import set_audit_details
from deskbell.accounts.queries import list_api_keys, list_invitations, list_members
from deskbell.accounts.roles import ROLE_PHRASES, Role
from deskbell.dashboard.forms import Form
from deskbell.dashboard.rendering import ROOT
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra.errors import attach_field
from deskbell.infra.text import pluralize
from deskbell.mail.queries import get_latest_email_statuses
from deskbell.web.requests import get_client_key


class InvitationForm(Struct):
    email: str = ""
    role: Role = "staff"


class MemberForm(Struct):
    role: Role = "staff"
    revoke: tuple[str, ...] = ()
    """The ids of the member's API keys that go with their access."""


def _describe_revoked(count: int) -> str:
    return f" {pluralize(count, 'API key')} revoked." if count else ""


@get("/")
async def team_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        members, invited = await list_members(tx), await list_invitations(tx)
        keys = await list_api_keys(tx)
        mailed = await get_latest_email_statuses(tx, [each.id for each in invited])
    return await request.render("team.html", members=members, invited=invited, mailed=mailed, keys=keys)


@post("/invitations", summary="Invite someone")
async def invite(request: DashboardRequest, form: Form[InvitationForm]) -> Response[str]:
    async with request.transaction() as tx:
        with attach_field("email"):
            sent = await team.create_invitation(
                tx,
                request.runtime.settings,
                request.business,
                form.email,
                form.role,
                inviter=request.author,
                by=request.role,
                client=get_client_key(request),
            )
    set_audit_details(request, f"Invite someone as {ROLE_PHRASES[form.role]}", sent.email)
    return request.done(f"We’re emailing {sent.email}.", request.link("team"))


@post("/invitations/{invitation_id:uuid}/withdraw", summary="Withdraw an invitation")
async def withdraw(request: DashboardRequest, invitation_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        invitation = await team.revoke_invitation(tx, invitation_id, by=request.role)
    set_audit_details(request, record=invitation.email)
    return request.done("That invitation no longer works.", request.link("team"))


@post("/{member_id:uuid}/role", summary="Change someone's role")
async def change_role(
    request: DashboardRequest, member_id: FromPath[UUID], form: Form[MemberForm]
) -> Response[str]:
    async with request.transaction() as tx:
        member = await team.set_member_role(tx, member_id, form.role, by=request.role)
        key_ids = () if form.role == "owner" else form.revoke
        revoked = await revoke_member_api_keys(tx, member.email, key_ids, request.author)
    set_audit_details(request, f"Make someone {ROLE_PHRASES[form.role]}", member.email)
    onward = request.link() if member.email == request.author else request.link("team")
    return request.done(
        f"{member.email} is now {ROLE_PHRASES[form.role]}.{_describe_revoked(revoked)}", onward
    )


@post("/{member_id:uuid}/remove", summary="Remove someone from the team")
async def remove(
    request: DashboardRequest, member_id: FromPath[UUID], form: Form[MemberForm]
) -> Response[str]:
    async with request.transaction() as tx:
        member = await team.set_member_role(tx, member_id, None, by=request.role)
        revoked = await revoke_member_api_keys(tx, member.email, form.revoke, request.author)
    set_audit_details(request, record=member.email)
    onward = ROOT if member.email == request.author else request.link("team")
    return request.done(f"{member.email} no longer has access.{_describe_revoked(revoked)}", onward)


router = Router("/team", route_handlers=[team_page, invite, withdraw, change_role, remove])
