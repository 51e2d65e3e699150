"""Sign-up by emailed link, so that nobody can set a password for another person's address.

The link is signed, not stored. It stops working once the account exists.
"""

from datetime import timedelta

from deskbell.accounts import emails
from deskbell.accounts.passwords import hash_new_password
from deskbell.accounts.queries import create_user, find_user
from deskbell.accounts.schemas import LinkExpired, SignInClient, SignInResult, parse_account_email
from deskbell.accounts.sessions import sign_in_user
from deskbell.accounts.sign_in import EMAIL_RATE_LIMITS, create_password_reset_link, hit_attempt_limits
from deskbell.infra import clock
from deskbell.infra.crypto import create_signature, is_valid_signature
from deskbell.infra.errors import NotAllowed
from deskbell.infra.settings import Settings
from deskbell.mail.service import can_send_email, queue_account_email
from deskbell.runtime import Runtime

LINK_LIFETIME = timedelta(hours=24)


def is_sign_up_open(settings: Settings) -> bool:
    return settings.sign_up == "on" and can_send_email(settings)


def _require_sign_up_open(settings: Settings) -> None:
    if not is_sign_up_open(settings):
        raise NotAllowed("Sign-up is closed here.")


def _create_verification_link(settings: Settings, email: str) -> str:
    claim = f"{int((clock.now() + LINK_LIFETIME).timestamp())}-{email.encode().hex()}"
    return f"{settings.public_url}/dashboard/sign-up/{claim}-{create_signature(settings, 'sign-up', claim)}"


async def request_sign_up(runtime: Runtime, caller: SignInClient, email: str) -> None:
    settings = runtime.settings
    email = parse_account_email(email)
    _require_sign_up_open(settings)
    await hit_attempt_limits(runtime.database, EMAIL_RATE_LIMITS, caller.client, email)
    async with runtime.database.transaction(None) as tx:
        if user := await find_user(tx, email):
            link = await create_password_reset_link(tx, settings, user)
            content = emails.already_signed_up_email(email, link)
        else:
            link = _create_verification_link(settings, email)
            content = emails.verification_email(email, link, LINK_LIFETIME)
        await queue_account_email(tx, settings, content)


async def verify_sign_up_token(runtime: Runtime, token: str) -> str:
    _require_sign_up_open(runtime.settings)
    expires, _, rest = token.partition("-")
    address, _, signature = rest.partition("-")
    if is_valid_signature(runtime.settings, "sign-up", f"{expires}-{address}", signature):
        email = bytes.fromhex(address).decode()
        async with runtime.database.transaction(None) as tx:
            if clock.now().timestamp() < int(expires) and not await find_user(tx, email):
                return email
    raise LinkExpired


async def finish_sign_up(runtime: Runtime, caller: SignInClient, token: str, password: str) -> SignInResult:
    email = await verify_sign_up_token(runtime, token)
    hashed = await hash_new_password(password, email)
    async with runtime.database.transaction(None) as tx:
        if not (user := await create_user(tx, email, hashed)):
            raise LinkExpired
        return await sign_in_user(tx, user, caller.device)
