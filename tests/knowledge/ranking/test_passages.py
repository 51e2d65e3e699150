import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbell.knowledge.ranking.index import stems
from deskbell.knowledge.ranking.passages import (
    MAX_LIST_CHARS,
    EntryPassage,
    split_passages,
    split_sentences,
    split_units,
)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("Bring:\n\n- a **towel**\n- a lock", "Bring:\n• a towel\n• a lock"),
        ("Facial: ~~£80~~ £60", "Facial: £60"),
        ("Facial: was ~~**£80**~~ £60. It was ~~good~~ great.", "Facial: £60. It was great."),
        ("3. Unplug it\n4. Wait", "3. Unplug it\n4. Wait"),
        ("| Service | Price |\n|---|---|\n| Cut | 35 |", "Service: Cut, Price: 35"),
        ("Use [this form](https://example.com/f).", "Use this form (https://example.com/f)."),
        ("Use [this form](/f). ![Logo](a.png)", "Use this form."),
        ("We are open\nevery day.", "We are open every day."),
        ("Type <name> here.", "Type <name> here."),
    ],
)
def test_a_passage_reads_as_plain_text(body, text):
    assert split_passages(body) == [EntryPassage("", text)]


def test_a_passage_never_crosses_a_heading():
    assert split_passages("# Dogs\nYes.\n# Cats\nNo.") == [
        EntryPassage("Dogs", "Yes."),
        EntryPassage("Cats", "No."),
    ]


def test_a_question_stays_with_its_own_answer():
    passages = split_passages("Dogs?\n\nYes.\n\nCats?\n\nNo.")
    assert [each.text for each in passages] == ["Dogs?\nYes.", "Cats?\nNo."]


def test_an_abbreviation_or_a_price_ends_no_sentence():
    assert split_sentences("Ask Dr. Roy. It is 3.50 a day.") == ["Ask Dr. Roy.", "It is 3.50 a day."]


def test_words_match_whatever_their_case_accent_or_ending():
    assert stems("CAFÉS, parking!") == stems("cafe parked")


sentences = st.builds(
    lambda count, end: f"Some{' words' * count}{end}", st.integers(0, 400), st.sampled_from(".?:")
)


@given(st.lists(st.lists(sentences, min_size=1, max_size=4).map(" ".join), max_size=5))
def test_passages_keep_every_word_in_order_and_stay_short(paragraphs):
    body = "\n\n".join(paragraphs)
    texts = [each.text for each in split_passages(body)]
    assert " ".join(texts).split() == body.split()
    assert all(0 < len(text) <= MAX_LIST_CHARS for text in texts)


@given(st.text("ab #-*|>`[]().?:\n1"), st.lists(st.sampled_from(["Title", "Other", " "])))
def test_units_begin_with_the_title_and_end_with_an_overview(body, phrasings):
    units = split_units("Title", body, phrasings)
    assert (units[0].kind, units[-1].kind) == ("title", "overview")
    assert [unit.text for unit in units if unit.kind == "phrasing"] == ["Other"] * ("Other" in phrasings)
    assert all(bool(unit.passage) == (unit.kind == "passage") for unit in units)
