"""Session tokens: signed-in browsers, one-time links, and sign-ins that await their two-factor code."""

from datetime import datetime, timedelta
from uuid import UUID

from sqlmodel import col, delete

from deskbell.accounts.queries import find_session_user
from deskbell.accounts.schemas import LinkExpired, SessionKind, SignInResult
from deskbell.accounts.tables import User, UserSession
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import NotFound
from deskbell.infra.ids import hash_token, new_token

SESSION_LIFETIMES: dict[SessionKind, timedelta] = {
    "link": timedelta(hours=1),
    "reset": timedelta(hours=1),
    "code": timedelta(minutes=10),
    "browser": timedelta(days=30),
}
LAST_SEEN_INTERVAL = timedelta(minutes=5)


async def create_session(
    tx: Transaction, kind: SessionKind, user: User, now: datetime, device: str = ""
) -> str:
    token = new_token()
    await tx.execute(
        delete(UserSession).where(col(UserSession.user_id) == user.id, col(UserSession.expires_at) < now)
    )
    await tx.save(
        UserSession(
            fingerprint=hash_token(token),
            kind=kind,
            user_id=user.id,
            device=device,
            seen_at=now,
            expires_at=now + SESSION_LIFETIMES[kind],
        )
    )
    return token


async def sign_in_user(tx: Transaction, user: User, device: str) -> SignInResult:
    """Every way of signing in ends here, so none can skip the second step."""
    kind: SessionKind = "code" if user.two_step else "browser"
    return SignInResult(await create_session(tx, kind, user, clock.now(), device), user.two_step)


async def consume_token(tx: Transaction, kind: SessionKind, token: str) -> User:
    user = await find_session_user(tx, kind, token)
    if not user or not await tx.execute(delete(UserSession).filter_by(fingerprint=hash_token(token))):
        raise LinkExpired
    return user


async def create_sign_in_link(tx: Transaction, user: User, public_url: str, now: datetime) -> str:
    return f"{public_url}/dashboard/sign-in/{await create_session(tx, 'link', user, now)}"


async def authenticate_session(tx: Transaction, token: str, now: datetime) -> User | None:
    if user := await find_session_user(tx, "browser", token):
        seen = "UPDATE sessions SET seen_at = $2 WHERE fingerprint = $1 AND seen_at < $3"
        await tx.sql.execute(seen, hash_token(token), now, now - LAST_SEEN_INTERVAL)
    return user


async def sign_out(tx: Transaction, token: str) -> None:
    await tx.execute(delete(UserSession).filter_by(fingerprint=hash_token(token)))


async def sign_out_browser(tx: Transaction, user: User, session_id: UUID) -> None:
    if not await tx.execute(delete(UserSession).filter_by(user_id=user.id, id=session_id)):
        raise NotFound("That device is signed out already.")


async def sign_out_everywhere(tx: Transaction, user: User, *, but: str = "") -> None:
    """Links that are still unused stop working too."""
    own = delete(UserSession).filter_by(user_id=user.id)
    await tx.execute(own.where(col(UserSession.fingerprint) != hash_token(but)))
