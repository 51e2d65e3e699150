"""What a problem is taken to be, and what follows from how sure that is. Pure rules."""

from collections.abc import Sequence
from functools import cache
from typing import Literal
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from deskbell.escalation.tables import Reason
from deskbell.helpdesk.runbook import Runbook
from deskbell.helpdesk.settings import Helpdesk
from deskbell.knowledge.causes import Cause
from deskbell.knowledge.error_codes import ErrorCodes
from deskbell.knowledge.ranking.words import FILLER, stems
from deskbell.understanding.spotting import longest_said, telling_words
from deskbell.understanding.vocabulary import english

ProblemType = Literal["defect", "access", "billing", "performance", "how_to", "error", "other"]
Severity = Literal["critical", "low", "high", "normal"]
Level = Literal["high", "medium", "low"]

_TYPES: tuple[ProblemType, ...] = ("defect", "access", "billing", "performance", "how_to", "error")
_SEVERITIES: tuple[Severity, ...] = ("critical", "low", "high")

BY_A_PHRASE = 0.8
NO_MATCH = 0.03
MOST_GAIN = 3
"""Ruling causes out makes the others likelier, but must not turn noise into a diagnosis."""

_VAGUE = {
    *stems(
        "help problem issue ticket error trouble broken broke wrong work fail something nothing stuck app"
    ),
    *stems(
        "doesn doesnt don dont isn isnt won wont not no told said still again anything fix keep instead mean"
    ),
    *stems("stuff thing everything idk dunno idea sure clue yes yeah nope ugh um hmm"),
}


class Diagnosis(Struct, frozen=True, kw_only=True):
    product: str | None
    feature: str
    category: str
    problem_type: ProblemType
    severity: Severity
    confidence: float
    level: Level
    causes: tuple[Cause, ...]
    runbook: str | None
    """The key of the one that fits."""

    @property
    def shown(self) -> list[Cause]:
        """Those that can be put to the visitor."""
        return [cause for cause in self.causes if cause.told.title]

    @property
    def for_staff(self) -> str:
        about = [self.product, self.feature, self.problem_type.replace("_", " "), f"{self.severity} severity"]
        causes = ", ".join(f"{cause.title} ({cause.confidence:.0%})" for cause in self.causes)
        return " · ".join(filter(None, about)) + (f". Possible causes: {causes}" if causes else "")

    @property
    def recommendation(self) -> str:
        if not self.causes:
            return "Find out more from the visitor, and add what you learn to the knowledge."
        return self.causes[0].escalate_when or f"Check whether it is “{self.causes[0].title}”."


@cache
def _phrases(name: str) -> list[str]:
    return [phrase for line in english("problems")[name].splitlines() for phrase in line.split("|")]


def _says(words: str, name: str) -> bool:
    return bool(longest_said(words, _phrases(name)))


def says_enough(problem: str) -> bool:
    """ "It's broken" does not."""
    return bool(set(stems(problem)) - FILLER - _VAGUE)


def still_possible(causes: Sequence[Cause], ruled_out: Sequence[UUID]) -> list[Cause]:
    gone = sum(cause.confidence for cause in causes if cause.entry_id in ruled_out)
    gain = 1 / max(1 - gone, 1 / MOST_GAIN)
    left = (replace(c, confidence=min(c.confidence * gain, 1)) for c in causes if c.entry_id not in ruled_out)
    return [cause for cause in left if cause.confidence >= NO_MATCH]


def diagnose(helpdesk: Helpdesk, problem: str, product: str | None, causes: Sequence[Cause]) -> Diagnosis:
    words, best = telling_words(problem), causes[0] if causes else None
    runbook, confidence = _runbook_for(helpdesk, problem, product, best)
    known = helpdesk.product((runbook and runbook.product) or product or (best.product if best else None))
    product, category = str(known.key) if known else None, best.category if best else ""
    band = helpdesk.band_for(product, category)
    return Diagnosis(
        product=product,
        feature=best.feature if best else "",
        category=category,
        problem_type=next((each for each in _TYPES if _says(words, each)), "other"),
        severity=next((each for each in _SEVERITIES if _says(words, each)), "normal"),
        confidence=confidence,
        level="low"
        if not confidence or confidence < band.low
        else "high"
        if confidence >= band.high
        else "medium",
        causes=tuple(causes),
        runbook=str(runbook.key) if runbook else None,
    )


def _runbook_for(
    helpdesk: Helpdesk, problem: str, product: str | None, best: Cause | None
) -> tuple[Runbook | None, float]:
    """With the confidence in the whole diagnosis."""
    runbooks = [each for each in helpdesk.runbooks if not product or each.product in (None, product)]
    codes = ErrorCodes((index, ",".join(each.error_codes)) for index, each in enumerate(runbooks))
    if len(quoted := codes.quoted_in(problem)) == 1:
        return runbooks[quoted[0]], 1.0
    confidence, words = best.confidence if best else 0.0, telling_words(problem)
    by_phrase = [each for each in runbooks if longest_said(words, each.phrases)]
    if len(by_phrase) == 1 and confidence < BY_A_PHRASE:
        return by_phrase[0], BY_A_PHRASE
    if not best:
        return None, confidence
    names = {best.key.casefold(), best.title.casefold()}
    led_to = [each for each in runbooks if names & {name.casefold() for name in each.entries}]
    led_to += [runbooks[index] for code in best.error_code.split(",") for index in codes.quoted_in(code)]
    return next(iter(led_to), None), confidence


def reasons_not_to_try(helpdesk: Helpdesk, problem: str, diagnosis: Diagnosis) -> set[Reason]:
    words, sure = telling_words(problem), diagnosis.level == "high"
    category = diagnosis.category if diagnosis.level != "low" else ""
    rules = (rule for rule in helpdesk.needs_a_person if rule.covers(diagnosis.product, category))
    present: dict[Reason, bool] = {
        "critical": diagnosis.severity == "critical",
        "needs_a_person": any(not rule.phrases or longest_said(words, rule.phrases) for rule in rules),
        "cannot_do": _says(words, "judgement") and not (sure and diagnosis.runbook),
    }
    return {reason for reason, applies in present.items() if applies}


def reason_to_give_up(diagnosis: Diagnosis, *, has_tried: bool) -> Reason:
    if diagnosis.problem_type == "defect":
        return "defect"
    if has_tried:
        return "unidentified"
    return "low_confidence" if diagnosis.confidence else "no_knowledge"
