"""The three outcomes, on the real model and on businesses that the calibration was not fitted on."""

from collections import Counter

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from deskbell.knowledge.ranking.calibration import CALIBRATION
from deskbell.knowledge.ranking.index import RankingIndex
from deskbell.knowledge.ranking.ranker import compute_features, rank_entries
from scripts.calibration.bases import SAMPLES, as_page, entry
from tests.support.tiers import examples

HELD_OUT = yaml.safe_load((SAMPLES / "held_out.yaml").read_text())
SMALL_TALK = yaml.safe_load((SAMPLES / "small_talk.yaml").read_text())["held_out"]
ROWS = [row for sample in HELD_OUT.values() for row in sample["entries"]]
QUESTIONS = [question for *_, questions in ROWS for question in questions]
SIZES = [1, 3, 10]


def entries_of(embed, rows):
    return [entry(embed, title, title, body) for title, body, _ in rows]


def ask(embed, entries, question):
    return rank_entries(RankingIndex(entries), question, embed(question))


def bases_of(embed, size):
    """Every sample entry is in one of them. The last is filled up from the start."""
    for start in range(0, len(ROWS), size):
        rows = (ROWS + ROWS)[start : start + size]
        yield rows, RankingIndex(entries_of(embed, rows))


@pytest.mark.parametrize("size", SIZES)
def test_a_small_base_answers_paraphrases_with_the_right_entry(embed, size):
    results = Counter()
    for rows, index in bases_of(embed, size):
        for title, _, questions in rows:
            for question in questions:
                decision = rank_entries(index, question, embed(question))
                results[decision.outcome, decision.hits[0].entry_id == title] += 1
    assert results["answer", True] >= 0.8 * results.total()
    assert results["answer", False] <= 0.03 * results.total()


@pytest.mark.parametrize("size", SIZES)
def test_a_small_base_never_answers_small_talk(embed, size):
    outcomes = Counter(
        rank_entries(index, text, embed(text)).outcome
        for _, index in bases_of(embed, size)
        for text in SMALL_TALK
    )
    assert not outcomes["answer"]
    assert outcomes["unknown"] >= 0.95 * outcomes.total()


@pytest.mark.parametrize("size", SIZES)
def test_a_small_base_hardly_ever_answers_what_it_does_not_cover(embed, size):
    outcomes = Counter()
    for sample in HELD_OUT.values():
        for start in range(0, len(sample["entries"]), size):
            index = RankingIndex(entries_of(embed, sample["entries"][start : start + size]))
            outcomes.update(rank_entries(index, text, embed(text)).outcome for text in sample["unanswered"])
    assert outcomes["answer"] <= 0.08 * outcomes.total()


def test_an_empty_base_knows_nothing(embed):
    decision = ask(embed, [], "Do you have parking?")
    assert (decision.outcome, decision.hits) == ("unknown", [])


def test_a_long_page_answers_with_the_passage_that_was_asked_about(embed):
    decision = ask(embed, [as_page(embed, HELD_OUT["garage"]["entries"])], "how much is towing")
    assert (decision.outcome, decision.hits[0].passage[:19]) == ("answer", "We can tow your car")


@pytest.fixture
def rivals(embed):
    return [
        entry(embed, "old", "Parking", "Parking is free behind the shop."),
        entry(embed, "new", "Parking", "Parking is free beside the shop."),
        entry(embed, "dogs", "Dogs", "Dogs are welcome on a lead."),
    ]


def test_entries_that_disagree_are_suggested(embed, rivals):
    decision = ask(embed, rivals, "Is parking free?")
    assert (decision.outcome, {hit.entry_id for hit in decision.hits[:2]}) == ("suggest", {"old", "new"})


def test_entries_with_the_same_reply_are_not_rivals(embed, rivals):
    twins = [rivals[0], replace(rivals[0], id="copy"), rivals[2]]
    assert ask(embed, twins, "Is parking free?").outcome == "answer"


@pytest.mark.parametrize("validated", ["old", "new", "dogs"])
def test_a_validated_entry_wins_a_close_call_and_no_other(embed, rivals, validated):
    entries = [replace(each, validated=each.id == validated) for each in rivals]
    assert (ask(embed, entries, "Is parking free?").hits[0].entry_id == validated) == (validated != "dogs")


def test_the_calibration_was_fitted_on_these_features(embed, rivals):
    evidence = compute_features(RankingIndex(rivals), "Parking?", embed("Parking?"))
    assert evidence.features.keys() == CALIBRATION.weights.keys()


some_rows = st.lists(st.sampled_from(ROWS), min_size=1, max_size=15, unique_by=lambda row: row[0])
any_text = st.text(max_size=60)


@settings(max_examples=examples(40))
@given(st.lists(st.tuples(any_text, any_text), min_size=1, max_size=4), any_text)
def test_any_text_gets_a_sound_decision(embed, texts, question):
    entries = [entry(embed, str(number), *text) for number, text in enumerate(texts)]
    decision = ask(embed, entries, question)
    chances = [hit.confidence for hit in decision.hits]
    assert len({hit.entry_id for hit in decision.hits}) == min(3, len(entries))
    assert chances == sorted(chances, reverse=True)
    assert 0 <= chances[0] <= decision.confidence <= sum(chances) + 1e-9 <= 1 + 2e-9
    assert all(0 <= strength <= 1 for hit in decision.hits for strength in hit.signals.values())


@settings(max_examples=examples(20))
@given(some_rows, st.sampled_from(QUESTIONS))
def test_the_order_of_entries_does_not_matter(embed, rows, question):
    entries = entries_of(embed, rows)
    one, other = ask(embed, entries, question), ask(embed, entries[::-1], question)
    assert one.hits[0].entry_id == other.hits[0].entry_id
    assert one.confidence == pytest.approx(other.confidence, abs=0.01)


@settings(max_examples=examples(20))
@given(some_rows, st.sampled_from(QUESTIONS))
def test_validating_every_entry_changes_nothing(embed, rows, question):
    entries = entries_of(embed, rows)
    validated = [replace(each, validated=True) for each in entries]
    assert ask(embed, validated, question).confidence == pytest.approx(
        ask(embed, entries, question).confidence
    )
