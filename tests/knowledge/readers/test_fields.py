from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbell.infra.errors import BadInput
from deskbell.knowledge.readers.fields import read_fields
from deskbell.knowledge.schemas import is_visible, parse_content

HIDING = [("audience", "internal"), ("status", "draft"), ("status", "unpublished"), ("visibility", "private")]


def is_shown(record):
    with suppress(BadInput):
        return is_visible(parse_content(read_fields({"title": "Alarm code", **record})), date(2027, 1, 1))
    return False


def slips(word):
    """Every way of dropping, doubling, swapping or mistyping one letter."""
    for place, letter in enumerate(word):
        before, after = word[:place], word[place + 1 :]
        yield from (before + each + after for each in ("", letter * 2, "q"))
        yield before + after[:1] + letter + after[1:]


@pytest.mark.parametrize(("name", "value"), HIDING)
def test_no_slip_in_a_name_or_a_value_shows_a_hidden_entry(name, value):
    assert is_shown({})
    assert [each for each in slips(value) if is_shown({name: each})] == []
    assert [each for each in slips(name) if is_shown({each: value})] == []


@given(
    st.sampled_from(["audience", "status"]), st.text(st.characters(categories=["L", "N", "P"]), min_size=1)
)
def test_an_unknown_value_is_refused(name, value):
    with pytest.raises(BadInput, match="must be one of"):
        read_fields({name: f"{value}?z"})


@pytest.mark.parametrize(
    "record",
    [
        {"draft": True},
        {"Published": "no"},
        {"Internal?": "x"},
        {"internal": "yes", "audience": "visitor"},
        {"audience": "visitor", "visibility": "internal"},
        {"audience": ["visitor", "internal"]},
        {"audience": False},
        {"Who may see it": "Staff only"},
        {"is_private": "true"},
        {"darft": "yes"},
        {"type": "internal"},
        {"tags": ["alarm", "internal"], "status": "published"},
        {"metadata": {"audience": "team"}},
    ],
    ids=str,
)
def test_other_ways_of_hiding_an_entry_hide_it_or_are_refused(record):
    assert not is_shown(record)


@pytest.mark.parametrize(
    "record",
    [
        {"audience": "", "status": None},
        {"draft": "false", "is_private": False},
        {"type": "post", "tags": ["parking"], "interval": "30"},
        {"tags": ["internal"], "audience": "public"},
    ],
    ids=str,
)
def test_an_entry_that_nothing_hides_is_shown(record):
    assert is_shown(record)


LAYOUTS = ["%Y-%m-%d", "%Y/%m/%d", "%Y-%m-%dT09:30:00Z", "%d %b %Y", "%B %dth, %Y", "%d.%m.%Y", "%m/%d/%Y"]


@given(st.dates(date(1990, 1, 1), date(2100, 1, 1)), st.sampled_from(LAYOUTS))
def test_a_date_is_read_rightly_or_refused_as_ambiguous(day, layout):
    record = {"effective_on": day.strftime(layout)}
    if layout in LAYOUTS[-2:] and day.day <= 12 and day.day != day.month:
        with pytest.raises(BadInput, match="could mean two different days"):
            read_fields(record)
    else:
        assert read_fields(record) == {"effective_on": day}


@pytest.mark.parametrize("text", ["2027", "18-03-27", "March 2027", "soon", "2027-02-30"])
def test_what_is_no_whole_date_is_refused(text):
    with pytest.raises(BadInput, match="Write it like 2027-03-08"):
        read_fields({"effective_on": text})


@pytest.mark.parametrize(
    "text",
    ["46464", "46464.75", "18/03/27", "20270318", "18-Mar-27", "18. März 2027", "Thu, 18 Mar 2027 9:00"],
)
def test_dates_are_read_as_spreadsheets_save_them(text):
    assert read_fields({"effective_on": text}) == {"effective_on": date(2027, 3, 18)}


def test_questions_in_one_cell_are_split():
    content = parse_content(read_fields({"title": "Parking", "questions": "Car, or not?; Bike?|Bus\nTrain"}))
    assert content.questions == ("Car, or not?", "Bike?", "Bus", "Train")
