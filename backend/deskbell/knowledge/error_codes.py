"""Finds entries by the error code that a question quotes."""

import re
from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")

# "E-42", "e42" and "E 42" are one code, and neither "E421" nor "E4" is that code.
_PART = re.compile(r"\d+|[^\W\d_]+")
_WORD_SEPARATOR = re.compile(r"[\s,;:/]+")
_ERROR_WORDS = {(word,) for word in ("error", "err", "code", "fault", "fehler", "erreur", "código")}

CodeParts = tuple[str, ...]


def _split_code(text: str) -> CodeParts:
    return tuple(_PART.findall(text.casefold()))


class ErrorCodeIndex(Generic[T]):
    def __init__(self, entries: Iterable[tuple[T, str]]) -> None:
        """Takes each entry with its comma-separated codes."""
        self._entries: dict[CodeParts, list[T]] = {}
        for entry, codes in entries:
            for code in filter(None, map(_split_code, codes.split(","))):
                self._entries.setdefault(code, []).append(entry)
        self._prefixes = {code[:length] for code in self._entries for length in range(1, len(code) + 1)}

    def find_quoted(self, question: str) -> list[T]:
        """Finds the entries whose code is in the question.

        A code that could be plain language ("404", "a 1") counts only alone, or near a word like "error".
        """
        if not self._entries:
            return []
        words = [parts for word in _WORD_SEPARATOR.split(question) if (parts := _split_code(word))]
        found: list[T] = []
        start = 0
        while start < len(words):
            code, end = self._longest_match_at(words, start)
            looks_like_a_code = len(words[start]) > 1
            beside = words[max(start - 2, 0) : end + 1]
            if code and (looks_like_a_code or end - start == len(words) or _ERROR_WORDS.intersection(beside)):
                found += self._entries[code]
            start = end
        return list(dict.fromkeys(found))

    def _longest_match_at(self, words: list[CodeParts], start: int) -> tuple[CodeParts, int]:
        run: CodeParts = ()
        longest = run, start + 1
        for end in range(start, len(words)):
            run += words[end]
            if run not in self._prefixes:
                break
            if run in self._entries:
                longest = run, end + 1
        return longest
