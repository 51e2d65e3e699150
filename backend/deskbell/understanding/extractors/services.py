"""Extracts the services that a message wants, refuses or asks about."""

import re
from collections.abc import Iterator, Sequence

from deskbell.embeddings.loader import ModelMissing
from deskbell.understanding.commands import Clarify, Command, Exclude, ServiceUse, SetService
from deskbell.understanding.context import Candidate, ReaderContext
from deskbell.understanding.matcher import MATCH_THRESHOLD, exact_matches, load_matcher, name_covers_parts
from deskbell.understanding.reading import LIKELY, SURE, MessageReading, Role, Span
from deskbell.understanding.vocabulary import PLAIN_WORDS, is_known_word, normalized_words

MAX_SHORTLIST_SIZE = 3
MIN_SHORTLIST_PROBABILITY = 0.01
MULTI_SERVICE_THRESHOLD = 0.6
MIN_MENU_PROBABILITY = 0.25
"""Under this probability that any service fits, the whole menu is better than a shortlist."""

CandidateRanking = list[tuple[str, float]]

_NON_SERVICE_ROLES: tuple[Role, ...] = (
    "notsvc", "q", "name", "guest", "email", "phone", "addr", "staff", "notstaff", "when", "notwhen", "after",
    "before",
)  # fmt: skip
_CONJUNCTION = re.compile(r" (?:and|n|plus) | ?[&+] ?", re.IGNORECASE)
_EITHER = re.compile(r"\bor\b|/", re.IGNORECASE)


def best_match(ranking: CandidateRanking, threshold: float = MATCH_THRESHOLD) -> str | None:
    return ranking[0][0] if ranking and ranking[0][1] >= threshold else None


def shortlist(ranking: CandidateRanking) -> tuple[str, ...]:
    if sum(score for _, score in ranking) < MIN_MENU_PROBABILITY:
        return ()
    return tuple(
        key
        for place, (key, score) in enumerate(ranking[:MAX_SHORTLIST_SIZE])
        if place < 2 or score >= MIN_SHORTLIST_PROBABILITY
    )


def rank_candidates(text: str, candidates: Sequence[Candidate]) -> CandidateRanking:
    if not candidates or not text.strip():
        return []
    try:
        return load_matcher().rank(" ".join(text.split()), candidates)
    except ModelMissing:
        named = exact_matches(text, candidates)
        return [(key, 1 / len(named)) for key in named]


def match_service(
    reading: MessageReading, span: Span, candidates: Sequence[Candidate], threshold: float = LIKELY
) -> str | None:
    known = span.meaning if any(each.key == span.meaning for each in candidates) else None
    return known or best_match(rank_candidates(reading.quote(span), candidates), threshold)


def match_several_services(
    reading: MessageReading, spans: Sequence[Span], menu: Sequence[Candidate]
) -> tuple[tuple[str, ...], bool]:
    """Matches spans to two or more services. Returns their keys, and whether all are wanted together."""
    threshold = MULTI_SERVICE_THRESHOLD
    if len(spans) == 1 and not exact_matches(reading.quote(spans[0]), menu):
        spans = _split_at_conjunction(reading, spans[0])
        threshold = SURE  # "Short back and sides" is one thing.
    if len(spans) < 2:
        return (), False
    parts = [reading.quote(span) for span in spans]
    either = _EITHER.search(reading.text_without(spans)[spans[0].end : spans[-1].start])
    if not either and (combined := [each.key for each in menu if name_covers_parts(each, parts)]):
        return (tuple(combined), True) if len(combined) == 1 else ((), False)
    keys = [match_service(reading, span, menu, LIKELY if either else threshold) for span in spans]
    distinct = tuple(dict.fromkeys(filter(None, keys)))
    return (distinct, not either) if len(distinct) > 1 else ((), False)


def _split_at_conjunction(reading: MessageReading, span: Span) -> list[Span]:
    joint = _CONJUNCTION.search(reading.text, span.start, span.end)
    if not joint:
        return []
    return [Span(span.role, span.start, joint.start()), Span(span.role, joint.end(), span.end)]


def extract_services(reading: MessageReading, context: ReaderContext) -> Iterator[Command]:
    menu = context.services
    chosen = context.chosen_services
    in_the_visit = [each for each in menu if each.key in chosen]
    refused = [
        match_service(reading, span, in_the_visit, MATCH_THRESHOLD)
        or match_service(reading, span, menu, MATCH_THRESHOLD)
        for span in reading.find_stated("notsvc")
    ]
    if excluded := tuple(dict.fromkeys(filter(None, refused))):
        yield Exclude(services=excluded)
    if wanted := _wanted_service(reading, context, [each for each in menu if each.key not in excluded]):
        yield wanted


def _service_use(reading: MessageReading, context: ReaderContext) -> ServiceUse:
    if not context.chosen_services or context.expecting == "service":
        return "wanted"
    if reading.find_stated("addsvc"):
        return "added"
    if reading.find_stated("svc"):
        only_names_it = not reading.find("need", "note")
        return "wanted" if only_names_it or reading.has("change", "no", "book", "yes") else "mentioned"
    return "wanted" if reading.has("change", "wrong_service") else "mentioned"


def _wanted_service(
    reading: MessageReading, context: ReaderContext, menu: Sequence[Candidate]
) -> SetService | Clarify | None:
    if exact := exact_matches(reading.text, menu):
        return _set_or_clarify(exact, "wanted")
    use = _service_use(reading, context)
    spans = reading.find_stated("addsvc") if use == "added" else reading.find_stated("svc", "addsvc")
    keys, together = ((), False) if reading.has("several") else match_several_services(reading, spans, menu)
    if keys:
        return SetService(keys, use) if together else Clarify(keys, use)
    is_stated = bool(spans or reading.find("need"))
    if reading.chosen is not None:
        fitting = [key for key in reading.chosen if any(each.key == key for each in menu)]
        if not fitting and not is_stated:
            return None
        return _set_or_clarify(fitting[:MAX_SHORTLIST_SIZE], use, not spans, _request_words(reading))
    if not is_stated and not _may_describe_service(reading, context):
        return _clarify_from_last_question(reading, context, menu)
    # Whoever switches service often says what was wrong with the old one.
    switches = bool(context.chosen_services) and reading.has("change") and len(spans) == 1
    by_name_alone = use == "added" or reading.has("several") or switches
    ranking = _rank_services(reading, context, menu, spans[:1] if by_name_alone else [])
    # "New booking" is near some service or other, and asks for none.
    is_everyday = all(map(is_known_word, normalized_words(reading.text)))
    is_generic = not is_stated and context.expecting == "open" and is_everyday
    if not is_generic and (key := best_match(ranking, MATCH_THRESHOLD if is_stated else SURE)):
        return SetService((key,), use, described=not spans)
    if is_stated and context.last_services == (best_match(ranking, MIN_SHORTLIST_PROBABILITY),):
        return SetService(context.last_services, use)
    if is_stated or (likely_shortlist(ranking) and not context.chosen_services and not context.last_services):
        return Clarify(shortlist(ranking), use, words=_request_words(reading))
    return _clarify_from_last_question(reading, context, menu)


def _may_describe_service(reading: MessageReading, context: ReaderContext) -> bool:
    """Whether a message in which no service or need was tagged may be about one all the same."""
    says_more = not PLAIN_WORDS.issuperset(normalized_words(reading.text_without(reading.spans)))
    if context.expecting == "service":
        is_other_reply = reading.has("drop", "later", "wait", "human", "skip", "hello", "thanks", "yes")
        return says_more and not is_other_reply
    if context.chosen_services:
        gives_another_detail = any(each.role not in ("notsvc", "note") for each in reading.spans)
        return reading.has("change", "wrong_service") and not gives_another_detail
    return reading.has("book") and says_more


def _clarify_from_last_question(
    reading: MessageReading, context: ReaderContext, menu: Sequence[Candidate]
) -> Clarify | None:
    has_a_service = context.last_services or context.chosen_services
    if has_a_service or not (reading.has("book") and context.last_question):
        return None
    likely = likely_shortlist(rank_candidates(context.last_question, menu))
    return Clarify(likely) if likely else None


def _request_words(reading: MessageReading) -> str:
    """The part of the message that says what is wanted."""
    spans = reading.find("need") or reading.find_stated("svc", "addsvc")
    return " ".join(map(reading.quote, spans)) or reading.text


def likely_shortlist(ranking: CandidateRanking) -> tuple[str, ...]:
    return shortlist(ranking) if sum(score for _, score in ranking) >= LIKELY else ()


def _set_or_clarify(
    keys: Sequence[str], use: ServiceUse, described: bool = False, words: str = ""
) -> SetService | Clarify:
    if len(keys) == 1:
        return SetService(tuple(keys), use, described)
    return Clarify(tuple(keys), use, words=words)


def _rank_services(
    reading: MessageReading, context: ReaderContext, menu: Sequence[Candidate], only: Sequence[Span]
) -> CandidateRanking:
    """Ranks services by the whole message, since "for my son" may say which haircut.

    When the whole menu gives no match, a match among the shortlist on screen counts.
    """
    beside_the_point = reading.find(*_NON_SERVICE_ROLES)
    if reading.find_stated("svc", "addsvc"):
        beside_the_point += reading.find("pastsvc", "note")
    text = reading.quote(only[0]) if only else reading.text_without(beside_the_point)
    on_screen = rank_candidates(text, [each for each in menu if each.key in context.shortlist])
    ranking = rank_candidates(text, menu)
    if not best_match(ranking) and best_match(on_screen):
        return on_screen
    if not only and not best_match(ranking) and len(named := reading.find_stated("svc")) == 1:
        # The rest of the message may only blur a name that is plain.
        by_name = rank_candidates(reading.quote(named[0]), menu)
        if best_match(by_name, SURE) in shortlist(ranking)[:2]:
            ranking = by_name
    exact = [key for span in reading.find_stated("svc") for key in exact_matches(reading.quote(span), menu)]
    if not only and len(listed := exact_matches(_request_words(reading), menu)) == 1:
        exact = listed  # The words that a shortlist proposes to the owner, once they have been added.
    return [(exact[0], 1.0)] if ranking and exact == [ranking[0][0]] else ranking
