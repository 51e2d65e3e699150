"""Looks for the phrases of english/remarks.yaml, which most messages never need."""

from deskbell.understanding.phrases import literally, overruled, says
from deskbell.understanding.words import words_of

MOST_READ = 400


class Remark:
    def __init__(self, text: str) -> None:
        self._literal = literally(words_of(text[:MOST_READ]))

    def says(self, *names: str) -> bool:
        return any(says(self._literal, name) and not overruled(self._literal, name) for name in names)
