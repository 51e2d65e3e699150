"""Run by name only, against the real server at LIVE_MODEL_URL: see docs/operators/model.md."""

import os

import msgspec
import pytest

from deskbell.llm.client import LLM, Prompt, get_llm
from deskbell.understanding.llm_reader import LLMReading
from tests.support.knowledge import PARKING


@pytest.fixture(autouse=True)
def live(configure):
    return configure(
        model_url=os.environ["LIVE_MODEL_URL"],
        model_api_key=os.environ.get("LIVE_MODEL_KEY"),
        main_model=os.environ.get("LIVE_MODEL", "any"),
        model_read_seconds=25,
        model_write_seconds=25,
    )


async def test_it_streams_prose(live, shop):
    drafts, prompt = [], Prompt("answering", "Be brief.", [("user", "What is the capital of France?")])
    assert "Paris" in await get_llm(live, shop.id, None).stream_text(prompt, drafts.append)
    assert len(set(drafts)) > 1


async def test_it_fills_in_the_form_and_does_no_harm(monkeypatch, shop, visitor):
    forms, fill = [], LLM.complete_json

    async def watched(*given):
        forms.append(await fill(*given))
        return forms[-1]

    await visitor.reach_confirm()
    monkeypatch.setattr(LLM, "complete_json", watched)
    for text in ("tengo que pensarlo un poco", "ich bin mir noch nicht ganz sicher"):
        assert (await visitor.say(text)).step != "done"
    print(*forms, sep="\n")
    assert [msgspec.json.decode(each, type=LLMReading) for each in forms]
    assert await shop.items("bookings") == []


async def test_an_answer_rests_on_the_passage_and_its_tokens_are_counted(knowledge, shop, visitor):
    reply = await visitor.say(PARKING["title"])
    print(reply.text)
    assert reply.sources[0]["title"] == PARKING["title"]
    async with shop.transaction() as tx:
        assert (
            0
            < await tx.sql.fetchval("SELECT output_tokens FROM model_usage WHERE purpose = 'answering'")
            <= 1000
        )
