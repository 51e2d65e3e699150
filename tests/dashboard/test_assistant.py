"""The template editor's forms."""

import pytest

from tests.support.dashboard import parsed, texts
from tests.support.shop import checked

LENGTH = {
    "label": "Hair length",
    "ask": "How long is your hair?",
    "options.7.label": "Short",
    "options.2.label": "Long",
    "options.2.notice": "Please allow extra time.",
}


@pytest.fixture
def edit(owner, shop):
    async def post(path, fields=None, **query):
        was = checked(await shop.admin("GET", "template"))["revision"]
        return await owner.post(f"assistant/{path}", fields, params={"was": was} | query)

    return post


async def test_steps_are_added_moved_and_removed_and_a_flow_that_could_not_work_is_refused(owner, edit):
    parsed(await edit("new-step", LENGTH))
    parsed(await edit("new-step", kind="staff"))
    for _ in range(3):
        page = parsed(await edit("step/move", {"down": "hair-length"}))
    order = ["Service", "Who they see", "Contact details", "Time", "Hair length", "Confirmation"]
    assert texts(page, ".step h2") == order
    offered = [each["aria-label"].removeprefix("Move ") for each in page.select(".moves button")]
    assert offered == ["Who they see down", "Contact details up", "Time down", "Hair length up"]
    assert texts(await owner.read("today"), "#needs-you li") == ["2 changes to your assistant to publish"]
    refusals = {
        "must come last": await edit("step/move", {"down": "hair-length"}),
        "must come first": await edit("step/move", {"up": "staff"}),
        "must come before “Time”": await edit("step/move", {"up": "slots"}),
        "until the customer says yes": await edit("step/remove", name="confirm"),
        "from 2 to 20 buttons": await edit("new-step", LENGTH | {"options.2.label": "short"}),
        "not one of its placeholders": await edit("step", {"ask_confirm": "{price}?"}, name="confirm"),
        "line 2": await edit("yaml", {"yaml": "name: Mine\nsteps: [{kind: service}]"}),
        "Someone changed this": await edit("step/remove", name="staff", was="older"),
    }
    for reason, response in refusals.items():
        assert response.is_client_error and reason in response.text, reason
    assert texts(await owner.read("assistant"), ".step h2") == order
    await edit("step/remove", name="staff")
    assert not parsed(await edit("step/remove", name="hair-length")).select(".unpublished")


async def test_what_is_published_is_what_visitors_get(shop, owner, edit):
    parsed(await edit("new-step", LENGTH))
    parsed(await edit("step", {"ask_contact": "And your {missing}?", "phone": "on"}, name="contact"))
    parsed(await edit("wording", {"lines.1.key": "chip_book", "lines.1.text": "Book me in"}))
    parsed(await edit("questions", {"questions": "Do you do weddings?"}))
    parsed(await edit("safety", {"safety.0.phrases": "ear is bleeding", "safety.0.advice": "Press on it."}))
    written = (await owner.read("assistant/yaml")).select_one("textarea").text
    assert len(texts(parsed(await edit("yaml", {"yaml": written})), ".unpublished p")[0].split(" · ")) == 5
    parsed(await edit("publish"))

    visitor = await shop.visitor()
    assert [chip["label"] for chip in visitor.last.chips.values()] == ["Book me in", "Do you do weddings?"]
    question = await visitor.tap("service:cut")
    assert [chip["label"] for chip in question.chips.values()][:2] == ["Short", "Long"]
    reply = await visitor.say("Long")
    assert "extra time" in reply.text and "And your name, email address and phone number?" in reply.text
    assert "Press on it." in (await visitor.say("my ear is bleeding")).text
    assert "Book me in" in texts(await owner.read("assistant/wording?q=book+me"), "textarea")

    parsed(await edit("history", number=1))
    assert (await (await shop.visitor()).tap("service:cut")).step == "contact"


async def test_changing_other_settings_keeps_an_edited_template(open_shop, owner_of):
    owner = await owner_of(shop := await open_shop(template="support", services=None, hours=None))
    was = checked(await shop.admin("GET", "template"))["revision"]
    parsed(await owner.post("assistant/new-step", LENGTH, params={"was": was}))
    checked(await shop.admin("POST", "template/publish"))
    checked(await shop.admin("PATCH", "settings", {"name": "Renamed"}))
    assert checked(await shop.admin("GET", "template"))["published_version"] == 2


async def test_editing_a_step_keeps_its_notices_for_particular_services(shop, owner, edit):
    await shop.change(template="trades")
    fields = {"label": "Urgency", "ask": "How soon?", "options.1.label": "Later"}
    parsed(
        await edit("step", fields | {"options.0.key": "emergency", "options.0.label": "Now"}, name="urgency")
    )
    page = await owner.read("assistant/step?name=urgency")
    assert "How soon?" in str(page)
    assert any("main valve" in each for each in texts(page, ".hint"))
