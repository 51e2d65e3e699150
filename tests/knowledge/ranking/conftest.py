from functools import cache

import pytest

from deskbell.embeddings.local import load_local_embedder
from deskbell.infra.settings import load_settings


@pytest.fixture(scope="session")
def embed():
    embedder = load_local_embedder(load_settings().embedding_model)
    return cache(lambda text: embedder.embed_blocking([text])[0])
