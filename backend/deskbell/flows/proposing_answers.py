"""Proposes calls for a template's own steps, asked or not."""

import re
from collections.abc import Iterator

from deskbell.flows import calls
from deskbell.flows.alarms import without_suppositions
from deskbell.flows.chips import AGREED
from deskbell.flows.phrases import option_in
from deskbell.flows.proposing_services import only_asks, pick
from deskbell.flows.state import SKIPPED, Flow
from deskbell.flows.template import OWN_KINDS, Option, Step
from deskbell.infra.text import shortened
from deskbell.tools.registry import Call
from deskbell.understanding.free_text import one_like
from deskbell.understanding.reading import Reading
from deskbell.understanding.remarks import Remark
from deskbell.understanding.spotting import longest_said, telling_words
from deskbell.understanding.words import words_of

WORDS_OF_A_STORY, LONGEST_STORY = 5, 1000
_PREAMBLE = re.compile(
    r"\W*(?:(?:as|like) i said|i (?:just |already )?(?:told you|said)|dunno)\b[\s,.:;!-]*", re.IGNORECASE
)


def free_text_in(reading: Reading, text: str) -> str | None:
    """The answer to an open question: the whole message, less what it asks and any "as I said"."""
    corrects = reading.when or reading.services or reading.staff or reading.wrong
    if corrects or reading.skip or reading.intent in ("human", "no", "yes", "greeting"):
        return None
    told = text.replace(reading.question, "").strip(" ,.") if reading.question else text
    if reading.question and (
        told == text.strip(" ,.") or not any(word.has_content for word in words_of(told))
    ):
        return None
    preamble = _PREAMBLE.match(told)
    return told[preamble.end() :] if preamble else told


def answer_calls(flow: Flow, asked: Step | None, reading: Reading, text: str) -> Iterator[Call]:
    if asked and asked.kind in OWN_KINDS and (answer := _answer_to(asked, reading)) is not None:
        yield calls.RecordAnswer(asked.name, answer)
    at_the_summary = (
        asked
        and asked.kind == "confirm"
        and reading.intent != "yes"
        and (reading.corrects or not reading.question)
    )
    for step in flow.template.steps:
        if step is asked:
            continue
        if step.kind == "choice" and (
            option := _option_told(step, reading, text, by_label=bool(at_the_summary))
        ):
            if not flow.running or flow.state.answers.get(step.name) != option.key:
                yield calls.RecordAnswer(step.name, option.key)
        elif step is flow.template.first("address"):
            yield from [calls.RecordAnswer(step.name, reading.address)] if reading.address else []
        elif step.kind == "text" and (told := _told_early(flow, step, reading, text)):
            yield calls.RecordAnswer(step.name, told)
        elif at_the_summary and step.label and longest_said(telling_words(text), [step.label]):
            yield calls.ReviseAnswer(step.name)


def _told_early(flow: Flow, step: Step, reading: Reading, text: str) -> str | None:
    if flow.running and step.name in flow.state.answers:
        return None
    if step.like and not reading.address:
        return one_like(step.like, text)
    is_only_that = not (flow.running or reading.email or reading.phone or reading.question)
    if not step.takes_the_story or not is_only_that or reading.intent == "book":
        return None
    describes = reading.guessed or (reading.service_use == "mentioned" and Remark(text).says("tells"))
    return shortened(text, LONGEST_STORY) if describes and len(text.split()) >= WORDS_OF_A_STORY else None


def _option_told(step: Step, reading: Reading, text: str, *, by_label: bool) -> Option | None:
    told = text.replace(reading.address or "\0", "")
    option = option_in(told, step) and option_in(without_suppositions(told), step)
    if option and only_asks(reading) and not option.escalate and not reading.corrects:
        option = option_in(told.replace(reading.question or "", ""), step)
    if option or not by_label:
        return option
    # A label of one word may be any "Yes".
    labelled = (
        each for each in step.options if " " in each.label and longest_said(telling_words(told), [each.label])
    )
    return next(labelled, None)


def _answer_to(step: Step, reading: Reading) -> str | None:
    if step.kind == "choice" and (
        option := step.option(reading.option) or pick(step.options, reading.ordinal)
    ):
        return option.key
    if step.kind == "address" and reading.address:
        return reading.address
    if step.kind == "consent" and reading.intent == "yes" and reading.sure:
        return AGREED
    moved_on = step.optional and (reading.email or reading.when)
    return SKIPPED if reading.skip or moved_on or (reading.intent == "no" and step.kind != "choice") else None
