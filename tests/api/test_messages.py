import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import pytest

from deskbell.api.visitor import streams
from deskbell.chat.context import understand_message
from deskbell.infra.errors import NotFound
from tests.support.servers import eventually


@asynccontextmanager
async def live_turns(visitor, **headers):
    async with visitor.shop.http.stream(
        "GET", f"{visitor.path}/events", headers=visitor.headers | headers
    ) as stream:
        lines = stream.aiter_lines()

        async def next_turn():
            """With messages: the notification of an earlier change may come late, and bring none."""
            async with asyncio.timeout(15):
                while True:
                    line = await anext(lines)
                    if line.startswith("data:") and ids(turn := json.loads(line.removeprefix("data:"))):
                        return turn

        yield next_turn


def ids(turn):
    return [int(message["id"]) for message in turn["messages"]]


async def test_the_same_client_id_changes_nothing_and_gets_the_same_turn(visitor):
    first, *repeats = await asyncio.gather(*(visitor.post(client_id="one", chip="book") for _ in range(4)))
    await visitor.tap("service:cut")
    repeats.append(await visitor.post(client_id="one", text="something else"))
    assert [each.json() for each in repeats] == [first.json()] * 4
    assert ids((await visitor.request("GET")).json()) == [1, 2, 3, 4, 5]


async def test_messages_sent_at_once_are_each_stored_once_without_gaps(visitor):
    await asyncio.gather(*(visitor.post(text="hello") for _ in range(8)))
    assert ids((await visitor.request("GET")).json()) == list(range(1, 18))


async def test_a_stream_catches_up_from_the_last_event_and_then_follows(visitor):
    await visitor.tap("book")
    async with live_turns(visitor, **{"Last-Event-ID": "1"}) as next_turn:
        assert ids(await next_turn()) == [2, 3]
        await visitor.tap("service:cut")
        assert ids(await next_turn()) == [4, 5]


async def test_streams_that_are_opened_together_cannot_pass_their_cap(visitor, monkeypatch):
    together, usual = asyncio.Barrier(5), streams.Stream

    def begun_together(events, **options):
        async def after_the_others():
            await together.wait()
            async for event in events:
                yield event

        return usual(after_the_others(), **options)

    async def is_served(stack):
        with suppress(StopAsyncIteration):
            return bool(await (await stack.enter_async_context(live_turns(visitor)))())

    monkeypatch.setattr("deskbell.api.visitor.streams.MAX_STREAMS", 2)
    monkeypatch.setattr("deskbell.api.visitor.streams.Stream", begun_together)
    async with AsyncExitStack() as stack:
        assert (await asyncio.gather(*(is_served(stack) for _ in range(5)))).count(True) == 2
        assert (await visitor.request("GET", "/events")).status_code == 429


@pytest.mark.parametrize(("fault", "status"), [("something is missing", 404), ("all has changed", 200)])
async def test_a_message_is_counted_and_thought_about_once(shop, visitor, monkeypatch, fault, status):
    done, understand_in = [], understand_message

    async def count(*_):
        done.append("counted")

    async def think(thinking, text):
        done.append("thought")
        if fault == "something is missing":
            raise NotFound("Gone.")
        await shop.change(address="9 Ferry Road, Kiel")
        async with shop.transaction() as tx:
            await tx.sql.execute("UPDATE conversations SET version = version + 1")
        return await understand_in(thinking, text)

    monkeypatch.setattr("deskbell.chat.events.visitor.hit_limit_autocommit", count)
    monkeypatch.setattr("deskbell.chat.events.visitor.understand_message", think)
    assert ((await visitor.post(text="hello")).status_code, done) == (status, ["counted", "thought"])


async def test_the_stream_of_an_erased_chat_ends_cleanly(shop, visitor):
    async with live_turns(visitor) as next_turn:
        await next_turn()
        async with shop.transaction() as tx:
            tx.notify(await tx.sql.fetchval("DELETE FROM conversations RETURNING id"))
        with pytest.raises(StopAsyncIteration):
            await next_turn()


async def test_nothing_is_lost_while_the_listener_is_cut_off(visitor, runtime):
    cut_off = """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                 WHERE application_name = 'deskbell-live' AND datname = current_database()"""
    async with live_turns(visitor) as next_turn:
        await next_turn()
        await eventually(lambda: runtime.database.fetch_global_row(cut_off))
        await visitor.tap("book")
        assert ids(await next_turn()) == [2, 3]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"text": "x" * 10_001}, 413, "10,000 characters"),
        ({"text": " \x00 "}, 422, "empty"),
        ({"text": 7}, 400, "text"),
        ({}, 422, "either"),
        ({"text": "hi", "chip": "book"}, 422, "either"),
        ({"chip": "service:perm"}, 422, "service:perm"),
        ({"chip": "slot:-5"}, 422, "slot:-5"),
        ({"chip": "entry:nope"}, 422, "entry:nope"),
        ({"text": "hi", "client_id": ""}, 400, "client_id"),
        ({"text": "hi", "question_id": "q99"}, 409, "moved on"),
        ({"text": "hi", "web": True}, 422, "not set up"),
    ],
)
async def test_a_bad_message_names_its_cause_and_changes_nothing(visitor, body, status, cause):
    response = await visitor.post(**body)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)
    assert ids((await visitor.request("GET")).json()) == [1]


@pytest.mark.parametrize(
    "content", [b"{", b"\xff\xfe", b'{"client_id": "a", "x": ' + b"[" * 100_000, b"", b"[]"], ids=len
)
async def test_a_broken_body_is_a_client_error(visitor, content):
    assert (await visitor.request("POST", "/messages", content=content)).is_client_error


async def test_the_api_describes_itself(http):
    paths = (await http.get("/api/openapi.json")).json()["paths"]
    assert "/api/v1/{slug}/conversations/{id}/messages" in paths
