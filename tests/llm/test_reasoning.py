"""A model's reasoning counts against the limit on its reply."""

import json

import pytest
from litestar import Response

from deskbell.llm.client import Prompt, get_llm
from deskbell.llm.schemas import LLMUnavailable
from tests.support.llm import completion

PROMPT = Prompt("answering", "Answer.", [("user", "When?")])


def reasoning_for(tokens):
    def reply(request):
        if request["max_completion_tokens"] > tokens:
            return "At noon."
        if not request.get("stream"):
            return completion({"content": ""}, "length")
        chunk = {"choices": [{"index": 0, "delta": {}, "finish_reason": "length"}]}
        return Response(f"data: {json.dumps(chunk)}\n\n", status_code=200, media_type="text/event-stream")

    return reply


@pytest.fixture(params=["fill", "write"])
def ask(request, shop, model):
    client = get_llm(shop.runtime, shop.id, None)
    return lambda: (
        client.complete_json(PROMPT, {"type": "string"})
        if request.param == "fill"
        else client.stream_text(PROMPT, len)
    )


def limits(model):
    return [each["max_completion_tokens"] for each in model.requests]


@pytest.mark.parametrize(("tokens", "asked"), [(0, [1000, 1000]), (3000, [1000, 5000, 5000])])
async def test_only_a_model_that_reasons_gets_room_for_it(model, ask, tokens, asked):
    model.reply = reasoning_for(tokens)
    assert [await ask(), await ask()] == ["At noon."] * 2
    assert limits(model) == asked


async def test_endless_reasoning_is_given_up(model, ask):
    model.reply = reasoning_for(10**6)
    for _ in range(2):
        with pytest.raises(LLMUnavailable):
            await ask()
    assert limits(model) == [1000, 5000, 5000]
