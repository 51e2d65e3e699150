import pytest

from deskbell.conversations.saved_replies import fill_placeholders
from tests.support.dashboard import texts
from tests.support.shop import checked

GREETING = {"title": "Greeting", "text": "Hi {first_name}, this is {my_name} at {business}."}


@pytest.mark.parametrize(
    ("text", "name", "filled"),
    [
        ("Hi {name}, welcome", "Mia", "Hi Mia, welcome"),
        ("Hi {name}, welcome", "", "Hi, welcome"),
        ("Thanks, {name}!", "", "Thanks!"),
        ("{name}, it is ready", "", "it is ready"),
        ('Send {"id": 7} to {name}', r"{business} \1", r'Send {"id": 7} to {business} \1'),
    ],
)
def test_placeholders_are_filled_once_and_leave_no_gap(text, name, filled):
    assert fill_placeholders(text, {"name": name, "business": "Corner Cuts"}) == filled


async def test_the_team_shares_replies_and_each_gets_them_filled_in(shop, visitor, owner, colleague):
    ben = await colleague(shop, "staff")
    await ben.post("/dashboard/account/name", {"name": "Ben"})
    await ben.post("inbox/saved-replies", GREETING)
    await visitor.reach_slots()

    async def offered(person):
        return [
            each["value"] for each in (await person.read(f"inbox/{visitor.id}")).select("#saved-replies .row")
        ]

    assert await offered(ben) == ["Hi Mia, this is Ben at Corner Cuts."]
    assert await offered(owner) == ["Hi Mia, this is Corner Cuts at Corner Cuts."]
    (filled,) = await shop.items(f"conversations/{visitor.id}/saved-replies?staff_name=Jo")
    assert filled["text"] == "Hi Mia, this is Jo at Corner Cuts."

    path = f"saved-replies/{filled['id']}"
    revision = (await ben.read("inbox/saved-replies")).select_one("[name=revision]")["value"]
    checked(await shop.admin("PUT", path, {"title": "Hello", "text": "Hello"}))
    assert (await ben.post(f"inbox/{path}", GREETING | {"revision": revision})).status_code == 409
    assert texts(await ben.read("inbox/saved-replies"), "#replies strong") == ["Hello"]
    assert [(await shop.admin("DELETE", path)).status_code for _ in range(2)] == [204, 404]
    assert await offered(ben) == []


async def test_a_bad_reply_is_refused_with_its_cause(shop, monkeypatch):
    monkeypatch.setattr("deskbell.conversations.saved_replies.MAX_SAVED_REPLIES", 1)
    saved = checked(await shop.admin("POST", "saved-replies", GREETING))
    for change, cause in [
        ({"title": " "}, "needs a title"),
        ({"text": "\n"}, "is empty"),
        ({"text": "x" * 10_001}, "at most 10,000"),
        ({"text": "Hi {nmae}"}, "{nmae} is not a placeholder"),
        ({"title": "GREETING"}, "already a saved reply"),
        ({"title": "Another"}, "at most 1 saved"),
    ]:
        assert cause in (await shop.admin("POST", "saved-replies", GREETING | change)).json()["detail"]
    assert checked(await shop.admin("PUT", f"saved-replies/{saved['id']}", GREETING)) == saved
    assert await shop.items("saved-replies") == [saved]
