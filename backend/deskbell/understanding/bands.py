"""Options that are bands of a number, such as "Up to 50" and "11-50"."""

import math
import re
from collections.abc import Sequence

from deskbell.understanding.reading import Candidate
from deskbell.understanding.words import Message, claim

_NUMBER = re.compile(r"(\d{1,9})(?:ish)?")
_BAND = re.compile(
    r"(?P<least>\d+) ?(?:-|–|to) ?(?P<most>\d+)|up to (?P<up_to>\d+)"
    r"|(?:under|(?:fewer|less) than) (?P<under>\d+)"
    r"|(?:over|more than) (?P<over>\d+)|(?P<at_least>\d+)(?:\+| or more)",
    re.IGNORECASE,
)


def _band(label: str) -> tuple[float, float] | None:
    if not (found := _BAND.search(label)):
        return None
    ends = {name: int(digits) for name, digits in found.groupdict().items() if digits}
    least = ends.get("least", ends.get("at_least", ends.get("over", -1) + 1))
    return least, ends.get("most", ends.get("up_to", ends.get("under", math.inf) - 1))


def has_bands(options: Sequence[Candidate]) -> bool:
    return any(_band(each.names[0]) for each in options)


def option_by_number(message: Message, options: Sequence[Candidate]) -> str | None:
    """The first band that holds the message's one number, unless that may be a place in the list."""
    bands = {each.key: band for each in options if (band := _band(each.names[0]))}
    numbers = [
        (word, found)
        for word in message.words
        if bands and not word.role and (found := _NUMBER.fullmatch(word.key))
    ]
    if len(numbers) != 1 or (number := int(numbers[0][1][1])) <= len(options):
        return None
    key = next((key for key, (least, most) in bands.items() if least <= number <= most), None)
    claim([numbers[0][0]] if key else [], "OPTION")
    return key
