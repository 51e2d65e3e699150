"""Danger to life, by the template's own phrases and by meaning."""

from functools import lru_cache

from deskbell.infra.model_loading import ModelMissing
from deskbell.understanding.commands import Danger
from deskbell.understanding.context import Advice, Context
from deskbell.understanding.labels import DANGER_KINDS, DangerKind
from deskbell.understanding.reading import SURE, Reading
from deskbell.understanding.spotting import said_in_any_order, telling_words
from deskbell.understanding.tagger import load_tagger

ALARM_FROM = 0.4
"""Under even odds, since a false alarm costs less than a missed one."""
DOUBT_FROM = 0.15
PHRASES_THAT_TELL = 8


def danger_in(reading: Reading, context: Context) -> Danger | None:
    kind = max(DANGER_KINDS, key=reading.score)
    said = telling_words(reading.text) if context.safety else ""
    if listed := next((each for each in context.safety if said_in_any_order(said, each.phrases)), None):
        return Danger(kind, listed.text, is_graver=reading.score("medical") >= SURE)
    # The reader may be sure of a danger and torn between two kinds.
    chance = min(sum(map(reading.score, DANGER_KINDS)), 1)
    if chance < ALARM_FROM:
        return Danger(kind, confidence=chance) if chance >= DOUBT_FROM else None
    if kind == "medical":
        return Danger(kind)  # A salon's "rinse it off" is for one kind of emergency, and would delay others.
    try:
        return Danger(kind, next((each.text for each in context.safety if kind in _kinds_of(each)), None))
    except ModelMissing:  # A language model read the message.
        return Danger(kind)


@lru_cache(maxsize=1000)
def _kinds_of(advice: Advice) -> set[DangerKind]:
    """Templates do not say what their advice is for, so their phrases are read like messages."""
    readings = [load_tagger().read(phrase, "open") for phrase in advice.phrases[:PHRASES_THAT_TELL]]
    counts = {kind: sum(each.has(kind) for each in readings) for kind in DANGER_KINDS}
    # General advice always fits, so the template's is taken only where nearly all its phrases agree.
    return {kind for kind, count in counts.items() if count and 4 * count >= 3 * len(readings)}
