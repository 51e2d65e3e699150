"""What users change in their own account: name, password, two-factor sign-in (TOTP) and leaving a team."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from deskbell.accounts import sign_in, team, two_factor
from deskbell.accounts.passwords import hash_new_password
from deskbell.accounts.queries import record_audit_entry, sign_out_everywhere, update_user
from deskbell.accounts.roles import Role
from deskbell.accounts.schemas import parse_display_name
from deskbell.accounts.tables import User
from deskbell.database.transaction import Transaction
from deskbell.runtime import Runtime


async def set_display_name(tx: Transaction, user: User, name: str) -> None:
    """Replies that were sent keep the name that they were sent under."""
    await update_user(tx, user, name=parse_display_name(name))


async def replace_password(runtime: Runtime, user: User, password: str, session: str) -> None:
    """Signs the user out everywhere but in `session`."""
    hashed = await hash_new_password(password, user.email)
    async with runtime.database.transaction(None) as tx:
        await sign_in.set_password(tx, runtime.settings, user, hashed, session=session)


@asynccontextmanager
async def _totp_verified_transaction(
    runtime: Runtime, user: User, code: str, client: str | None
) -> AsyncIterator[Transaction]:
    await sign_in.hit_attempt_limits(runtime.database, sign_in.CODE_RATE_LIMITS, client, user.email)
    async with runtime.database.transaction(None) as tx:
        await two_factor.consume_two_factor_code(tx, runtime.settings, user, code)
        yield tx


async def turn_on_two_factor(
    runtime: Runtime, user: User, code: str, client: str | None, session: str
) -> list[str]:
    """Returns new recovery codes, also if it was on already."""
    async with _totp_verified_transaction(runtime, user, code, client) as tx:
        codes = await two_factor.enable_two_factor(tx, user)
        if not user.two_step:
            await sign_out_everywhere(tx, user, keep_token=session)
            await sign_in.send_security_notice(tx, runtime.settings, user, "Two-step sign-in is now on")
    return codes


async def turn_off_two_factor(runtime: Runtime, user: User, code: str, client: str | None) -> None:
    async with _totp_verified_transaction(runtime, user, code, client) as tx:
        await two_factor.disable_two_factor(tx, user)
        await sign_in.send_security_notice(tx, runtime.settings, user, "Two-step sign-in is now off")


async def leave_team(tx: Transaction, user: User, role: Role) -> None:
    await team.set_member_role(tx, user.id, None, by=role)
    await record_audit_entry(tx, user.email, "Leave the team", "team", user.email)
