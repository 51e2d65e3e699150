"""How long the local reader takes: on everyday messages, and as a message grows to the limit.

Run with `python benchmarks/reading.py`.
"""

from datetime import datetime
from statistics import median
from time import process_time

from msgspec.structs import replace

from deskbell.understanding.context import Candidate, ReaderContext
from deskbell.understanding.matcher import load_matcher
from deskbell.understanding.reader import UnderstoodMessage, read_message, warm_up
from deskbell.understanding.reading import Expecting
from deskbell.understanding.tagger import load_tagger

SALON = ReaderContext(
    now=datetime.fromisoformat("2027-03-08T10:00"),
    services=(Candidate("cut", ("Haircut", "trim")), Candidate("shave", ("Beard shave",))),
    staff=(Candidate("ana", ("Ana",)), Candidate("ben", ("Ben",))),
)
EVERYDAY: list[tuple[Expecting, str]] = [
    ("open", "can I get a trim on Friday?"),
    ("open", "Haircut Tuesday at 3, I'm Mia Roy, mia@example.com"),
    ("open", "how much is a trim?"),
    ("contact", "its mia, mia at example dot com"),
    ("slots", "any chance of thurs after work?"),
    ("summary", "yes please"),
    ("summary", "yes but not with Ben"),
    ("open", "do you sell gift cards?"),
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
STEPS: tuple[Expecting, ...] = ("open", "summary")


def milliseconds(text: str, expecting: Expecting, runs: int) -> float:
    context, times = replace(SALON, expecting=expecting), []
    for _ in range(runs):
        # As on a running server, the menu's vectors are remembered and the message's are not.
        load_tagger().read.cache_clear()
        load_matcher().vector.cache_clear()
        load_matcher().rank("anything", SALON.services)
        start = process_time()
        UnderstoodMessage(read_message(text, context), context)
        times.append(process_time() - start)
    return 1000 * median(times)


def main() -> None:
    warm_up()
    print(f"{'Message':52}{'CPU ms':>8}")
    for expecting, text in EVERYDAY:
        print(f"{text:52}{milliseconds(text, expecting, 31):8.2f}")

    print(f"\n{'CPU ms at the slowest step, by characters':44}" + "".join(f"{n:8,}" for n in LENGTHS))
    for name, piece in LONG.items():
        row = [max(milliseconds((piece * length)[:length], step, 1) for step in STEPS) for length in LENGTHS]
        print(f"{name:44}" + "".join(f"{each:8.1f}" for each in row))


if __name__ == "__main__":
    main()
