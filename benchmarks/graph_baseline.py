"""The baseline for turns: a one-node LangGraph graph with its PostgreSQL checkpointer, in our own server.

It is given every advantage: the `exit` durability, one checkpoint's worth of state, no tenants, no token to
check, and a checkpointer for each connection, since one alone would take turns under its lock.
"""

import asyncio
import sys
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TypedDict

from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph import END, START, StateGraph
from litestar import Router, post
from litestar.params import FromPath, JSONBody

from deskbell.cli.serve import application, run_server
from deskbell.database.startup import open_database
from deskbell.infra.settings import load_settings

graphs = asyncio.Queue()


class State(TypedDict, total=False):
    said: str
    turns: int
    reply: str


async def respond(state: State) -> State:
    return {"turns": state.get("turns", 0) + 1, "reply": f"Noted: {state['said']}"}


@post("/{thread:str}", status_code=200)
async def take_turn(thread: FromPath[str], data: JSONBody[dict[str, str]]) -> dict[str, str]:
    graph = await graphs.get()
    try:
        config = {"configurable": {"thread_id": thread}}
        state = await graph.ainvoke({"said": data["chip"]}, config, durability="exit")
    finally:
        graphs.put_nowait(graph)
    return {"reply": state["reply"]}


@asynccontextmanager
async def compiled_graphs():
    settings, builder = load_settings(), StateGraph(State)
    builder.add_node(respond).add_edge(START, "respond").add_edge("respond", END)
    async with AsyncExitStack() as stack:
        urls = stack.enter_context(open_database(settings))
        for _ in range(settings.database_connections):
            saver = await stack.enter_async_context(AsyncPostgresSaver.from_conn_string(urls.owner))
            await saver.setup()
            graphs.put_nowait(builder.compile(checkpointer=saver))
        yield


def with_the_baseline():
    app = application([Router("/graph", route_handlers=[take_turn])])
    stack = AsyncExitStack()

    async def compile_graphs():
        await stack.enter_async_context(compiled_graphs())

    app.on_startup.append(compile_graphs)
    app.on_shutdown.append(stack.aclose)
    return app


if __name__ == "__main__":
    run_server(with_the_baseline, "127.0.0.1", int(sys.argv[-1]))
