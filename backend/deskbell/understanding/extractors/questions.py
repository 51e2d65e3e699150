"""Extracts the question in a message: its topics, and the services that it is about."""

from msgspec.structs import replace

from deskbell.understanding.commands import Ask
from deskbell.understanding.context import ReaderContext, Topic
from deskbell.understanding.extractors.people import match_staff_spans
from deskbell.understanding.extractors.services import (
    best_match,
    likely_shortlist,
    match_several_services,
    rank_candidates,
)
from deskbell.understanding.extractors.times import parse_question_dates
from deskbell.understanding.matcher import MATCH_THRESHOLD
from deskbell.understanding.reading import LIKELY, SURE, Act, MessageReading, Span
from deskbell.understanding.vocabulary import PLAIN_WORDS, normalized_words

TOPIC_BY_ACT: dict[Act, Topic] = {
    "price": "price", "duration": "duration", "hours": "hours", "location": "address", "phone": "phone",
    "area": "service_area", "menu": "services", "who": "staff", "offered": "offered", "details": "details",
    "remote": "remote",
}  # fmt: skip
SERVICE_TOPICS: frozenset[Topic] = frozenset({"price", "duration", "offered", "details", "remote", "staff"})
FOLLOW_UP_THRESHOLD = 0.3
_PERSONAL_PRONOUNS = frozenset({"you", "your", "u", "my", "our"})


def add_question_span(reading: MessageReading, context: ReaderContext) -> MessageReading:
    """Tags a request for a fact as a question, and untags what only looks like one.

    While times are on offer, asking only about another day is no question.
    """
    if reading.has(*TOPIC_BY_ACT):
        if reading.find("q") or reading.has("book", "yes", "change", "cancel", "move"):
            return reading
        return replace(reading, spans=(Span("q", 0, len(reading.text)), *reading.spans))
    spans = tuple(each for each in reading.spans if not _is_trailing_fragment(reading, each))
    reading = replace(reading, spans=spans)
    times = reading.find_in_questions("when")
    if context.expecting == "slots" and times and _asks_only_about_times(reading, times):
        return replace(reading, spans=tuple(each for each in spans if each.role != "q"))
    return reading


def _is_trailing_fragment(reading: MessageReading, span: Span) -> bool:
    """Whether a question span is only a word or two at the end of a request, with no question mark."""
    rest = reading.text[span.start :]
    return span.role == "q" and reading.has("book") and len(rest.split()) <= 2 and "?" not in rest


def _asks_only_about_times(reading: MessageReading, times: list[Span]) -> bool:
    rest = reading.text_without(times)
    questions = (rest[each.start : each.end] for each in reading.find("q"))
    return all(PLAIN_WORDS.issuperset(normalized_words(each)) for each in questions)


def extract_question(reading: MessageReading, context: ReaderContext) -> Ask | None:
    if not (clauses := reading.find("q")):
        return None
    words = " ".join(each.meaning or reading.quote(each) for each in clauses)
    topics = tuple(topic for act, topic in TOPIC_BY_ACT.items() if reading.has(act))
    follows = reading.score("followup") >= FOLLOW_UP_THRESHOLD and bool(context.last_question)
    dates = parse_question_dates(reading, context)
    services, together = _services_asked_about(reading, context, topics, follows)
    if follows and not topics:
        inherits = {"hours", "services"} if dates else SERVICE_TOPICS if services else set()
        topics = tuple(topic for topic in context.last_topics if topic in inherits)
    return Ask(
        topics,
        services,
        together,
        described=not reading.find("svc", "addsvc"),
        staff=next(iter(match_staff_spans(reading, reading.find_in_questions("staff"), context)), None),
        is_personal=not _PERSONAL_PRONOUNS.isdisjoint(normalized_words(words)),
        dates=dates,
        place=next(map(reading.quote, reading.find("place")), None),
        follows=follows,
        context=words if any(each.meaning for each in clauses) else reading.text,
        words=words,
        confidence=max(each.confidence for each in clauses),
    )


def _services_asked_about(
    reading: MessageReading, context: ReaderContext, topics: tuple[Topic, ...], follows: bool
) -> tuple[tuple[str, ...], bool]:
    menu = context.services
    named = reading.find_in_questions("svc", "addsvc")
    if (several := match_several_services(reading, named, menu))[0]:
        return several
    if reading.chosen is not None:
        return tuple(key for key in reading.chosen if any(each.key == key for each in menu)), False
    is_stated = bool(named or reading.find("need", "svc"))
    if not (is_stated or follows or SERVICE_TOPICS & {*topics} or not topics):
        return (), False
    text = reading.text_without(reading.find("notsvc", "name", "email", "phone"))
    ranking = rank_candidates(text, menu)
    if follows and not is_stated and topics:
        # "How long is that?" keeps the service last discussed.
        ranking = ranking if best_match(ranking, SURE) else []
    elif follows and not best_match(ranking):
        # "And for a child?" changes it, and it is unlikely to be the same again.
        others = [each for each in menu if each.key not in context.last_services]
        ranking = rank_candidates(text if named else f"{context.last_question} {text}", others)
    if key := best_match(ranking, MATCH_THRESHOLD):
        return (key,), False
    if (follows or SERVICE_TOPICS & {*topics}) and is_stated:
        likely = likely_shortlist(ranking)
        return tuple(key for key, score in ranking if key in likely and score > LIKELY / 10), False
    return (), False
