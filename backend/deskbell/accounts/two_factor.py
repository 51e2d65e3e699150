"""Two-step sign-in (2FA): TOTP codes from an authenticator app (RFC 6238), and recovery codes."""

import hmac
import re
import secrets

import pyotp
from sqlmodel import update

from deskbell.accounts.tables import User
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.crypto import decrypt, encrypt
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.ids import hash_token
from deskbell.infra.settings import Settings

RECOVERY_CODE_COUNT = 10
_RECOVERY_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"

# Each statement is its own check, so that two requests cannot both use one code.
_USE_STEP = "UPDATE users SET totp_step = $2 WHERE id = $1 AND totp_step < $2 RETURNING true"
_USE_RECOVERY_CODE = """
    UPDATE users SET recovery_codes = array_remove(recovery_codes, $2)
    WHERE id = $1 AND $2 = ANY(recovery_codes) RETURNING true
"""


def _normalize_code(code: str) -> str:
    return re.sub(r"[^a-z0-9]", "", code.lower())


def get_totp(settings: Settings, user: User) -> pyotp.TOTP | None:
    if not user.totp_secret:
        return None
    return pyotp.TOTP(decrypt(settings, user.totp_secret), name=user.email, issuer="Deskbell")


async def consume_two_factor_code(tx: Transaction, settings: Settings, user: User, typed: str) -> None:
    """The app's code of now, or of 30 seconds either side, or a recovery code. Each works once."""
    code = _normalize_code(typed)
    if await tx.sql.fetchval(_USE_RECOVERY_CODE, user.id, hash_token(code)):
        return
    if app := get_totp(settings, user):
        now = int(clock.now().timestamp()) // app.interval
        for step in (now - 1, now, now + 1):
            if hmac.compare_digest(app.generate_otp(step), code) and await tx.sql.fetchval(
                _USE_STEP, user.id, step
            ):
                return
    raise BadInput("That code isn’t right, or has been used. Try the next one that your app shows.")


async def start_two_factor_setup(tx: Transaction, settings: Settings, user: User) -> None:
    """Nothing changes at sign-in until `enable_two_factor`."""
    unprotected = update(User).filter_by(id=user.id, two_step=False)
    if not await tx.execute(
        unprotected.values(totp_secret=encrypt(settings, pyotp.random_base32()), totp_step=0)
    ):
        raise Conflict("Two-step sign-in is on already.")


async def enable_two_factor(tx: Transaction, user: User) -> list[str]:
    """Call after `consume_two_factor_code`. Returns recovery codes, which replace any earlier ones."""
    codes = [
        "-".join("".join(secrets.choice(_RECOVERY_ALPHABET) for _ in range(4)) for _ in range(4))
        for _ in range(RECOVERY_CODE_COUNT)
    ]
    stored = [hash_token(_normalize_code(code)) for code in codes]
    await tx.execute(update(User).filter_by(id=user.id).values(two_step=True, recovery_codes=stored))
    return codes


async def disable_two_factor(tx: Transaction, user: User) -> None:
    own = update(User).filter_by(id=user.id)
    await tx.execute(own.values(two_step=False, totp_secret=None, recovery_codes=[]))
