"""Finds the visitor's name: after an introduction, or on its own where a name belongs."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, zip_longest
from operator import add

from msgspec import Struct

from deskbell.understanding.phrases import made_of, places, says, sketch
from deskbell.understanding.reading import Context
from deskbell.understanding.vocabulary import (
    ALSO_NAMES,
    ALSO_SURNAMES,
    FOREIGN,
    PARTICLES,
    PLAIN,
    TITLES,
    is_known,
    meant_by,
)
from deskbell.understanding.when import names_a_day
from deskbell.understanding.words import Message, Word, between_stops

MAX_WORDS = 6
MAX_LETTERS = 40

_AFTER_A_NAME = ("and", "email", "phone", "please", "thanks", "here")
_LABELS = {"EMAIL": ("email", "contact"), "PHONE": ("phone", "mobile", "number", "contact")}
_ANY_LABEL = ("name", "email", "phone", "mobile", "number")
_KEYBOARD_MASH = re.compile(r"asd|sdf|dfg|fgh|hjk|jkl|qwe|zxc|xcv|(.)\1\1|^[b-df-hj-np-tv-xz]{4,}$")


class HeardName(Struct, frozen=True):
    words: Sequence[Word]
    certain: bool
    """If not, the words may be something else: "i'm diabetic" has the shape of "i'm mia"."""
    in_the_email: bool = False

    def spelled(self, message: Message) -> str:
        """As typed, with its hyphens and dots, and without the words between its parts."""
        text = self.words[0].typed
        for before, word in pairwise(self.words):
            between = message.text[before.end : word.start]
            text += (between if len(between) <= 2 else " ") + word.typed
        return text


def _could_be_name(word: Word) -> bool:
    if word.role or len(word.typed) > MAX_LETTERS or not word.typed[0].isalpha():
        return False
    if word.typed.endswith(("'s", "’s", "clock")) or (names_a_day(word.key) and word.key not in PLAIN):
        return False
    return not (any(map(str.isdigit, word.typed)) or _KEYBOARD_MASH.search(word.key))


def _is_unusual(word: Word) -> bool:
    return word.key in TITLES or not is_known(word.key)


def _is_capitalised(word: Word) -> bool:
    """Scripts without capitals count as capitalised."""
    return not word.typed[0].islower()


def _fits(word: Word, following: Word | None, *, begun: bool, introduced: bool) -> bool:
    """Whether a word belongs to the name that has begun, or can begin one."""
    ends = following is None or following.role is not None or following.key in _AFTER_A_NAME
    if len(word.typed) == 1 and word.typed.isupper() and word.key != "i":  # An initial.
        return begun or (following is not None and _is_capitalised(following))
    if word.key in FOREIGN:
        return begun and word.typed.istitle()
    if not begun and word.typed.islower() and says(sketch([word]), "lead_in"):  # "OK so Mia Roy"
        return False
    if word.key in ALSO_SURNAMES and begun and ends:
        return True
    if word.key in ALSO_NAMES:
        if following and not ends and following.key[0].isdigit():  # "May 5"
            return False
        surname = following is not None and (_is_unusual(following) or following.key in ALSO_SURNAMES)
        return ends or _is_capitalised(word) or surname
    if word.key in PLAIN:  # "Doris Day", but not "Mia I need".
        return word.typed.istitle() and ends and (begun or introduced) and word.key not in _AFTER_A_NAME
    beside_a_name = begun or introduced or (following is not None and following.typed.istitle())
    return _is_unusual(word) or (word.typed.istitle() and beside_a_name) or (begun and ends)


def _name_at(words: Sequence[Word], start: int, introduced: bool = False) -> Sequence[Word]:
    """The longest run of words from here that reads as a name."""
    name: list[Word] = []
    ahead = words[start : start + MAX_WORDS + 1]
    for word, following in zip_longest(ahead, ahead[1:]):
        if not (_could_be_name(word) and _fits(word, following, begun=bool(name), introduced=introduced)):
            break
        if name and _is_past_the_end(name, word, following):
            break
        name.append(word)
    while name and name[-1].key in PARTICLES and name[-1].typed.islower():
        name.pop()
    return name if len(name) <= MAX_WORDS and not all(word.key in TITLES for word in name) else ()


def _is_past_the_end(name: Sequence[Word], word: Word, following: Word | None) -> bool:
    """Whoever wrote "Mia Roy" with capitals would have given one to a third name."""
    unlike = len(name) > 1 and all(each.typed.istitle() for each in name) and word.typed.islower()
    goes_on = following is not None and (following.typed.istitle() or following.key in PARTICLES)
    return (unlike and not goes_on) or _is_a_label([word], [following] if following else [])


def _surname(clause: Sequence[Word], start: int) -> Sequence[Word]:
    """The second half of "first name Kate, last name Young"."""
    for _, end in places(sketch(clause[start : start + 5]), "surname_follows"):
        return _name_at(clause, start + end, introduced=True)
    return ()


def _announced(clause: Sequence[Word]) -> Iterator[HeardName]:
    for _, end in places(sketch(clause), "name_follows"):
        if name := _name_at(clause, end, introduced=True):
            rest = clause[end + len(name) :][:2]
            if len(name) == len(rest) == 1 and names_a_day(rest[0].key):  # "My name is Joe Friday."
                name = [*name, *rest]
            yield HeardName([*name, *_surname(clause, end + len(name))], certain=True)


def _introduced(clause: Sequence[Word], context: Context, belongs: bool) -> Iterator[HeardName]:
    sketched = sketch(clause)
    for start, end in places(sketched, "name_may_follow"):
        if name := _name_at(clause, end):
            capitals = all(map(_is_capitalised, name))
            ends = says(sketch(clause[end + len(name) : end + len(name) + 1]), "ends_an_introduction")
            about_oneself = clause[start].key in ("i", "this") and (capitals or ends)
            if (
                belongs
                or (about_oneself and context.expecting != "text")
                or (capitals and context.expecting is None)
            ):
                yield HeardName(
                    name, certain=(capitals and len(name) > 1) or (belongs and (capitals or len(name) == 1))
                )
    for _, end in places(sketched, "full_name_may_follow"):
        name = _name_at(clause, end)
        if len(name) > 1 and all(word.typed.istitle() and word.key not in TITLES for word in name):
            yield HeardName(name, certain=False)


def _on_its_own(clause: Sequence[Word], belongs: bool, awaited: bool) -> Iterator[HeardName]:
    """`awaited`: it comes with an email or a phone, and no name is known yet."""
    start = 0
    while start < len(clause):
        name = _with_a_partner(clause, start, _name_at(clause, start))
        end = start + len(name)
        if name and _stands_apart(clause, start, end) and not _is_a_label(name, clause[end : end + 1]):
            rest, capitals = sketch(clause[end : end + 4]), all(map(_is_capitalised, name))
            if says(rest, "name_came_before"):
                yield HeardName(name, certain=belongs or (capitals and len(name) > 1))
            elif belongs and (not rest or says(rest, "after_a_name") or names_a_day(clause[end].key)):
                yield HeardName(name, certain=capitals or (awaited and len(name) <= 3))
        start = end + 1


def _with_a_partner(clause: Sequence[Word], start: int, name: Sequence[Word]) -> Sequence[Word]:
    """ "Luc and Amy Tremblay" share a surname, and a booking."""
    if len(name) == 1 and name[0].typed.istitle() and sketch(clause[start + 1 : start + 2]) == "and ":
        partner = _name_at(clause, start + 2)
        if len(partner) > 1 and all(word.typed.istitle() for word in partner):
            return clause[start : start + 2 + len(partner)]
    return name


def _is_a_label(name: Sequence[Word], following: Sequence[Word]) -> bool:
    """ "emal mia@example.com" introduces nobody."""
    labels = [label for word in following for label in _LABELS.get(word.role or "", ())]
    return len(name) == 1 and name[0].typed.islower() and meant_by(name[0].key, labels) is not None


def _stands_apart(clause: Sequence[Word], start: int, end: int) -> bool:
    """At the start of the clause, after another detail, or in full just before an email or a phone."""
    if start and clause[start - 1].role in ("EMAIL", "PHONE", "SERVICE"):
        return True
    if end - start > 1 and end < len(clause) and clause[end].role in ("EMAIL", "PHONE"):
        return True
    return start < 4 and made_of(sketch(clause[:start]), "lead_in") is not None


def _spelled_in_the_email(message: Message) -> Sequence[Word]:
    """The words that the mailbox repeats: "will day" beside will.day84@example.com."""
    typed = [word for word in message.words if word.role == "EMAIL"]
    mailbox = _letters(message.quote(typed).partition("@")[0][:MAX_LETTERS]) if typed else ""
    runs = (
        run
        for clause in (between_stops(message.words) if mailbox else ())
        for start in range(len(clause))
        for run in accumulate(([word] for word in clause[start : start + MAX_WORDS]), add)
        if len(run) > 1 and not any(word.role or not word.key.isalpha() for word in run)
    )
    return next((run for run in runs if _letters("".join(word.typed for word in run)) == mailbox), ())


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", unicodedata.normalize("NFD", text.casefold()))


def find_name(message: Message, context: Context) -> HeardName | None:
    """The email address, where it repeats a name, settles what the wording leaves open."""
    heard, spelled = _by_wording(message, context), _spelled_in_the_email(message)
    if not spelled or all(word.key in PLAIN - ALSO_NAMES for word in spelled):
        return heard
    more = [word for word in heard.words if word not in spelled] if heard else []
    # "Mary Jane Watson" is not cut short by maryjane@, nor "Tom Lee" replaced by acme.plumbing@.
    if heard and heard.certain and not all(meant_by(word.key, _ANY_LABEL) for word in more):
        return heard
    return HeardName(spelled, certain=True, in_the_email=True)


def _surname_first(clauses: Sequence[Sequence[Word]], context: Context) -> HeardName | None:
    """ "Roy, Mia", with nothing else but contact details. It is kept in the order typed."""
    parts = [free for clause in clauses if (free := [word for word in clause if not word.role])]
    if len(parts) != 2 or any(len(part) != 1 for part in parts) or parts[0][0].stop != ",":
        return None
    words, staff = [*parts[0], *parts[1]], {name.casefold() for each in context.staff for name in each.names}
    fits = all(word.typed.istitle() and word.key not in staff and _name_at([word], 0) for word in words)
    beside = words[1].start - words[0].end <= 2
    return HeardName(words, certain=True) if fits and beside and words[0].key != words[1].key else None


def _by_wording(message: Message, context: Context) -> HeardName | None:
    with_contact = message.has("EMAIL", "PHONE")
    belongs = context.expecting == "name" or with_contact
    awaited = with_contact and context.expecting not in ("email", "phone", "confirmation")
    clauses = between_stops(message.words)
    for clause in clauses:
        for name in _announced(clause):
            return name
    if belongs and (listed := _surname_first(clauses, context)):
        return listed
    introduced = [name for clause in clauses for name in _introduced(clause, context, belongs)]
    alone = [
        name
        for clause in clauses
        if clause[-1].stop != "?" or with_contact
        for name in _on_its_own(clause, belongs, awaited)
    ]
    # In "Ben, Friday. Mia Roy, mia@example.com" the fuller name is the visitor's.
    return max(
        introduced + alone,
        key=lambda name: (name.certain, len(name.words) > 1, _is_capitalised(name.words[0])),
        default=None,
    )
