"""Checks that an address is complete and lies in the business's service area."""

import re
from collections.abc import Sequence

from deskbell.conversations.wording import Wording
from deskbell.understanding.vocabulary import DWELLING_WORDS, STREET_WORDS

# Leeds Road is in Bradford. Hartford CT is no court.
_NOT_A_STREET = rf"(?!\d* (?:[a-z]+ )?(?:{'|'.join(sorted(STREET_WORDS - {'ct'}))})\b)"
_POSTCODE = re.compile(r"[A-Za-z]{1,2}|[A-Za-z]{0,2}\d[A-Za-z\d]{0,5}(?:[ -][A-Za-z\d]{1,4})?")


def is_complete_address(address: str) -> bool:
    """Whether an address is more than a town or a street alone."""
    words = address.casefold().split()
    names_a_street = len(words) > 2 and (STREET_WORDS | DWELLING_WORDS).intersection(words)
    placed = re.search(r"[\d,]", address) or names_a_street
    return bool(placed) and len(words) >= 2 and sum(map(str.isalpha, address)) >= 3


def is_in_service_area(address: str, area: Sequence[str]) -> bool:
    """Whether an address names any of the area's places, postcodes or beginnings of postcodes."""
    return not area or any(
        re.search(_place_pattern(place) + _NOT_A_STREET, address, re.IGNORECASE) for place in area
    )


def _place_pattern(place: str) -> str:
    words = r"[\s-]*".join(map(re.escape, place.split()))
    if place.isdigit():
        # 972 covers 97201, but not house number 972.
        return rf"(?<=\D)\b(?=\d{{4}}){words}"
    if place.isalpha() and len(place) <= 2:
        return rf"\b{words}\d"
    # LS1 covers LS1 4AP and LS14AP, but not LS14 6AB.
    return rf"\b{words}(?:\d[a-z]{{2}}|\d[a-z]\d)?\b"


def describe_service_area(area: Sequence[str], words: Wording, limit: int) -> str:
    """Lists an area's places, each in one spelling, and then its postcodes."""
    spellings: dict[str, str] = {}
    for place in area:
        spellings.setdefault(re.sub(r"\W", "", place.casefold()).replace("saint", "st"), place)
    shown = [*spellings.values()][:limit]
    codes = [place for place in shown if _POSTCODE.fullmatch(place)]
    parts = [place for place in shown if place not in codes]
    if codes:
        parts.append(words("area_codes", codes=words.format_list(codes, "or")))
    return words.format_list(parts) if len(spellings) <= limit else ", ".join([*parts, "…"])
