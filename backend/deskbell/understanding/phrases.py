"""Matches words against the phrases in english/.

    a|b  either         [a]  optional        (a b)  a group       <name>  another set, or a word list
    _    any word       ...  up to four      ^ $    the clause's start and end
    WHEN, SERVICE, ...  words claimed in that role

A set named not_x holds the exceptions to x.
Nothing repeats without a bound, so a search takes time linear in the number of words.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from deskbell.understanding.vocabulary import english
from deskbell.understanding.words import Span, Word

_NOTATION = {
    "(": "(?:", ")": ")", "[": "(?:", "]": ")?", "|": "|", "^": "^", "$": "$",
    "_": "[^ ]++ ", "...": "(?:[^ ]++ ){0,4}",
}  # fmt: skip
_PIECE = re.compile(r"<\w+>|[()\[\]|]|[^\s()\[\]|]+")


@cache
def phrase_sets() -> dict[str, list[str]]:
    lists = {name: words.split() for name, words in english("words").items()}
    files = map(english, ("phrases", "questions", "consent", "visits", "remarks"))
    return lists | {name: lines.splitlines() for sets in files for name, lines in sets.items()}


def _expression(phrase: str) -> str:
    def piece(text: str) -> str:
        if text.startswith("<"):
            return f"(?:{_expression('|'.join(phrase_sets()[text[1:-1]]))})"
        if text.isupper():
            return f"(?:{text} ){{1,20}}+"
        return _NOTATION.get(text) or f"{re.escape(text)} "

    return "".join(map(piece, _PIECE.findall(phrase)))


@cache
def _anywhere(name: str) -> re.Pattern[str]:
    return re.compile(f"(?<![^ ]){_expression(f'<{name}>')}")


@cache
def _each(name: str) -> list[re.Pattern[str]]:
    return [re.compile(_expression(phrase)) for phrase in phrase_sets()[name]]


def sketch(words: Sequence[Word]) -> str:
    """What phrases are matched against: "can i get a SERVICE on WHEN "."""
    return "".join([f"{word.role or word.key} " for word in words])


def literally(words: Sequence[Word]) -> str:
    """A sketch that disregards what has been claimed."""
    return "".join([f"{word.key} " for word in words])


def says(sketched: str, name: str) -> bool:
    return _anywhere(name).search(sketched) is not None


def overruled(sketched: str, name: str) -> bool:
    return f"not_{name}" in phrase_sets() and says(sketched, f"not_{name}")


def holds(sketched: str, name: str) -> bool:
    """Whether it has one of these phrases, and not the exception that overrules it."""
    return says(sketched, name) and not overruled(sketched, name)


def without(sketched: str, name: str) -> str:
    return _anywhere(name).sub("", sketched)


def places(sketched: str, name: str) -> Iterator[Span]:
    """Where the phrases occur, counted in words."""
    position = count = 0
    for found in _anywhere(name).finditer(sketched):
        first = count + sketched.count(" ", position, found.start())
        position, count = found.end(), first + found[0].count(" ")
        yield first, count


def made_of(sketched: str, *names: str) -> set[str] | None:
    """Which of these sets it takes to account for every word, or None if some word is left over."""
    reached: dict[int, set[str]] = {0: set()}
    for position in range(len(sketched)):
        if position in reached:
            for name in names:
                for phrase in _each(name):
                    if found := phrase.match(sketched, position):
                        reached.setdefault(found.end(), reached[position] | {name})
    return reached.get(len(sketched))


def compile_all() -> None:
    for name in phrase_sets().keys() - english("words").keys():
        _anywhere(name)
