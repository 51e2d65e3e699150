"""Fixes what the tagger makes of a message, for tests of what follows from a reading."""

import pytest

from deskbell.understanding.reading import ACTS, MessageReading, Span
from deskbell.understanding.tagger import load_tagger


@pytest.fixture
def read_as(monkeypatch):
    """`read_as("ok then", yes=0.6, when="then")` gives acts their scores and roles their words.

    It returns the text. With neither, nothing is made of it. Other messages are read as usual.
    """
    tagger = load_tagger()
    readings, usual = {}, tagger.read

    def script(text, **labels):
        spans = [
            Span(role, text.index(words), text.index(words) + len(words))
            for role, words in labels.items()
            if isinstance(words, str)
        ]
        acts = {act: labels.get(act, 0.0) for act in ACTS}
        readings[text] = MessageReading(text, acts, tuple(sorted(spans, key=lambda span: span.start)))
        return text

    monkeypatch.setattr(tagger, "read", lambda text, expecting: readings.get(text) or usual(text, expecting))
    return script
