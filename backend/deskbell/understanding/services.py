"""Which services a message wants, refuses or asks about."""

import re
from collections.abc import Iterator, Sequence

from deskbell.infra.model_loading import ModelMissing
from deskbell.understanding.commands import Clarify, Command, Exclude, ServiceUse, SetService
from deskbell.understanding.context import Candidate, Context
from deskbell.understanding.matcher import TAKEN_FROM, load_matcher, named_exactly, names_all_of, words_in
from deskbell.understanding.reading import LIKELY, SURE, Reading, Role, Span
from deskbell.understanding.vocabulary import PLAIN, is_known

SHORTLIST = 3
WORTH_LISTING = 0.01
ONE_OF_SEVERAL_FROM = 0.6
ON_THE_MENU = 0.25
"""Under this probability that any service fits, the whole menu is better than a shortlist."""

Ranking = list[tuple[str, float]]

_SAY_NO_SERVICE: tuple[Role, ...] = (
    "notsvc", "q", "name", "guest", "email", "phone", "addr", "staff", "notstaff", "when", "notwhen", "after",
    "before",
)  # fmt: skip
_JOINT = re.compile(r" (?:and|n|plus) | ?[&+] ?", re.IGNORECASE)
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
    if not candidates or not text.strip():
        return []
    try:
        return load_matcher().rank(" ".join(text.split()), candidates)
    except ModelMissing:
        named = named_exactly(text, candidates)
        return [(key, 1 / len(named)) for key in named]


def service_named(
    reading: Reading, span: Span, candidates: Sequence[Candidate], least: float = LIKELY
) -> str | None:
    known = span.meaning if any(each.key == span.meaning for each in candidates) else None
    return known or taken(rank(reading.quote(span), candidates), least)


def several_named(
    reading: Reading, spans: Sequence[Span], menu: Sequence[Candidate]
) -> tuple[tuple[str, ...], bool]:
    """Different services, each in words of its own, and whether they are all wanted rather than either."""
    least = ONE_OF_SEVERAL_FROM
    if len(spans) == 1 and not named_exactly(reading.quote(spans[0]), menu):
        spans, least = _halves(reading, spans[0]), SURE  # "Short back and sides" is one thing.
    if len(spans) < 2:
        return (), False
    parts = [reading.quote(span) for span in spans]
    either = _EITHER.search(reading.without(list(spans))[spans[0].end : spans[-1].start])
    if not either and (combined := [each.key for each in menu if names_all_of(each, parts)]):
        return (tuple(combined), True) if len(combined) == 1 else ((), False)
    keys = [service_named(reading, span, menu, LIKELY if either else least) for span in spans]
    distinct = tuple(dict.fromkeys(filter(None, keys)))
    return (distinct, not either) if len(distinct) > 1 else ((), False)


def _halves(reading: Reading, span: Span) -> list[Span]:
    joint = _JOINT.search(reading.text, span.start, span.end)
    return (
        [Span(span.role, span.start, joint.start()), Span(span.role, joint.end(), span.end)] if joint else []
    )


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


def _use(reading: Reading, context: Context) -> ServiceUse:
    if not context.chosen_services or context.expecting == "service":
        return "wanted"
    if reading.stated("addsvc"):
        return "added"
    if reading.stated("svc"):
        only_names_it = not reading.find("need", "note")
        return "wanted" if only_names_it or reading.has("change", "no", "book", "yes") else "mentioned"
    return "wanted" if reading.has("change", "wrong_service") else "mentioned"


def _wanted(reading: Reading, context: Context, menu: Sequence[Candidate]) -> SetService | Clarify | None:
    if exact := named_exactly(reading.text, menu):
        return _one_of(exact, "wanted")
    use = _use(reading, context)
    spans = reading.stated("addsvc") if use == "added" else reading.stated("svc", "addsvc")
    keys, together = ((), False) if reading.has("several") else several_named(reading, spans, menu)
    if keys:
        return SetService(keys, use) if together else Clarify(keys, use)
    is_told = bool(spans or reading.find("need"))
    if reading.chosen is not None:
        fitting = [key for key in reading.chosen if any(each.key == key for each in menu)][:SHORTLIST]
        return _one_of(fitting, use, not spans, _wording(reading)) if fitting or is_told else None
    if not is_told and not _may_tell(reading, context):
        return _from_the_last_question(reading, context, menu)
    # Whoever switches service often says what was wrong with the old one.
    switches = bool(context.chosen_services) and reading.has("change") and len(spans) == 1
    by_name_alone = use == "added" or reading.has("several") or switches
    ranking = _ranking(reading, context, menu, spans[:1] if by_name_alone else [])
    # "New booking" is near some service or other, and asks for none.
    is_generic = not is_told and context.expecting == "open" and all(map(is_known, words_in(reading.text)))
    if not is_generic and (key := taken(ranking, TAKEN_FROM if is_told else SURE)):
        return SetService((key,), use, described=not spans)
    if is_told and context.last_services == (taken(ranking, WORTH_LISTING),):
        return SetService(context.last_services, use)
    if is_told or (_likely(ranking) and not context.chosen_services and not context.last_services):
        return Clarify(shortlist(ranking), use, words=_wording(reading))
    return _from_the_last_question(reading, context, menu)


def _may_tell(reading: Reading, context: Context) -> bool:
    """Whether a message in which no service or need was tagged may be about one all the same."""
    says_more = any(word not in PLAIN for word in words_in(reading.without(list(reading.spans))))
    if context.expecting == "service":
        return says_more and not reading.has(
            "drop", "later", "wait", "human", "skip", "hello", "thanks", "yes"
        )
    if context.chosen_services:
        gives_another_detail = any(each.role not in ("notsvc", "note") for each in reading.spans)
        return reading.has("change", "wrong_service") and not gives_another_detail
    return reading.has("book") and says_more


def _from_the_last_question(reading: Reading, context: Context, menu: Sequence[Candidate]) -> Clarify | None:
    if (
        not (reading.has("book") and context.last_question)
        or context.last_services
        or context.chosen_services
    ):
        return None
    likely = _likely(rank(context.last_question, menu))
    return Clarify(likely) if likely else None


def _wording(reading: Reading) -> str:
    """The part of the message that says what is wanted."""
    spans = reading.find("need") or reading.stated("svc", "addsvc")
    return " ".join(map(reading.quote, spans)) or reading.text


def _likely(ranking: Ranking) -> tuple[str, ...]:
    return shortlist(ranking) if sum(chance for _, chance in ranking) >= LIKELY else ()


def _one_of(
    keys: Sequence[str], use: ServiceUse, described: bool = False, words: str = ""
) -> SetService | Clarify:
    return (
        SetService(tuple(keys), use, described) if len(keys) == 1 else Clarify(tuple(keys), use, words=words)
    )


def _ranking(reading: Reading, context: Context, menu: Sequence[Candidate], only: Sequence[Span]) -> Ranking:
    """By the whole message, since "for my son" may say which haircut. A shortlist on screen goes first."""
    beside_the_point = reading.find(*_SAY_NO_SERVICE)
    if reading.stated("svc", "addsvc"):
        beside_the_point += reading.find("pastsvc", "note")
    text = reading.quote(only[0]) if only else reading.without(beside_the_point)
    on_screen = rank(text, [each for each in menu if each.key in context.shortlist])
    ranking = rank(text, menu)
    if not taken(ranking) and taken(on_screen):
        return on_screen
    if not only and not taken(ranking) and len(named := reading.stated("svc")) == 1:
        # The rest of the message may only blur a name that is plain.
        by_name = rank(reading.quote(named[0]), menu)
        ranking = by_name if taken(by_name, SURE) and taken(by_name) in shortlist(ranking)[:2] else ranking
    exact = [key for span in reading.stated("svc") for key in named_exactly(reading.quote(span), menu)]
    if not only and len(listed := named_exactly(_wording(reading), menu)) == 1:
        exact = listed  # The words that a shortlist proposes to the owner, once they have been added.
    return [(exact[0], 1.0)] if ranking and exact == [ranking[0][0]] else ranking
