"""A message as a row of words. Each part of the reader claims the words that it understood."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from deskbell.understanding.vocabulary import (
    ALSO_NAMES,
    FOREIGN,
    IN_PHRASES,
    NOT_SLIPS,
    OFTEN_MISTYPED,
    PLAIN,
    SPELLINGS,
    TITLES,
    is_known,
    meant_by,
    untangled,
)

Role = Literal[
    "EMAIL", "PHONE", "ADDRESS", "NAME", "SERVICE", "STAFF", "OPTION", "ORDINAL", "WHEN", "RULED_OUT",
    "ASIDE", "PARTY", "POINTER",
]  # fmt: skip
Span = tuple[int, int]

_EMOJI = "\u2600-\u27bf\U0001f000-\U0001f3fa\U0001f400-\U0001faff"
# Letters are named by what they are not, as \w leaves out the vowel signs of many scripts.
_LETTER = rf"[^\s!-/:-@\[-`{{-~¡¿«»\u2010-\u2027\u3001\u3002！，？\ufe0f{_EMOJI}\U0001f3fb-\U0001f3ff]"
_WORD = re.compile(rf"e-mail|{_LETTER}+(?:(?:['’`]|(?<=\d)[.:](?=\d)){_LETTER}+)*|[&{_EMOJI}]", re.IGNORECASE)
_STOP = re.compile(r"[.,;!\n—–…()。，、！]|\s-|-\s")
_INITIAL = re.compile(r"(?![IKY])[A-Z]\. ?[A-Z]")
_LABELS = frozenset({"name", "surname", "is", "address", "email", "phone", "mobile", "number"})
_BESIDE_A_NAME = frozenset({"name", "here", "this", "phone", "cheers", "sure"})


class Word(Struct):
    key: str
    """In lower case, without accents, and written out: "I'm" is the two words "i" and "am"."""
    typed: str
    start: int
    end: int
    stop: Literal["", ",", "?"] = ""
    """The punctuation after it. A comma stands for any pause."""
    role: Role | None = None

    @property
    def has_content(self) -> bool:
        """Whether it says something that nothing has accounted for."""
        return not self.role and self.key not in PLAIN

    @property
    def is_foreign(self) -> bool:
        return self.key in FOREIGN or (self.key[0].isalpha() and not self.key.isascii())


def _keys(typed: str, may_be_a_name: bool, name_expected: bool) -> tuple[str, ...]:
    key = typed.casefold().replace("’", "'").replace("`", "'")
    if not key.isascii():
        key = "".join(each for each in unicodedata.normalize("NFD", key) if not unicodedata.combining(each))
    bare = key.replace("'", "")
    if not may_be_a_name and bare not in SPELLINGS:
        bare = untangled(bare, _BESIDE_A_NAME if name_expected else IN_PHRASES) or bare
    # "Ty" is no "thank you", and "Thanos" no slip for "thanks".
    if (meant := SPELLINGS.get(key) or SPELLINGS.get(bare)) and not (may_be_a_name and bare in ALSO_NAMES):
        return meant
    return (_respelled(bare) if 5 <= len(bare) <= 20 and not may_be_a_name else bare or key,)


@lru_cache(maxsize=4096)
def _respelled(key: str) -> str:
    if is_known(key) or key in NOT_SLIPS:
        return key
    return meant_by(key, OFTEN_MISTYPED, slips=1 + (len(key) > 9)) or key


def words_of(text: str, name_expected: bool = False) -> list[Word]:
    found = list(_WORD.finditer(text))
    words: list[Word] = []
    for n, match in enumerate(found):
        may_be_a_name = match[0].istitle() and (name_expected or (n > 0 and not words[-1].stop))
        words += [Word(key, match[0], *match.span()) for key in _keys(match[0], may_be_a_name, name_expected)]
        gap = text[match.end() : found[n + 1].start() if n + 1 < len(found) else None]
        shortened = words[-1].key in TITLES or _INITIAL.match(text, match.start())
        if "?" in gap or "？" in gap:
            words[-1].stop = "?"
        elif (":" in gap and words[-1].key not in _LABELS) or (_STOP.search(gap) and not shortened):
            words[-1].stop = ","
    return words


def claim(words: Sequence[Word], role: Role) -> None:
    for word in words:
        word.role = word.role or role
    for word in words[:-1]:
        word.stop = ""


def between_stops(words: Sequence[Word]) -> list[list[Word]]:
    runs: list[list[Word]] = [[]]
    for word in words:
        runs[-1].append(word)
        if word.stop:
            runs.append([])
    return [run for run in runs if run]


class Message:
    def __init__(self, text: str, name_expected: bool) -> None:
        self.text = text
        self.words = words_of(text, name_expected)

    def claim(self, span: Span, role: Role) -> None:
        """Claims the words that these characters touch."""
        first = last = bisect_right(self.words, span[0], key=lambda word: word.end)
        while last < len(self.words) and self.words[last].start < span[1]:
            last += 1
        claim(self.words[first:last], role)

    def has(self, *roles: Role) -> bool:
        return any(word.role in roles for word in self.words)

    def quote(self, words: Sequence[Word]) -> str:
        return self.text[words[0].start : words[-1].end]

    def without(self, words: Iterable[Word]) -> str:
        """The text with these words blanked, so that every other character keeps its place."""
        characters = list(self.text)
        for word in words:
            characters[word.start : word.end] = "_" * (word.end - word.start)
        return "".join(characters)
