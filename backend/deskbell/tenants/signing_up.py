"""An account begins at a mailed link, so nobody can set a password for an address that is not theirs.

The link is signed, not stored: until it is used there is no trace of the address, and afterwards the
account's existence is what spends it.
"""

from datetime import timedelta

from deskbell.infra import clock
from deskbell.infra.errors import NotAllowed
from deskbell.infra.runtime import Runtime
from deskbell.infra.sealing import is_signed, signature
from deskbell.infra.settings import Settings
from deskbell.mail.account_mail import post_privately
from deskbell.mail.outbox import can_send
from deskbell.tenants import account_letters, throttling
from deskbell.tenants.passwords import hash_new_password
from deskbell.tenants.people import add_user, checked_email, find_user
from deskbell.tenants.sessions import Entry, Spent, let_in
from deskbell.tenants.signing_in import Caller, reset_link

LINK_LIFE = timedelta(hours=24)


def is_open(settings: Settings) -> bool:
    return settings.sign_up == "on" and can_send(settings)


def _refuse_if_closed(settings: Settings) -> None:
    if not is_open(settings):
        raise NotAllowed("Sign-up is closed here.")


def _link(settings: Settings, email: str) -> str:
    claim = f"{int((clock.now() + LINK_LIFE).timestamp())}-{email.encode().hex()}"
    return f"{settings.public_url}/dashboard/sign-up/{claim}-{signature(settings, 'sign-up', claim)}"


async def ask(runtime: Runtime, caller: Caller, email: str) -> None:
    settings, email = runtime.settings, checked_email(email)
    _refuse_if_closed(settings)
    await throttling.count_attempt(runtime.database, throttling.EMAILS, caller.client, email)
    async with runtime.database.transaction(None) as tx:
        if user := await find_user(tx, email):
            letter = account_letters.already_signed_up(email, await reset_link(tx, settings, user))
        else:
            letter = account_letters.verification(email, _link(settings, email), LINK_LIFE)
        await post_privately(tx, settings, letter)


async def verified_address(runtime: Runtime, token: str) -> str:
    _refuse_if_closed(runtime.settings)
    expires, address, signed, *_ = *token.split("-", 2), "", ""
    if is_signed(runtime.settings, "sign-up", f"{expires}-{address}", signed):
        email = bytes.fromhex(address).decode()
        async with runtime.database.transaction(None) as tx:
            if clock.now().timestamp() < int(expires) and not await find_user(tx, email):
                return email
    raise Spent


async def finish(runtime: Runtime, caller: Caller, token: str, password: str) -> Entry:
    email = await verified_address(runtime, token)
    hashed = await hash_new_password(password, email)
    async with runtime.database.transaction(None) as tx:
        if not (user := await add_user(tx, email, hashed)):
            raise Spent
        return await let_in(tx, user, caller.device)
