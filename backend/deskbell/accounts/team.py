"""A business's team, and invitations to it. Only an owner adds or removes an owner, and one must stay."""

from datetime import timedelta
from uuid import UUID

from msgspec.structs import replace

from deskbell.accounts import emails, queries
from deskbell.accounts.passwords import hash_new_password
from deskbell.accounts.roles import ROLE_PHRASES, Role, has_role, require_can_manage_roles
from deskbell.accounts.schemas import LinkExpired, SignInResult, TeamMember, parse_account_email
from deskbell.accounts.sessions import sign_in_user
from deskbell.accounts.tables import Invitation, User
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import Conflict, NotFound, NotSignedIn
from deskbell.infra.ids import hash_token, new_token
from deskbell.infra.settings import Settings
from deskbell.infra.text import EmailAddress
from deskbell.jobs.queue import Signal
from deskbell.mail.queries import cancel_emails_about
from deskbell.mail.service import can_send_email, queue_emails
from deskbell.rate_limits import RateLimit, hit_limit
from deskbell.runtime import Runtime
from deskbell.tenants import queries as tenant_queries
from deskbell.tenants.business import Business

ASSIGNEES_CHANGED = Signal("tickets.assignees")

INVITATION_LIFETIME = timedelta(days=7)
INVITATION_LIMIT = RateLimit(what="invitations", window=timedelta(days=1), per_client=50, per_business=50)


async def add_member(tx: Transaction, user: User, role: Role) -> None:
    """Adds the user to the team, or raises their role. It never lowers one."""
    await queries.insert_membership(tx, user.id, role)
    member = next(each for each in await queries.list_members(tx) if each.id == user.id)
    if not has_role(member.role, role):
        await queries.update_membership(tx, user.id, role)


async def set_member_role(tx: Transaction, user_id: UUID, role: Role | None, *, by: Role) -> TeamMember:
    """Changes a member's role, or removes them if it is None. Returns them as they were."""
    await tenant_queries.begin_settings_change(tx)  # Or two owners could remove each other at once.
    members = await queries.list_members(tx)
    if not (member := next((each for each in members if each.id == user_id), None)):
        raise NotFound("There is no such person in this team.")
    require_can_manage_roles(by, member.role, role)
    other_owners = [each for each in members if each.role == "owner" and each != member]
    if member.role == "owner" and role != "owner" and not other_owners:
        raise Conflict("A business needs an owner. Make someone else an owner first.")

    if role:
        await queries.update_membership(tx, user_id, role)
    else:
        await queries.delete_membership(tx, user_id)
        await _redirect_notifications(tx, member.email, other_owners[0].email)
        await ASSIGNEES_CHANGED.enqueue(tx, tx.tenant_id)
    if not role or not has_role(role, member.role):
        # Or they could come back through an invitation, of their own making or left over.
        await queries.delete_invitations_involving(tx, member.email)
    return member


async def _redirect_notifications(tx: Transaction, removed: str, owner: str) -> None:
    """Sends a removed member's notifications to an owner instead, because they quote customers."""
    profile = await tenant_queries.find_profile(tx)
    if profile and profile.owner_email.lower() == removed:
        await tenant_queries.update_profile_row(tx, profile=replace(profile, owner_email=EmailAddress(owner)))


async def apply_owner_email(tx: Transaction, email: EmailAddress) -> EmailAddress:
    """Makes a business file's `owner_email` an owner if it is new. Returns where notifications now go."""
    named = await tenant_queries.get_named_owner(tx)
    profile = await tenant_queries.find_profile(tx)
    members = {each.email: each for each in await queries.list_members(tx)}
    if profile and email.lower() == profile.owner_email.lower():
        return email
    if profile and email.lower() == named:
        return email if named in members else profile.owner_email
    await add_member(tx, await queries.get_or_create_user(tx, email), "owner")
    await tenant_queries.update_tenant(tx, named_owner=email.lower())
    # An address that was corrected must not keep its way in.
    if named and (former := members.get(named)) and former.role == "owner":
        await set_member_role(tx, former.id, None, by="owner")
    return email


async def create_invitation(
    tx: Transaction,
    settings: Settings,
    business: Business,
    email: str,
    role: Role,
    *,
    inviter: str,
    by: Role,
    client: str | None,
) -> Invitation:
    """Emails an invitation, which replaces any earlier one to that address."""
    email = parse_account_email(email)
    earlier = await queries.find_invitation(tx, email=email)
    require_can_manage_roles(by, role, earlier.role if earlier else None)
    if not can_send_email(settings):
        raise Conflict("Invitations go by email, which isn’t set up yet.")
    if any(member.email == email for member in await queries.list_members(tx)):
        raise Conflict(f"{email} is in the team already.")
    await hit_limit(tx, INVITATION_LIMIT, client)
    if earlier:
        await _delete_invitation(tx, earlier)
    token = new_token()
    invitation = Invitation(
        tenant_id=tx.tenant_id,
        email=email,
        role=role,
        invited_by=inviter,
        fingerprint=hash_token(token),
        expires_at=clock.now() + INVITATION_LIFETIME,
    )
    await tx.save(invitation)
    link = f"{settings.public_url}/dashboard/_/join/{business.slug}/{token}"
    content = emails.invitation_email(email, inviter, business.profile.name, ROLE_PHRASES[role], link)
    await queue_emails(tx, settings, replace(content, about=invitation.id, expires_at=invitation.expires_at))
    return invitation


async def _delete_invitation(tx: Transaction, invitation: Invitation) -> bool:
    await cancel_emails_about(tx, invitation.id)
    return await queries.delete_invitation(tx, invitation.id)


async def revoke_invitation(tx: Transaction, invitation_id: UUID, *, by: Role) -> Invitation:
    if not (invitation := await queries.find_invitation(tx, id=invitation_id)):
        raise NotFound("There is no such invitation.")
    require_can_manage_roles(by, invitation.role)
    await _delete_invitation(tx, invitation)
    return invitation


async def get_invitation_by_token(
    runtime: Runtime, business: Business, token: str
) -> tuple[Invitation, bool]:
    """Returns the invitation, and whether its address has an account."""
    async with runtime.database.transaction(business.id) as tx:
        invitation = await queries.find_invitation(tx, fingerprint=hash_token(token))
        if not invitation or invitation.expires_at <= clock.now():
            raise LinkExpired
        return invitation, bool(await queries.find_user(tx, invitation.email))


async def accept_invitation(runtime: Runtime, invitation: Invitation, user: User | None) -> None:
    """Adds a signed-in user to the team. The link alone never signs in to an existing account."""
    if not user or user.email != invitation.email:
        raise NotSignedIn(f"Sign in as {invitation.email}, then open the invitation again.")
    async with runtime.database.transaction(invitation.tenant_id) as tx:
        await _join_team(tx, invitation, user)


async def accept_invitation_as_new_user(
    runtime: Runtime, invitation: Invitation, password: str, device: str
) -> SignInResult:
    hashed = await hash_new_password(password, invitation.email)
    async with runtime.database.transaction(invitation.tenant_id) as tx:
        if not (user := await queries.create_user(tx, invitation.email, hashed)):
            raise LinkExpired
        await _join_team(tx, invitation, user)
        return await sign_in_user(tx, user, device)


async def _join_team(tx: Transaction, invitation: Invitation, user: User) -> None:
    if not await _delete_invitation(tx, invitation):
        raise LinkExpired
    await add_member(tx, user, invitation.role)
    action = f"Join the team as {ROLE_PHRASES[invitation.role]}"
    await queries.record_audit_entry(tx, user.email, action, "team", user.email)
