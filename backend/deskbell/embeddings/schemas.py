"""The vector type, and the protocol that every embedder follows."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class Embedder(Protocol):
    model: str

    async def embed(self, texts: Sequence[str]) -> Vectors: ...
