"""How many are coming, and who a booking is for if not the visitor."""

from collections.abc import Sequence

from deskbell.understanding.phrases import phrase_sets, places, says, sketch
from deskbell.understanding.reading import Context, Party
from deskbell.understanding.vocabulary import ALSO_NAMES, PARTICLES, PLAIN, is_known
from deskbell.understanding.when import names_a_day
from deskbell.understanding.words import Message, Word, claim

_LONGEST_NAME = 5
_IN_SURNAMES = PARTICLES | {"van"}


def find_party(message: Message, context: Context) -> Party | None:
    if not context.services or context.expecting in ("text", "address"):
        return None
    words = message.words
    for start, end in places(sketch(words), "another_seat") if context.has_classes else ():
        claim(words[start:end], "PARTY")
        return Party(one_more=True)
    for start, end in places(sketch(words), "one_fewer") if context.has_classes else ():
        claim(words[start:end], "PARTY")
        return Party(one_fewer=True)
    size, names, others = _size(words, context), _names_after_for(message, context), False
    for start, end in places(sketch(words), "for_a_relation"):
        # In "for my son, Mia Roy, mia@example.com" the name is the visitor's.
        if not (words[end - 1].stop and message.has("EMAIL")):
            names = names or _names_at(message, end)
        size = size or next(filter(None, map(_count, words[start:end])), None)
        claim(words[start:end], "PARTY")
        others = True
    if size is None and not others and not names:
        return Party(size=1, for_others=False) if says(sketch(words), "alone") else None
    return Party(size=size, names=names, for_others=True if others or names else None)


def _size(words: Sequence[Word], context: Context) -> int | None:
    for start, end in places(sketch(words), "with_children"):
        children = next(filter(None, map(_count, words[start:end])))
        claim(words[start:end], "PARTY")
        return children + 1
    for name in ("counted_party", "counted_after_a_service", *["counted_seats"] * context.has_classes):
        for start, end in places(sketch(words), name):
            at = next(n for n in range(start, end) if _count(words[n]))
            count = _count(words[at])
            claim(words[at - 1 : at + 1] if words[start].role else words[start:end], "PARTY")
            return count
    for start, end in places(sketch(words), "a_pair"):
        claim(words[start:end], "PARTY")
        return 2
    return None


def _count(word: Word) -> int | None:
    counts = phrase_sets()["headcount"][0].split("|")
    if word.role or word.key not in counts:
        return None
    return int(word.key) if word.key.isdigit() else counts.index(word.key) + 1


def _names_after_for(message: Message, context: Context) -> tuple[str, ...]:
    """ "And one for Emma". Asked for their own name, a visitor means that."""
    for phrase in ("their_names", *["before_whom"] * (context.expecting != "name")):
        for _, end in places(sketch(message.words), phrase):
            if end < len(message.words) and message.words[end].typed.istitle():
                return _names_at(message, end)
    return ()


def _is_a_name(word: Word, begun: bool) -> bool:
    if word.role or not word.typed[0].isalpha() or names_a_day(word.key) or word.typed.endswith(("'s", "’s")):
        return False
    if begun and word.key in _IN_SURNAMES:  # "Ines van der Berg".
        return True
    unusual = not is_known(word.key) or (word.key in ALSO_NAMES and word.typed.istitle())
    unusual |= begun and word.key not in PLAIN  # "Chase Young".
    return unusual and (word.typed.istitle() or not begun)


def _names_at(message: Message, start: int) -> tuple[str, ...]:
    """ "Leo", "Leo Roy", "Leo and Emma"."""
    words, names = message.words, list[str]()
    while True:
        end = start
        while end < min(len(words), start + _LONGEST_NAME) and _is_a_name(words[end], end > start):
            end += 1
            if words[end - 1].stop:
                break
        while end > start + 1 and words[end - 1].key in _IN_SURNAMES and words[end - 1].typed.islower():
            end -= 1
        if end == start:
            return tuple(names)
        names.append(message.quote(words[start:end]))
        claim(words[start:end], "PARTY")
        if end == len(words) or words[end].key not in ("and", "&"):
            return tuple(names)
        start = end + 1
