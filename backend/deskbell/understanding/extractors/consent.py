"""Decides whether a yes is consent: it must be sure, with nothing changed or left unread."""

import re
from collections.abc import Sequence
from datetime import datetime

from deskbell.understanding import commands as c
from deskbell.understanding.commands import DETAIL_COMMANDS, Command
from deskbell.understanding.context import ReaderContext, When
from deskbell.understanding.dates.arithmetic import minute_of_day
from deskbell.understanding.extractors.times import WANTED_ROLES, parse_time_spans
from deskbell.understanding.phrases import longest_phrase_match, significant_words
from deskbell.understanding.reading import LIKELY, REJECTION_ACTS, SURE, Act, MessageReading, Role, Span
from deskbell.understanding.vocabulary import (
    FOREIGN_WORDS,
    FOREIGN_YES_WORDS,
    TITLES,
    is_known_word,
    normalized_words,
)

MAX_CONSENT_WORDS = 80
YES_THRESHOLD = 0.8
"""Under SURE, since a yes must also pass the checks below."""
RESERVATION_THRESHOLD = 0.25
RESERVATION_ACTS: tuple[Act, ...] = (
    "maybe", "change", "no", "wait", "unsure", "drop", "later", "human", "angry", "demand", "keep",
    "seat_more", "seat_fewer", "nod", *REJECTION_ACTS,
)  # fmt: skip
IGNORED_ROLES: tuple[Role, ...] = ("otherwhen", "oldwhen", "notmine", "person", "place", "text")
"""Roles that lead to no command, so that their words count as unread."""
_CLOCK = re.compile(r"\b\d\d?(?::\d\d(?: ?[ap]m)?| ?[ap]m)\b", re.IGNORECASE)


def has_foreign_word(text: str) -> bool:
    """Whether the text has a foreign word, other than a plain yes or thanks."""
    words = {*normalized_words(text), *normalized_words(re.sub("['’]", "", text))}
    return bool(words & FOREIGN_WORDS - FOREIGN_YES_WORDS)


def is_foreign(text: str) -> bool:
    """Whether the text is in a language that the local reader does not know, by its words or accents."""
    accented_words = " ".join(word for word in re.findall(r"\w+", text) if not word.isascii())
    accented = set(normalized_words(accented_words))
    return has_foreign_word(text) or not all(map(is_known_word, accented - FOREIGN_YES_WORDS))


def apply_consent(
    reading: MessageReading, context: ReaderContext, commands: Sequence[Command]
) -> list[Command]:
    """Adds any yes, and drops the details that only restate what it is a yes to."""
    score = reading.score("yes", "cancel") if context.expecting == "cancelling" else reading.score("yes")
    if score < LIKELY:
        return list(commands)
    kept = [each for each in commands if not _restates_summary(each, context)]
    changes_a_detail = any(isinstance(each, DETAIL_COMMANDS) for each in kept)
    if context.expecting in ("summary", "cancelling") and changes_a_detail:
        return list(commands)
    others: tuple[Act, ...] = ("book", "move") if context.expecting == "cancelling" else ("cancel",)
    is_whole = (
        score >= YES_THRESHOLD
        and reading.score(*RESERVATION_ACTS, *others) < RESERVATION_THRESHOLD
        and not _has_unread_detail(reading, context)
        and not (context.expecting == "summary" and _has_unread_time(reading, commands))
        and not _asks_about_alternative(reading, context, kept)
    )
    return [c.Affirm(confidence=max(score, SURE) if is_whole else LIKELY), *kept]


def _has_unread_detail(reading: MessageReading, context: ReaderContext) -> bool:
    if len(reading.text.split()) > MAX_CONSENT_WORDS:
        return True
    if reading.read_by == "local" and is_foreign(reading.text_without(reading.find("staff", "name", "svc"))):
        return True
    if context.expecting != "summary":
        return False
    rest = reading.text_without(each for each in reading.spans if each.role not in IGNORED_ROLES)
    if re.search(r"@|\d(?!00 ?%)(?<!10)(?<!100)", rest) or _names_other_service_or_staff(rest, context):
        return True
    # A day or time that the tagger set aside may be the one that they want.
    return _names_another_time(reading, context)


def _has_unread_time(reading: MessageReading, commands: Sequence[Command]) -> bool:
    was_read = any(isinstance(each, c.SetWhen) for each in commands)
    return bool(reading.find_stated(*WANTED_ROLES)) and not was_read


def _names_another_time(reading: MessageReading, context: ReaderContext) -> bool:
    asides = reading.find_stated("otherwhen", "note")
    # In "call me before 10:00" the grammar sees only a range.
    clocks = [
        Span("when", *clock.span())
        for each in asides
        for clock in _CLOCK.finditer(reading.text, each.start, each.end)
    ]
    return any(_is_another_time(reading, spans, context) for spans in (asides, clocks))


def _is_another_time(reading: MessageReading, spans: Sequence[Span], context: ReaderContext) -> bool:
    if not (found := parse_time_spans(reading, spans, context)):
        return False
    clocks = tuple((first, last) for first, last in found.when.times if first == last)
    named = When(dates=found.when.dates, times=clocks)
    return named != When() and not (context.proposed and _matches_start(named, context.proposed))


def _names_other_service_or_staff(text: str, context: ReaderContext) -> bool:
    """Whether it names a service or a colleague that is not in the summary."""
    words = significant_words(text)
    shown = [each for each in context.services if each.key in context.chosen_services]
    own = significant_words(" , ".join(name for each in shown for name in each.names))
    names = [name for each in context.services for name in each.names]
    if shown and longest_phrase_match(words, (name for name in names if significant_words(name) not in own)):
        return True
    parts = {each.key: {*normalized_words(" ".join(each.names))} - TITLES for each in context.staff}
    chosen = {part for key in context.chosen_staff for part in parts.get(key, ())}
    others = ({*normalized_words(text)} & set().union(*parts.values())) - chosen
    return any(len(word) > 2 and not is_known_word(word) for word in others)


def _asks_about_alternative(
    reading: MessageReading, context: ReaderContext, commands: Sequence[Command]
) -> bool:
    """Whether it asks about other staff or another day than the summary's: "yes, is Ana free?"."""
    ask = next((each for each in commands if isinstance(each, c.Ask)), None)
    if not ask or context.expecting != "summary":
        return False
    day = context.proposed and context.proposed.date()
    another_day = ask.dates not in (None, (day, day)) and "hours" not in ask.topics
    return another_day or ask.staff not in (None, *context.chosen_staff)


def _restates_summary(command: Command, context: ReaderContext) -> bool:
    match command:
        case c.SetWhen(when):
            start = context.booked if context.expecting == "cancelling" else context.proposed
            return start is not None and _matches_start(when, start)
        case c.SetService(keys, use) | c.Clarify(keys, use) if context.chosen_services:
            meant = set(keys if isinstance(command, c.SetService) else keys[:1])
            return use == "mentioned" or (bool(meant) and meant <= set(context.chosen_services))
        case c.SetStaff(key, by_service):
            return not by_service and context.chosen_staff == (key,)
    return False


def _matches_start(when: When, start: datetime) -> bool:
    day, minute = start.date(), minute_of_day(start)
    # A bare "at 3" is heard as both 15:00 and 03:00.
    same_time = all(first == last and first % 720 == minute % 720 for first, last in when.times)
    return (
        when == When(dates=when.dates, times=when.times)
        and when.dates in ((), ((day, day),))
        and same_time
        and (not when.times or (minute, minute) in when.times)
    )
