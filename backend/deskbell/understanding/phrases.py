"""Finds a business's own phrases in a message, unless they are negated."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from deskbell.understanding.vocabulary import word_set

_NEGATIONS = word_set(
    """no non not dont doesnt didnt cant cannot isnt arent never without nothing
    sin sans kein keine keinen"""
)
_FILLERS = word_set("a an any the some really very that of like")
_SMALL_WORDS = word_set("is are has in on my to at it")
_NEW_SUBJECT = re.compile(r"\||(?<= )(?:but|and(?= (?:my|our|i|we) ))(?= )")
_MAX_PHRASE_GAP_WORDS = 6
"""How many words may lie between the ends of a phrase."""


def significant_words(text: str) -> str:
    """The words that carry meaning, with a space on either side, and a bar where a clause ends."""
    words = re.findall(r"\w+|[.,;!?\n]", re.sub("['’]", "", text.casefold()))
    return f" {' '.join(word if word[0].isalnum() else '|' for word in words if word not in _FILLERS)} "


_phrase_words = lru_cache(10_000)(significant_words)


@lru_cache(10_000)
def _phrase_stems(phrase: str) -> frozenset[str]:
    return frozenset(_mark_negated_stems(significant_words(phrase).split())) - _SMALL_WORDS - {""}


def has_negation_word(text: str) -> bool:
    """Whether the text has a negation other than "no", which also stands for "number"."""
    return any(word in _NEGATIONS and word != "no" for word in significant_words(text).split())


def _ends_in_negation(before: str) -> bool:
    """Whether these words negate what follows them, as "no", "no pain or" and "don't have" do."""
    last = before.rsplit(" ", 5)[-5:]
    if last[-1] in ("or", "nor") and len(last) > 2 and last[-2] != "|":
        last = last[:-2]
    if last[-1] in ("have", "got", "had") and len(last) > 1:
        return last[-2] in ("dont", "doesnt", "not", "havent", "hasnt", "never")
    return last[-1] in _NEGATIONS


def longest_phrase_match(message_words: str, phrases: Iterable[str]) -> int:
    """The length of the longest phrase in a message's `significant_words` that is not negated, or 0."""
    return max(
        (
            len(words)
            for words in map(_phrase_words, phrases)
            if words in message_words and not all(map(_ends_in_negation, message_words.split(words)[:-1]))
        ),
        default=0,
    )


def matches_in_any_order(message_words: str, phrases: Sequence[str]) -> bool:
    """Whether a phrase's words are close together in a clause and not negated.

    It finds "gas leak" in "the gas pipe is leaking".
    """
    if longest_phrase_match(message_words, phrases):
        return True
    wanted = list(map(_phrase_stems, phrases))
    for clause in _NEW_SUBJECT.split(message_words):
        stems = _mark_negated_stems(clause.split())
        stretches = [set(stems[start : start + _MAX_PHRASE_GAP_WORDS + 2]) for start in range(len(stems))]
        # One stem is too few: "on fire" is not in "the fire won't turn on".
        if any(len(phrase) > 1 and phrase <= stretch for phrase in wanted for stretch in stretches):
            return True
    return False


def _mark_negated_stems(words: Sequence[str]) -> list[str]:
    """Stems words, marking with "!" the two after a negation and any joined on: "no gas smell or leak"."""
    stems = []
    denied = 0
    for word in words:
        stems.append("" if word in _NEGATIONS else "!" * bool(denied) + _stem(word))
        if word in _NEGATIONS:
            denied = 2
        elif denied and word in ("sure", "know", "certain", "tell", "stop", "stopping", "only"):
            denied = 0
        elif word == "or" and "".join(stems[-2:-1]).startswith("!"):
            denied = 1
        else:
            denied = max(denied - 1, 0)
    return stems


def _stem(word: str) -> str:
    """A rough stem, the same for "gas" and "gassy", and for "leaks", "leaking" and "leakage"."""
    stem = re.sub(r"(?<=\w{3})(?:ing|ed|age|es|s|y|e)$", "", word)
    return re.sub(r"(\w)\1$", r"\1", stem)
