"""Commands that let people and programs in."""

import sys

from deskbell.cli.running import ACTOR, run_with_runtime
from deskbell.infra import clock
from deskbell.infra.errors import NotFound
from deskbell.infra.runtime import Runtime
from deskbell.tenants.api_keys import create_api_key
from deskbell.tenants.audit import record_change
from deskbell.tenants.business import find_business
from deskbell.tenants.invitations import AS_ROLE
from deskbell.tenants.people import businesses_of, checked_email, ensure_user, find_user
from deskbell.tenants.roles import Role
from deskbell.tenants.sessions import create_sign_in_link
from deskbell.tenants.signing_in import reset_link
from deskbell.tenants.team import add_member, change_member
from deskbell.tenants.two_step import turn_off


def key(slug: str) -> None:
    async def create(runtime: Runtime) -> str:
        async with runtime.database.transaction((await find_business(runtime.database, slug)).id) as tx:
            await record_change(tx, ACTOR, "Create an API key", "keys")
            return await create_api_key(tx)

    print(run_with_runtime(create))


def member(slug: str, email: str, role: Role) -> None:
    address = checked_email(email)

    async def save(runtime: Runtime) -> None:
        async with runtime.database.transaction((await find_business(runtime.database, slug)).id) as tx:
            user = await ensure_user(tx, address)
            await add_member(tx, user, role)
            await change_member(tx, user.id, role, by="owner")
            await record_change(tx, ACTOR, f"Make someone {AS_ROLE[role]}", "team", address)

    run_with_runtime(save)
    print(f"{address} is {AS_ROLE[role]} in {slug}. `deskbell login-link` lets them in.", file=sys.stderr)


def login_link(email: str, operator: bool, reset: bool, no_two_step: bool) -> None:
    address = checked_email(email)

    async def create(runtime: Runtime) -> str:
        async with runtime.database.transaction(None) as tx:
            user = await ensure_user(tx, address) if operator else await find_user(tx, address)
            if user and operator:
                user.is_operator = True
                await tx.save(user)
            elif not user or not (user.is_operator or await businesses_of(tx, user)):
                raise NotFound(
                    f"{address} runs no business here: use a business's owner_email, or add --operator"
                )
            if no_two_step:
                await turn_off(tx, user)
            if reset:
                return await reset_link(tx, runtime.settings, user)
            return await create_sign_in_link(tx, user, runtime.settings.public_url, clock.now())

    print(run_with_runtime(create))
