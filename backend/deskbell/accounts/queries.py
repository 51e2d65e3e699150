"""SQL for users, sessions, teams, invitations, API keys and the audit log."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, select

from deskbell.accounts.roles import Role
from deskbell.accounts.schemas import ListedAuditEntry, SessionKind, TeamMember
from deskbell.accounts.tables import ApiKey, AuditEntry, Invitation, Membership, User, UserSession
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, paginate
from deskbell.database.text_search import search_ids
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.ids import hash_token
from deskbell.tenants.tables import Tenant


async def find_user(tx: Transaction, email: str) -> User | None:
    return await tx.first(select(User).where(User.email == email.strip().lower()))


async def create_user(tx: Transaction, email: str, password_hash: str | None = None) -> User | None:
    """None when the address has an account, which is left as it is."""
    user = User(email=email.lower(), password_hash=password_hash)
    return user if await tx.execute(insert(User).values(user.model_dump()).on_conflict_do_nothing()) else None


async def get_or_create_user(tx: Transaction, email: str) -> User:
    await create_user(tx, email)
    user = await find_user(tx, email)
    assert user
    return user


async def list_user_businesses(tx: Transaction, user: User) -> list[Tenant]:
    query = select(Tenant).order_by(col(Tenant.name))
    if not user.is_operator:
        query = query.join(Membership).where(Membership.user_id == user.id)
    return list(await tx.all(query))


async def get_user_roles(tx: Transaction, user: User) -> dict[UUID, Role]:
    """By business."""
    return {each.tenant_id: each.role for each in await tx.all(select(Membership).filter_by(user_id=user.id))}


async def record_audit_entry(
    tx: Transaction, actor: str, action: str, area: str, record: object = None
) -> None:
    """Routes need not call this: see auditing.py."""
    named = None if record is None else str(record)
    await tx.save(AuditEntry(tenant_id=tx.tenant_id, actor=actor, action=action, area=area, record=named))


async def list_audit_entries(
    tx: Transaction,
    record: str | None = None,
    *,
    search: str = "",
    cursor: str | None = None,
    limit: int = DEFAULT_PAGE_SIZE,
) -> Page[ListedAuditEntry]:
    query = select(AuditEntry).filter_by(record=record) if record else select(AuditEntry)
    if search.strip():
        query = query.where(col(AuditEntry.id).in_(await search_ids(tx, "audit_entries", search)))
    return await paginate(tx, query, ListedAuditEntry, cursor, limit)


async def list_members(tx: Transaction) -> list[TeamMember]:
    query = """SELECT id, email, role, two_step FROM memberships JOIN users ON id = user_id
               WHERE tenant_id = $1 ORDER BY email"""
    return [TeamMember(*row) for row in await tx.sql.fetch(query, tx.tenant_id)]


async def find_session_user(tx: Transaction, kind: SessionKind, token: str) -> User | None:
    valid = (
        select(User).join(UserSession).where(UserSession.kind == kind, UserSession.expires_at > clock.now())
    )
    return await tx.first(valid.where(UserSession.fingerprint == hash_token(token)))


async def list_browser_sessions(tx: Transaction, user: User) -> Sequence[UserSession]:
    query = (
        select(UserSession)
        .filter_by(user_id=user.id, kind="browser")
        .where(UserSession.expires_at > clock.now())
    )
    return await tx.all(query.order_by(col(UserSession.seen_at).desc()))


async def list_api_keys(tx: Transaction) -> Sequence[ApiKey]:
    return await tx.all(select(ApiKey).order_by(col(ApiKey.id).desc()))


async def list_invitations(tx: Transaction) -> Sequence[Invitation]:
    return await tx.all(
        select(Invitation).where(Invitation.expires_at > clock.now()).order_by(col(Invitation.email))
    )
