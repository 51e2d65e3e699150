"""SQL for users, sessions, teams, invitations, API keys and the audit log.

Raw: authentication, which every request runs, and two statements that SQLModel says badly.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, delete, select, update

from deskbell.accounts.roles import Role
from deskbell.accounts.schemas import LinkExpired, ListedAuditEntry, SessionKind, TeamMember
from deskbell.accounts.tables import ApiKey, AuditEntry, Invitation, Membership, User, UserSession
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, paginate
from deskbell.database.text_search import search_ids
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import NotFound
from deskbell.infra.ids import hash_token
from deskbell.tenants.tables import Tenant

LAST_SEEN_INTERVAL = timedelta(minutes=5)
LAST_USED_INTERVAL = timedelta(minutes=1)


async def find_user(tx: Transaction, email: str) -> User | None:
    return await tx.first(select(User).filter_by(email=email.strip().lower()))


async def create_user(tx: Transaction, email: str, password_hash: str | None = None) -> User | None:
    """Returns None if the address has an account, which is left as it is."""
    user = User(email=email.lower(), password_hash=password_hash)
    return user if await tx.execute(insert(User).values(user.model_dump()).on_conflict_do_nothing()) else None


async def get_or_create_user(tx: Transaction, email: str) -> User:
    await create_user(tx, email)
    user = await find_user(tx, email)
    assert user
    return user


async def lock_user_if_password_unchanged(tx: Transaction, user: User) -> User | None:
    query = select(User).filter_by(id=user.id, password_hash=user.password_hash)
    return await tx.first(query.with_for_update())


async def update_user(tx: Transaction, user: User, **values: object) -> None:
    await tx.execute(update(User).filter_by(id=user.id).values(values))


async def set_totp_secret(tx: Transaction, user: User, encrypted: bytes) -> bool:
    """Returns False, and changes nothing, if two-factor sign-in is on."""
    query = update(User).filter_by(id=user.id, two_step=False)
    return bool(await tx.execute(query.values(totp_secret=encrypted, totp_step=0)))


async def consume_totp_step(tx: Transaction, user: User, step: int) -> bool:
    """Checks and writes in one statement, so that two requests cannot both use one code."""
    query = update(User).filter_by(id=user.id).where(col(User.totp_step) < step)
    return bool(await tx.execute(query.values(totp_step=step)))


async def consume_recovery_code(tx: Transaction, user: User, code: str) -> bool:
    query = """UPDATE users SET recovery_codes = array_remove(recovery_codes, $2)
               WHERE id = $1 AND $2 = ANY(recovery_codes) RETURNING true"""
    return bool(await tx.sql.fetchval(query, user.id, hash_token(code)))


async def find_session_user(tx: Transaction, kind: SessionKind, token: str) -> User | None:
    query = select(User).join(UserSession).filter_by(kind=kind, fingerprint=hash_token(token))
    return await tx.first(query.where(UserSession.expires_at > clock.now()))


async def authenticate_session(tx: Transaction, token: str, now: datetime) -> User | None:
    """Returns the user of a browser's session, and notes that it was seen."""
    if user := await find_session_user(tx, "browser", token):
        query = "UPDATE sessions SET seen_at = $2 WHERE fingerprint = $1 AND seen_at < $3"
        await tx.sql.execute(query, hash_token(token), now, now - LAST_SEEN_INTERVAL)
    return user


async def consume_token(tx: Transaction, kind: SessionKind, token: str) -> User:
    """Deletes a one-time token, and returns its user."""
    user = await find_session_user(tx, kind, token)
    if not user or not await tx.execute(delete(UserSession).filter_by(fingerprint=hash_token(token))):
        raise LinkExpired
    return user


async def list_browser_sessions(tx: Transaction, user: User) -> Sequence[UserSession]:
    query = select(UserSession).filter_by(user_id=user.id, kind="browser")
    query = query.where(UserSession.expires_at > clock.now())
    return await tx.all(query.order_by(col(UserSession.seen_at).desc()))


async def delete_expired_sessions(tx: Transaction, user: User, now: datetime) -> None:
    await tx.execute(delete(UserSession).filter_by(user_id=user.id).where(col(UserSession.expires_at) < now))


async def sign_out(tx: Transaction, token: str) -> None:
    await tx.execute(delete(UserSession).filter_by(fingerprint=hash_token(token)))


async def sign_out_browser(tx: Transaction, user: User, session_id: UUID) -> None:
    if not await tx.execute(delete(UserSession).filter_by(user_id=user.id, id=session_id)):
        raise NotFound("That device is signed out already.")


async def sign_out_everywhere(tx: Transaction, user: User, *, keep_token: str = "") -> None:
    """Deletes the user's sessions and unused links, except the session whose token is `keep_token`."""
    query = delete(UserSession).filter_by(user_id=user.id)
    await tx.execute(query.where(col(UserSession.fingerprint) != hash_token(keep_token)))


async def list_user_businesses(tx: Transaction, user: User) -> list[Tenant]:
    query = select(Tenant).order_by(col(Tenant.name))
    if not user.is_operator:
        query = query.join(Membership).filter_by(user_id=user.id)
    return list(await tx.all(query))


async def get_user_roles(tx: Transaction, user: User) -> dict[UUID, Role]:
    """Returns the user's role in each business, by its id."""
    return {each.tenant_id: each.role for each in await tx.all(select(Membership).filter_by(user_id=user.id))}


async def list_members(tx: Transaction) -> list[TeamMember]:
    query = """SELECT id, email, role, two_step, name FROM memberships JOIN users ON id = user_id
               WHERE tenant_id = $1 ORDER BY email"""
    return [TeamMember(*row) for row in await tx.sql.fetch(query, tx.tenant_id)]


async def find_member(tx: Transaction, email: str) -> TeamMember | None:
    return next((each for each in await list_members(tx) if each.email == email.lower()), None)


async def insert_membership(tx: Transaction, user_id: UUID, role: Role) -> None:
    """Adds the user to the team, unless they are in it."""
    new = insert(Membership).values(tenant_id=tx.tenant_id, user_id=user_id, role=role)
    await tx.execute(new.on_conflict_do_nothing())


async def update_membership(tx: Transaction, user_id: UUID, role: Role) -> None:
    await tx.execute(update(Membership).filter_by(tenant_id=tx.tenant_id, user_id=user_id).values(role=role))


async def delete_membership(tx: Transaction, user_id: UUID) -> None:
    await tx.execute(delete(Membership).filter_by(tenant_id=tx.tenant_id, user_id=user_id))


async def list_invitations(tx: Transaction) -> Sequence[Invitation]:
    query = select(Invitation).where(Invitation.expires_at > clock.now())
    return await tx.all(query.order_by(Invitation.email))


async def find_invitation(tx: Transaction, **columns: object) -> Invitation | None:
    """Returns the invitation with these values, even if it has expired."""
    return await tx.first(select(Invitation).filter_by(**columns))


async def delete_invitation(tx: Transaction, invitation_id: UUID) -> bool:
    return bool(await tx.execute(delete(Invitation).filter_by(id=invitation_id)))


async def delete_invitations_involving(tx: Transaction, actor: str) -> None:
    """Deletes the invitations sent by, or to, a user or an API key."""
    involved = (col(Invitation.invited_by) == actor) | (col(Invitation.email) == actor)
    await tx.execute(delete(Invitation).where(involved))


async def list_api_keys(tx: Transaction) -> Sequence[ApiKey]:
    return await tx.all(select(ApiKey).order_by(col(ApiKey.id).desc()))


async def authenticate_api_key(tx: Transaction, key: str) -> str | None:
    """Returns the key's name if it is one of this business's, and notes that it was used."""
    query = "SELECT id, name, last_used_at FROM api_keys WHERE fingerprint = $1"
    if not (row := await tx.sql.fetchrow(query, hash_token(key))):
        return None
    now = clock.now()
    if not row["last_used_at"] or now - row["last_used_at"] > LAST_USED_INTERVAL:
        await tx.sql.execute("UPDATE api_keys SET last_used_at = $2 WHERE id = $1", row["id"], now)
    return str(row["name"])


async def delete_api_key(tx: Transaction, key_id: UUID) -> ApiKey:
    if not (key := await tx.first(select(ApiKey).filter_by(id=key_id))):
        raise NotFound("There is no such key.")
    await tx.execute(delete(ApiKey).filter_by(id=key_id))
    return key


async def record_audit_entry(
    tx: Transaction, actor: str, action: str, area: str, record: object = None
) -> None:
    """Adds an entry from outside a request. Routes get theirs from `audit_log.audit_middleware`."""
    record = None if record is None else str(record)
    await tx.save(AuditEntry(tenant_id=tx.tenant_id, actor=actor, action=action, area=area, record=record))


async def upsert_audit_entry(tx: Transaction, entry: AuditEntry) -> None:
    new = insert(AuditEntry).values(entry.model_dump())
    changes = {"action": entry.action, "record": entry.record}
    await tx.execute(new.on_conflict_do_update(index_elements=["tenant_id", "id"], set_=changes))


async def delete_audit_entry(tx: Transaction, entry_id: UUID) -> None:
    await tx.execute(delete(AuditEntry).filter_by(id=entry_id))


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
