"""The trained matcher: which service or option some words ask for, by its name and description."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import Stemmer

from deskbell.embeddings.loader import cached_model
from deskbell.embeddings.schemas import Vectors
from deskbell.understanding.context import Candidate
from deskbell.understanding.encoder import WEIGHTS_DIR, WIDTH, WORD, Encoder, tokenize, tokenize_word
from deskbell.understanding.vocabulary import closest_word, is_known_word, normalized_words

MAX_CHARACTERS = 320
MAX_CACHED_VECTORS = 20_000
MATCH_THRESHOLD = 0.75
"""The probability from which a match is taken without asking."""

_STOP_WORDS = frozenset({"a", "an", "and", "the", "of", "for", "with", "my", "to", "or", "s"})


@lru_cache(maxsize=MAX_CACHED_VECTORS)
def _stems(text: str) -> tuple[str, ...]:
    words = [word for word in normalized_words(text) if word not in _STOP_WORDS]
    return tuple(Stemmer.Stemmer("english").stemWords(words))


def format_candidate(name: str, description: str) -> str:
    return f"{name}: {description}" if description else name


def _message_stems(text: str) -> set[str]:
    """The stems of a message and of each pair of its words, so that "hair cut" also gives "haircut"."""
    return {*_stems(text), *_stems(" ".join(map("".join, pairwise(normalized_words(text)))))}


def correct_spelling(text: str, candidates: Sequence[Candidate]) -> str:
    """Replaces each word that the encoder does not know with a candidate's word that is one typo away."""
    names = sorted({word for each in candidates for word in normalized_words(" ".join(each.names))})

    def corrected(word: re.Match[str]) -> str:
        typed = word[0].lower()
        is_unknown = len(tokenize_word(typed)) > 1 and not is_known_word(typed)
        return (is_unknown and closest_word(typed, names)) or word[0]

    return re.sub(r"[^\W\d_]{5,}", corrected, text[:MAX_CHARACTERS])


class Matcher:
    def __init__(self, file: Path) -> None:
        self._encoder = Encoder(file)
        self.vector = lru_cache(maxsize=MAX_CACHED_VECTORS)(self._vector)

    def _vector(self, text: str) -> Vectors:
        ids, _ = tokenize(WORD.findall(text))
        mean: Vectors = self._encoder.encode(ids, np.zeros((len(ids), WIDTH), np.float32)).mean(axis=0)
        return mean / np.linalg.norm(mean)

    def features(self, text: str, candidates: Sequence[Candidate]) -> Vectors:
        """A row for each candidate, then one for "none of these"."""
        menus = Counter(stem for each in candidates for stem in {*_stems(" ".join(each.names))})
        vector = self.vector(text)
        heard = _message_stems(text)

        def share_heard(name: str) -> float:
            # A word that several names have tells little.
            weights = {stem: 1 / menus[stem] for stem in _stems(name)}
            if "".join(_stems(name)) in heard:
                return 1.0
            return sum(weights[stem] for stem in heard & {*weights}) / (sum(weights.values()) or 1)

        rows = []
        for each in candidates:
            wordings = (format_candidate(each.names[0], each.description), *each.names[1:], *each.needs)
            share = max(map(share_heard, each.names))
            numbers = {stem for stem in _stems(each.names[0]) if stem.isdigit()}
            rows.append([
                max(float(self.vector(wording) @ vector) for wording in wordings),
                share,
                share > 0.999,
                min(len({stem for stem in heard & {*_stems(each.description)} if len(stem) > 3}), 3),
                bool(numbers & heard),
                0,
            ])  # fmt: skip
        return np.array([*rows, [0, 0, 0, 0, 0, 1]], dtype=np.float32)

    def rank(self, text: str, candidates: Sequence[Candidate]) -> list[tuple[str, float]]:
        """Keys with their probabilities, likeliest first. What is left of 1 is for none of them."""
        text = correct_spelling(text, candidates)
        if named := exact_matches(text, candidates):
            return [(key, 1 / len(named)) for key in named]
        logits = self.features(text, candidates) @ self._encoder.heads["weights"]
        probabilities = np.exp(logits - np.logaddexp.reduce(logits)).tolist()
        keys = [each.key for each in candidates]
        return sorted(zip(keys, probabilities, strict=False), key=lambda pair: -pair[1])


def exact_matches(text: str, candidates: Sequence[Candidate]) -> list[str]:
    """The keys of the candidates whose name, alias or listed need is the text, in any order of words."""
    stems = sorted(_stems(text[:MAX_CHARACTERS]))
    by_name = [each.key for each in candidates if stems == sorted(_stems(each.names[0]))]
    by_other = (
        each.key for each in candidates if any(stems == sorted(_stems(o)) for o in (*each.names, *each.needs))
    )
    return (by_name or list(by_other)) if stems else []


def name_covers_parts(candidate: Candidate, parts: Sequence[str]) -> bool:
    """Whether its name has a word from each part, as "Cut & colour" has of "a cut" and "some colour"."""
    shared = [{*_stems(part)} & {*_stems(candidate.names[0])} for part in parts]
    return all(shared) and len(set().union(*shared)) == sum(map(len, shared))


@cached_model
def load_matcher() -> Matcher:
    return Matcher(WEIGHTS_DIR / "matcher.safetensors")
