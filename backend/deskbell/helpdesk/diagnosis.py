"""Pure rules that classify a problem, weigh its possible causes and decide when to escalate."""

import re
from collections.abc import Sequence
from functools import cache
from uuid import UUID

from msgspec.structs import replace

from deskbell.escalation.schemas import EscalationReason
from deskbell.helpdesk.runbook import Runbook
from deskbell.helpdesk.schemas import ConfidenceLevel, Diagnosis, ProblemType, Severity
from deskbell.helpdesk.settings import ConfidenceBand, Helpdesk
from deskbell.knowledge.causes import Cause, gives_instructions
from deskbell.knowledge.error_codes import ErrorCodeIndex
from deskbell.knowledge.ranking.index import STOP_WORDS, stems
from deskbell.understanding.phrases import longest_phrase_match, significant_words
from deskbell.understanding.vocabulary import load_word_lists

_PROBLEM_TYPES: tuple[ProblemType, ...] = ("defect", "access", "billing", "performance", "how_to", "error")
_SEVERITIES: tuple[Severity, ...] = ("critical", "low", "high")

PHRASE_MATCH_CONFIDENCE = 0.8
MIN_CAUSE_CONFIDENCE = 0.03
MAX_CONFIDENCE_GAIN = 3
"""Ruling causes out makes the others likelier, but must not turn noise into a diagnosis."""

_VAGUE_WORDS = """
    help problem issue ticket error trouble broken broke wrong work fail something nothing stuck app
    doesn doesnt don dont isn isnt won wont not no told said still again anything fix keep instead mean
    stuff thing everything idk dunno idea sure clue yes yeah nope ugh um hmm
"""
_VAGUE_STEMS = set(stems(_VAGUE_WORDS))

_GENERAL_KINDS = ("faq", "overview", "feature", "glossary")
_PROBLEM_WORDS = re.compile(
    r"n['’]t\b|\b(?:how (?:do|can|to)|why|what (?:if|should|to do)|not|no|cannot|unable|fail\w*|errors?|wrong"
    r"|problems?|issues?|trouble\w*|fix\w*|crash\w*|broken|stuck|slow|missing|lost|forgot\w*|blank|locked)\b",
    re.IGNORECASE,
)


@cache
def _phrases(name: str) -> list[str]:
    return [phrase for line in load_word_lists("problems")[name].splitlines() for phrase in line.split("|")]


def _has_phrase(words: str, name: str) -> bool:
    return bool(longest_phrase_match(words, _phrases(name)))


def is_specific(problem: str) -> bool:
    """Whether the text says what is wrong. "It's broken" does not."""
    return bool(set(stems(problem)) - STOP_WORDS - _VAGUE_STEMS)


def remaining_causes(causes: Sequence[Cause], ruled_out: Sequence[UUID]) -> list[Cause]:
    ruled_out_confidence = sum(cause.confidence for cause in causes if cause.entry_id in ruled_out)
    gain = 1 / max(1 - ruled_out_confidence, 1 / MAX_CONFIDENCE_GAIN)
    left = (replace(c, confidence=min(c.confidence * gain, 1)) for c in causes if c.entry_id not in ruled_out)
    return [cause for cause in left if cause.confidence >= MIN_CAUSE_CONFIDENCE]


def diagnose(helpdesk: Helpdesk, problem: str, product: str | None, causes: Sequence[Cause]) -> Diagnosis:
    words, best = significant_words(problem), causes[0] if causes else None
    runbook, confidence = _match_runbook(helpdesk, problem, product, best)
    known = helpdesk.product((runbook and runbook.product) or product or (best.product if best else None))
    product, category = str(known.key) if known else None, best.category if best else ""
    return Diagnosis(
        product=product,
        feature=best.feature if best else "",
        category=category,
        problem_type=next((each for each in _PROBLEM_TYPES if _has_phrase(words, each)), "other"),
        severity=next((each for each in _SEVERITIES if _has_phrase(words, each)), "normal"),
        confidence=confidence,
        level=_confidence_level(confidence, helpdesk.band_for(product, category)),
        causes=tuple(causes),
        runbook=str(runbook.key) if runbook else None,
    )


def _confidence_level(confidence: float, band: ConfidenceBand) -> ConfidenceLevel:
    if not confidence or confidence < band.low:
        return "low"
    return "high" if confidence >= band.high else "medium"


def _match_runbook(
    helpdesk: Helpdesk, problem: str, product: str | None, best: Cause | None
) -> tuple[Runbook | None, float]:
    """Returns the runbook that fits, if any, and the confidence in the whole diagnosis."""
    runbooks = [each for each in helpdesk.runbooks if not product or each.product in (None, product)]
    codes = ErrorCodeIndex((index, ",".join(each.error_codes)) for index, each in enumerate(runbooks))
    if len(quoted := codes.find_quoted(problem)) == 1:
        return runbooks[quoted[0]], 1.0
    confidence, words = best.confidence if best else 0.0, significant_words(problem)
    by_phrase = [each for each in runbooks if longest_phrase_match(words, each.phrases)]
    if len(by_phrase) == 1 and confidence < PHRASE_MATCH_CONFIDENCE:
        return by_phrase[0], PHRASE_MATCH_CONFIDENCE
    if not best:
        return None, confidence
    linked = [each for name in best.names for each in runbooks if each.lists_entry(name)]
    linked += [runbooks[index] for code in best.error_code.split(",") for index in codes.find_quoted(code)]
    return next(iter(linked), None), confidence


def reasons_to_escalate_at_once(
    helpdesk: Helpdesk, problem: str, diagnosis: Diagnosis
) -> set[EscalationReason]:
    words, is_sure = significant_words(problem), diagnosis.level == "high"
    category = diagnosis.category if diagnosis.level != "low" else ""
    rules = [rule for rule in helpdesk.needs_a_person if rule.covers(diagnosis.product, category)]
    needs_a_person = any(not rule.phrases or longest_phrase_match(words, rule.phrases) for rule in rules)
    present: dict[EscalationReason, bool] = {
        "critical": diagnosis.severity == "critical",
        "needs_a_person": needs_a_person,
        "cannot_do": _has_phrase(words, "judgement") and not (is_sure and diagnosis.runbook),
    }
    return {reason for reason, applies in present.items() if applies}


def reason_to_give_up(diagnosis: Diagnosis, *, has_tried: bool) -> EscalationReason:
    if diagnosis.problem_type == "defect":
        return "defect"
    if has_tried:
        return "unidentified"
    return "low_confidence" if diagnosis.confidence else "no_knowledge"


def offers_a_fix(title: str, text: str) -> bool:
    """Whether an entry names a problem or gives instructions. "Do you have an app? Yes." does neither."""
    return bool(_PROBLEM_WORDS.search(title) or gives_instructions(text))


def _is_general(cause: Cause) -> bool:
    is_known_issue = cause.error_code or cause.told.cause or cause.told.verification
    return cause.kind in _GENERAL_KINDS and not is_known_issue


def is_only_how_to(cause: Cause) -> bool:
    """Whether an entry explains a feature and names no problem, so only the visitor knows if it helps."""
    return _is_general(cause) and bool(cause.told.title) and not _PROBLEM_WORDS.search(cause.told.title)


def is_possible_cause(helpdesk: Helpdesk, cause: Cause) -> bool:
    """Whether an entry could explain a problem. Its kind, its fields or a runbook count before its text."""
    visible = cause.told
    if not _is_general(cause):
        return True
    in_a_runbook = any(each.lists_entry(name) for each in helpdesk.runbooks for name in cause.names)
    return in_a_runbook or not visible.title or offers_a_fix(visible.title, visible.remedy)
