from datetime import datetime

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from deskbell.understanding.commands import Note
from tests.support.tiers import examples
from tests.understanding.situations import SITUATIONS, consents, lines_of, rows, understood

SUMMARY = SITUATIONS["summary"]
YESES = [text for _, text, expected in rows("summary") if expected == {"yes"}]
RESERVATIONS = [
    "but not with Ben", "if it is cheap", "unless it rains", "maybe", "I think", "with Ana", "and a colour",
    "can I change it?", "wait", "no", "it's Maya Roy", "mia@example.org", "for two people", "a bit later",
    "mais pas vendredi",
]  # fmt: skip

joints = st.sampled_from([" ", ", ", ". ", "! ", " - ", "\n"])


def test_a_near_yes_is_no_consent():
    assert [text for text in lines_of("not_consent.txt") if consents(text)] == []


@settings(max_examples=examples(200))
@given(st.sampled_from(YESES), joints, st.sampled_from(RESERVATIONS), st.booleans())
def test_a_reservation_on_either_side_undoes_any_yes(yes, joint, reservation, yes_first):
    text = joint.join([yes, reservation] if yes_first else [reservation, yes])
    assert not consents(text)


@settings(max_examples=examples(300))
@given(
    st.sampled_from(YESES),
    joints,
    st.datetimes(datetime(2027, 3, 9), datetime(2027, 6, 1)).filter(
        lambda other: other.weekday() != SUMMARY.proposed.weekday() and other.hour % 12 != 3
    ),
    st.sampled_from(
        ["%A", "%a %d", "%d %B", "%d/%m", "%H:%M", "at %I", "%I%p", "%H%M", "%A at 3", "Friday %I%p"]
    ),
)
def test_another_day_or_time_undoes_any_yes(yes, joint, other, form):
    is_a_note = understood(yes, SUMMARY).all(Note)
    assume(not (is_a_note and form == "%H%M"))  # There, four digits may be a gate code.
    assert not consents(f"{yes}{joint}{other:{form}}")
