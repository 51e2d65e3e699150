"""The ranking weights and thresholds. scripts/fit_calibration.py writes them."""

from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from deskbell.infra.errors import BadInput
from deskbell.infra.settings import LOCAL_EMBEDDING_MODEL
from deskbell.knowledge.ranking.index import Floats

CALIBRATION_FILE = Path(__file__).with_suffix(".json")


class Calibration(msgspec.Struct, frozen=True):
    source: str
    weights: dict[str, float]
    answer_from: float  # The least probability of the best entry.
    suggest_from: float  # The least total probability of the best three.
    model: str = LOCAL_EMBEDDING_MODEL

    def probabilities(self, features: dict[str, Floats]) -> Floats:
        """A softmax over the candidates and "none of these", which scores 0 and takes what is left."""
        scores = np.array([self.weights[name] for name in features]) @ np.array(list(features.values()))
        odds: Floats = np.exp(scores)
        return odds / (1 + float(odds.sum()))


CALIBRATION = msgspec.json.decode(CALIBRATION_FILE.read_bytes(), type=Calibration)


@cache
def load_calibration(model: str, file: str | None) -> Calibration | None:
    """Loads a model's calibration, or None if it has not been fitted: its scores would mean nothing."""
    if not file:
        return CALIBRATION if model == CALIBRATION.model else None
    try:
        fitted = msgspec.json.decode(Path(file).read_bytes(), type=Calibration)
    except (OSError, msgspec.DecodeError) as error:
        raise BadInput(f"DESKBELL_EMBEDDING_CALIBRATION cannot be read: {error}") from None
    if fitted.model != model or fitted.weights.keys() != CALIBRATION.weights.keys():
        raise BadInput(
            f"DESKBELL_EMBEDDING_CALIBRATION was not fitted for {model} by this version. Fit it again."
        )
    return fitted
