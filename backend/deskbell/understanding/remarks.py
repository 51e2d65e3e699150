"""Looks for the phrases of english/remarks.yaml, which most messages never need."""

from functools import lru_cache

from deskbell.understanding.phrases import holds, literally, says
from deskbell.understanding.reading import Topic
from deskbell.understanding.words import words_of

MOST_READ = 400


@lru_cache(64)
def _literal(text: str) -> str:
    """One message is looked at several times in a turn."""
    return literally(words_of(text))


class Remark:
    def __init__(self, text: str) -> None:
        self._literal = _literal(text[:MOST_READ])

    @property
    def has_digits(self) -> bool:
        return any(map(str.isdigit, self._literal))

    def says(self, *names: str) -> bool:
        return any(holds(self._literal, name) for name in names)


def rough_topics(question: str, *, names_a_service: bool) -> tuple[Topic, ...]:
    """Price or length, by a word that hints at it. With no service named, nothing else may be either."""
    remark, topics = Remark(question), tuple[Topic, ...](("price", "duration"))
    hinted = tuple(topic for topic in topics if remark.says(f"roughly_{topic}"))
    return hinted if hinted and (names_a_service or names_no_subject(question)) else ()


def names_no_subject(question: str) -> bool:
    words = words_of(question[:MOST_READ])
    return all(says(f"{word.key} ", "no_subject") for word in words if word.has_content)
