"""A business's team, and invitations to it. Only an owner adds or removes an owner, and the last one
stays.
"""

from datetime import timedelta
from uuid import UUID

from msgspec.structs import replace
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, delete, select, update

from deskbell.accounts import emails
from deskbell.accounts.passwords import hash_new_password
from deskbell.accounts.queries import (
    create_user,
    find_user,
    get_or_create_user,
    list_members,
    record_audit_entry,
)
from deskbell.accounts.roles import ROLE_PHRASES, Role, has_role, require_can_manage_roles
from deskbell.accounts.schemas import LinkExpired, SignInResult, TeamMember, parse_account_email
from deskbell.accounts.sessions import sign_in_user
from deskbell.accounts.tables import Invitation, Membership, User
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import Conflict, NotFound, NotSignedIn
from deskbell.infra.ids import hash_token, new_token
from deskbell.infra.settings import Settings
from deskbell.infra.text import EmailAddress
from deskbell.jobs.queue import Signal
from deskbell.mail import service
from deskbell.mail.queries import cancel_emails_about
from deskbell.rate_limits import RateLimit, hit_limit
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.queries import begin_settings_change
from deskbell.tenants.tables import ProfileRow, Tenant

ASSIGNEES_CHANGED = Signal("tickets.assignees")

INVITATION_LIFETIME = timedelta(days=7)
INVITATION_LIMIT = RateLimit(what="invitations", window=timedelta(days=1), per_client=50, per_business=50)


async def add_member(tx: Transaction, user: User, role: Role) -> None:
    """Never lowers the role of someone who is there already."""
    new = insert(Membership).values(tenant_id=tx.tenant_id, user_id=user.id, role=role)
    await tx.execute(new.on_conflict_do_nothing())
    member = next(each for each in await list_members(tx) if each.id == user.id)
    if not has_role(member.role, role):
        await tx.execute(
            update(Membership).filter_by(tenant_id=tx.tenant_id, user_id=user.id).values(role=role)
        )


async def set_member_role(tx: Transaction, user_id: UUID, role: Role | None, *, by: Role) -> TeamMember:
    """No role removes them. Returns them as they were."""
    await begin_settings_change(tx)  # Its lock keeps two owners from removing each other at once.
    members = await list_members(tx)
    if not (member := next((each for each in members if each.id == user_id), None)):
        raise NotFound("There is no such person in this team.")
    require_can_manage_roles(by, member.role, role)
    other_owners = [each for each in members if each.role == "owner" and each != member]
    if member.role == "owner" and role != "owner" and not other_owners:
        raise Conflict("A business needs an owner. Make someone else an owner first.")

    own = {"tenant_id": tx.tenant_id, "user_id": user_id}
    if role:
        await tx.execute(update(Membership).filter_by(**own).values(role=role))
    else:
        await tx.execute(delete(Membership).filter_by(**own))
        await _redirect_notifications(tx, member.email, other_owners[0].email)
        await ASSIGNEES_CHANGED.enqueue(tx, tx.tenant_id)
    if not role or not has_role(role, member.role):
        # Or they could come back through an invitation, of their own making or left over.
        theirs = (col(Invitation.invited_by) == member.email) | (col(Invitation.email) == member.email)
        await tx.execute(delete(Invitation).where(theirs))
    return member


async def _redirect_notifications(tx: Transaction, gone: str, owner: str) -> None:
    """Notices quote customers, so they must not follow someone who has left."""
    profile = await tx.first(select(ProfileRow.profile))
    if profile and profile.owner_email.lower() == gone:
        await tx.execute(update(ProfileRow).values(profile=replace(profile, owner_email=EmailAddress(owner))))


async def apply_owner_email(tx: Transaction, email: EmailAddress) -> EmailAddress:
    """Acts on a business file's `owner_email` only when that is news. Returns where notices now go."""
    named = await tx.sql.fetchval("SELECT named_owner FROM tenants WHERE id = $1", tx.tenant_id)
    profile = await tx.first(select(ProfileRow.profile))
    members = {each.email: each for each in await list_members(tx)}
    if profile and email.lower() == profile.owner_email.lower():
        return email
    if profile and email.lower() == named:
        return email if named in members else profile.owner_email
    await add_member(tx, await get_or_create_user(tx, email), "owner")
    await tx.execute(update(Tenant).filter_by(id=tx.tenant_id).values(named_owner=email.lower()))
    # An address that was corrected must not keep its way in.
    if (former := members.get(named)) and former.role == "owner":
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
    """Replaces an earlier invitation to that address."""
    email = parse_account_email(email)
    earlier = await tx.first(select(Invitation).filter_by(email=email))
    require_can_manage_roles(by, role, earlier.role if earlier else None)
    if not service.can_send_email(settings):
        raise Conflict("Invitations go by email, which isn’t set up yet.")
    if any(member.email == email for member in await list_members(tx)):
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
    letter = emails.invitation_email(email, inviter, business.profile.name, ROLE_PHRASES[role], link)
    await service.queue_emails(
        tx, settings, replace(letter, about=invitation.id, expires_at=invitation.expires_at)
    )
    return invitation


async def _delete_invitation(tx: Transaction, invitation: Invitation) -> bool:
    await cancel_emails_about(tx, invitation.id)
    return bool(await tx.execute(delete(Invitation).filter_by(id=invitation.id)))


async def revoke_invitation(tx: Transaction, invitation_id: UUID, *, by: Role) -> Invitation:
    if not (invitation := await tx.first(select(Invitation).filter_by(id=invitation_id))):
        raise NotFound("There is no such invitation.")
    require_can_manage_roles(by, invitation.role)
    await _delete_invitation(tx, invitation)
    return invitation


async def get_invitation_by_token(
    runtime: Runtime, business: Business, token: str
) -> tuple[Invitation, bool]:
    """Also says whether its address has an account."""
    query = select(Invitation).filter_by(fingerprint=hash_token(token))
    async with runtime.database.transaction(business.id) as tx:
        if not (invitation := await tx.first(query.where(Invitation.expires_at > clock.now()))):
            raise LinkExpired
        return invitation, bool(await find_user(tx, invitation.email))


async def accept_invitation(runtime: Runtime, invitation: Invitation, user: User | None) -> None:
    """The link is no way into an account that exists: its owner signs in first."""
    if not user or user.email != invitation.email:
        raise NotSignedIn(f"Sign in as {invitation.email}, then open the invitation again.")
    async with runtime.database.transaction(invitation.tenant_id) as tx:
        await _join_team(tx, invitation, user)


async def accept_invitation_as_new_user(
    runtime: Runtime, invitation: Invitation, password: str, device: str
) -> SignInResult:
    hashed = await hash_new_password(password, invitation.email)
    async with runtime.database.transaction(invitation.tenant_id) as tx:
        if not (user := await create_user(tx, invitation.email, hashed)):
            raise LinkExpired
        await _join_team(tx, invitation, user)
        return await sign_in_user(tx, user, device)


async def _join_team(tx: Transaction, invitation: Invitation, user: User) -> None:
    if not await _delete_invitation(tx, invitation):
        raise LinkExpired
    await add_member(tx, user, invitation.role)
    await record_audit_entry(
        tx, user.email, f"Join the team as {ROLE_PHRASES[invitation.role]}", "team", user.email
    )
