"""A business's own words in a message: its safety phrases and its service area."""

import pytest

from deskbell.flows.service_area import is_complete_address, is_in_service_area
from deskbell.understanding.phrases import longest_phrase_match, matches_in_any_order, significant_words

DANGERS = ["smell gas", "gas leak", "on fire", "co alarm", "water in the fuse box", "brakes don't work"]


@pytest.mark.parametrize(
    "text",
    [
        "I think the gas pipe is leaking",
        "gas line is leaking",
        "there's a gassy smell",
        "there is a leak in the gas meter",
        "not sure if gas is leaking",
        "the gas won't stop leaking",
        "no hot water and it smells of gas",
        "no heating, gas pipe leaking",
        "I don't know why but the kitchen smells strongly of gas",
        "the fuse box has water in it",
        "the brakes on my van are not working",
    ],
)
def test_a_danger_is_heard_in_any_order(text):
    assert matches_in_any_order(significant_words(text), DANGERS)


@pytest.mark.parametrize(
    "text",
    [
        "no gas smell",
        "my brakes work fine and don't squeal",
        "I can't smell any gas",
        "it doesn't smell of gas",
        "the gas pipe is not leaking",
        "no gas smell or leak",
        "We have gas. The tap is leaking",
        "I have a gas boiler and my tap is leaking",
        "the gas fire won't turn on",
    ],
)
def test_a_denied_or_scattered_phrase_is_no_danger(text):
    assert not matches_in_any_order(significant_words(text), DANGERS)


async def test_the_chat_gives_safety_advice_for_words_out_of_order(open_shop):
    visitor = await (await open_shop(template="trades", services=None)).visitor()
    assert "leave the building" in (await visitor.say("I think the gas pipe is leaking")).text


def test_other_phrases_must_still_be_said_as_written():
    assert not longest_phrase_match(significant_words("my data shows a loss"), ["data loss"])


@pytest.mark.parametrize(
    ("address", "covered"),
    [
        ("12 Elm St, Minneapolis", True),
        ("12 Elm St Minneapolis MN", True),
        ("12 Duluth Ave, Edina MN 55424", True),
        ("12 Minneapolis Ave, Minneapolis", True),
        ("12 Minneapolis Ave, Duluth MN 55802", False),
        ("12 Minneapolis Park Road, Duluth", False),
        ("Apt 2, 55412 Lake Rd, Duluth", False),
    ],
)
def test_a_street_is_not_the_place_it_is_named_after(address, covered):
    assert is_in_service_area(address, ["Minneapolis", "554"]) == covered


@pytest.mark.parametrize("text", ["Minneapolis", "St Paul", "Elm Road", "purple monkey dishwasher"])
def test_a_town_or_a_street_alone_is_no_address(text):
    assert not is_complete_address(text)
