"""Scores candidate entries by their features, and decides whether to answer, suggest or admit not knowing."""

from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from deskbell.embeddings.schemas import Vectors
from deskbell.knowledge.ranking.calibration import CALIBRATION, Calibration
from deskbell.knowledge.ranking.index import Floats, Ints, RaggedRows, RankingIndex, has_negation, stems

# About as much as the embedding model reads.
MAX_QUESTION_CHARS = 1000
MAX_CANDIDATES = 12
MAX_NEIGHBOURS = 16
# How much shared words count, beside meaning, when two texts are compared.
KEYWORD_WEIGHT = 0.2
# A unit 0.07 less close than another has about half its weight in describing the match.
SHARPNESS = 10
MAX_HITS = 3
# A validated entry goes ahead of one that is up to this many times as likely.
VALIDATED_ODDS = 1.5
# The most confidence without a calibration. A case then asks before it acts.
MAX_UNCALIBRATED_CONFIDENCE = 0.5
MIN_KEYWORD_COVERAGE = 0.3

RankingOutcome = Literal["answer", "suggest", "unknown"]


class CandidateFeatures(Struct, frozen=True):
    entries: Ints  # The candidates.
    features: dict[str, Floats]  # One value for each candidate.
    units: Ints  # All of the candidates' units,
    rows: RaggedRows  # whose they are,
    closeness: Floats  # and how close each is to the question.


def compute_features(index: RankingIndex, question: str, vector: Vectors) -> CandidateFeatures:
    question = question[:MAX_QUESTION_CHARS]
    asked = stems(question)
    meaning = index.vectors.whiten(vector)
    terms = index.keywords.query_terms(asked)
    section = index.vectors.match_entries(meaning)
    bm25, covered = index.keywords.match_entries(terms)
    entries = _top_indices(section + bm25 / 2, MAX_CANDIDATES)

    units, sizes = index.units.select(entries)
    rows = RaggedRows(sizes)
    owners = rows.owners()
    by_meaning = index.vectors.match_units(meaning, units)
    by_words = index.keywords.match_units(terms, units)
    closeness = _blend(by_meaning, by_words)
    # How much each unit counts towards its entry.
    weight = np.exp(SHARPNESS * closeness)
    weight /= rows.row_sum(weight)[owners]
    in_body = index.is_body[units]
    depth = in_body * _capped_log(np.arange(len(units)) - rows.starts[owners], cap=50)

    near = _top_indices(closeness, MAX_NEIGHBOURS)
    alike = _blend(index.vectors.compare_units(units[near]), index.keywords.compare_units(units[near]))
    alike = alike.clip(min=0)
    target = closeness[near].clip(min=0)
    # An entry is likely when the question cannot be rebuilt without its units. Squaring favours the closest.
    vote = np.bincount(owners[near], _ridge(alike**2, target**2, 0.2), len(entries))
    explained = np.bincount(owners[near], _positive_ridge(alike, target, 0.5) * target, len(entries))

    best = rows.row_max(by_meaning)
    covered = covered[entries]
    ones = np.ones(len(entries))
    features = {
        "closest_unit": best,
        "closest_unit_if_body": best * rows.row_max(in_body * 1.0),
        "closest_section": section[entries],
        "average_unit": rows.row_sum(by_meaning) / sizes,
        "title": by_meaning[rows.starts],
        "overview": index.vectors.overviews[entries] @ meaning,
        "closest_words": rows.row_max(by_words),
        "average_words": rows.row_sum(by_words) / sizes,
        "bm25": bm25[entries],
        "covered": covered,
        "covered_in_body": covered * rows.row_sum(weight * in_body),
        "vote": vote,
        "vote_if_covered": vote * covered,
        "explained": explained,
        "depth": rows.row_sum(weight * depth),
        "entry_size": _capped_log(sizes, cap=100),
        "negation_differs": rows.row_sum(weight * (index.is_negative[units] != has_negation(question))),
        # The rest are the same for every candidate: they weigh only against "none of these".
        "explained_by_all": ones * (_ridge(alike, target, 1) @ target),
        "farthest_neighbour": ones * target[-1],
        "question_words": ones * _capped_log(len(asked), cap=30),
        "question_key_words": ones * _capped_log(len(terms.keys) + terms.unknown_keys, cap=30),
        "base_size": ones * _capped_log(len(index.ids), cap=100),
        "constant": ones,
    }
    return CandidateFeatures(entries, features, units, rows, closeness)


def _top_indices(scores: Floats, count: int) -> Ints:
    return np.argsort(-scores)[:count]


def _blend(by_meaning: Floats, by_words: Floats) -> Floats:
    return (1 - KEYWORD_WEIGHT) * by_meaning + KEYWORD_WEIGHT * by_words


def _capped_log(count: Ints | int, cap: int) -> Floats:
    """A logarithm that is flat beyond what the calibration has seen, so that no weight is extrapolated."""
    levelled: Floats = np.log1p(np.minimum(count, cap))
    return levelled


def _ridge(alike: Floats, target: Floats, damping: float) -> Floats:
    """Ridge regression: the mix of units that best rebuilds the question. Similar units share a weight."""
    return np.linalg.solve(alike + damping * np.eye(len(target)), target)


def _positive_ridge(alike: Floats, target: Floats, damping: float) -> Floats:
    """Approximates the best mix in which no unit has a negative weight."""
    mix: Floats = np.ones(len(target))
    for _ in range(3):
        kept = mix > 0
        mix = _ridge(alike * np.outer(kept, kept), target * kept, damping)
    return mix.clip(min=0)


class RankedEntry(Struct, frozen=True):
    entry_id: str
    confidence: float  # The probability that this entry answers the question.
    passage: str  # Empty when the entry has no body.
    signals: dict[str, float]  # For the owner: a readable name, and a strength from 0 to 1.


class RankingResult(Struct, frozen=True):
    outcome: RankingOutcome
    confidence: float
    hits: list[RankedEntry]  # Best first, whatever the outcome.


def rank_entries(
    index: RankingIndex, question: str, vector: Vectors | None, calibration: Calibration | None = CALIBRATION
) -> RankingResult:
    """Ranks entries for a question. With no calibration or no vector, it suggests but never answers."""
    if not index.ids:
        return RankingResult("unknown", 0.0, [])
    if vector is None:
        return _suggest_by_keywords(index, question)
    decision = score_candidates(index, compute_features(index, question, vector), calibration or CALIBRATION)
    if calibration:
        return decision
    hits = [replace(hit, confidence=hit.confidence * MAX_UNCALIBRATED_CONFIDENCE) for hit in decision.hits]
    return RankingResult("unknown" if decision.outcome == "unknown" else "suggest", hits[0].confidence, hits)


def _suggest_by_keywords(index: RankingIndex, question: str) -> RankingResult:
    terms = index.keywords.query_terms(stems(question[:MAX_QUESTION_CHARS]))
    bm25, covered = index.keywords.match_entries(terms)
    hits = []
    for entry in np.argsort(-bm25)[:MAX_HITS]:
        units, _ = index.units.select([entry])
        passage = next((index.passages[unit] for unit in units if index.is_passage[unit]), "")
        share = float(covered[entry])
        signals = {"has the question's key words": share}
        hits.append(RankedEntry(index.ids[entry], share * MAX_UNCALIBRATED_CONFIDENCE, passage, signals))
    outcome: RankingOutcome = "suggest" if covered.max() >= MIN_KEYWORD_COVERAGE else "unknown"
    return RankingResult(outcome, hits[0].confidence, hits)


def score_candidates(
    index: RankingIndex, candidates: CandidateFeatures, calibration: Calibration
) -> RankingResult:
    probabilities = calibration.probabilities(candidates.features)
    favoured = probabilities * np.where(index.is_validated[candidates.entries], VALIDATED_ODDS, 1)
    # Validation moves probability between entries. It makes no answer likelier than "none of these".
    shares = favoured / favoured.sum()
    hits = [
        RankedEntry(
            index.ids[candidates.entries[candidate]],
            float(shares[candidate] * probabilities.sum()),
            _best_passage(index, candidates, candidate),
            _signals(candidates, shares, candidate),
        )
        for candidate in np.argsort(-shares)[:MAX_HITS]
    ]
    # Entries that would give the very same reply are not rivals.
    best, *others = hits
    confidence = best.confidence + sum(hit.confidence for hit in others if "" != hit.passage == best.passage)
    if confidence >= calibration.answer_from:
        return RankingResult("answer", confidence, hits)
    worth_suggesting = sum(hit.confidence for hit in hits) >= calibration.suggest_from
    return RankingResult("suggest" if worth_suggesting else "unknown", confidence, hits)


def _best_passage(index: RankingIndex, candidates: CandidateFeatures, candidate: int) -> str:
    """Picks a candidate's passage, scoring each as a whole and by its closest sentence."""
    start = candidates.rows.starts[candidate]
    own = slice(start, start + candidates.rows.sizes[candidate])
    units = candidates.units[own]
    closeness = candidates.closeness[own]
    (passages,) = index.is_passage[units].nonzero()
    if not len(passages):
        return ""
    # The title and phrasings count as sentences of the first passage, which is where they are answered.
    scores = closeness[passages] + np.maximum.reduceat(closeness, [0, *passages[1:]])
    return index.passages[int(units[passages[scores.argmax()]])]


def _signals(candidates: CandidateFeatures, shares: Floats, candidate: int) -> dict[str, float]:
    signals = {
        "says something close to the question": candidates.features["closest_unit"],
        "is about the same topic": candidates.features["overview"],
        "has the question's key words": candidates.features["covered"],
        "stands out from other entries": shares,
    }
    return {name: round(max(0.0, min(1.0, float(each[candidate]))), 2) for name, each in signals.items()}
