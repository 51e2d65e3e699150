"""Who works in a business. Only an owner makes or unmakes an owner, and the last one stays."""

from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, delete, select, update

from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict, NotAllowed, NotFound
from deskbell.infra.jobs import Signal
from deskbell.infra.text import EmailAddress
from deskbell.tenants.business import begin_settings_change
from deskbell.tenants.people import ensure_user
from deskbell.tenants.roles import Role, reaches
from deskbell.tenants.tables import Invitation, Membership, ProfileRow, Tenant, User

ASSIGNEES_CHANGED = Signal("tickets.assignees")


class Member(Struct, frozen=True):
    id: UUID
    email: str
    role: Role
    two_step: bool


async def list_members(tx: Transaction) -> list[Member]:
    query = """SELECT id, email, role, two_step FROM memberships JOIN users ON id = user_id
               WHERE tenant_id = $1 ORDER BY email"""
    return [Member(*row) for row in await tx.sql.fetch(query, tx.tenant_id)]


def refuse_beyond(own: Role, *roles: Role | None) -> None:
    if not all(reaches(own, role) for role in roles if role):
        raise NotAllowed("Only an owner can add, change or remove an owner.")


async def add_member(tx: Transaction, user: User, role: Role) -> None:
    """Never lowers the role of someone who is there already."""
    new = insert(Membership).values(tenant_id=tx.tenant_id, user_id=user.id, role=role)
    await tx.execute(new.on_conflict_do_nothing())
    member = next(each for each in await list_members(tx) if each.id == user.id)
    if not reaches(member.role, role):
        await tx.execute(
            update(Membership).filter_by(tenant_id=tx.tenant_id, user_id=user.id).values(role=role)
        )


async def change_member(tx: Transaction, user_id: UUID, role: Role | None, *, by: Role) -> Member:
    """No role removes them. Returns them as they were."""
    await begin_settings_change(tx)  # Its lock keeps two owners from removing each other at once.
    members = await list_members(tx)
    if not (member := next((each for each in members if each.id == user_id), None)):
        raise NotFound("There is no such person in this team.")
    refuse_beyond(by, member.role, role)
    other_owners = [each for each in members if each.role == "owner" and each != member]
    if member.role == "owner" and role != "owner" and not other_owners:
        raise Conflict("A business needs an owner. Make someone else an owner first.")

    own = {"tenant_id": tx.tenant_id, "user_id": user_id}
    if role:
        await tx.execute(update(Membership).filter_by(**own).values(role=role))
    else:
        await tx.execute(delete(Membership).filter_by(**own))
        await _redirect_notices(tx, member.email, other_owners[0].email)
        await ASSIGNEES_CHANGED.enqueue(tx, tx.tenant_id)
    if not role or not reaches(role, member.role):
        # Or they could come back through an invitation, of their own making or left over.
        theirs = (col(Invitation.invited_by) == member.email) | (col(Invitation.email) == member.email)
        await tx.execute(delete(Invitation).where(theirs))
    return member


async def _redirect_notices(tx: Transaction, gone: str, owner: str) -> None:
    """Notices quote customers, so they must not follow someone who has left."""
    profile = await tx.first(select(ProfileRow.profile))
    if profile and profile.owner_email.lower() == gone:
        await tx.execute(update(ProfileRow).values(profile=replace(profile, owner_email=EmailAddress(owner))))


async def name_owner(tx: Transaction, email: EmailAddress) -> EmailAddress:
    """Acts on a business file's `owner_email` only when that is news. Returns where notices now go."""
    named = await tx.sql.fetchval("SELECT named_owner FROM tenants WHERE id = $1", tx.tenant_id)
    profile = await tx.first(select(ProfileRow.profile))
    members = {each.email: each for each in await list_members(tx)}
    if profile and email.lower() == profile.owner_email.lower():
        return email
    if profile and email.lower() == named:
        return email if named in members else profile.owner_email
    await add_member(tx, await ensure_user(tx, email), "owner")
    await tx.execute(update(Tenant).filter_by(id=tx.tenant_id).values(named_owner=email.lower()))
    # An address that was corrected must not keep its way in.
    if (former := members.get(named)) and former.role == "owner":
        await change_member(tx, former.id, None, by="owner")
    return email
