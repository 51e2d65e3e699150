import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbell.infra.errors import BadInput
from deskbell.infra.yaml_file import YamlFile

PLAIN = """name: Sample # Shown to all
services:
  - key: cut
    staff: [ana, ben]
  - { key: dye, minutes: 30 }
hours:
  "mon": 9-5
"""
SPACES = [place for place, letter in enumerate(PLAIN) if letter == " " and place not in (20, 23)]


def values(text):
    return YamlFile("shop.yaml", text.encode()).values


@given(st.sets(st.sampled_from(SPACES)), st.sampled_from("\u00a0\u202f"))
def test_a_no_break_space_in_the_syntax_is_a_space(places, space):
    text = "".join(space if place in places else letter for place, letter in enumerate(PLAIN))
    assert values(text) == values(PLAIN)


@pytest.mark.parametrize("text", ["5\u00a0€", "Room\u00a0#4", "Prix\u00a0:\u00a05"])
def test_a_no_break_space_in_text_stays(text):
    assert values(f"note: {text}") == {"note": text}


def test_an_error_after_a_no_break_space_names_its_own_line():
    with pytest.raises(BadInput, match="line 4: b: given twice"):
        values("a:\n\u00a0\u00a0b: 1\n  c:\u00a02\n  b: 3")
