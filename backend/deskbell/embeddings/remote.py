"""An embedding model on an OpenAI-compatible server."""

import asyncio
from collections.abc import Sequence
from functools import cache

import numpy as np
import openai
import structlog

from deskbell.embeddings.schemas import Vectors
from deskbell.infra import clock
from deskbell.infra.circuit_breaker import CircuitBreaker
from deskbell.infra.errors import Unavailable

MAX_TEXT_LENGTH = 2000
MAX_INPUTS = 32
"""Texts in one request. Hugging Face's Text Embeddings Inference takes no more, and Gemini 100."""
SINGLE_TIMEOUT_SECONDS = 4
BATCH_TIMEOUT_SECONDS = 60
NOT_ANSWERING = "The embedding model is not answering. Please try again shortly."

log = structlog.get_logger()


class RemoteEmbedder:
    def __init__(self, url: str, api_key: str | None, model: str) -> None:
        self.model = model
        self._breaker = CircuitBreaker()
        self._client = openai.AsyncOpenAI(base_url=url, api_key=api_key or "unused")

    async def embed(self, texts: Sequence[str]) -> Vectors:
        """Returns a unit vector for each text. Any failure is raised as Unavailable."""
        if not self._breaker.allow_call(clock.now()):
            raise Unavailable(NOT_ANSWERING)
        seconds = SINGLE_TIMEOUT_SECONDS if len(texts) == 1 else BATCH_TIMEOUT_SECONDS
        try:
            batches = []
            for first in range(0, len(texts), MAX_INPUTS):
                async with asyncio.timeout(seconds):
                    batches.append(await self._request(texts[first : first + MAX_INPUTS]))
            vectors = np.concatenate(batches)
        except Exception as error:  # The SDK does not check replies, so a broken server can cause any error.
            log.warning("embedding failed", model=self.model, error=type(error).__name__)
            self._breaker.record_failure(clock.now())
            raise Unavailable(NOT_ANSWERING) from error
        self._breaker.record_success()
        return vectors

    async def _request(self, texts: Sequence[str]) -> Vectors:
        # An empty text is refused, and not every server knows the SDK's default of base64.
        inputs = [text[:MAX_TEXT_LENGTH].strip() or "." for text in texts]
        reply = await self._client.embeddings.create(model=self.model, input=inputs, encoding_format="float")
        # Gemini leaves out an index of 0, and some servers leave out all.
        numbered = any(each.index for each in reply.data)
        by_index = {
            (each.index or 0) if numbered else place: each.embedding for place, each in enumerate(reply.data)
        }
        vectors = np.array([by_index[index] for index in range(len(texts))], dtype=np.float32)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if not (np.isfinite(lengths).all() and lengths.all()):
            raise ValueError("A vector has no direction.")
        unit: Vectors = vectors / lengths
        return unit


get_remote_embedder = cache(RemoteEmbedder)
