"""Sign-in and password reset, with their rate limits. No answer to a stranger reveals who has an account."""

from datetime import timedelta

from deskbell.accounts import emails, queries
from deskbell.accounts.passwords import hash_new_password, verify_password
from deskbell.accounts.schemas import LinkExpired, SignInClient, SignInResult, parse_account_email
from deskbell.accounts.sessions import create_session, sign_in_user
from deskbell.accounts.tables import User
from deskbell.accounts.two_factor import consume_two_factor_code
from deskbell.database.pool import Database
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, Conflict, NotSignedIn
from deskbell.infra.ids import hash_token
from deskbell.infra.settings import Settings
from deskbell.mail.service import can_send_email, queue_account_email
from deskbell.rate_limits import RateLimit, hit_limit
from deskbell.runtime import Runtime

# First for one account (where `per_business` caps all clients together), then for one client on any account.
AttemptLimits = tuple[RateLimit, RateLimit]
PASSWORD_RATE_LIMITS = (
    RateLimit(what="tries at this password", window=timedelta(minutes=15), per_client=10, per_business=50),
    RateLimit(what="tries to sign in", window=timedelta(minutes=15), per_client=60),
)
CODE_RATE_LIMITS = (
    RateLimit(what="tries at this code", window=timedelta(hours=1), per_client=10, per_business=10),
    RateLimit(what="tries at codes", window=timedelta(minutes=15), per_client=60),
)
EMAIL_RATE_LIMITS = (
    RateLimit(what="emails to this address", window=timedelta(hours=1), per_client=3, per_business=6),
    RateLimit(what="requests for emails", window=timedelta(days=1), per_client=30),
)

RESET_PATH = "/dashboard/_/password"


async def hit_attempt_limits(
    database: Database, limits: AttemptLimits, client: str | None, email: str
) -> None:
    """Counts an attempt in a transaction of its own, so that one that fails counts too."""
    for_account, for_client = limits
    async with database.transaction(None) as tx:
        await hit_limit(tx, for_account, client, hash_token(email.strip().lower()).hex())
        await hit_limit(tx, for_client, client, "accounts")


async def sign_in_with_password(
    runtime: Runtime, caller: SignInClient, email: str, password: str
) -> SignInResult:
    email = parse_account_email(email)
    await hit_attempt_limits(runtime.database, PASSWORD_RATE_LIMITS, caller.client, email)
    async with runtime.database.transaction(None) as tx:
        user = await queries.find_user(tx, email)
    if await verify_password(user.password_hash if user else None, password) and user:
        async with runtime.database.transaction(None) as tx:
            # A reset made while the hash was being checked must not be outlived by this session.
            if user := await queries.lock_user_if_password_unchanged(tx, user):
                return await sign_in_user(tx, user, caller.device)
    raise NotSignedIn("That email address and password don’t match.")


async def sign_in_with_link(runtime: Runtime, caller: SignInClient, token: str) -> SignInResult:
    async with runtime.database.transaction(None) as tx:
        return await sign_in_user(tx, await queries.consume_token(tx, "link", token), caller.device)


async def sign_in_with_code(runtime: Runtime, caller: SignInClient, token: str, code: str) -> SignInResult:
    """Finishes a two-factor sign-in. `token` comes from its first step."""
    async with runtime.database.transaction(None) as tx:
        user = await queries.find_session_user(tx, "code", token)
    if not user:
        raise NotSignedIn("That took too long. Please sign in again.")
    await hit_attempt_limits(runtime.database, CODE_RATE_LIMITS, caller.client, user.email)
    async with runtime.database.transaction(None) as tx:
        await consume_two_factor_code(tx, runtime.settings, user, code)
        await queries.consume_token(tx, "code", token)
        return SignInResult(await create_session(tx, "browser", user, clock.now(), caller.device))


async def confirm_password(runtime: Runtime, caller: SignInClient, user: User, password: str) -> None:
    """Checks the password before a sensitive change. A user who signs in by link has none to give."""
    if user.password_hash:
        await hit_attempt_limits(runtime.database, PASSWORD_RATE_LIMITS, caller.client, user.email)
        if not await verify_password(user.password_hash, password):
            raise BadInput("That isn’t your current password.")


async def create_password_reset_link(tx: Transaction, settings: Settings, user: User) -> str:
    token = await create_session(tx, "reset", user, clock.now())
    return f"{settings.public_url}{RESET_PATH}/{token}"


async def request_password_reset(runtime: Runtime, caller: SignInClient, email: str) -> None:
    settings = runtime.settings
    email = parse_account_email(email)
    if not can_send_email(settings):
        raise Conflict("Deskbell can’t send email here. Ask the person who set it up for a link.")
    await hit_attempt_limits(runtime.database, EMAIL_RATE_LIMITS, caller.client, email)
    async with runtime.database.transaction(None) as tx:
        if user := await queries.find_user(tx, email):
            content = emails.password_reset_email(email, await create_password_reset_link(tx, settings, user))
        else:
            content = emails.no_account_email(email, settings.public_url + RESET_PATH)
        await queue_account_email(tx, settings, content)


async def get_password_reset_user(runtime: Runtime, token: str) -> User:
    async with runtime.database.transaction(None) as tx:
        if user := await queries.find_session_user(tx, "reset", token):
            return user
    raise LinkExpired


async def finish_password_reset(
    runtime: Runtime, caller: SignInClient, token: str, password: str
) -> SignInResult:
    hashed = await hash_new_password(password, (await get_password_reset_user(runtime, token)).email)
    async with runtime.database.transaction(None) as tx:
        user = await queries.consume_token(tx, "reset", token)
        await set_password(tx, runtime.settings, user, hashed)
        return await sign_in_user(tx, user, caller.device)


async def set_password(
    tx: Transaction, settings: Settings, user: User, hashed: str, *, session: str = ""
) -> None:
    """Stores the hash, signs out every session but `session`, and notifies the user."""
    await queries.update_user(tx, user, password_hash=hashed)
    await queries.sign_out_everywhere(tx, user, keep_token=session)
    await send_security_notice(tx, settings, user, "Your Deskbell password was changed")


async def send_security_notice(tx: Transaction, settings: Settings, user: User, subject: str) -> None:
    if can_send_email(settings):
        content = emails.security_notice_email(user.email, subject, settings.public_url + RESET_PATH)
        await queue_account_email(tx, settings, content)
