"""The question in a message: what it asks for, and which services it is about."""

from msgspec.structs import replace

from deskbell.understanding.commands import Ask
from deskbell.understanding.context import Context, Topic
from deskbell.understanding.labels import Act
from deskbell.understanding.matcher import TAKEN_FROM, words_in
from deskbell.understanding.people import staff_in
from deskbell.understanding.reading import LIKELY, SURE, Reading, Span
from deskbell.understanding.services import rank, several_named, shortlist, taken
from deskbell.understanding.times import days_asked_about
from deskbell.understanding.vocabulary import PLAIN

TOPICS: dict[Act, Topic] = {
    "price": "price", "duration": "duration", "hours": "hours", "location": "address", "phone": "phone",
    "area": "service_area", "menu": "services", "who": "staff", "offered": "offered", "details": "details",
    "remote": "remote",
}  # fmt: skip
ABOUT_A_SERVICE: frozenset[Topic] = frozenset({"price", "duration", "offered", "details", "remote", "staff"})
FOLLOWS_FROM = 0.3
_PERSONAL = frozenset({"you", "your", "u", "my", "our"})


def with_question(reading: Reading, context: Context) -> Reading:
    """A message that asks for a fact is a question, even if none of its words was tagged as one.

    Among times on offer, one that asks only after another day is none.
    """
    if not reading.has(*TOPICS):
        reading = replace(
            reading, spans=tuple(each for each in reading.spans if not _is_a_scrap(reading, each))
        )
    times = reading.asked_about("when")
    if context.expecting == "slots" and times and not reading.has(*TOPICS) and _says_no_more(reading, times):
        return replace(reading, spans=tuple(each for each in reading.spans if each.role != "q"))
    if (
        reading.find("q")
        or not reading.has(*TOPICS)
        or reading.has("book", "yes", "change", "cancel", "move")
    ):
        return reading
    return replace(reading, spans=(Span("q", 0, len(reading.text)), *reading.spans))


def _is_a_scrap(reading: Reading, span: Span) -> bool:
    """A word or two at the end of a request, with no question mark, asks nothing."""
    rest = reading.text[span.start :]
    return span.role == "q" and reading.has("book") and len(rest.split()) <= 2 and "?" not in rest


def _says_no_more(reading: Reading, times: list[Span]) -> bool:
    rest = reading.without(times)
    return all(word in PLAIN for each in reading.find("q") for word in words_in(rest[each.start : each.end]))


def question_in(reading: Reading, context: Context) -> Ask | None:
    if not (clauses := reading.find("q")):
        return None
    words = " ".join(each.meaning or reading.quote(each) for each in clauses)
    topics = tuple(topic for act, topic in TOPICS.items() if reading.has(act))
    follows = reading.score("followup") >= FOLLOWS_FROM and bool(context.last_question)
    dates = days_asked_about(reading, context, context.now.date())
    services, together = _services(reading, context, topics, follows)
    if follows and not topics:
        inherits = {"hours", "services"} if dates else ABOUT_A_SERVICE if services else set()
        topics = tuple(topic for topic in context.last_topics if topic in inherits)
    return Ask(
        topics,
        services,
        together,
        described=not reading.find("svc", "addsvc"),
        staff=next(
            (key for span in reading.asked_about("staff") for key in staff_in(reading, span, context)), None
        ),
        is_personal=not _PERSONAL.isdisjoint(words_in(words)),
        dates=dates,
        place=next(map(reading.quote, reading.find("place")), None),
        follows=follows,
        context=words if any(each.meaning for each in clauses) else reading.text,
        words=words,
        confidence=max(each.confidence for each in clauses),
    )


def _services(
    reading: Reading, context: Context, topics: tuple[Topic, ...], follows: bool
) -> tuple[tuple[str, ...], bool]:
    menu, named = context.services, reading.asked_about("svc", "addsvc")
    if (several := several_named(reading, named, menu))[0]:
        return several
    if reading.chosen is not None:
        return tuple(key for key in reading.chosen if any(each.key == key for each in menu)), False
    is_told = bool(named or reading.find("need", "svc"))
    if not (is_told or follows or ABOUT_A_SERVICE & {*topics} or not topics):
        return (), False
    text = reading.without(reading.find("notsvc", "name", "email", "phone"))
    ranking = rank(text, menu)
    if follows and not is_told and topics:
        ranking = (
            ranking if taken(ranking, SURE) else []
        )  # "How long is that?" keeps the service just spoken of.
    elif follows and not taken(ranking):
        # "And for a child?" changes it, and it is unlikely to be the same again.
        others = [each for each in menu if each.key not in context.last_services]
        ranking = rank(text if named else f"{context.last_question} {text}", others)
    if key := taken(ranking, TAKEN_FROM):
        return (key,), False
    if (
        (follows or ABOUT_A_SERVICE & {*topics})
        and is_told
        and sum(chance for _, chance in ranking) >= LIKELY
    ):
        return tuple(
            key for key, chance in ranking if key in shortlist(ranking) and chance > LIKELY / 10
        ), False
    return (), False
