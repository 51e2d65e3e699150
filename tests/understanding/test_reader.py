"""The local reader as a whole. It is a trained model, so a table needs a share of its rows right, not all."""

from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from deskbell.understanding import commands as c
from deskbell.understanding.context import Candidate
from deskbell.understanding.reader import understand
from tests.support.tiers import examples
from tests.understanding.situations import (
    SITUATIONS,
    TABLES,
    consents,
    described,
    is_read_right,
    lines_of,
    rows,
    understood,
)

MIN_SHARE_RIGHT = {"contact": 0.9, "questions": 0.85, "requests": 0.85, "summary": 0.9, "times": 0.9}


@pytest.mark.parametrize("table", TABLES)
def test_most_messages_are_read_as_their_table_says(table):
    """`pytest -s` prints the misses."""
    all_rows, misses = list(rows(table)), []
    for situation, text, expected in all_rows:
        found = described(understood(text, SITUATIONS[situation]))
        if not is_read_right(found, expected):
            misses.append(f"[{situation}] {text} => {'; '.join(sorted(found))}, not {sorted(expected)}")
    share = 1 - len(misses) / len(all_rows)
    print("", *misses, f"{table}: {share:.1%} of {len(all_rows)} right", sep="\n")
    assert share >= MIN_SHARE_RIGHT[table]


@pytest.mark.parametrize("situation", ["opening", "name", "summary"])
def test_other_languages_are_mostly_left_to_the_model(situation):
    texts = lines_of("foreign.txt")
    sure = [text for text in texts if understood(text, SITUATIONS[situation]).sure]
    assert len(sure) <= 0.1 * len(texts), sure


@pytest.mark.parametrize("situation", SITUATIONS)
@pytest.mark.parametrize("text", ["Can I talk to a real person?", "no, Friday at 3, just get me a human"])
async def test_a_request_for_a_person_is_heard_at_every_step(situation, text):
    assert (await understand(text, SITUATIONS[situation])).find(c.Handoff, reason="human")


def test_a_service_called_service_does_not_hide_customer_service():
    garage = replace(SITUATIONS["opening"], services=(Candidate("service", ("Service",)),))
    assert understood("I need customer service", garage).find(c.Handoff, reason="human")


WORDS = sorted({word for table in TABLES for _, text, _ in rows(table) for word in text.split()})
scrambled = st.lists(
    st.sampled_from(WORDS) | st.text(max_size=4) | st.integers(0, 3000).map(str), max_size=14
)


@settings(max_examples=examples(300))
@given(
    words=scrambled,
    glue=st.sampled_from([" ", " ", " ", ", ", "", "-", "/", ":", ".", "\n"]),
    context=st.sampled_from(list(SITUATIONS.values())),
    now=st.datetimes(datetime(1990, 1, 1), datetime(2100, 1, 1)),
)
def test_any_text_gives_well_formed_commands(words, glue, context, now):
    services, staff, options = (
        {each.key for each in listed} for listed in (context.services, context.staff, context.options)
    )
    for command in understood(glue.join(words), replace(context, now=now)):
        assert 0 <= command.confidence <= 1
        match command:
            case c.SetService(keys):
                assert keys and {*keys} <= services
            case c.Clarify(keys) | c.Ask(services=keys):
                assert {*keys} <= services
            case c.SetStaff(key):
                assert key in (None, *staff)
            case c.Exclude():
                assert {*command.services} <= services and {*command.staff} <= staff
            case c.SetAnswer(option):
                assert option in (None, *options)
            case c.SetWhen(when):
                assert all(first <= last for first, last in when.dates + when.not_dates)
                assert all(0 <= first <= last <= 24 * 60 for first, last in when.times + when.not_times)


@pytest.mark.parametrize("piece", ["a", "1", "3 ", "monday or ", "I'm Mia ", "yes ", "?", "\x00", "é, "])
@pytest.mark.slow
def test_a_message_at_the_limit_is_read_and_is_no_consent(piece):
    assert not consents((piece * 10_000)[:10_000])
