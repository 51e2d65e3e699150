"""The web switch, against stand-ins for SearXNG and OpenAI's web search."""

import pytest
from litestar import Response

from tests.support.shop import checked
from tests.support.web_search import QUESTION, TIDES
from tests.support.wording import line


async def test_the_web_is_searched_only_when_switched_to_and_its_answer_is_marked(searxng, shop, visitor):
    assert checked(await shop.http.get(f"{shop.base}/widget"))["web_search"]
    await visitor.say(QUESTION)
    assert searxng["queries"] == []
    reply = await visitor.send(text=f"!! {QUESTION}", web=True)
    assert [query.strip() for query in searxng["queries"]] == [QUESTION]
    assert reply.text == line("web_answer", business="Corner Cuts", answer="High tide is at noon.")
    assert [(source["kind"], source["url"]) for source in reply.sources] == [("web", TIDES["url"])]


async def test_a_failing_search_is_admitted(searxng, visitor):
    searxng["results"] = []
    assert (await visitor.send(text=QUESTION, web=True)).says("web_unavailable")


async def test_the_switch_does_not_hide_a_request_for_a_person(searxng, visitor):
    assert (await visitor.send(text="I want to talk to a person", web=True)).status == "escalated"
    assert searxng["queries"] == []


def reasoning_search(request):
    """A model that thinks for 3,000 tokens, and cites as OpenAI's tool does."""
    if request.get("reasoning") == {"effort": "minimal"}:
        return Response({"error": {"message": "web_search cannot be used with minimal"}}, status_code=400)
    output = [{"type": "reasoning", "id": "r", "summary": []}, {"type": "web_search_call", "id": "w"}]
    if request["max_output_tokens"] <= 3000:
        return Response({"status": "incomplete", "output": output}, status_code=200)
    url = TIDES["url"]
    cited = {"type": "url_citation", "url": url, "title": "Tides", "start_index": 0, "end_index": 8}
    words = (
        f"At **noon** ([tides.example]({url}_(port)?utm_source=openai), [b]({url})), says [the port]({url})."
    )
    text = {"type": "output_text", "text": words, "annotations": [cited]}
    output.append({"type": "message", "role": "assistant", "content": [text]})
    return Response({"status": "completed", "output": output}, status_code=200)


@pytest.mark.parametrize(("effort", "sent"), [(None, None), ("minimal", {"effort": "low"})])
async def test_openais_search_tool_gives_plain_cited_answers_and_stores_nothing(
    model, configure, visitor, effort, sent
):
    configure(model_web_search="on", model_reasoning_effort=effort)
    model.reply = reasoning_search
    reply = await visitor.send(text=QUESTION, web=True)
    assert reply.text == line("web_answer", business="Corner Cuts", answer="At noon, says the port.")
    assert [source["url"] for source in reply.sources] == [TIDES["url"]]
    (request,) = model.requests
    assert (request["tools"], request["store"]) == ([{"type": "web_search"}], False)
    assert request.get("reasoning") == sent
