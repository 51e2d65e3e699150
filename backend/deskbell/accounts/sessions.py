"""Session tokens: signed-in browsers, one-time links, and sign-ins that await their two-factor code."""

from datetime import datetime, timedelta

from deskbell.accounts.queries import delete_expired_sessions
from deskbell.accounts.schemas import SessionKind, SignInResult
from deskbell.accounts.tables import User, UserSession
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.ids import hash_token, new_token

SESSION_LIFETIMES: dict[SessionKind, timedelta] = {
    "link": timedelta(hours=1),
    "reset": timedelta(hours=1),
    "code": timedelta(minutes=10),
    "browser": timedelta(days=30),
}


async def create_session(
    tx: Transaction, kind: SessionKind, user: User, now: datetime, device: str = ""
) -> str:
    token = new_token()
    await delete_expired_sessions(tx, user, now)
    session = UserSession(
        fingerprint=hash_token(token),
        kind=kind,
        user_id=user.id,
        device=device,
        seen_at=now,
        expires_at=now + SESSION_LIFETIMES[kind],
    )
    await tx.save(session)
    return token


async def sign_in_user(tx: Transaction, user: User, device: str) -> SignInResult:
    """Starts a session, or asks for the two-factor code. Every way of signing in ends here."""
    kind: SessionKind = "code" if user.two_step else "browser"
    return SignInResult(await create_session(tx, kind, user, clock.now(), device), user.two_step)


async def create_sign_in_link(tx: Transaction, user: User, public_url: str, now: datetime) -> str:
    return f"{public_url}/dashboard/sign-in/{await create_session(tx, 'link', user, now)}"
