"""Which services a message wants, refuses or asks about."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from deskbell.understanding.commands import Clarify, Command, Exclude, SetService
from deskbell.understanding.context import Candidate, Context
from deskbell.understanding.matcher import TAKEN_FROM, load_matcher, named_exactly, names_all_of
from deskbell.understanding.reading import LIKELY, Reading, Span

SHORTLIST = 3
WORTH_LISTING = 0.01
ON_THE_MENU = 0.1
"""Under this probability that any service fits, the whole menu is better than a shortlist."""

Ranking = list[tuple[str, float]]

_EITHER = re.compile(r"\bor\b|/", re.IGNORECASE)


def taken(ranking: Ranking, least: float = TAKEN_FROM) -> str | None:
    return ranking[0][0] if ranking and ranking[0][1] >= least else None


def shortlist(ranking: Ranking) -> tuple[str, ...]:
    if sum(chance for _, chance in ranking) < ON_THE_MENU:
        return ()
    return tuple(
        key for place, (key, chance) in enumerate(ranking[:SHORTLIST]) if place < 2 or chance >= WORTH_LISTING
    )


def rank(text: str, candidates: Sequence[Candidate]) -> Ranking:
    return load_matcher().rank(" ".join(text.split()), candidates) if candidates and text.strip() else []


def service_named(
    reading: Reading, span: Span, candidates: Sequence[Candidate], least: float = LIKELY
) -> str | None:
    known = span.meaning if any(each.key == span.meaning for each in candidates) else None
    return known or taken(rank(reading.quote(span), candidates), least)


def several_named(
    reading: Reading, spans: Sequence[Span], menu: Sequence[Candidate]
) -> tuple[tuple[str, ...], bool]:
    """Different services, each in words of its own, and whether they are all wanted rather than either."""
    if len(spans) < 2:
        return (), False
    parts = [reading.quote(span) for span in spans]
    either = _EITHER.search(reading.without(list(spans))[spans[0].end : spans[-1].start])
    if not either and (combined := [each.key for each in menu if names_all_of(each, parts)]):
        return (tuple(combined), True) if len(combined) == 1 else ((), False)
    keys = [service_named(reading, span, menu, LIKELY if either else TAKEN_FROM) for span in spans]
    distinct = tuple(dict.fromkeys(filter(None, keys)))
    return (distinct, not either) if len(distinct) > 1 else ((), False)


def service_commands(reading: Reading, context: Context) -> Iterator[Command]:
    menu, chosen = context.services, context.chosen_services
    in_the_visit = [each for each in menu if each.key in chosen]
    refused = [
        service_named(reading, span, in_the_visit, TAKEN_FROM)
        or service_named(reading, span, menu, TAKEN_FROM)
        for span in reading.stated("notsvc")
    ]
    if excluded := tuple(dict.fromkeys(filter(None, refused))):
        yield Exclude(services=excluded)
    if wanted := _wanted(reading, context, [each for each in menu if each.key not in excluded]):
        yield wanted


def _wanted(reading: Reading, context: Context, menu: Sequence[Candidate]) -> SetService | Clarify | None:
    named, added = reading.stated("svc"), reading.stated("addsvc")
    use: Literal["wanted", "added", "mentioned"] = "wanted"
    if context.chosen_services and context.expecting != "service":
        insists = reading.has("change", "no", "book", "yes") or (named and not reading.find("need", "note"))
        use = "added" if added else "wanted" if insists and (named or not reading.has("yes")) else "mentioned"
    spans = added if use == "added" else sorted(named + added, key=lambda span: span.start)
    if exact := named_exactly(reading.text, menu):
        return _one_of(exact, "wanted")
    if not reading.has("several"):
        keys, together = several_named(reading, spans, menu)
        if keys:
            return SetService(keys, use) if together else Clarify(keys, use)
    is_told = bool(spans or reading.find("need"))
    if reading.chosen is not None:
        fitting = [key for key in reading.chosen if any(each.key == key for each in menu)]
        if len(fitting) > 1:
            return Clarify(tuple(fitting[:SHORTLIST]), use, words=_wording(reading))
        return _one_of(fitting, use, described=not spans) if fitting or is_told else None
    is_only_that = (
        context.expecting == "service" and not reading.spans and not any(map(reading.has, reading.acts))
    )
    if not (is_told or is_only_that or (reading.has("book") and not context.chosen_services)):
        return None
    ranking = _ranking(reading, context, menu, spans[:1] if use == "added" or reading.has("several") else [])
    if key := taken(ranking):
        return SetService((key,), use, described=not spans)
    if (
        not is_told
        and reading.has("followup", "book")
        and context.last_question
        and not context.last_services
    ):
        return Clarify(likely) if (likely := _likely(rank(context.last_question, menu))) else None
    if (
        is_told
        and len(context.last_services) == 1
        and context.last_services[0] == taken(ranking, WORTH_LISTING)
    ):
        return SetService(context.last_services, use)
    return (
        Clarify(shortlist(ranking), use, words=_wording(reading))
        if is_told or (is_only_that and _likely(ranking))
        else None
    )


def _wording(reading: Reading) -> str:
    """The part of the message that says what is wanted."""
    spans = reading.find("need") or reading.stated("svc", "addsvc")
    return " ".join(map(reading.quote, spans)) or reading.text


def _likely(ranking: Ranking) -> tuple[str, ...]:
    return shortlist(ranking) if sum(chance for _, chance in ranking) >= LIKELY else ()


def _one_of(
    keys: Sequence[str], use: Literal["wanted", "added", "mentioned"], *, described: bool = False
) -> SetService | Clarify:
    return SetService(tuple(keys), use, described) if len(keys) == 1 else Clarify(tuple(keys), use)


def _ranking(reading: Reading, context: Context, menu: Sequence[Candidate], only: Sequence[Span]) -> Ranking:
    """By the whole message, since "for my six-year-old" may say which haircut. A shortlist on screen goes first."""
    beside_the_point = reading.find("notsvc", "q", "name", "email", "phone", "addr", "staff", "notstaff")
    if reading.stated("svc", "addsvc"):
        beside_the_point += reading.find("pastsvc", "note")
    text = reading.quote(only[0]) if only else reading.without(beside_the_point)
    on_screen = rank(text, [each for each in menu if each.key in context.shortlist])
    ranking = rank(text, menu)
    if not taken(ranking) and taken(on_screen):
        return on_screen
    exact = [key for span in reading.stated("svc") for key in named_exactly(reading.quote(span), menu)]
    if not only and len(listed := named_exactly(_wording(reading), menu)) == 1:
        exact = listed  # The words that a shortlist proposes to the owner, once they have been added.
    return [(exact[0], 1.0)] if ranking and exact == [ranking[0][0]] else ranking
