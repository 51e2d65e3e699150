"""Fixtures for the dashboard's users, each with a client of their own."""

from contextlib import AsyncExitStack
from uuid import uuid4

import pytest

from deskbell.accounts.queries import get_or_create_user
from deskbell.accounts.sessions import create_sign_in_link
from deskbell.accounts.team import add_member
from deskbell.infra import clock
from tests.support.dashboard import Owner, new_client


@pytest.fixture
async def stranger(runtime):
    async with new_client(runtime) as client:
        yield client


@pytest.fixture
async def owner_of(runtime):
    async with AsyncExitStack() as clients:

        async def sign_in(shop):
            return await Owner(shop, await clients.enter_async_context(new_client(runtime))).sign_in()

        yield sign_in


@pytest.fixture
async def owner(owner_of, shop):
    return await owner_of(shop)


@pytest.fixture
async def new_device(runtime):
    async with AsyncExitStack() as clients:
        yield lambda: clients.enter_async_context(new_client(runtime))


@pytest.fixture
def colleague(runtime, new_device):
    """`await colleague(shop, role)` is a new member, signed in."""

    async def join(shop, role):
        person = Owner(shop, await new_device())
        async with shop.transaction() as tx:
            person.user = await get_or_create_user(tx, f"{role}-{uuid4().hex}@example.com")
            await add_member(tx, person.user, role)
            link = await create_sign_in_link(tx, person.user, runtime.settings.public_url, clock.now())
        await person.client.post(link)
        person.token = (await person.read("inbox")).select_one("[name=form_token]")["value"]
        return person

    return join
