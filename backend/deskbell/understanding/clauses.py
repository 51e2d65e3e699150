"""Cuts a message into clauses, and tells side questions from the rest."""

from collections.abc import Iterator, Sequence
from typing import get_args

from msgspec import Struct

from deskbell.understanding.phrases import holds, literally, overruled, places, says, sketch
from deskbell.understanding.reading import Context, Topic
from deskbell.understanding.words import Message, Role, Word, between_stops

_TOPICS: tuple[Topic, ...] = get_args(Topic)
_JOINTS = ("and", "but", "also", "so")


class Clause(Struct, frozen=True):
    words: Sequence[Word]
    sketch: str
    literal: str
    asks: bool
    topics: tuple[Topic, ...]

    def says(self, *names: str) -> bool:
        """Whether it has one of these phrases, and not the exception that overrules it."""
        for name in names:  # noqa: SIM110 (asked dozens of times for each message, and twice as quick)
            if says(self.sketch, name) and not overruled(self.sketch, name):
                return True
        return False

    def has(self, *roles: Role) -> bool:
        return any(word.role in roles for word in self.words)

    @property
    def has_content(self) -> bool:
        return any(word.has_content for word in self.words)

    @property
    def wants_a_person(self) -> bool:
        # Literally as well, since a garage's "Service" must not hide "customer service".
        return self.says("human") or holds(self.literal, "human")


def _before_questions(run: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """People leave out the comma in "sounds great where do I park"."""
    start = 0
    for opener, _ in places(sketch(run), "opener"):
        cut = opener
        while cut > start and run[cut - 1].key in _JOINTS:
            cut -= 1
        if cut > start and (cut < opener or _is_finished(run[max(start, cut - 12) : cut])):
            yield run[start:cut]
            start = cut
    yield run[start:]


def _is_finished(words: Sequence[Word]) -> bool:
    sketched = sketch(words)
    unfinished = says(sketched, "no_break_after") and not says(sketched, "after_an_object")
    return not unfinished and not says(sketched, "question")


def _clause(words: Sequence[Word], after_a_subject: bool) -> Clause:
    sketched = sketch(words)
    asks = words[-1].stop == "?" or holds(sketched, "question")
    # "Haircut price" asks without a question's shape, but "my address is wrong" does not.
    may_ask = asks or (len(words) <= 5 and any(word.has_content for word in words))
    # In "I lost my voucher. Where is it?", "it" is neither the business nor a service.
    elsewhere = after_a_subject and says(sketched, "refers_back")
    topics = tuple(topic for topic in _TOPICS if says(sketched, topic)) if may_ask and not elsewhere else ()
    return Clause(words, sketched, literally(words), asks or bool(topics), topics)


def clauses_of(message: Message, context: Context) -> list[Clause]:
    clauses: list[Clause] = []
    about_a_visit = context.expecting is not None or message.has("SERVICE")
    after_a_subject = False
    for run in between_stops(message.words):
        for words in _before_questions(run):
            clauses.append(clause := _clause(words, after_a_subject))
            after_a_subject |= clause.has_content and not clause.topics and not about_a_visit
    return clauses


def is_side_question(clause: Clause, context: Context) -> bool:
    """ "Where do I park?" is one. "Can we make it 4?" and "can I book a trim?" are requests."""
    if not clause.asks or clause.has("EMAIL", "PHONE", "NAME", "OPTION", "ORDINAL") or clause.wants_a_person:
        return False
    if context.expecting and clause.says("note"):
        return False
    if clause.has("WHEN") and context.expecting == "when" and not clause.topics:
        return clause.says("information") and not clause.says("proposing", "book")
    if context.expecting == "photo" and clause.says("leave_it"):
        return False
    if clause.says("inquiry") or (clause.topics and not (clause.has("WHEN") and clause.says("book"))):
        return True
    if clause.says("book", "finding_a_time", "cancel", "reschedule", "greeting", "asks_for_help", "waitlist"):
        return False
    if context.expecting and clause.says("wrong_detail", "skip", "no_preference"):
        return False
    if not context.expecting and clause.says("follow_up"):
        return True
    if clause.has("WHEN", "RULED_OUT") or (context.expecting and clause.has("SERVICE", "STAFF", "PARTY")):
        return clause.has_content and not clause.says("proposing")
    return clause.has_content or clause.has("SERVICE", "STAFF") or clause.says("open_question", "information")


def any_says(clauses: Sequence[Clause], name: str) -> bool:
    return any(clause.says(name) for clause in clauses)
