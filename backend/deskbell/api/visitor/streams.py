"""Server-sent events: a conversation's turns as they happen, and an answer as it is written."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Annotated, Any

from litestar import Response, get
from litestar.params import HeaderParameter
from litestar.response import Stream

from deskbell.api.request import ApiRequest
from deskbell.api.visitor.auth import open_visitor_conversation
from deskbell.chat.events.visitor import Visitor, VisitorMessage, send_message
from deskbell.conversations.queries import get_conversation, get_turn_since
from deskbell.conversations.schemas import Turn
from deskbell.database.notifier import KEEPALIVE_SECONDS
from deskbell.database.pool import CONNECTION_ERRORS
from deskbell.infra.codec import to_json
from deskbell.infra.errors import NotFound, RateLimited
from deskbell.web.responses import STREAM_HEADERS, problem_details

EVENT_STREAM = "text/event-stream"
MAX_STREAMS = 20

# The event loop holds tasks weakly, and a turn must finish even if its visitor has gone.
_running_turns: set[asyncio.Task[Turn]] = set()


@get("/events", media_type=EVENT_STREAM, summary="Turns as they happen")
async def events(
    request: ApiRequest, seen: Annotated[int, HeaderParameter(name="Last-Event-ID", ge=0, le=10**9)] = 0
) -> Stream:
    runtime = request.runtime
    async with open_visitor_conversation(request) as (_, conversation):
        conversation_id = conversation.id

    def is_full() -> bool:
        return runtime.live.count_watchers(conversation_id) >= MAX_STREAMS

    if is_full():
        raise RateLimited(
            f"This chat is open in {MAX_STREAMS} places already. Please close some.", KEEPALIVE_SECONDS
        )

    async def turns(after: int, version: int | None = None) -> AsyncIterator[str]:
        if is_full():  # Others got in since. Nothing is awaited between here and being counted.
            return
        # If the database goes or the chat is erased, the stream ends and the client reconnects.
        with suppress(NotFound, *CONNECTION_ERRORS):
            async with aclosing(runtime.live.watch(conversation_id)) as changes:
                async for changed in changes:
                    # Checked on keepalives too: a process can die between a commit and its notification.
                    async with runtime.database.transaction(request.business.id, lazy=True) as tx:
                        conversation = await get_conversation(tx, conversation_id)
                        has_changed = changed or conversation.version != version
                        turn = await get_turn_since(tx, conversation, after) if has_changed else None
                    if not turn:
                        yield ": still here\n\n"
                        continue
                    after, version = int(turn.last_id), conversation.version
                    yield f"event: turn\nid: {after}\ndata: {to_json(turn)}\n\n"

    return Stream(turns(seen), media_type=EVENT_STREAM, headers=STREAM_HEADERS)


async def stream_turn(request: ApiRequest, visitor: Visitor, sent: VisitorMessage) -> Response[Any]:
    """Runs a turn, and streams only once there is a draft, so that any other turn keeps its status code."""
    drafts: asyncio.Queue[str | None] = asyncio.Queue()
    turn = asyncio.create_task(send_message(request.runtime, visitor, sent, drafts.put_nowait))
    _running_turns.add(turn)
    turn.add_done_callback(_running_turns.discard)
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
    return Stream(stream(first), media_type=EVENT_STREAM, headers=STREAM_HEADERS)
