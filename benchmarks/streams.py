"""Memory and connections with 2,000 event streams open on one process: python benchmarks/streams.py."""

import asyncio
import resource
import time

import psutil
from asking import ENTRIES, QUESTIONS, ask
from importing import learn
from serving import open_business, post, run_on_a_new_database, serving

STREAMS = 2000
CHATS = "/api/v1/shop-0/conversations"
_CONNECTIONS = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"


async def next_turn(reader):
    await asyncio.wait_for(reader.readuntil(b"event: turn"), 60)


async def open_stream(server, chat):
    reader, writer = await asyncio.open_connection(server.host, server.port)
    head = f"GET {CHATS}/{chat['id']}/events HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {chat['token']}"
    writer.write(f"{head}\r\n\r\n".encode())
    await next_turn(reader)
    return reader, writer


async def show(label, runtime, server):
    memory, (connections,) = (
        psutil.Process(server.pid).memory_info().rss,
        await runtime.database.fetch_global_row(_CONNECTIONS),
    )
    print(
        f"{label:36}{memory / 1e6:5.0f} MB resident, {connections} database connections, the benchmark's too"
    )


async def main(runtime):
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 2 * STREAMS + 1000), most))
    await learn(runtime, await open_business(runtime, "shop-0"), ENTRIES)
    with serving(runtime.settings) as server:
        ask(server, 0, QUESTIONS[0])
        await show("with the model loaded", runtime, server)
        chats = [post(server, CHATS, {}) for _ in range(STREAMS)]
        streams = [await open_stream(server, chat) for chat in chats]
        await show(f"with {STREAMS:,} streams", runtime, server)
        server.close()
        began = time.perf_counter()
        for chat in chats:
            post(server, f"{CHATS}/{chat['id']}/messages", {"client_id": "1", "chip": "book"}, chat["token"])
        for reader, _ in streams:
            await next_turn(reader)
        await show("after a turn has reached each", runtime, server)
        print(f"Those turns took {time.perf_counter() - began:.1f} s")
        for _, writer in streams:
            writer.close()


if __name__ == "__main__":
    run_on_a_new_database(main)
