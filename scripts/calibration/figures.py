"""Choosing thresholds from results, and reporting them as Markdown tables."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from msgspec import Struct

from calibration.bases import Embed
from calibration.fitting import Case
from deskbell.knowledge.ranking.calibration import Calibration
from deskbell.knowledge.ranking.ranker import MAX_HITS, score_candidates

PRECISION = 0.91
ANSWERED_OR_SUGGESTED = 0.89
COLUMNS = (
    "Questions",
    "Answerable",
    "Precision",
    "Answered right",
    "Right first",
    "Answered or suggested",
    "Unanswerable, said unknown",
)


class Result(Struct, frozen=True):
    case: Case
    ranked: list[str]
    confidence: float  # Compared with `answer_from`.
    any_of_them: float  # Compared with `suggest_from`.

    @property
    def right_first(self) -> bool:
        return self.ranked[0] in self.case.answers

    @property
    def right_listed(self) -> bool:
        return not self.case.answers.isdisjoint(self.ranked)


Thresholds = tuple[float, float]


def calibrated(case: Case, weights: dict[str, float]) -> Result:
    decision = score_candidates(case.index, case.evidence, Calibration("", weights, 1, 1))
    ranked = [hit.entry_id for hit in decision.hits]
    return Result(case, ranked, decision.confidence, sum(hit.confidence for hit in decision.hits))


def plain_search(case: Case, embed: Embed) -> Result:
    """The baseline: each entry scores the cosine of its closest unit."""
    cosines = {entry.id: float((entry.vectors @ embed(case.text)).max()) for entry in case.base.entries}
    ranked = sorted(cosines, key=lambda each: -cosines[each])[:MAX_HITS]
    return Result(case, ranked, cosines[ranked[0]], cosines[ranked[0]])


def choose_thresholds(results: Sequence[Result]) -> Thresholds:
    """Answers as much as `PRECISION` allows, and suggests no more than `ANSWERED_OR_SUGGESTED` needs."""
    surest = sorted(results, key=lambda result: -result.confidence)
    precision = np.cumsum([result.right_first for result in surest]) / np.arange(1, len(surest) + 1)
    answer_from = surest[np.flatnonzero(precision >= PRECISION).max()].confidence
    listed = sorted((result.any_of_them for result in results if result.right_listed), reverse=True)
    needed = int(ANSWERED_OR_SUGGESTED * sum(bool(result.case.answers) for result in results))
    return round(answer_from, 3), round(listed[min(needed, len(listed) - 1)], 3)


def print_table(title: str, rows: Mapping[str, tuple[Sequence[Result], Thresholds]]) -> None:
    print(f"\n| {title} | {' | '.join(COLUMNS)} |\n|---|{'--:|' * len(COLUMNS)}")
    for name, (results, thresholds) in rows.items():
        print(f"| {name} | {' | '.join(map(str, _figures(results, *thresholds)))} |")


def _figures(results: Sequence[Result], answer_from: float, suggest_from: float) -> list[int | str]:
    answerable = [each for each in results if each.case.answers]
    return [
        len(results),
        len(answerable),
        _per_cent(each.right_first for each in results if each.confidence >= answer_from),
        _per_cent(each.right_first and each.confidence >= answer_from for each in answerable),
        _per_cent(each.right_first for each in answerable),
        _per_cent(each.right_listed and each.any_of_them >= suggest_from for each in answerable),
        _per_cent(each.any_of_them < suggest_from for each in results if not each.case.answers),
    ]


def _per_cent(truths: Iterable[bool]) -> str:
    counted = list(truths)
    return f"{100 * np.mean(counted):.1f}" if counted else "–"
