"""The 200th message of a chat beside the 5th: python benchmarks/long_chat.py.

Two chats are brought to just before those messages, and are then sent the same one in turn.
"""

import itertools
from collections import defaultdict
from statistics import median

from importing import learn, made_up_rows
from serving import milliseconds, open_business, post, run_on_a_new_database, serving

PAIRS = 12
CHATS = "/api/v1/shop/conversations"
SMALL_TALK = [
    {"text": "What are your opening hours?"},
    {"text": "Can I change the delivery of my order?"},
    {"text": "Where are you?"},
    {"text": "thanks"},
]
TIMED = {
    "a question from the knowledge": {"text": "Is a deposit usually refunded for a late repair?"},
    "a follow-up": {"text": "and on Sundays?"},
    "a chip": {"chip": "book"},
}
numbers = itertools.count()


def send(connection, chat, message):
    post(
        connection,
        f"{CHATS}/{chat['id']}/messages",
        {"client_id": str(next(numbers))} | message,
        chat["token"],
    )


def chat_before(connection, number):
    chat = post(connection, CHATS, {})
    for message in itertools.islice(itertools.cycle(SMALL_TALK), number - 1):
        send(connection, chat, message)
    return chat


async def main(runtime):
    await learn(runtime, await open_business(runtime, "shop"), made_up_rows(50))
    times = defaultdict(list)
    with serving(runtime.settings) as connection:
        for pair in range(PAIRS):
            chats = {number: chat_before(connection, number) for number in (5, 200)}
            for kind, message in TIMED.items():
                for number in sorted(chats, reverse=pair % 2 == 1):
                    times[kind, number].append(milliseconds(send, connection, chats[number], message))
    for kind in TIMED:
        early, late = median(times[kind, 5]), median(times[kind, 200])
        print(f"{kind:32}5th {early:5.2f} ms, 200th {late:5.2f} ms: {late / early:.2f} times")


if __name__ == "__main__":
    run_on_a_new_database(main)
