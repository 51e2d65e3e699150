"""The local embedding model: sentences in, unit vectors out."""

import asyncio
import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from deskbell.infra.model_loading import loaded_once
from deskbell.infra.model_loading import model_file as model_file
from deskbell.infra.settings import Settings

Vectors = NDArray[np.float32]

MAX_TOKENS = 256

# Unless told before it loads, ONNX Runtime reports to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


class Embeds(Protocol):
    model: str

    async def embed(self, texts: Sequence[str]) -> Vectors: ...


def onnx_session(model: str | Path | bytes) -> Any:
    """On one core: concurrency comes from running several messages at once."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options)


class Embedder:
    def __init__(self, model: str) -> None:
        # Slow to import, and many modules name this class without making one.
        from tokenizers import Tokenizer, Truncation

        self.model = model
        tokenizer = Tokenizer.from_file(model_file(model, "tokenizer.json"))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._session = onnx_session(model_file(model, "onnx/model_quantized.onnx"))
        self._inputs = [each.name for each in self._session.get_inputs()]
        # One turn may search for the same text more than once.
        self._recent_vector = lru_cache(maxsize=256)(self._vector)

    async def embed(self, texts: Sequence[str]) -> Vectors:
        """One row for each text, computed off the event loop."""
        return await asyncio.to_thread(self.embed_blocking, texts)

    def embed_blocking(self, texts: Sequence[str]) -> Vectors:
        # One at a time: quantization scales by the whole batch, so a vector would depend on its company.
        return np.stack([self._recent_vector(text) for text in texts])

    def _vector(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        mean: Vectors = tokens.mean(axis=0)
        return mean / np.linalg.norm(mean)


@loaded_once
def load_embedder(model: str) -> Embedder:
    """Downloads the model on first use."""
    return Embedder(model)


def knowledge_embedder(settings: Settings) -> Embeds:
    if not settings.embedding_url:
        return load_embedder(settings.embedding_model)
    from deskbell.infra.model.embedding import remote_embedder  # The SDK is slow to load.

    return remote_embedder(settings.embedding_url, settings.embedding_api_key, settings.embedding_model)
