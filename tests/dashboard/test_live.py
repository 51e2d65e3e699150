import asyncio
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

import pytest

from deskbell.infra.ids import new_id


@pytest.fixture(autouse=True)
def short_pause(monkeypatch):
    monkeypatch.setattr("deskbell.dashboard.live.PAUSE_SECONDS", 0)


async def all_news_has_arrived(shop):
    """Notifications keep their order. Twice, since a listener that connects wakes everyone too."""
    async with aclosing(shop.runtime.live.watch(marker := new_id())) as heard:
        await anext(heard)
        for _ in range(2):
            async with shop.transaction() as tx:
                tx.notify(marker)
            while not await anext(heard):
                pass


@asynccontextmanager
async def listening(owner):
    """Yields the events after the first, which comes at once."""
    await all_news_has_arrived(owner.shop)
    async with owner.client.stream("GET", owner.address("events")) as response:
        events = (line async for line in response.aiter_lines() if line)
        assert await anext(events) == "data: changed"
        yield events


async def test_more_streams_than_database_connections_all_hear_of_a_change(owner, visitor, runtime):
    async with AsyncExitStack() as stack:
        count = runtime.settings.database_connections + 2
        streams = [await stack.enter_async_context(listening(owner)) for _ in range(count)]
        await visitor.tap("book")
        assert [await anext(events) for events in streams] == ["data: changed"] * count


async def test_changes_during_the_pause_become_one_event(owner, visitor, monkeypatch):
    pause_over = asyncio.Event()
    monkeypatch.setattr("deskbell.dashboard.live.sleep", lambda _: pause_over.wait())
    monkeypatch.setattr("deskbell.database.notifier.KEEPALIVE_SECONDS", 0.05)
    async with listening(owner) as events:
        await visitor.tap("book", "service:cut", "human")
        await all_news_has_arrived(owner.shop)
        pause_over.set()
        assert [await anext(events), await anext(events)] == ["data: changed", "data: quiet"]


async def test_a_stream_ends_with_its_session(owner, visitor):
    async with listening(owner) as events:
        await owner.post("/dashboard/_/sign-out")
        await visitor.tap("book")
        assert [event async for event in events] == []


async def test_a_stream_ends_when_the_business_changes_hands(shop, owner, visitor):
    async with listening(owner) as events:
        await shop.change(owner_email=f"new-{shop.owner_email}")
        await visitor.tap("book")
        assert [event async for event in events] == []
