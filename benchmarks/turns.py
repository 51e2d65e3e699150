"""Turns a second, beside a one-node LangGraph graph in the same server: python benchmarks/turns.py [ROUNDS].

Sixteen visitors talk at once. Each kind of turn has a burst of its own in every round, the baseline's among
them, so that a busy machine slows them alike. Needs `scripts/setup --group benchmarks`.
"""

import asyncio
import itertools
import json
import sys
import time
from collections import defaultdict
from datetime import timedelta
from pathlib import Path
from statistics import median

import psutil
from serving import open_business, run_on_a_new_database, serving

from deskbell.infra import clock

AT_ONCE, CHATS, ROUNDS = 16, 320, int(sys.argv[1]) if sys.argv[1:] else 5
BASELINE = "LangGraph, one node"
SALON = {
    "hours": {"mon-sun": ["09:00-17:00"]},
    "booking": {"step_minutes": 30, "notice_hours": 0, "horizon_days": 365},
    "staff": [{"key": name.lower(), "name": name} for name in ("Ana", "Ben", "Cleo")],
    "services": [
        {"key": "cut", "name": "Haircut", "minutes": 30, "price": "35.00"},
        {"key": "colour", "name": "Colour", "minutes": 60, "price": "70.00"},
    ],
}
numbers = itertools.count()


class Caller:
    """HTTP by hand, because a client library would take as much of the two cores as the server does."""

    def __init__(self, reader, writer):
        self._reader, self._writer = reader, writer

    async def post(self, path, body, token=""):
        content = json.dumps(body).encode()
        head = f"POST {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\n"
        self._writer.write(f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content)
        head = await self._reader.readuntil(b"\r\n\r\n")
        reply = await self._reader.readexactly(int(head.split(b"content-length: ")[1].split()[0]))
        assert head[9:11] == b"20", reply
        return json.loads(reply)


async def start(caller, chat):
    chat |= await caller.post("/api/v1/salon/conversations", {})
    chat["day"] = clock.now().date() + timedelta(days=1 + next(numbers) % 360)


def letters(chat_id):
    return "".join(chr(ord("a") + int(digit, 16)) for digit in chat_id[-4:])


def saying(message, then):
    async def send(caller, chat):
        body = {"client_id": str(next(numbers)), **(message(chat) if callable(message) else message)}
        chat |= await caller.post(f"/api/v1/salon/conversations/{chat['id']}/messages", body, chat["token"])
        assert chat["step"] == then, chat

    return send


async def ask_the_graph(caller, chat):
    await caller.post(f"/graph/{chat['id']}", {"client_id": "1", "chip": "book"})


def first_time(chat):
    return {"chip": next(chip["id"] for chip in chat["messages"][-1]["chips"] if "start" in chip)}


SCRIPT = [
    ("open a chat", start),
    (BASELINE, ask_the_graph),
    ("chip: Book", saying({"chip": "book"}, "service")),
    ("chip: a service", saying({"chip": "service:cut"}, "contact")),
    (BASELINE, ask_the_graph),
    ("typed: a day", saying(lambda chat: {"text": f"on {chat['day']:%d %B %Y} please"}, "contact")),
    # Names differ too, since the reader remembers recent messages.
    ("typed: a name", saying(lambda chat: {"text": f"I'm Mia Ro{letters(chat['id'])}"}, "contact")),
    (
        "typed: an email (lead, free times)",
        saying(lambda c: {"text": f"m{c['id'][-8:]}@example.com"}, "slots"),
    ),
    ("chip: a time (hold)", saying(first_time, "confirm")),
    (BASELINE, ask_the_graph),
    ("chip: Confirm (booking, two emails)", saying({"chip": "confirm"}, "done")),
]


async def burst(port, step, chats):
    async def work(waiting):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for chat in waiting:
            await step(Caller(reader, writer), chat)
        writer.close()

    waiting = iter(chats)
    await asyncio.gather(*(work(waiting) for _ in range(AT_ONCE)))


async def measure(server):
    rates, costs, process = defaultdict(list), defaultdict(list), psutil.Process(server.pid)
    for _ in range(ROUNDS):
        chats = [{} for _ in range(CHATS)]
        for kind, step in SCRIPT:
            began, used = time.perf_counter(), sum(process.cpu_times()[:2])
            await asyncio.wait_for(burst(server.port, step, chats), 60)
            rates[kind].append(CHATS / (time.perf_counter() - began))
            costs[kind].append(1000 * (sum(process.cpu_times()[:2]) - used) / CHATS)
    for kind, each in rates.items():
        ratio = median(each) / median(rates[BASELINE])
        print(f"{kind:38}{median(each):6.0f} a second, {ratio:5.2f} times the baseline; ", end="")
        print(f"{median(costs[kind]):.2f} ms of the server's CPU")


async def main(runtime):
    await open_business(runtime, "salon", **SALON)
    with serving(runtime.settings, [sys.executable, Path(__file__).with_name("graph_baseline.py")]) as server:
        await measure(server)


if __name__ == "__main__":
    run_on_a_new_database(main)
