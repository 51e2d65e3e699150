"""Whether a message is a yes. It is consent only if the reader is sure, and nothing in it is changed or unread."""

import re
from collections.abc import Sequence
from datetime import datetime

from deskbell.understanding.commands import (
    DETAILS,
    Affirm,
    Clarify,
    Command,
    SetService,
    SetStaff,
    SetWhen,
)
from deskbell.understanding.context import Context, When
from deskbell.understanding.labels import Act
from deskbell.understanding.matcher import words_in
from deskbell.understanding.reading import LIKELY, Reading
from deskbell.understanding.vocabulary import FOREIGN, FOREIGN_ASSENT

MAX_WORDS = 80
RESERVATION_FROM = 0.25
RESERVATIONS: tuple[Act, ...] = (
    "maybe", "change", "no", "wait", "unsure", "drop", "later", "human", "angry", "keep", "seat_more", "seat_fewer",
    "wrong_time", "wrong_service", "wrong_staff", "wrong_name", "wrong_email", "wrong_phone", "wrong_address",
)  # fmt: skip


def is_foreign(text: str) -> bool:
    """In a language that the local reader does not know. A plain yes or thanks needs no translating."""
    words = {*words_in(text)} - FOREIGN_ASSENT
    return bool(words & FOREIGN) or any(not word.isascii() for word in words)


def with_consent(reading: Reading, context: Context, commands: Sequence[Command]) -> list[Command]:
    """Adds any yes, and drops the details that only restate what it is a yes to."""
    chance = reading.score("yes", "cancel") if context.expecting == "cancelling" else reading.score("yes")
    if chance < LIKELY:
        return list(commands)
    kept = [each for each in commands if not _restates(each, context)]
    if context.expecting in ("summary", "cancelling") and any(isinstance(each, DETAILS) for each in kept):
        return list(commands)
    others: tuple[Act, ...] = ("book", "move") if context.expecting == "cancelling" else ("cancel",)
    is_whole = reading.score(*RESERVATIONS, *others) < RESERVATION_FROM and not _leaves_something_unread(
        reading, context
    )
    return [Affirm(confidence=chance if is_whole else LIKELY), *kept]


def _leaves_something_unread(reading: Reading, context: Context) -> bool:
    rest = reading.without(list(reading.spans))
    has_a_stray_number = context.expecting == "summary" and re.search(r"\d(?!00 ?%)(?<!10)(?<!100)", rest)
    untranslated = reading.read_by == "local" and is_foreign(
        reading.without(reading.find("staff", "name", "svc"))
    )
    return bool(has_a_stray_number) or untranslated or len(reading.text.split()) > MAX_WORDS


def _restates(command: Command, context: Context) -> bool:
    match command:
        case SetWhen(when):
            start = context.booked if context.expecting == "cancelling" else context.proposed
            return start is not None and _is_exactly(when, start)
        case SetService(keys, use) | Clarify(keys, use) if context.chosen_services:
            is_sure = isinstance(command, SetService)
            return use == "mentioned" or (
                bool(keys) and {*(keys if is_sure else keys[:1])} <= {*context.chosen_services}
            )
        case SetStaff(key, by_service):
            return not by_service and context.chosen_staff == (key,)
    return False


def _is_exactly(when: When, start: datetime) -> bool:
    day, minute = start.date(), start.hour * 60 + start.minute
    # A bare "at 3" is heard as both 15:00 and 03:00.
    same_time = all(first == last and first % 720 == minute % 720 for first, last in when.times)
    return (
        when == When(dates=when.dates, times=when.times)
        and when.dates in ((), ((day, day),))
        and same_time
        and (not when.times or (minute, minute) in when.times)
    )
