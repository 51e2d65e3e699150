"""Detects danger to life, by the template's safety phrases and by the tagger."""

from functools import lru_cache

from deskbell.embeddings.loader import ModelMissing
from deskbell.understanding.commands import Danger
from deskbell.understanding.context import ReaderContext, SafetyAdvice
from deskbell.understanding.phrases import matches_in_any_order, significant_words
from deskbell.understanding.reading import DANGER_KINDS, SURE, DangerKind, MessageReading
from deskbell.understanding.tagger import load_tagger

ALARM_THRESHOLD = 0.4
"""Under even odds, since a false alarm costs less than a missed one."""
WARNING_THRESHOLD = 0.15
MAX_SAMPLED_PHRASES = 8


def detect_danger(reading: MessageReading, context: ReaderContext) -> Danger | None:
    kind = max(DANGER_KINDS, key=reading.score)
    words = significant_words(reading.text) if context.safety else ""
    if listed := next((each for each in context.safety if matches_in_any_order(words, each.phrases)), None):
        return Danger(kind, listed.text, is_graver=reading.score("medical") >= SURE)
    # The reader may be sure of a danger and split between two kinds.
    score = reading.total_score(*DANGER_KINDS)
    if score < ALARM_THRESHOLD:
        return Danger(kind, confidence=score) if score >= WARNING_THRESHOLD else None
    if kind == "medical":
        return Danger(kind)  # A salon's "rinse it off" is for one kind of emergency, and would delay others.
    try:
        return Danger(kind, next((each.text for each in context.safety if kind in _danger_kinds(each)), None))
    except ModelMissing:  # The LLM read the message.
        return Danger(kind)


@lru_cache(maxsize=1000)
def _danger_kinds(advice: SafetyAdvice) -> set[DangerKind]:
    """The dangers that a template's advice is for, found by reading its phrases like messages."""
    readings = [load_tagger().read(phrase, "open") for phrase in advice.phrases[:MAX_SAMPLED_PHRASES]]
    counts = {kind: sum(each.has(kind) for each in readings) for kind in DANGER_KINDS}
    # General advice always fits, so the template's is taken only where nearly all its phrases agree.
    return {kind for kind, count in counts.items() if count and 4 * count >= 3 * len(readings)}
