"""Reads the reply to an open question, where the words themselves are the answer."""

from collections.abc import Sequence
from itertools import takewhile

from msgspec.structs import replace

from deskbell.understanding.clauses import Clause, any_says
from deskbell.understanding.intents import gives_details
from deskbell.understanding.reading import Context, Reading
from deskbell.understanding.remarks import MOST_READ
from deskbell.understanding.vocabulary import is_known
from deskbell.understanding.when import names_a_day
from deskbell.understanding.words import Message, Word, between_stops, words_of

_COMMAND_WORDS = 8
"""In a longer reply, "cancel" or "skip" is part of the story."""


def as_an_answer(heard: Reading, message: Message, said: Sequence[Clause], context: Context) -> Reading:
    """ "Brakes squeal since Monday" chooses no service and no day."""
    has_content = any(clause.has_content for clause in said)
    is_short = len(message.words) <= _COMMAND_WORDS
    corrects = any_says(said, "correction") and gives_details(heard) and not has_content
    corrects |= "service" in heard.wrong and any_says(said, "wanting_none")
    if heard.intent == "human" or (heard.intent == "cancel" and is_short) or corrects:
        return heard
    if context.expecting == "text" and heard.topics and len(message.words) == 1 and "?" not in message.text:
        return Reading()  # "Pricing" is what they want to talk about.
    answer = Reading(
        intent="other" if has_content and not heard.skip else heard.intent,
        email=heard.email,
        phone=heard.phone,
        skip=heard.skip and is_short,
        question=heard.question,
        topics=heard.topics,
        question_dates=heard.question_dates,
        frustrated=heard.frustrated,
        sure=not any(word.is_foreign for word in message.words if word.has_content),
    )
    if context.expecting == "text" or answer.skip:
        return answer
    if heard.address and (heard.when or heard.name or heard.email or heard.phone or heard.note):
        return heard
    if heard.address and not heard.frustrated:
        return replace(answer, intent="other", address=heard.address)
    return replace(heard, address=None, sure=gives_details(heard) or bool(heard.question))


def one_like(example: str, text: str) -> str | None:
    """A number as long as the example's, and the unusual words after it: "2016 honda civic"."""
    number, *rest = example.split()
    words = words_of(text[:MOST_READ])
    for n, word in enumerate(words):
        if word.key.isdigit() and len(word.key) == len(number) and not word.stop:
            run = between_stops(words[n + 1 : n + 1 + len(rest)])
            if named := [*takewhile(_is_unusual, run[0] if run else ())]:
                return text[word.start : named[-1].end]
    return None


def _is_unusual(word: Word) -> bool:
    return word.key[0].isalpha() and not is_known(word.key) and not names_a_day(word.key)
