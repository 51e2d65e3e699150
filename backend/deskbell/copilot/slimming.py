"""A result as a model sees it: short, and with nothing that only a card needs."""

from deskbell.infra.codec import to_plain
from deskbell.infra.text import shortened

CARD_ONLY = "shown"
"""A field of this name, at any depth, never reaches a model."""
WHOLE = "ids"
"""Never cut, so that a model which is to leave one out can name all the others."""
MOST_ITEMS = 12
LONGEST_TEXT = 600
LONGEST_TEXT_IN_A_LIST = 160


def slimmed(data: object) -> object:
    return _slim(to_plain(data), LONGEST_TEXT)


def _slim(value: object, longest: int) -> object:
    if isinstance(value, dict):
        kept = {name: each if name == WHOLE else _slim(each, longest) for name, each in value.items()}
        kept.pop(CARD_ONLY, None)
        return {name: each for name, each in kept.items() if each not in (None, "", [], {})}
    if isinstance(value, list | tuple):
        more = [f"and {len(value) - MOST_ITEMS} more"] if len(value) > MOST_ITEMS else []
        return [_slim(each, LONGEST_TEXT_IN_A_LIST) for each in value[:MOST_ITEMS]] + more
    return shortened(value, longest) if isinstance(value, str) else value
