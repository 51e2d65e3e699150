"""Two-step sign-in (2FA): TOTP codes from an authenticator app (RFC 6238), and recovery codes."""

import hmac
import re
import secrets

import pyotp

from deskbell.accounts.queries import consume_recovery_code, consume_totp_step, set_totp_secret, update_user
from deskbell.accounts.tables import User
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.crypto import decrypt, encrypt
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.ids import hash_token
from deskbell.infra.settings import Settings

RECOVERY_CODE_COUNT = 10
_RECOVERY_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


def _normalize_code(code: str) -> str:
    return re.sub(r"[^a-z0-9]", "", code.lower())


def get_totp(settings: Settings, user: User) -> pyotp.TOTP | None:
    if not user.totp_secret:
        return None
    return pyotp.TOTP(decrypt(settings, user.totp_secret), name=user.email, issuer="Deskbell")


async def consume_two_factor_code(tx: Transaction, settings: Settings, user: User, typed: str) -> None:
    """Accepts a recovery code, or the TOTP code of now or 30 seconds either side. Each works once."""
    code = _normalize_code(typed)
    if await consume_recovery_code(tx, user, code):
        return
    if totp := get_totp(settings, user):
        now = int(clock.now().timestamp()) // totp.interval
        for step in (now - 1, now, now + 1):
            if hmac.compare_digest(totp.generate_otp(step), code) and await consume_totp_step(tx, user, step):
                return
    raise BadInput("That code isn’t right, or has been used. Try the next one that your app shows.")


async def start_two_factor_setup(tx: Transaction, settings: Settings, user: User) -> None:
    """Stores a new TOTP secret. Nothing changes at sign-in until `enable_two_factor`."""
    if not await set_totp_secret(tx, user, encrypt(settings, pyotp.random_base32())):
        raise Conflict("Two-step sign-in is on already.")


async def enable_two_factor(tx: Transaction, user: User) -> list[str]:
    """Call after `consume_two_factor_code`. Returns recovery codes, which replace any earlier ones."""
    codes = [
        "-".join("".join(secrets.choice(_RECOVERY_ALPHABET) for _ in range(4)) for _ in range(4))
        for _ in range(RECOVERY_CODE_COUNT)
    ]
    stored = [hash_token(_normalize_code(code)) for code in codes]
    await update_user(tx, user, two_step=True, recovery_codes=stored)
    return codes


async def disable_two_factor(tx: Transaction, user: User) -> None:
    await update_user(tx, user, two_step=False, totp_secret=None, recovery_codes=[])
