"""Scores candidate entries by their features, and decides whether to answer, suggest or admit not knowing."""

from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from deskbell.embeddings.schemas import Vectors
from deskbell.knowledge.ranking.calibration import CALIBRATION, Calibration
from deskbell.knowledge.ranking.index import Floats, Ints, RaggedRows, RankingIndex
from deskbell.knowledge.ranking.words import has_negation, stems

# About as much as the embedding model reads.
MAX_QUESTION_CHARS = 1000
MAX_CANDIDATES = 12
MAX_NEIGHBOURS = 16
# How much shared words count, beside meaning, when two texts are compared.
KEYWORD_WEIGHT = 0.2
# A unit 0.07 less close than another has about half its say in describing the match.
SHARPNESS = 10

RankingOutcome = Literal["answer", "suggest", "unknown"]

MAX_HITS = 3
# A validated entry goes ahead of one that is up to this many times as likely.
VALIDATED_ODDS = 1.5
# The most confidence without a calibration. A case then asks before it acts.
MAX_UNCALIBRATED_CONFIDENCE = 0.5
MIN_KEYWORD_COVERAGE = 0.3


class CandidateFeatures(Struct, frozen=True):
    entries: Ints  # The candidates.
    features: dict[str, Floats]  # One value for each candidate.
    units: Ints  # All of the candidates' units,
    rows: RaggedRows  # whose they are,
    closeness: Floats  # and how close each is to the question.


def compute_features(index: RankingIndex, question: str, vector: Vectors) -> CandidateFeatures:
    question = question[:MAX_QUESTION_CHARS]
    asked, meaning = stems(question), index.vectors.whiten(vector)
    terms = index.keywords.query_terms(asked)
    section = index.vectors.match_entries(meaning)
    bm25, covered = index.keywords.match_entries(terms)
    entries = _top_indices(section + bm25 / 2, MAX_CANDIDATES)

    units, sizes = index.units.select(entries)
    rows = RaggedRows(sizes)
    owners = rows.owners()
    by_meaning, by_words = index.vectors.match_units(meaning, units), index.keywords.match_units(terms, units)
    closeness = _blend(by_meaning, by_words)
    # How much each unit speaks for its entry.
    say = np.exp(SHARPNESS * closeness)
    say /= rows.row_sum(say)[owners]
    in_body = index.is_body[units]
    depth = in_body * _capped_log(np.arange(len(units)) - rows.starts[owners], most=50)

    near = _top_indices(closeness, MAX_NEIGHBOURS)
    alike = _blend(index.vectors.compare_units(units[near]), index.keywords.compare_units(units[near]))
    alike, target = alike.clip(min=0), closeness[near].clip(min=0)
    # An entry is likely when the question cannot be rebuilt without its units. Squaring favours the closest.
    vote = np.bincount(owners[near], _ridge(alike**2, target**2, 0.2), len(entries))
    explained = np.bincount(owners[near], _positive_ridge(alike, target, 0.5) * target, len(entries))

    best, covered, each = rows.row_max(by_meaning), covered[entries], np.ones(len(entries))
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
        "covered_in_body": covered * rows.row_sum(say * in_body),
        "vote": vote,
        "vote_if_covered": vote * covered,
        "explained": explained,
        "depth": rows.row_sum(say * depth),
        "entry_size": _capped_log(sizes, most=100),
        "negation_differs": rows.row_sum(say * (index.is_negative[units] != has_negation(question))),
        # The rest are the same for every candidate: they weigh only against "none of these".
        "explained_by_all": each * (_ridge(alike, target, 1) @ target),
        "farthest_neighbour": each * target[-1],
        "question_words": each * _capped_log(len(asked), most=30),
        "question_key_words": each * _capped_log(len(terms.keys) + terms.unknown_keys, most=30),
        "base_size": each * _capped_log(len(index.ids), most=100),
        "constant": each,
    }
    return CandidateFeatures(entries, features, units, rows, closeness)


def _top_indices(scores: Floats, count: int) -> Ints:
    return np.argsort(-scores)[:count]


def _blend(by_meaning: Floats, by_words: Floats) -> Floats:
    return (1 - KEYWORD_WEIGHT) * by_meaning + KEYWORD_WEIGHT * by_words


def _capped_log(count: Ints | int, most: int) -> Floats:
    """Level beyond the `most` that the calibration has seen, so that a weight is never extrapolated."""
    levelled: Floats = np.log1p(np.minimum(count, most))
    return levelled


def _ridge(alike: Floats, target: Floats, damping: float) -> Floats:
    """The mix of units that best rebuilds the question. Units that say the same share one part in it."""
    return np.linalg.solve(alike + damping * np.eye(len(target)), target)


def _positive_ridge(alike: Floats, target: Floats, damping: float) -> Floats:
    """Close to the best mix in which no unit is subtracted."""
    mix: Floats = np.ones(len(target))
    for _ in range(3):
        kept = mix > 0
        mix = _ridge(alike * np.outer(kept, kept), target * kept, damping)
    return mix.clip(min=0)


class RankedEntry(Struct, frozen=True):
    entry_id: str
    confidence: float  # The chance that this entry answers the question.
    passage: str  # Empty when the entry has no body.
    signals: dict[str, float]  # For the owner: a readable name, and a strength from 0 to 1.


class RankingResult(Struct, frozen=True):
    outcome: RankingOutcome
    confidence: float
    hits: list[RankedEntry]  # Best first, whatever the outcome.


def rank_entries(
    index: RankingIndex, question: str, vector: Vectors | None, calibration: Calibration | None = CALIBRATION
) -> RankingResult:
    """With no calibration or no vector it suggests at most, as nothing says how sure it could be."""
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
    bm25, covered = index.keywords.match_entries(
        index.keywords.query_terms(stems(question[:MAX_QUESTION_CHARS]))
    )
    hits = []
    for entry in np.argsort(-bm25)[:MAX_HITS]:
        units, _ = index.units.select([entry])
        passage = next((index.passages[unit] for unit in units if index.is_passage[unit]), "")
        share = float(covered[entry])
        hits.append(
            RankedEntry(
                index.ids[entry],
                share * MAX_UNCALIBRATED_CONFIDENCE,
                passage,
                {"has the question's key words": share},
            )
        )
    return RankingResult(
        "suggest" if covered.max() >= MIN_KEYWORD_COVERAGE else "unknown", hits[0].confidence, hits
    )


def score_candidates(
    index: RankingIndex, evidence: CandidateFeatures, calibration: Calibration
) -> RankingResult:
    chances = calibration.probabilities(evidence.features)
    favoured = chances * np.where(index.is_validated[evidence.entries], VALIDATED_ODDS, 1)
    # Validation moves chance between entries. It makes no answer likelier than "none of these".
    shares = favoured / favoured.sum()
    hits = [
        RankedEntry(
            index.ids[evidence.entries[candidate]],
            float(shares[candidate] * chances.sum()),
            _best_passage(index, evidence, candidate),
            _signals(evidence, shares, candidate),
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


def _best_passage(index: RankingIndex, evidence: CandidateFeatures, candidate: int) -> str:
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


def _signals(evidence: CandidateFeatures, shares: Floats, candidate: int) -> dict[str, float]:
    signals = {
        "says something close to the question": evidence.features["closest_unit"],
        "is about the same topic": evidence.features["overview"],
        "has the question's key words": evidence.features["covered"],
        "stands out from other entries": shares,
    }
    return {name: round(max(0.0, min(1.0, float(each[candidate]))), 2) for name, each in signals.items()}
