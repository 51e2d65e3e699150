"""Deciding whether to answer a question, suggest entries, or admit not knowing."""

from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from deskbell.infra.embeddings import Vectors
from deskbell.knowledge.ranking.arrays import Floats
from deskbell.knowledge.ranking.calibration import CALIBRATION, Calibration
from deskbell.knowledge.ranking.evidence import QUESTION_CHARS, Evidence, gather_evidence
from deskbell.knowledge.ranking.index import Index
from deskbell.knowledge.ranking.words import stems

Outcome = Literal["answer", "suggest", "unknown"]

MOST_HITS = 3
# A validated entry goes ahead of one that is up to this many times as likely.
VALIDATED_ODDS = 1.5
# The most confidence without a calibration. A case then asks before it acts.
UNSURE = 0.5
FEWEST_KEY_WORDS = 0.3


class Hit(Struct, frozen=True):
    entry_id: str
    confidence: float  # The chance that this entry answers the question.
    passage: str  # Empty when the entry has no body.
    signals: dict[str, float]  # For the owner: a readable name, and a strength from 0 to 1.


class Decision(Struct, frozen=True):
    outcome: Outcome
    confidence: float
    hits: list[Hit]  # Best first, whatever the outcome.


def decide(
    index: Index, question: str, vector: Vectors | None, calibration: Calibration | None = CALIBRATION
) -> Decision:
    """With no calibration or no vector it suggests at most, as nothing says how sure it could be."""
    if not index.ids:
        return Decision("unknown", 0.0, [])
    if vector is None:
        return _suggest_by_words(index, question)
    decision = weigh(index, gather_evidence(index, question, vector), calibration or CALIBRATION)
    if calibration:
        return decision
    hits = [replace(hit, confidence=hit.confidence * UNSURE) for hit in decision.hits]
    return Decision("unknown" if decision.outcome == "unknown" else "suggest", hits[0].confidence, hits)


def _suggest_by_words(index: Index, question: str) -> Decision:
    bm25, covered = index.lexicon.match_entries(index.lexicon.read(stems(question[:QUESTION_CHARS])))
    hits = []
    for entry in np.argsort(-bm25)[:MOST_HITS]:
        units, _ = index.units.select([entry])
        passage = next((index.passages[unit] for unit in units if index.is_passage[unit]), "")
        share = float(covered[entry])
        hits.append(Hit(index.ids[entry], share * UNSURE, passage, {"has the question's key words": share}))
    return Decision("suggest" if covered.max() >= FEWEST_KEY_WORDS else "unknown", hits[0].confidence, hits)


def weigh(index: Index, evidence: Evidence, calibration: Calibration) -> Decision:
    chances = calibration.chances(evidence.features)
    favoured = chances * np.where(index.is_validated[evidence.entries], VALIDATED_ODDS, 1)
    # Validation moves chance between entries. It makes no answer likelier than "none of these".
    shares = favoured / favoured.sum()
    hits = [
        Hit(
            index.ids[evidence.entries[candidate]],
            float(shares[candidate] * chances.sum()),
            _best_passage(index, evidence, candidate),
            _signals(evidence, shares, candidate),
        )
        for candidate in np.argsort(-shares)[:MOST_HITS]
    ]
    # Entries that would give the very same reply are not rivals.
    best, *others = hits
    confidence = best.confidence + sum(hit.confidence for hit in others if "" != hit.passage == best.passage)
    if confidence >= calibration.answer_from:
        return Decision("answer", confidence, hits)
    worth_suggesting = sum(hit.confidence for hit in hits) >= calibration.suggest_from
    return Decision("suggest" if worth_suggesting else "unknown", confidence, hits)


def _best_passage(index: Index, evidence: Evidence, candidate: int) -> str:
    """A passage counts as a whole and by its closest sentence."""
    start = evidence.rows.starts[candidate]
    own = slice(start, start + evidence.rows.sizes[candidate])
    units, closeness = evidence.units[own], evidence.closeness[own]
    (passages,) = index.is_passage[units].nonzero()
    if not len(passages):
        return ""
    # The title and phrasings count as sentences of the first passage, which is where they are answered.
    scores = closeness[passages] + np.maximum.reduceat(closeness, [0, *passages[1:]])
    return index.passages[int(units[passages[scores.argmax()]])]


def _signals(evidence: Evidence, shares: Floats, candidate: int) -> dict[str, float]:
    signals = {
        "says something close to the question": evidence.features["closest_unit"],
        "is about the same topic": evidence.features["overview"],
        "has the question's key words": evidence.features["covered"],
        "stands out from other entries": shares,
    }
    return {name: round(max(0.0, min(1.0, float(each[candidate]))), 2) for name, each in signals.items()}
