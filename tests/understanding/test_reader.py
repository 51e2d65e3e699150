import asyncio
import re
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import deskbell
from deskbell.understanding import phrases
from deskbell.understanding.phrases import phrase_sets
from deskbell.understanding.reader import read
from deskbell.understanding.context import Candidate
from tests.understanding.situations import SITUATIONS, described, lines_of, tables

ROWS = list(tables())
situations = st.sampled_from(list(SITUATIONS.values()))


@pytest.mark.parametrize(("situation", "text", "expected"), ROWS, ids=[f"{row[0]}: {row[1]}" for row in ROWS])
async def test_a_message_is_read_as_its_table_says(embedder, situation, text, expected):
    assert described(await read(text, SITUATIONS[situation], embedder)) == expected


@pytest.mark.parametrize("situation", ["opening", "service", "name", "when", "summary"])
async def test_other_languages_are_left_to_the_model(embedder, situation):
    context = SITUATIONS[situation]
    assert [text for text in lines_of("foreign.txt") if (await read(text, context, embedder)).sure] == []


@pytest.mark.parametrize("situation", SITUATIONS)
@pytest.mark.parametrize("text", ["Can I talk to a real person?", "no, Friday at 3, just get me a human"])
async def test_a_request_for_a_person_is_heard_at_every_step(embedder, situation, text):
    assert (await read(text, SITUATIONS[situation], embedder)).intent == "human"


async def test_a_service_called_service_does_not_hide_customer_service(embedder):
    garage = replace(SITUATIONS["opening"], services=(Candidate("service", ("Service",)),))
    assert (await read("I need customer service", garage, embedder)).intent == "human"


@pytest.mark.parametrize(
    ("situation", "text"),
    [
        ("opening", "Haircut Tuesday at 3, I'm Mia Roy, mia@example.com"),
        ("opening", "how much is a trim?"),
        ("name", "Mia Roy"),
        ("when", "any chance of thurs after work?"),
        ("summary", "yes please"),
        ("summary", "yes but not with Ben"),
    ],
)
async def test_what_the_rules_account_for_is_not_embedded(embedder, monkeypatch, situation, text):
    monkeypatch.setattr(embedder, "embed", lambda texts: pytest.fail(f"embedded {texts}"))
    assert (await read(text, SITUATIONS[situation], embedder)).sure


def test_every_phrase_set_that_is_overruled_exists():
    """A misspelt `not_x` would silently overrule nothing."""
    names = phrases.phrase_sets().keys()
    guessed = {"yes", "no"}
    assert {name.removeprefix("not_") for name in names if name.startswith("not_")} <= names | guessed


WORDS = sorted({word for _, text, _ in ROWS for word in text.split()})
scrambled = st.lists(
    st.sampled_from(WORDS) | st.text(max_size=4) | st.integers(0, 3000).map(str), max_size=14
)


@settings(max_examples=400)
@given(
    words=scrambled,
    glue=st.sampled_from([" ", " ", " ", ", ", "", "-", "/", ":", ".", "\n"]),
    context=situations,
    now=st.datetimes(datetime(1990, 1, 1), datetime(2100, 1, 1)),
)
def test_any_text_gives_a_well_formed_reading(embedder, words, glue, context, now):
    reading = asyncio.run(read(glue.join(words), replace(context, now=now), embedder))

    assert set(reading.services) <= {service.key for service in context.services}
    assert {reading.staff, *reading.not_staff} <= {None, *(person.key for person in context.staff)}
    if when := reading.when:
        assert all(first <= last for first, last in when.dates + when.not_dates)
        assert all(0 <= first <= last <= 24 * 60 for first, last in when.times + when.not_times)


@pytest.mark.parametrize(
    "piece", ["a", "1", "3 ", "monday or ", "I'm Mia ", "a@b.", "yes ", "?", "\x00", "é, "]
)
async def test_a_message_at_the_limit_is_read_and_is_no_consent(embedder, piece):
    assert (await read((piece * 10_000)[:10_000], SITUATIONS["summary"], embedder)).intent != "yes"


def test_every_set_of_phrases_that_the_code_names_exists():
    source = "".join(file.read_text() for file in Path(deskbell.__file__).parent.rglob("*.py"))
    calls = re.findall(r"\b(?:any_)?says\(([^()]*)\)", source)
    named = {name for call in calls for name in re.findall(r'(?<!f)"(\w+)"', call)}
    assert len(named) > 50 and named <= phrase_sets().keys()
