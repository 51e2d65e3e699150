"""The trained tagger: scores a message's acts, and tags its clauses and details with their roles."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, islice
from pathlib import Path

import numpy as np

from deskbell.embeddings.loader import cached_model
from deskbell.embeddings.schemas import Vectors
from deskbell.understanding.encoder import MAX_TOKENS, WEIGHTS_DIR, WORD, Encoder, tokenize, tokenize_word
from deskbell.understanding.reading import (
    ACTS,
    CLAUSE_ROLES,
    CONTEXTS,
    SPAN_ROLES,
    ClauseRole,
    Expecting,
    MessageReading,
    Span,
    SpanRole,
)

MAX_CACHED_READINGS = 256
MAX_WINDOWS = 24
"""Enough for 10,000 characters of prose."""
WINDOW_OVERLAP_WORDS = 12
"""Words that two windows of a long message share, so that no phrase is cut in both."""
SWITCH_COST = 0.75
"""In log-probability, for changing role between words. It keeps a clause or a name in one piece."""


class Tagger:
    def __init__(self, file: Path) -> None:
        self._encoder = Encoder(file)
        self._heads = self._encoder.heads
        # Many messages are the same few words, and a suggested question always is.
        self.read = lru_cache(maxsize=MAX_CACHED_READINGS)(self._read)

    def _read(self, text: str, expecting: Expecting) -> MessageReading:
        words = list(WORD.finditer(text))
        act_scores = list[Vectors]()
        word_states = list[Vectors]()
        lengths = [len(tokenize_word(word[0])) for word in words]
        for start, end in islice(_split_windows(lengths), MAX_WINDOWS):
            scores, states = self._read_window([word[0] for word in words[start:end]], expecting)
            act_scores.append(scores)
            word_states += list(states[len(word_states) - start :])
        acts = dict(zip(ACTS, np.max(act_scores, axis=0).tolist(), strict=True))
        if len(act_scores) > 1:
            acts["yes"] = acts["solved"] = 0.0  # One window cannot know what another takes back.
        spans: list[Span] = []
        if words:
            spans += _decode_spans(words, self._apply("clauses", np.array(word_states)), CLAUSE_ROLES)
            spans += _decode_spans(words, self._apply("spans", np.array(word_states)), SPAN_ROLES)
        return MessageReading(text, acts, tuple(sorted(spans, key=lambda span: span.start)))

    def _apply(self, head: str, states: Vectors) -> Vectors:
        logits: Vectors = states @ self._heads[head].T + self._heads[f"{head}_bias"]
        return logits

    def _read_window(self, words: Sequence[str], expecting: Expecting) -> tuple[Vectors, Vectors]:
        """The probability of each act, and the state of each word's first token."""
        ids, cases = tokenize(words)
        added = self._heads["cases"][cases] + self._heads["contexts"][CONTEXTS.index(expecting)]
        states = self._encoder.encode(ids, added)
        logits = self._apply("whole", states.mean(axis=0)) + self._apply("anywhere", states).max(axis=0)
        firsts = [*accumulate((len(tokenize_word(word)) for word in words), initial=1)][:-1]
        slope, offset = self._heads["calibration"]
        return 1 / (1 + np.exp(-(slope * logits + offset))), states[firsts]


def _split_windows(lengths: Sequence[int]) -> Iterator[tuple[int, int]]:
    start = 0
    size = 2
    for end, length in enumerate(lengths):
        if size + length > MAX_TOKENS:
            yield start, end
            start = max(end - WINDOW_OVERLAP_WORDS, (start + end) // 2)
            size = 2 + sum(lengths[start:end])
        size += length
    yield start, len(lengths)


def _decode_spans(
    words: Sequence[re.Match[str]], logits: Vectors, roles: Sequence[ClauseRole | SpanRole | None]
) -> Iterator[Span]:
    scores = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
    for index, run in groupby(enumerate(_viterbi_path(scores)), key=lambda pair: pair[1]):
        places = [place for place, _ in run]
        are_words = (words[place][0].isalnum() or not words[place][0].isascii() for place in places)
        if (role := roles[index]) and any(are_words):
            confidence = float(np.exp(scores[places, index]).mean())
            yield Span(role, words[places[0]].start(), words[places[-1]].end(), confidence)


def _viterbi_path(scores: Vectors) -> list[int]:
    """Finds the likeliest role for each word, with one cost for every change of role."""
    totals = [scores[0]]
    for row in scores[1:]:
        totals.append(np.maximum(totals[-1], totals[-1].max() - SWITCH_COST) + row)
    path = [int(totals[-1].argmax())]
    for total in reversed(totals[:-1]):
        path.append(path[-1] if total[path[-1]] >= total.max() - SWITCH_COST else int(total.argmax()))
    return path[::-1]


@cached_model
def load_tagger() -> Tagger:
    """Loads the tagger, downloading the base model on first use."""
    return Tagger(WEIGHTS_DIR / "tagger.safetensors")
