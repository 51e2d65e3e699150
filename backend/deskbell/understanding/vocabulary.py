"""Word splitting, typo correction, and the word lists kept in english/."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache
from importlib.resources import files

import yaml
from rapidfuzz import process
from rapidfuzz.distance import OSA


@cache
def load_word_lists(name: str) -> dict[str, str]:
    # The base loader keeps "yes" and "no" as words.
    text = files(__package__).joinpath("english", f"{name}.yaml").read_text(encoding="utf-8")
    return dict(yaml.load(text, yaml.CBaseLoader))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _word_list(name: str) -> frozenset[str]:
    return word_set(load_word_lists("words")[name])


PLAIN_WORDS = _word_list("plain")
KNOWN_WORDS = PLAIN_WORDS | _word_list("everyday")
TITLES = _word_list("titles")
FOREIGN_WORDS = _word_list("foreign")
FOREIGN_YES_WORDS = _word_list("foreign_assent")
STREET_WORDS = _word_list("streets")
DWELLING_WORDS = _word_list("dwellings")
NOT_TYPOS = _word_list("no_slips")


def is_known_word(word: str) -> bool:
    """Whether it is an everyday word, or one with an ending."""
    return word in KNOWN_WORDS or any(
        len(stem := word.removesuffix(ending)) > 2
        and (stem in KNOWN_WORDS or (ending != "s" and f"{stem}e" in KNOWN_WORDS))
        for ending in ("s", "ed", "ing")
        if word.endswith(ending)
    )


def fix_swapped_letters(typed: str, words: Collection[str]) -> str | None:
    """Undoes two swapped letters or a doubled one, which seldom make another word, to get one of `words`."""
    if not 4 <= len(typed) <= 20 or typed in FOREIGN_WORDS or typed in NOT_TYPOS or is_known_word(typed):
        return None
    for n in range(1, len(typed) - 1):
        before = typed[:n]
        one = typed[n]
        other = typed[n + 1]
        after = typed[n + 2 :]
        meant = before + (one if one == other else other + one) + after
        if meant in words and len(meant) >= 4:
            return meant
    return None


def closest_word(typed: str, words: Collection[str], max_edits: int = 1) -> str | None:
    """The nearest word within `max_edits` typos. It must have the first letter, which people get right."""
    nearest = process.extractOne(typed, words, scorer=OSA.distance, score_cutoff=max_edits)
    return nearest[0] if nearest and nearest[0][0] == typed[0] else None


def normalized_words(text: str) -> list[str]:
    """Splits text into words in lower case and without accents, so that Zoe finds Zoë."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    letters = (each for each in decomposed if not unicodedata.combining(each))
    return re.findall(r"\d+|[^\W\d_]+", "".join(letters))
