"""How long the local reader takes: on everyday messages, and as a message grows to the limit.

Run with `python benchmarks/reading.py`.
"""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from statistics import median
from time import process_time

from msgspec.structs import replace

from deskbell.infra.embeddings import Embedder, Vectors
from deskbell.infra.settings import load_settings
from deskbell.understanding.reader import read, warm_up
from deskbell.understanding.context import Candidate, Context, Expecting

SALON = Context(
    now=datetime.fromisoformat("2027-03-08T10:00"),
    services=(Candidate("cut", ("Haircut", "trim")), Candidate("shave", ("Beard shave",))),
    staff=(Candidate("ana", ("Ana",)), Candidate("ben", ("Ben",))),
)
EVERYDAY: list[tuple[Expecting | None, str]] = [
    (None, "can I get a trim on Friday?"),
    (None, "Haircut Tuesday at 3, I'm Mia Roy, mia@example.com"),
    (None, "how much is a trim?"),
    ("name", "its mia, mia at example dot com"),
    ("when", "any chance of thurs after work?"),
    ("confirmation", "yes please"),
    ("confirmation", "yes but not with Ben"),
    (None, "do you sell gift cards?"),
]
LONG = {
    "prose": "My sister said you did a lovely job, so I'd like a trim on Friday after 3. Is there parking? ",
    "one word": "a",
    "digits": "1",
    "numbers": "3 ",
    "days": "monday or ",
    "dates and times": "not 5 March at 3, ",
    "moves": "move from ",
    "services": "beard trim ",
    "staff": "not Ben or ",
    "names": "I'm Mia Roy ",
    "emails": "a@b.co at x dot ",
    "addresses": "12 Quay Street ",
    "questions": "and what is ",
    "clauses": "a, ",
    "yeses": "yes ",
    "Chinese": "我想预约，",
}
LENGTHS = (1_000, 2_500, 5_000, 10_000)
STEPS: tuple[Expecting | None, ...] = (None, "name", "when", "confirmation")


class CountingEmbedder(Embedder):
    calls = 0

    async def embed(self, texts: Sequence[str]) -> Vectors:
        self.calls += 1
        return await super().embed(texts)


async def milliseconds(text: str, expecting: Expecting | None, embedder: Embedder, runs: int) -> float:
    context, times = replace(SALON, expecting=expecting), []
    for _ in range(runs):
        start = process_time()
        await read(text, context, embedder)
        times.append(process_time() - start)
    return 1000 * median(times)


async def main() -> None:
    embedder = CountingEmbedder(load_settings().embedding_model)
    warm_up(embedder)
    print(f"{'Message':52}{'CPU ms':>8}  Embedded")
    for expecting, text in EVERYDAY:
        embedder.calls = 0
        print(f"{text:52}{await milliseconds(text, expecting, embedder, 101):8.2f}  {bool(embedder.calls)}")

    print(f"\n{'CPU ms at the slowest step, by characters':44}" + "".join(f"{n:8,}" for n in LENGTHS))
    for name, piece in LONG.items():
        row = [
            max([await milliseconds((piece * length)[:length], step, embedder, 3) for step in STEPS])
            for length in LENGTHS
        ]
        print(f"{name:44}" + "".join(f"{each:8.1f}" for each in row))


if __name__ == "__main__":
    asyncio.run(main())
