"""`deskbell tenant key`, `deskbell tenant member` and `deskbell login-link`."""

import sys

from deskbell.accounts.api_keys import create_api_key
from deskbell.accounts.queries import find_user, get_or_create_user, list_user_businesses, record_audit_entry
from deskbell.accounts.roles import ROLE_PHRASES, Role
from deskbell.accounts.schemas import parse_account_email
from deskbell.accounts.sessions import create_sign_in_link
from deskbell.accounts.sign_in import create_password_reset_link
from deskbell.accounts.team import add_member, set_member_role
from deskbell.accounts.two_factor import disable_two_factor
from deskbell.cli.runner import CLI_ACTOR, run_with_runtime
from deskbell.infra import clock
from deskbell.infra.errors import NotFound
from deskbell.runtime import Runtime
from deskbell.tenants.service import get_business


def key(slug: str) -> None:
    async def create(runtime: Runtime) -> str:
        async with runtime.database.transaction((await get_business(runtime.database, slug)).id) as tx:
            await record_audit_entry(tx, CLI_ACTOR, "Create an API key", "keys")
            return await create_api_key(tx)

    print(run_with_runtime(create))


def member(slug: str, email: str, role: Role) -> None:
    address = parse_account_email(email)

    async def save(runtime: Runtime) -> None:
        async with runtime.database.transaction((await get_business(runtime.database, slug)).id) as tx:
            user = await get_or_create_user(tx, address)
            await add_member(tx, user, role)
            await set_member_role(tx, user.id, role, by="owner")
            await record_audit_entry(tx, CLI_ACTOR, f"Make someone {ROLE_PHRASES[role]}", "team", address)

    run_with_runtime(save)
    print(
        f"{address} is {ROLE_PHRASES[role]} in {slug}. `deskbell login-link` lets them in.", file=sys.stderr
    )


def login_link(email: str, operator: bool, reset: bool, no_two_step: bool) -> None:
    address = parse_account_email(email)

    async def create(runtime: Runtime) -> str:
        async with runtime.database.transaction(None) as tx:
            user = await get_or_create_user(tx, address) if operator else await find_user(tx, address)
            if user and operator:
                user.is_operator = True
                await tx.save(user)
            elif not user or not (user.is_operator or await list_user_businesses(tx, user)):
                raise NotFound(
                    f"{address} runs no business here: use a business's owner_email, or add --operator"
                )
            if no_two_step:
                await disable_two_factor(tx, user)
            if reset:
                return await create_password_reset_link(tx, runtime.settings, user)
            return await create_sign_in_link(tx, user, runtime.settings.public_url, clock.now())

    print(run_with_runtime(create))
