"""What words mean when no set phrase matches: their embedding, compared with example phrasings."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

import numpy as np
from cachetools import LRUCache
from platformdirs import user_cache_path

from deskbell.infra.embeddings import Embedder, Vectors
from deskbell.infra.settings import load_settings
from deskbell.understanding.reading import Candidate
from deskbell.understanding.vocabulary import english

MAX_CHARACTERS = 300
"""Of a message. The model reads sentences, and its time grows faster than their length."""

_SHARPNESS = 2.0
_SMOOTHING = 0.1
_PLAINLY_NO_NAME = 0.7
_NEED_FITS = 0.5
_NEED_FITS_WHEN_ASKED = 0.38
_GRAVE_FITS = 0.65
_GRAVE_WORD_FITS = 0.9
_MOST_PARTS = 4
_NEED_TIE = 0.04
_REMEMBERED_PHRASINGS = 20_000


class Examples:
    """Kernel ridge regression over labelled phrasings: near ones vote, and far from all, none wins."""

    def __init__(self, name: str, embedder: Embedder) -> None:
        labelled = [(label, line) for label, lines in english(name).items() for line in _phrasings(lines)]
        self._labels = list(english(name))
        self._vectors = _stored_vectors([text for _, text in labelled], embedder)
        wanted = np.array(
            [[label == each for each in self._labels] for label, _ in labelled], dtype=np.float32
        )
        nearness = self._nearness(self._vectors) + _SMOOTHING * np.eye(len(labelled), dtype=np.float32)
        self._weights = np.linalg.solve(nearness, wanted)

    def _nearness(self, vectors: Vectors) -> Vectors:
        nearness: Vectors = np.exp(_SHARPNESS * (vectors @ self._vectors.T - 1))
        return nearness

    def label(self, vector: Vectors) -> tuple[str, float]:
        """The likeliest label, and a score from about 0 to 1."""
        scores = self._nearness(vector) @ self._weights
        return self._labels[int(scores.argmax())], float(scores.max())


def _phrasings(lines: str) -> list[str]:
    return [each.strip() for line in lines.splitlines() for each in line.split("|")]


def _stored_vectors(texts: Sequence[str], embedder: Embedder) -> Vectors:
    digest = hashlib.sha256("\n".join([embedder.model, *texts]).encode()).hexdigest()[:32]
    path = user_cache_path("deskbell").joinpath(load_settings().cache_dir or "", f"phrasings-{digest}.npy")
    with suppress(OSError, ValueError, EOFError):
        stored: Vectors = np.load(path)
        return stored
    vectors = embedder.embed_blocking(texts)
    # A cache that cannot be written only costs time at the next start.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}.npy")
        np.save(draft, vectors)
        draft.replace(path)
    return vectors


class Meanings:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._intents = Examples("intent_examples", embedder)
        self._names = Examples("name_examples", embedder)
        self._remarks = Examples("remark_examples", embedder)
        self._purposes = Examples("purpose_examples", embedder)
        self._phrasings = LRUCache[str, Vectors](_REMEMBERED_PHRASINGS)

    async def _vector(self, text: str) -> Vectors:
        vector: Vectors = (await self._embedder.embed([text[:MAX_CHARACTERS]]))[0]
        return vector

    async def intent(self, text: str) -> tuple[str, float]:
        return self._intents.label(await self._vector(text))

    async def purpose(self, text: str) -> tuple[str, float]:
        return self._purposes.label(await self._vector(text))

    async def is_name(self, text: str, asked: bool) -> bool:
        """A rare name is far from every example, so an answer has the benefit of the doubt."""
        label, score = self._names.label(await self._vector(text))
        return label == "name" or (asked and score < _PLAINLY_NO_NAME)

    async def harmlessness(self, remark: str) -> float:
        label, score = self._remarks.label(await self._vector(remark))
        return score if label == "harmless" else 0

    async def closest(
        self, text: str, candidates: Sequence[Candidate], asked: bool, parts: Sequence[str] = ()
    ) -> tuple[str, ...]:
        """Those whose names or needs fit best; several if it is close. An answer may fit more loosely.

        Chatter blurs the whole text, so one of its `parts` that fits well counts too.
        """
        fits: dict[str, float] = {}
        for wording in dict.fromkeys((text, *parts[:_MOST_PARTS])):
            vector = await self._vector(wording)
            for each in candidates:
                fit = await self._fit(vector, (*each.names, *each.needs))
                if wording == text or fit >= _NEED_FITS:
                    fits[each.key] = max(fit, fits.get(each.key, 0))
        best = max(fits.values(), default=0)
        if best < (_NEED_FITS_WHEN_ASKED if asked else _NEED_FITS):
            return ()
        # "Dripping" is close to "gushing" in its subject, which says nothing of how bad it is.
        beyond_doubt = _GRAVE_FITS if len(text.split()) > 2 else _GRAVE_WORD_FITS
        if best < beyond_doubt and any(each.grave and fits[each.key] == best for each in candidates):
            return ()
        return tuple(
            sorted((key for key in fits if fits[key] > best - _NEED_TIE), key=lambda key: -fits[key])
        )

    async def _fit(self, vector: Vectors, texts: Sequence[str]) -> float:
        known = {text: self._phrasings[text] for text in texts if text in self._phrasings}
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, await self._embedder.embed(new), strict=True))
            self._phrasings.update(known)
        return max(float(each @ vector) for each in known.values())


@cache
def meanings(embedder: Embedder) -> Meanings:
    return Meanings(embedder)
