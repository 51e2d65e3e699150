"""The local ONNX embedding model, and the choice of the embedder for knowledge."""

import asyncio
import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from deskbell.embeddings.loader import cached_model, get_model_file
from deskbell.embeddings.schemas import Embedder, Vectors
from deskbell.infra.settings import Settings

MAX_TOKENS = 256

# Unless told before it loads, ONNX Runtime reports to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def create_onnx_session(model: str | Path | bytes) -> Any:
    """A session that uses one core: concurrency comes from running several messages at once."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options)


class LocalEmbedder:
    def __init__(self, model: str) -> None:
        # Slow to import, and many modules name this class without making one.
        from tokenizers import Tokenizer, Truncation

        self.model = model
        tokenizer = Tokenizer.from_file(get_model_file(model, "tokenizer.json"))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._session = create_onnx_session(get_model_file(model, "onnx/model_quantized.onnx"))
        self._inputs = [each.name for each in self._session.get_inputs()]
        # One turn may search for the same text more than once.
        self._embed_cached = lru_cache(maxsize=256)(self._embed_one)

    async def embed(self, texts: Sequence[str]) -> Vectors:
        """One row for each text, computed off the event loop."""
        return await asyncio.to_thread(self.embed_blocking, texts)

    def embed_blocking(self, texts: Sequence[str]) -> Vectors:
        # One at a time: quantization scales by the whole batch, so a vector would depend on the others.
        return np.stack([self._embed_cached(text) for text in texts])

    def _embed_one(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]
        mean: Vectors = tokens.mean(axis=0)
        return mean / np.linalg.norm(mean)


@cached_model
def load_local_embedder(model: str) -> LocalEmbedder:
    """Downloads the model on first use."""
    return LocalEmbedder(model)


def get_knowledge_embedder(settings: Settings) -> Embedder:
    if not settings.embedding_url:
        return load_local_embedder(settings.embedding_model)
    from deskbell.embeddings.remote import get_remote_embedder  # The SDK is slow to load.

    return get_remote_embedder(settings.embedding_url, settings.embedding_api_key, settings.embedding_model)
