"""Joining a team. The link goes only to the invited address, so it proves that address."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from msgspec.structs import replace
from sqlmodel import col, delete, select

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict, NotFound, NotSignedIn
from deskbell.infra.ids import fingerprint, new_token
from deskbell.infra.limits import Limit, spend
from deskbell.infra.runtime import Runtime
from deskbell.infra.settings import Settings
from deskbell.mail import outbox
from deskbell.tenants import account_letters
from deskbell.tenants.audit import record_change
from deskbell.tenants.business import Business
from deskbell.tenants.passwords import hash_new_password
from deskbell.tenants.people import add_user, checked_email, find_user
from deskbell.tenants.roles import Role
from deskbell.tenants.sessions import Entry, Spent, let_in
from deskbell.tenants.tables import Invitation, User
from deskbell.tenants.team import add_member, list_members, refuse_beyond

LIFE = timedelta(days=7)
INVITATIONS = Limit(what="invitations", window=timedelta(days=1), per_client=50, per_business=50)
AS_ROLE: dict[Role, str] = {"staff": "staff", "admin": "an admin", "owner": "an owner"}


async def invite(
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
    email = checked_email(email)
    earlier = await tx.first(select(Invitation).filter_by(email=email))
    refuse_beyond(by, role, earlier.role if earlier else None)
    if not outbox.can_send(settings):
        raise Conflict("Invitations go by email, which isn’t set up yet.")
    if any(member.email == email for member in await list_members(tx)):
        raise Conflict(f"{email} is in the team already.")
    await spend(tx, INVITATIONS, client)
    if earlier:
        await _delete(tx, earlier)
    token = new_token()
    invitation = Invitation(
        tenant_id=tx.tenant_id,
        email=email,
        role=role,
        invited_by=inviter,
        fingerprint=fingerprint(token),
        expires_at=clock.now() + LIFE,
    )
    await tx.save(invitation)
    link = f"{settings.public_url}/dashboard/_/join/{business.slug}/{token}"
    letter = account_letters.invitation(email, inviter, business.profile.name, AS_ROLE[role], link)
    await outbox.post(tx, settings, replace(letter, about=invitation.id, expires_at=invitation.expires_at))
    return invitation


async def _delete(tx: Transaction, invitation: Invitation) -> bool:
    await outbox.withdraw(tx, invitation.id)
    return bool(await tx.execute(delete(Invitation).filter_by(id=invitation.id)))


async def list_invitations(tx: Transaction) -> Sequence[Invitation]:
    return await tx.all(
        select(Invitation).where(Invitation.expires_at > clock.now()).order_by(col(Invitation.email))
    )


async def withdraw(tx: Transaction, invitation_id: UUID, *, by: Role) -> Invitation:
    if not (invitation := await tx.first(select(Invitation).filter_by(id=invitation_id))):
        raise NotFound("There is no such invitation.")
    refuse_beyond(by, invitation.role)
    await _delete(tx, invitation)
    return invitation


async def read_invitation(runtime: Runtime, business: Business, token: str) -> tuple[Invitation, bool]:
    """Also says whether its address has an account."""
    query = select(Invitation).filter_by(fingerprint=fingerprint(token))
    async with runtime.database.transaction(business.id) as tx:
        if not (invitation := await tx.first(query.where(Invitation.expires_at > clock.now()))):
            raise Spent
        return invitation, bool(await find_user(tx, invitation.email))


async def accept_as(runtime: Runtime, invitation: Invitation, user: User | None) -> None:
    """The link is no way into an account that exists: its owner signs in first."""
    if not user or user.email != invitation.email:
        raise NotSignedIn(f"Sign in as {invitation.email}, then open the invitation again.")
    async with runtime.database.transaction(invitation.tenant_id) as tx:
        await _join(tx, invitation, user)


async def accept_as_newcomer(runtime: Runtime, invitation: Invitation, password: str, device: str) -> Entry:
    hashed = await hash_new_password(password, invitation.email)
    async with runtime.database.transaction(invitation.tenant_id) as tx:
        if not (user := await add_user(tx, invitation.email, hashed)):
            raise Spent
        await _join(tx, invitation, user)
        return await let_in(tx, user, device)


async def _join(tx: Transaction, invitation: Invitation, user: User) -> None:
    if not await _delete(tx, invitation):
        raise Spent
    await add_member(tx, user, invitation.role)
    await record_change(tx, user.email, f"Join the team as {AS_ROLE[invitation.role]}", "team", user.email)
