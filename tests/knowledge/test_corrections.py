import pytest

from tests.support.knowledge import DOGS, PARKING
from tests.support.shop import checked

QUESTION = "is there somewhere to park my van"
VANS = {"title": "Large vehicles", "body": "Use the loading bay on Mill Lane."}


async def ask(shop, question=QUESTION, **rating):
    """Returns the visitor, and the path of the answer in the owner API."""
    visitor = await shop.visitor()
    reply = await visitor.say(question)
    assert reply.sources, reply.text
    if rating:
        await rate(visitor, **rating)
    return visitor, f"answers/{visitor.id}/{visitor.last.last_id}"


async def rate(visitor, **rating):
    response = await visitor.request("PUT", f"/messages/{visitor.last.last_id}/feedback", json=rating)
    assert response.is_success


async def next_answer(shop):
    return (await (await shop.visitor()).say(QUESTION)).text


async def test_an_answer_rated_down_is_listed_until_dismissed_and_returns_with_a_new_comment(knowledge, shop):
    await ask(shop, rating="up")
    visitor, path = await ask(shop, rating="down", comment="It's too tall")
    (listed,) = await shop.items("answers/rated-down")
    assert (listed["question"], listed["comment"]) == (QUESTION, "It's too tall")
    assert PARKING["body"] in listed["text"]
    assert [source["title"] for source in listed["sources"]] == [PARKING["title"]]

    assert (await shop.admin("POST", f"{path}/dismiss")).status_code == 204
    await rate(visitor, rating="down")
    assert await shop.items("answers/rated-down") == []
    await rate(visitor, rating="down", comment="And too long")
    assert len(await shop.items("answers/rated-down")) == 1


@pytest.mark.parametrize("way", ["edit", "pick", "write"])
async def test_a_corrected_question_gets_the_right_answer(knowledge, shop, way):
    _, path = await ask(shop, rating="down")
    correction = VANS
    if way == "edit":
        (used,) = checked(await shop.admin("GET", path))["sources"]
        correction = {"entry_id": used["id"], "body": VANS["body"]}
    elif way == "pick":
        correction = {"entry_id": str((await knowledge.add(**VANS)).id)}
    assert checked(await shop.admin("POST", f"{path}/correct", correction))["is_answered"]
    assert VANS["body"] in await next_answer(shop)
    assert await shop.items("answers/rated-down") == []


async def test_a_second_correction_takes_the_question_from_the_first_entry(knowledge, shop):
    _, path = await ask(shop)
    first = checked(await shop.admin("POST", f"{path}/correct", {"title": "Vans", "body": "No."}))["entry"]
    second = checked(await shop.admin("POST", f"{path}/correct", VANS))["entry"]
    assert checked(await shop.admin("GET", f"entries/{first['id']}"))["content"]["questions"] == []
    again = checked(await shop.admin("POST", f"{path}/correct", {"entry_id": second["id"]}))["entry"]
    assert (again["version"], again["content"]["questions"]) == (1, [QUESTION])


async def test_a_correction_that_cannot_work_changes_nothing(knowledge, shop, open_shop):
    visitor, path = await ask(shop, rating="down")
    hidden, dogs = await knowledge.add(**VANS, audience="internal"), await knowledge.add(**DOGS)
    for correction, status in [
        ({"title": "Vans"}, 422),
        ({"entry_id": str(dogs.id), "body": " "}, 422),
        ({"entry_id": str(hidden.id)}, 409),
        ({"entry_id": str(dogs.id), "version": 7}, 409),
    ]:
        assert (await shop.admin("POST", f"{path}/correct", correction)).status_code == status, correction
    for number in (1, 10**30):
        assert (await shop.admin("POST", f"answers/{visitor.id}/{number}/dismiss")).status_code == 404
    assert (await (await open_shop()).admin("POST", f"{path}/correct", VANS)).status_code == 404
    assert len(await shop.items("answers/rated-down")) == 1


async def test_an_entry_written_twice_is_one_entry(knowledge, shop):
    _, path = await ask(shop)
    first, second = [checked(await shop.admin("POST", f"{path}/correct", VANS))["entry"] for _ in range(2)]
    assert (second["id"], second["version"]) == (first["id"], 1)
    assert (await shop.admin("POST", f"{path}/correct", VANS | {"body": "No."})).status_code == 409


async def test_the_visitors_words_are_not_published_unasked(knowledge, shop):
    _, path = await ask(shop)
    assert (await shop.admin("POST", f"{path}/correct", {"body": VANS["body"]})).status_code == 422


async def test_entries_that_are_no_rivals_keep_the_question(knowledge, shop):
    _, path = await ask(shop)
    right = await knowledge.add(**VANS, product="north")
    others = [
        await knowledge.add(**VANS, questions=[QUESTION], **fields)
        for fields in ({"audience": "internal"}, {"product": "south"})
    ]
    checked(await shop.admin("POST", f"{path}/correct", {"entry_id": str(right.id)}))
    assert [checked(await shop.admin("GET", f"entries/{each.id}"))["version"] for each in others] == [1, 1]


async def test_a_picked_entry_keeps_the_question_but_still_follows_its_source(knowledge, shop):
    _, path = await ask(shop)
    (used,) = checked(await shop.admin("GET", path))["sources"]
    checked(await shop.admin("POST", f"{path}/correct", {"entry_id": used["id"]}))
    for rows, status in [([PARKING, DOGS], "published"), ([DOGS], "unpublished")]:
        await knowledge.learn(*rows)
        content = checked(await shop.admin("GET", f"entries/{used['id']}"))["content"]
        assert (content["status"], content["questions"]) == (status, [QUESTION])


async def test_an_entry_with_no_room_for_the_question_says_so(knowledge, shop, monkeypatch):
    monkeypatch.setattr("deskbell.knowledge.corrections.MAX_PHRASINGS", 1)
    _, path = await ask(shop)
    full = await knowledge.add(**VANS, questions=["lorries?"])
    assert "ways of asking" in (await shop.admin("POST", f"{path}/correct", {"entry_id": str(full.id)})).text
