from contextlib import AsyncExitStack
from uuid import uuid4

import pytest
from argon2 import PasswordHasher, profiles

from deskbell.accounts.queries import get_or_create_user
from deskbell.accounts.sessions import create_sign_in_link
from deskbell.accounts.team import add_member
from deskbell.infra import clock
from tests.dashboard.conftest import owner, owner_of, stranger  # noqa: F401
from tests.dashboard.support import Owner, new_client


@pytest.fixture
def address():
    return f"{uuid4().hex}@example.com"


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


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    """The real cost is what makes Argon2 slow."""
    monkeypatch.setattr(
        "deskbell.accounts.passwords._hasher", PasswordHasher.from_parameters(profiles.CHEAPEST)
    )
