"""The question in a message: what it asks for, and which services it is about."""

from msgspec.structs import replace

from deskbell.understanding.commands import Ask
from deskbell.understanding.context import Context, Topic
from deskbell.understanding.labels import Act
from deskbell.understanding.matcher import TAKEN_FROM, words_in
from deskbell.understanding.people import staff_in
from deskbell.understanding.reading import LIKELY, Reading, Span
from deskbell.understanding.services import rank, several_named, shortlist, taken
from deskbell.understanding.times import days_asked_about

TOPICS: dict[Act, Topic] = {
    "price": "price", "duration": "duration", "hours": "hours", "location": "address", "phone": "phone",
    "area": "service_area", "menu": "services", "who": "staff", "offered": "offered", "details": "details",
    "remote": "remote",
}  # fmt: skip
ABOUT_A_SERVICE: frozenset[Topic] = frozenset({"price", "duration", "offered", "details", "remote", "staff"})
_PERSONAL = frozenset({"you", "your", "u", "my", "our"})


def with_question(reading: Reading) -> Reading:
    """A message that asks for a fact is a question, even if none of its words was tagged as one."""
    if (
        reading.find("q")
        or not reading.has(*TOPICS)
        or reading.has("book", "yes", "change", "cancel", "move")
    ):
        return reading
    return replace(reading, spans=(Span("q", 0, len(reading.text)), *reading.spans))


def question_in(reading: Reading, context: Context) -> Ask | None:
    if not (clauses := reading.find("q")):
        return None
    words = " ".join(each.meaning or reading.quote(each) for each in clauses)
    topics = tuple(topic for act, topic in TOPICS.items() if reading.has(act))
    follows = reading.has("followup") and bool(context.last_question)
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
    if follows and not named and not taken(ranking):
        # "And for a child?" changes the service that was just spoken of. "How long is that?" keeps it.
        ranking = rank(f"{context.last_question} {text}", menu) if not topics else []
    if key := taken(ranking, TAKEN_FROM):
        return (key,), False
    if ABOUT_A_SERVICE & {*topics} and is_told and sum(chance for _, chance in ranking) >= LIKELY:
        return tuple(
            key for key, chance in ranking if key in shortlist(ranking) and chance > LIKELY / 10
        ), False
    return (), False
