"""Server-sent events: a conversation's turns as they happen, and an answer as it is written."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Annotated, Any

from litestar import Response, get
from litestar.params import HeaderParameter
from litestar.response import Stream

from deskbell.api.visitors import opened
from deskbell.chat.visitor_events import Sent, Visitor, take_turn
from deskbell.conversations.conversation import get_conversation
from deskbell.conversations.messages import Turn
from deskbell.conversations.transcript import turn_since
from deskbell.infra.codec import to_json
from deskbell.infra.database import DATABASE_LOST
from deskbell.infra.errors import NotFound, TooOften
from deskbell.infra.live import QUIET_SECONDS
from deskbell.infra.web import STREAM_HEADERS, Request, problem_details, runtime_of

EVENTS = "text/event-stream"
MOST_STREAMS = 20

# The event loop holds tasks weakly, and a turn must finish even if its visitor has gone.
_under_way: set[asyncio.Task[Turn]] = set()


@get("/events", media_type=EVENTS, summary="Turns as they happen")
async def events(
    request: Request, seen: Annotated[int, HeaderParameter(name="Last-Event-ID", ge=0, le=10**9)] = 0
) -> Stream:
    runtime = runtime_of(request)
    async with opened(request) as (_, business, conversation):
        tenant_id, conversation_id = business.id, conversation.id

    def is_full() -> bool:
        return runtime.live.watchers_of(conversation_id) >= MOST_STREAMS

    if is_full():
        raise TooOften(
            f"This chat is open in {MOST_STREAMS} places already. Please close some.", QUIET_SECONDS
        )

    async def turns(after: int, version: int | None = None) -> AsyncIterator[str]:
        if is_full():  # Others got in since. Nothing is awaited between here and being counted.
            return
        # If the database goes or the chat is erased, the stream ends and the client reconnects.
        with suppress(NotFound, *DATABASE_LOST):
            async with aclosing(runtime.live.watch(conversation_id)) as changes:
                async for changed in changes:
                    # Looked at when it is quiet too: a process can die between a commit and its notification.
                    async with runtime.database.transaction(tenant_id, lazy=True) as tx:
                        conversation = await get_conversation(tx, conversation_id)
                        is_news = changed or conversation.version != version
                        turn = await turn_since(tx, conversation, after) if is_news else None
                    if not turn:
                        yield ": still here\n\n"
                        continue
                    after, version = int(turn.last_id), conversation.version
                    yield f"event: turn\nid: {after}\ndata: {to_json(turn)}\n\n"

    return Stream(turns(seen), media_type=EVENTS, headers=STREAM_HEADERS)


async def turn_with_drafts(request: Request, visitor: Visitor, sent: Sent) -> Response[Any]:
    """A stream only once there is a draft to show, so that any other turn keeps its status code."""
    drafts: asyncio.Queue[str | None] = asyncio.Queue()
    turn = asyncio.create_task(take_turn(runtime_of(request), visitor, sent, drafts.put_nowait))
    _under_way.add(turn)
    turn.add_done_callback(_under_way.discard)
    turn.add_done_callback(lambda _: drafts.put_nowait(None))

    async def stream(draft: str | None) -> AsyncIterator[str]:
        while draft is not None:
            yield f"event: draft\ndata: {to_json({'text': draft})}\n\n"
            draft = await drafts.get()
        try:
            yield f"event: turn\ndata: {to_json(turn.result())}\n\n"
        except Exception as error:
            yield f"event: problem\ndata: {to_json(problem_details(request, error).content)}\n\n"

    first = await drafts.get()
    if first is None:
        return Response(turn.result())
    return Stream(stream(first), media_type=EVENTS, headers=STREAM_HEADERS)
