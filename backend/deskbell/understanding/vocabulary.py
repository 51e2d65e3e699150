"""Word lists for the date grammar and the address check, kept as data in english/."""

from collections.abc import Collection
from functools import cache
from importlib.resources import files

import yaml
from rapidfuzz import process
from rapidfuzz.distance import OSA


@cache
def english(name: str) -> dict[str, str]:
    # The base loader keeps "yes" and "no" as words.
    text = files(__package__).joinpath("english", f"{name}.yaml").read_text(encoding="utf-8")
    return dict(yaml.load(text, yaml.CBaseLoader))


def _listed(name: str) -> frozenset[str]:
    return frozenset(english("words")[name].split())


PLAIN = _listed("plain")
KNOWN = PLAIN | _listed("everyday")
TITLES = _listed("titles")
FOREIGN = _listed("foreign")
FOREIGN_ASSENT = _listed("foreign_assent")
STREETS = _listed("streets")
DWELLINGS = _listed("dwellings")
NOT_SLIPS = _listed("no_slips")


def is_known(word: str) -> bool:
    """Whether it is an everyday word, or one with an ending."""
    return word in KNOWN or any(
        len(stem := word.removesuffix(ending)) > 2
        and (stem in KNOWN or (ending != "s" and f"{stem}e" in KNOWN))
        for ending in ("s", "ed", "ing")
        if word.endswith(ending)
    )


def untangled(typed: str, words: Collection[str]) -> str | None:
    """The word in which two letters were swapped or one doubled. Such slips seldom make another word."""
    if not 4 <= len(typed) <= 20 or typed in FOREIGN or typed in NOT_SLIPS or is_known(typed):
        return None
    for n in range(1, len(typed) - 1):
        before, one, other, after = typed[:n], typed[n], typed[n + 1], typed[n + 2 :]
        meant = before + (one if one == other else other + one) + after
        if meant in words and len(meant) >= 4:
            return meant
    return None


def meant_by(typed: str, words: Collection[str], slips: int = 1) -> str | None:
    """The word that is so many slips of the finger away. People get the first letter right."""
    nearest = process.extractOne(typed, words, scorer=OSA.distance, score_cutoff=slips)
    return nearest[0] if nearest and nearest[0][0] == typed[0] else None
