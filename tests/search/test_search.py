import random
from urllib.parse import urlencode

import pytest

from deskbell.contacts.schemas import ContactDetails
from deskbell.contacts.service import upsert_contact
from deskbell.database.text_search import search_ids
from tests.support.dashboard import SOON, texts
from tests.support.shop import checked


async def kinds_found(shop, search):
    found = checked(await shop.admin("GET", f"search?{urlencode({'search': search})}"))
    return {kind for kind, items in found.items() if items}


async def test_one_search_finds_every_kind_and_only_this_businesss(shop, visitor, open_shop):
    await visitor.say("Do you sell wigs?")
    await visitor.reach_confirm()
    await visitor.tap("confirm")
    checked(await shop.admin("POST", "entries", {"title": "Wigs", "body": "We fit them."}))
    checked(await shop.admin("POST", "tickets", {"title": "Order more wigs"}))
    assert await kinds_found(shop, "WIGS") == {"chats", "knowledge", "tickets"}
    assert await kinds_found(shop, "roy mi") == {"contacts", "chats", "bookings"}
    assert await kinds_found(shop, "mia wigs") == await kinds_found(shop, "do you sell any wigs") == {"chats"}
    assert await kinds_found(shop, "T-1") == {"tickets"}
    assert await kinds_found(shop, "api key") == {"audit"}
    assert await kinds_found(await open_shop(), "mia") == set()
    for nothing in ("", " ", "%", "_", "\\", "'; --", "\0", "🙂", "000000"):
        assert await kinds_found(shop, nothing) == set()
    assert (await shop.admin("GET", "search?search=" + "a" * 201)).status_code == 413


async def test_people_are_found_however_their_details_are_typed(shop):
    who = {"name": "Zoë Müller-Иванова", "email": "z.m@example.com", "phone": "+49 151 23456789"}
    checked(await shop.book((await shop.slots(str(SOON)))[0], **who))
    for search in ("zoe", "MÜLL", "иванова", "z.m@example.com", "0151 2345", "+4915123456789", "345-6789"):
        assert await kinds_found(shop, search) == {"contacts", "bookings"}, search


async def test_no_word_outlives_the_text_that_it_came_from(shop, visitor):
    await visitor.say("Do you sell wigs?")
    await visitor.reach_confirm()
    await visitor.tap("confirm", "human")
    async with shop.transaction() as tx:
        await tx.sql.execute(
            "UPDATE messages SET text = ''; UPDATE bookings SET name = 'Erased', email = NULL"
        )
    assert "chats" not in await kinds_found(shop, "wigs")
    assert "bookings" not in await kinds_found(shop, "mia")
    async with shop.transaction() as tx:
        for table in ("conversations", "contacts", "bookings", "tickets"):
            await tx.sql.execute(f"DELETE FROM {table}")
        assert await tx.sql.fetch("SELECT word FROM search_words") == []


@pytest.mark.parametrize("common", [5, 300])
async def test_the_index_agrees_with_reading_every_record(shop, monkeypatch, common):
    monkeypatch.setattr("deskbell.database.text_search._COMMON_WORD_USES", common)
    chance = random.Random(3)

    def words(most):
        return [
            "".join(chance.choices("abc", k=chance.randint(1, 4))) for _ in range(chance.randint(1, most))
        ]

    async with shop.transaction() as tx:
        names = {}
        for number in range(80):
            name = words(4)
            details = ContactDetails(" ".join(name), f"{number}@example.org")
            names[await upsert_contact(tx, details, "lead", None)] = name
        for terms in (words(3) for _ in range(100)):
            matching = [
                id_ for id_, name in names.items() if all(any(w.startswith(t) for w in name) for t in terms)
            ]
            assert sorted(await search_ids(tx, "contacts", " ".join(terms))) == sorted(matching), terms


async def test_the_audit_log_is_found_by_admins_alone(shop, owner, colleague):
    checked(await shop.admin("POST", "tickets", {"title": "Broken API"}))
    staff = await colleague(shop, "staff")
    assert texts(await owner.read("search?search=api"), "main h2") == ["Tickets", "Audit log"]
    assert texts(await staff.read("search?search=api"), "main h2") == ["Tickets"]
    assert texts(await staff.read("search?search=api&kind=audit"), "main h2") == ["Nothing found"]
    assert len((await owner.read("audit?search=ticket")).select("main .row")) == 1
    assert texts(await owner.read("audit?search=booking"), "main h2") == ["No changes match"]
