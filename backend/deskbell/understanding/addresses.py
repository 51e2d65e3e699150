"""Finds a street address: a core that is plainly part of one, grown outwards over words that name places."""

import re
from collections.abc import Sequence

from deskbell.understanding.phrases import literally, places, says
from deskbell.understanding.reading import Context
from deskbell.understanding.vocabulary import DWELLINGS, PLAIN, STREETS, is_known
from deskbell.understanding.when import names_a_day
from deskbell.understanding.words import Message, Span, Word, claim

MAX_WORDS = 24
"""On either side of the core."""
_STREET_NAME_WORDS = 4

_HOUSE_NUMBER = re.compile(r"\d{1,5}[a-z]?")
_POSTCODE = re.compile(r"[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|\d{5}")
_CLOCK = re.compile(r"\d\d?(?:[.:]\d\d(?:[ap]m)?|[ap]m|ish)")
_SENTENCE_END = re.compile(r"[.!?;:(—–]|\s-")
_LABELS = frozenset({"address", "postcode", "zip", "asap"})
_JOINTS = frozenset({"the", "on", "of", "in", "by", "upon", "under"})


def find_address(message: Message, context: Context) -> str | None:
    """Unless one was asked for or announced, it takes a house number and a street."""
    words = message.words
    cue = next((end for _, end in places(literally(words), "address_follows")), None)
    asked = context.expecting == "address"
    expected = asked or cue is not None
    street = _numbered_street(words)
    if not (core := street or (expected and _loose_core(words, cue or 0, asked))):
        return None
    start, end = _grown_left(message, core[0], bool(street)), _grown_right(message, core[1], expected)
    has_a_name = any(word.key[0].isalpha() or _POSTCODE.fullmatch(word.key) for word in words[start:end])
    if not has_a_name or says(literally(words[max(0, start - 4) : start]), "elsewhere"):
        return None
    postcode = () if _postcode_in(words[start + 1 : end]) else _postcode_in(words[end : end + MAX_WORDS])
    parts = [words[start:end], postcode] if postcode else [words[start:end]]
    for part in parts:
        claim(part, "ADDRESS")
    return " ".join(map(message.quote, parts))


def _names_a_place(words: Sequence[Word], n: int) -> bool:
    word, following = words[n], words[n + 1 : n + 2]
    if word.role or word.key in _LABELS or _CLOCK.fullmatch(word.key):
        return False
    if word.typed.upper() == "W" or (word.key not in PLAIN and not names_a_day(word.key)):
        return True
    if word.stop or not following:
        return word.typed.isupper() and word.key not in ("i", "ok") and len(word.typed) <= 2
    # "First Avenue", "Great Yarmouth", "Toronto ON M5K 1A1"
    capitals = word.typed.isalpha() and word.key != "i" and not word.typed.islower()
    in_a_name = capitals and not following[0].typed.islower() and following[0].key not in PLAIN
    opens = n == 0 and word.key not in ("the", "am")
    return (in_a_name and not opens) or (following[0].key in STREETS and says(f"{word.key} ", "street_name"))


def _numbered_street(words: Sequence[Word]) -> Span | None:
    """ "At 3 on my way" and "my 2 kids drive me mad" have the shape of one."""
    for start, number in enumerate(words):
        if number.role or not _HOUSE_NUMBER.fullmatch(number.key):
            continue
        for n, word in enumerate(words[start + 1 : start + _STREET_NAME_WORDS + 2], start + 1):
            if word.key in STREETS and n > start + 1 and (_ends(words, n + 1) or _goes_on(words, n + 1)):
                return start, n + 1
            if word.key.isdigit() or says(f"{word.key} ", "a_measure") or (word.stop and len(word.key) > 2):
                break
            if not _names_a_place(words, n) and (word.key != "the" or n > start + 1):
                break
    return None


def _loose_core(words: Sequence[Word], start: int, asked: bool) -> Span | None:
    """The first number or street. Failing that, a strange word will do in a plain reply."""
    free = [n for n in range(start, min(len(words), start + MAX_WORDS)) if _names_a_place(words, n)]
    telling = [n for n in free if _has_digits(words[n]) or (words[n].key in STREETS and n - 1 in free)]
    if free and asked and not telling and words[-1].stop != "?" and not says(literally(words), "negation"):
        telling = [n for n in free if not is_known(words[n].key) and not words[n].is_foreign]
    return (telling[0], telling[0] + 1) if telling else None


def _grown_left(message: Message, core: int, numbered: bool) -> int:
    """Before a house number comes only part of a building: "Flat 2, Dock House,", but not "Okey dokey,"."""
    words, start, dwelling = message.words, core, False
    for n in range(core - 1, max(core - MAX_WORDS, -1), -1):
        if _begins_a_sentence(message, n + 1):
            break
        dwelling = (dwelling and not words[n].stop) or words[n].key in DWELLINGS
        if _names_a_place(words, n):
            if dwelling or not numbered or _gap(message, n + 1) in ("/", "-"):
                start = n
        elif words[n].key == "the" and start == n + 1 and not _has_digits(words[start]):
            start = n
        elif words[n].key not in _JOINTS or not (words[n - 1].typed.istitle() or words[n - 1].key in _JOINTS):
            break
    return start


def _grown_right(message: Message, end: int, expected: bool) -> int:
    """Part by part. Among other details, a town is one word or comes with a postcode."""
    words, limit = message.words, min(len(message.words), end + MAX_WORDS)
    closed = _closes(words, end)
    while end < limit and _goes_on(words, end):
        stop = end + 1
        while (
            stop < limit and not words[stop - 1].stop and not _closes(words, stop) and _goes_on(words, stop)
        ):
            stop += 1
        part, beside = words[end:stop], not words[end - 1].stop
        if any(word.key in DWELLINGS for word in part) and any(map(_has_digits, part)):
            fits = True
        elif closed or _postcode_in(part):
            fits = not closed
        elif _begins_a_sentence(message, end):
            fits = expected and "(" not in _gap(message, end) and all(word.typed.istitle() for word in part)
            fits = (
                fits and _ends(words, stop) and not any(word.key == "is" for word in words[stop : stop + 1])
            )
        elif expected:
            fits = beside or _ends(words, stop)
        else:
            fits = len(part) == 1 and not beside and not is_known(part[0].key) and _ends(words, stop)
        if not fits:
            break
        end, closed = stop, closed or _closes(words, stop)
    return end


def _goes_on(words: Sequence[Word], n: int) -> bool:
    """ "Stoke on Trent" does, and "Leeds on Friday" does not."""
    ahead = next((at for at in range(n, min(n + 3, len(words))) if words[at].key not in _JOINTS), n)
    joins = _names_a_place(words, ahead) and (words[ahead].typed.istitle() or not is_known(words[ahead].key))
    return joins or _names_a_place(words, n)


def _ends(words: Sequence[Word], n: int) -> bool:
    if n == len(words) or words[n - 1].stop or words[n].role:
        return True
    return names_a_day(words[n].key) or says(f"{words[n].key} ", "after_an_address")


def _has_digits(word: Word) -> bool:
    return any(map(str.isdigit, word.key))


def _gap(message: Message, n: int) -> str:
    return message.text[message.words[n - 1].end : message.words[n].start]


def _begins_a_sentence(message: Message, n: int) -> bool:
    before, gap = message.words[n - 1].key, _gap(message, n)
    abbreviated = len(before) <= 2 or (len(before) <= 4 and before in STREETS | DWELLINGS)
    return bool(_SENTENCE_END.search(gap.removeprefix(".") if abbreviated else gap))


def _postcode_in(words: Sequence[Word]) -> Sequence[Word]:
    runs = (words[start : start + count] for start in range(len(words)) for count in (2, 1))
    return next((run for run in runs if _is_a_postcode(run)), ())


def _is_a_postcode(words: Sequence[Word]) -> bool:
    return bool(_POSTCODE.fullmatch(literally(words).strip())) and not any(word.role for word in words)


def _closes(words: Sequence[Word], end: int) -> bool:
    """On the Continent the town follows the digits, so there they end nothing."""
    last_two = words[max(0, end - 2) : end]
    return not last_two[-1].key.isdigit() and (_is_a_postcode(last_two) or _is_a_postcode(last_two[-1:]))
