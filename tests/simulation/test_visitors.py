"""`pytest -s tests/simulation` prints the figures. VISITOR_SEEDS=6 sends more visitors, four times each."""

import os

import pytest

from deskbell.understanding import reader
from tests.simulation.goals import NOW
from tests.simulation.runner import simulate
from tests.simulation.voice import load_wordings

# Visitors with an odd seed are hasty, which makes them the harder test.
MORE_SEEDS = range(int(os.environ.get("VISITOR_SEEDS", "0")))
SEEDS, RUNS = (MORE_SEEDS, 4) if MORE_SEEDS else ([1], 1)
WORDINGS = ["first", "second", "third", "fourth", "fifth"]


@pytest.fixture
def readings(monkeypatch):
    """Watches the chat's reader: a message that it is not sure of would go to a model."""
    seen, understand = [], reader.understand

    async def watched(*arguments):
        seen.append(await understand(*arguments))
        return seen[-1]

    monkeypatch.setattr("deskbell.chat.context.understand", watched)
    return seen


@pytest.mark.parametrize("wordings", WORDINGS)
@pytest.mark.slow
async def test_visitors_get_the_booking_they_want_and_no_other(open_shop, travel, readings, wordings):
    travel(NOW.isoformat())
    runs = await simulate(open_shop, readings, load_wordings(wordings), SEEDS, RUNS)

    visitors = {run.visitor for run in runs}
    failures = [run for run in runs if not run.succeeded]
    served = visitors - {run.visitor for run in failures}
    unwanted = [run for run in runs if run.unwanted]
    typed, unsure = sum(run.typed for run in runs), [text for run in runs for text in run.for_a_model]
    misread = [text for run in runs for text in run.misread]
    print("", *failures, *(f"unsure: {text}" for text in unsure), *misread, sep="\n")
    print(
        f"{wordings}: {len(served)} of {len(visitors)} visitors served in every run;",
        f"{len(unwanted)} unwanted bookings in {len(runs)} runs;",
        f"{1 - len(unsure) / typed:.1%} of {typed} messages need no model;",
        f"{len(misread) / typed:.1%} had to be said again",
    )
    assert not unwanted
    assert len(served) >= 0.9 * len(visitors)
    assert len(unsure) <= 0.2 * typed
