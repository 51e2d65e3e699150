"""An OpenAI-compatible embedding server, which answers with the local model's numbers in another order."""

from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from litestar import Litestar, Request, Response, post

from deskbell.infra.errors import BadInput, Unavailable
from deskbell.knowledge.jobs import CHECK_FOR_OUTDATED_VECTORS
from deskbell.knowledge.ranking.calibration import CALIBRATION, load_calibration
from tests.copilot.support import use
from tests.support.knowledge import DOGS, PARKING
from tests.support.servers import serving


@pytest.fixture
def fitted(tmp_path):
    file = tmp_path / "fitted.json"
    file.write_bytes(msgspec.json.encode(msgspec.structs.replace(CALIBRATION, model="remote")))
    return str(file)


@pytest.fixture
async def remote(kb, runtime, configure, run_jobs):
    server = SimpleNamespace(failure=None, texts=[])

    @post("/v1/embeddings")
    async def embed(request: Request) -> Response:
        texts = (await request.json())["input"]
        server.texts += texts
        assert all(texts) and request.headers["authorization"] == "Bearer key"
        if len(texts) > 32:  # As Text Embeddings Inference does.
            return Response({"message": "batch size > maximum allowed batch size 32"}, status_code=413)
        vectors = (await runtime.embedder.embed(texts))[:, ::-1] * 3
        data = [{"index": index, "embedding": each.tolist()} for index, each in enumerate(vectors)]
        del data[0]["index"]  # As Gemini does.
        return server.failure or Response({"data": data[::-1]}, status_code=200)

    await kb.learn(PARKING, DOGS | {"error_code": "DOG-7"})
    async with serving(Litestar([embed], openapi_config=None, logging_config=None)) as address:
        configure(embedding_model="remote", embedding_url=f"{address}/v1", embedding_api_key="key")
        await kb.search("parking")
        await run_jobs()
        yield server


async def test_another_model_only_suggests_until_it_has_been_fitted(kb, visitor, remote, configure, fitted):
    found = await kb.search("Where can I park?")
    assert (found.outcome, found.hits[0].passage) == ("suggest", PARKING["body"]) and found.confidence <= 0.5
    configure(embedding_calibration=fitted)
    assert PARKING["body"] in (await visitor.say("Where can I park?")).text
    remote.texts.clear()
    await visitor.reach_confirm()
    assert not any("mia@" in text for text in remote.texts)


@pytest.mark.parametrize(
    "fault", [(401, {}), (200, {"data": []}), (200, {"data": [{"index": 0, "embedding": [0]}]})]
)
async def test_words_carry_on_while_the_server_fails_and_nothing_is_half_saved(kb, shop, remote, fault):
    remote.failure = Response(fault[1], status_code=fault[0])
    found = await kb.search("Is there parking?")
    assert (found.outcome, found.hits[0].passage) == ("suggest", PARKING["body"])
    assert (await kb.search("Do you sell vouchers?")).outcome == "unknown"
    assert (await kb.search("I get DOG-7")).outcome == "answer"
    with pytest.raises(Unavailable, match="embedding model"):
        await kb.add(title="Cards?", body="Yes.")
    assert len(await shop.items("entries")) == 2


async def test_many_texts_go_in_batches_and_come_back_in_order(runtime, remote, configure):
    texts = [f"Room {number}" for number in range(70)]
    vectors = await configure().knowledge_embedder.embed(texts)
    assert np.allclose(vectors[:, ::-1], await runtime.embedder.embed(texts), atol=1e-5)


async def test_the_copilot_saves_an_entry_without_waiting_for_the_server(shop, remote, run_jobs):
    remote.texts.clear()
    await use(shop, "save_entry", title="Cards?", body="Yes.")
    assert remote.texts == []
    await run_jobs()
    assert "Cards?" in remote.texts


async def test_the_cron_job_embeds_entries_again_after_the_model_changes(remote, configure, run_jobs):
    remote.texts.clear()
    await CHECK_FOR_OUTDATED_VECTORS.run(configure(embedding_model="newer"))
    await run_jobs()
    assert PARKING["title"] in remote.texts


def test_a_calibration_serves_only_the_model_that_it_was_fitted_for(fitted):
    for model, file in (("other", fitted), ("remote", f"{fitted}.missing")):
        with pytest.raises(BadInput, match="DESKBELL_EMBEDDING_CALIBRATION"):
            load_calibration(model, file)
