"""Fitting the weights of the softmax over a question's candidates and "none of these"."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct
from scipy.optimize import minimize
from scipy.special import softmax

from calibration.bases import Base, Embed
from deskbell.knowledge.ranking.index import RankingIndex
from deskbell.knowledge.ranking.ranker import MAX_CANDIDATES, CandidateFeatures, compute_features

PENALTY = 2  # On the square of each weight, with features scaled to unit variance.


class Case(Struct, frozen=True):
    base: Base
    index: RankingIndex
    text: str
    answers: set[str]
    evidence: CandidateFeatures


def cases_of(base: Base, embed: Embed) -> Iterator[Case]:
    index = RankingIndex(base.entries)
    for text, answers in base.questions:
        yield Case(base, index, text, answers, compute_features(index, text, embed(text)))


def fit_weights(cases: Sequence[Case]) -> dict[str, float]:
    names = list(cases[0].evidence.features)
    # The last place is "none of these". Its features are all zero.
    features = np.zeros((len(cases), MAX_CANDIDATES + 1, len(names)))
    present, right = np.zeros((2, len(cases), MAX_CANDIDATES + 1), dtype=bool)
    for row, case in enumerate(cases):
        count = len(case.evidence.entries)
        features[row, :count] = np.transpose(list(case.evidence.features.values()))
        present[row, :count] = True
        right[row, :count] = [case.index.ids[entry] in case.answers for entry in case.evidence.entries]
    spread = features[present].std(axis=0)
    present[:, -1], right[:, -1] = True, ~right.any(axis=1)
    importance = np.array([case.base.weight for case in cases])

    def loss_and_slope(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances = softmax(np.where(present, features @ weights, -np.inf), axis=1)
        of_right = (chances * right).sum(axis=1, keepdims=True) + 1e-300
        error = importance[:, None] * (chances - chances * right / of_right)
        loss = PENALTY * ((weights * spread) ** 2).sum() - importance @ np.log(of_right[:, 0])
        return loss, 2 * PENALTY * weights * spread**2 + np.tensordot(error, features, 2)

    fitted = minimize(loss_and_slope, np.zeros(len(names)), jac=True, method="BFGS").x
    return dict(zip(names, fitted.round(3).tolist(), strict=True))
