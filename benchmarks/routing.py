"""The router's first four layers, beside the turn that they are part of: python benchmarks/routing.py."""

import asyncio
from functools import partial
from statistics import median

from serving import milliseconds, open_business, post, run_on_a_new_database, serving

from deskbell.helpdesk.routing import route_chip, route_text

ROUNDS = 100
STORY = "Since this morning the totals on our weekly report differ from those on the invoices. "
CASES = {
    "pending question": ("get_help", {"text": "cancel"}),
    "chip": (None, {"chip": "summarize"}),
    "set phrase": (None, {"text": "could you summarize this chat please"}),
    "no hint word": (None, {"text": "Where are you?"}),
    "no hint word, 10 kB": (None, {"text": (STORY * 120)[:10_000]}),
}


def in_agent_mode(connection, first_chip):
    """Returns what sends its next message."""
    chat = post(connection, "/api/v1/shop/conversations", {})
    send = partial(post, connection, f"/api/v1/shop/conversations/{chat['id']}/messages", token=chat["token"])
    for chip in filter(None, ["agent", first_chip]):
        send({"client_id": chip, "chip": chip})
    return send


def measure(runtime):
    with serving(runtime.settings) as connection:
        for name, (first_chip, message) in CASES.items():
            text, turns, routes = message.get("text"), [], []
            route = (
                partial(route_text, text, pending=bool(first_chip))
                if text
                else partial(route_chip, message["chip"])
            )
            for _ in range(ROUNDS):
                turns.append(
                    milliseconds(in_agent_mode(connection, first_chip), {"client_id": "1"} | message)
                )
                routes.append(milliseconds(route))
            turn, routing = median(turns), median(routes)
            print(f"{name:22}{routing:7.3f} ms of a {turn:6.2f} ms turn: {routing / turn:.2%}")


async def main(runtime):
    await open_business(runtime, "shop")
    await asyncio.to_thread(measure, runtime)


if __name__ == "__main__":
    run_on_a_new_database(main)
