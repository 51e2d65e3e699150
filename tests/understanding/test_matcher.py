import pytest

from deskbell.understanding.context import Candidate
from deskbell.understanding.extractors.services import best_match, rank_candidates
from deskbell.understanding.matcher import correct_spelling

MENU = (
    Candidate("canal", ("Root Canal",)),
    Candidate("veneer", ("Porcelain Veneers",)),
    Candidate("bridge", ("Bridge",)),
    Candidate("hygiene", ("Hygienist visit",)),
)


@pytest.mark.parametrize(
    ("text", "key"),
    [("root canel", "canal"), ("porcelian veneers", "veneer"), ("I'm due with the hygenist", "hygiene")],
)
def test_a_misspelt_name_is_taken(text, key):
    assert best_match(rank_candidates(text, MENU)) == key


def test_a_real_word_is_not_corrected_into_a_name():
    assert correct_spelling("the bride needs a canel", MENU) == "the bride needs a canal"
