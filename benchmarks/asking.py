"""An ASK turn over HTTP, beside the bare embedding of its question: python benchmarks/asking.py [SIZE ...].

A real server runs on loopback. Each base is a few real entries among made-up ones of nine units each.
Embeddings and the turns of every size alternate, so that a busy machine slows them alike.
"""

import asyncio
import random
import sys
from collections import defaultdict
from statistics import median

from importing import learn, made_up_rows
from serving import milliseconds, open_business, post, run_on_a_new_database, serving

ROUNDS = 40
ENTRIES = [
    {"id": "dogs", "title": "Can I bring my dog?", "body": "Dogs are welcome on a lead."},
    {"id": "access", "title": "Wheelchair access", "body": "The entrance is step-free, as is the toilet."},
    {"id": "students", "title": "Student rates", "body": "Students get 20% off with a valid student card."},
]
QUESTIONS = [
    "Is it okay if my dog comes along with me?",
    "is the building suitable for wheelchairs",
    "Hello, I'm at university. Is it cheaper for students?",
    "Does the guarantee cover a replacement filter?",
    "What is the boiling point of tungsten?",
]


def in_any_case(text, chance):
    """The same work for the model, which ignores case, but a text that no cache has seen."""
    return "".join(chance.choice((letter.lower(), letter.upper())) for letter in text)


def ask(connection, size, question):
    """In a new chat, whose opening is not timed."""
    chats = f"/api/v1/shop-{size}/conversations"
    chat, message = post(connection, chats, {}), {"client_id": "1", "text": question}
    return milliseconds(post, connection, f"{chats}/{chat['id']}/messages", message, chat["token"])


def measure(runtime, sizes):
    embeddings, turns, chance = [], defaultdict(list), random.Random(0)
    with serving(runtime.settings) as connection:
        for size in sizes:
            ask(connection, size, QUESTIONS[0])  # The first question builds the index.
        for wording in QUESTIONS * ROUNDS:
            for size in sizes:
                question = in_any_case(wording, chance)
                embeddings.append(milliseconds(runtime.embedder.embed_blocking, [question]))
                turns[size].append(ask(connection, size, question))
    bare, first = median(embeddings), median(turns[sizes[0]])
    print(f"{'bare embedding':24}{bare:6.2f} ms median")
    for size, times in turns.items():
        label, turn = f"turn at {size:,} entries", median(times)
        print(
            f"{label:24}{turn:6.2f} ms median, {turn / bare:.1f} times the embedding, "
            f"{turn / first:.2f} times the turn at {sizes[0]:,}"
        )


async def main(runtime):
    sizes = [int(size) for size in sys.argv[1:] or (200, 2000)]
    for size in sizes:
        shop = await open_business(runtime, f"shop-{size}")
        await learn(runtime, shop, ENTRIES + made_up_rows(size - len(ENTRIES)))
    await asyncio.to_thread(measure, runtime, sizes)


if __name__ == "__main__":
    run_on_a_new_database(main)
