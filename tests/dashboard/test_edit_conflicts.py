"""A form that shows a record as it was saves nothing over a colleague's change."""

from uuid import UUID

import pytest

from tests.support.forms import open_form, refusal
from tests.support.shop import checked


async def contact(shop):
    await (await shop.visitor()).reach_slots()
    return f"contacts/{(await shop.items('contacts'))[0]['id']}", None


async def milestone(shop):
    made = checked(await shop.admin("POST", "milestones", {"name": "Spring"}))
    return "tickets/milestones", made["id"]


async def webhook(shop):
    body = {"url": "https://hooks.invalid/a", "events": ["contact.created"]}
    return f"webhooks/{UUID(checked(await shop.admin('POST', 'webhooks', body))['id'])}", None


@pytest.mark.parametrize(
    ("record", "theirs", "mine"),
    [
        (contact, {"phone": "+49 151 23456789"}, {"name": "Mia Roy-Lee"}),
        (milestone, {"ends_on": "2031-04-30"}, {"name": "Early spring"}),
        (webhook, {"url": "https://hooks.invalid/b"}, {"events": "contact.updated"}),
        ("appearance", {"color": "#123456"}, {"greeting": "Moin"}),
        ("install", {"sites": "shop.example.com"}, {"hosted_page": None}),
    ],
)
async def test_an_edit_of_an_old_revision_is_refused_and_works_once_loaded_again(owner, record, theirs, mine):
    path, action = (record, None) if isinstance(record, str) else await record(owner.shop)
    stale, colleagues = await open_form(owner, path, action), await open_form(owner, path, action)
    assert (await colleagues(theirs)).status_code == 200
    assert "Someone changed this" in refusal(await stale(mine), 409)
    saved = await (await open_form(owner, path, action))(mine)
    assert saved.status_code == 200 and all(value in saved.text for value in theirs.values())
