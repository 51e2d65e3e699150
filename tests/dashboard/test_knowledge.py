from uuid import UUID

import pytest
from litestar import Litestar, Response, get

from deskbell.knowledge.queries import get_entry, record_unanswered
from tests.support.dashboard import parsed, texts
from tests.support.servers import serving

PARKING = {"title": "Where can I park?", "body": "Behind the shop."}
NO_ENTRIES = "Teach your assistant"


def filled_in(form):
    """What a browser would send if nothing were touched."""
    fields = {each["name"]: each["value"] for each in form.select("input")}
    fields |= {each["name"]: each.text for each in form.select("textarea")}
    for choice in form.select("select"):
        fields[choice["name"]] = (choice.select_one("[selected]") or choice.option)["value"]
    return fields


async def submit(owner, form, **changes):
    return await owner.post(form["action"], filled_in(form) | changes)


async def editor(owner, path):
    return (await owner.read(path)).select_one("form[data-warns-unsaved]")


async def write(owner, **fields):
    """Returns the new entry's address."""
    page = parsed(await submit(owner, await editor(owner, "knowledge/new"), **fields))
    return page.select_one("#entries a")["href"]


async def stored(owner, address):
    async with owner.shop.transaction() as tx:
        return await get_entry(tx, UUID(address.rpartition("/")[2]))


async def titles(owner, query=""):
    return texts(await owner.read(f"knowledge?{query}"), "#entries strong")


async def test_saving_an_untouched_form_changes_nothing_and_an_emptied_field_is_emptied(owner):
    details = {"questions": "Car park?\r\n\r\nParking?", "cause": "A & B", "effective_on": "2031-05-01"}
    address = await write(owner, **PARKING, **details, audience="internal", status="draft", kind="glossary")
    before = await stored(owner, address)
    assert before.content.questions == ("Car park?", "Parking?")

    await submit(owner, await editor(owner, address))
    assert await stored(owner, address) == before

    await submit(owner, await editor(owner, address), **dict.fromkeys(details, ""))
    assert (await stored(owner, address)).content.differing_fields(before.content) == set(details)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"title": "  "}, "Please fill in “Question or title”."),
        ({"body": "語" * 100_001}, "“Answer” can have at most 100,000 characters."),
        ({"questions": "a\n" * 1001}, "“Other ways of asking” can have at most 1,000 lines."),
        ({"reviewed_on": "soon"}, "“Last reviewed”"),
        ({"status": ""}, "“Status”"),
    ],
)
async def test_a_refused_entry_names_the_field_as_the_form_does(owner, fields, reason):
    response = await submit(owner, await editor(owner, "knowledge/new"), **PARKING | fields)
    assert (response.status_code, reason in response.text) == (422, True)
    assert NO_ENTRIES in (await owner.read("knowledge")).text


async def test_a_form_that_has_fallen_behind_overwrites_nothing(owner):
    address = await write(owner, **PARKING)
    form = await editor(owner, address)
    await submit(owner, form, body="On the street.")
    assert (await submit(owner, form, body="Nowhere.")).status_code == 409
    assert (await stored(owner, address)).content.body == "On the street."


async def test_history_names_who_changed_what_and_goes_back(shop, owner):
    address = await write(owner, **PARKING)
    await submit(owner, await editor(owner, address), body="On the street.")
    history = await owner.read(f"{address}/versions")
    assert f"Edited · {shop.owner_email} · Today at" in texts(history, ".card .muted")[0]
    assert texts(history, "dt:has(.badge)") == ["Answer Changed"]

    await submit(owner, history.select_one("main form"))
    assert (await stored(owner, address)).content.body == PARKING["body"]
    assert NO_ENTRIES in (await owner.post(f"{address}/delete")).text


async def test_the_list_is_searched_and_filtered_and_a_review_clears_the_stale_flag(owner):
    old = await write(owner, **PARKING, reviewed_on="2020-01-01")
    await write(owner, title="Do you take cards?", status="draft")
    await write(owner, title="Alarm code", audience="internal", kind="operations")
    assert await titles(owner, "search=parking&show=&kind=") == [PARKING["title"]]
    assert await titles(owner, "show=draft") == ["Do you take cards?"]
    assert await titles(owner, "show=internal") == await titles(owner, "kind=operations") == ["Alarm code"]
    assert await titles(owner, "show=stale") == [PARKING["title"]]

    await owner.post(f"{old}/review")
    assert await titles(owner, "show=stale") == []


async def test_a_file_becomes_drafts_to_publish_and_a_bad_one_says_why(owner, run_jobs):
    for name, content in {"faq.csv": b"title,body\nDo you take cards?,Yes.\n", "scan.pdf": b"no"}.items():
        page = parsed(await owner.post("knowledge/imports/file", files={"file": (name, content)}))
    assert len(page.select("progress")) == 2
    await run_jobs()
    page = await owner.read("knowledge/imports")
    assert "scan.pdf" in texts(page, ".callout.bad")[0]
    assert await titles(owner, "show=draft") == ["Do you take cards?"]

    await submit(owner, page.select_one("form[action$=publish]"))
    assert await titles(owner, "show=published") == ["Do you take cards?"]
    await submit(owner, page.select("form[action$=remove]")[1], entries="delete")
    assert await titles(owner) == []


async def test_an_upload_with_no_file_is_refused(owner):
    for files in (None, {"other": ("a.csv", b"a")}, {"file": (None, "text")}):
        assert (await owner.post("knowledge/imports/file", files=files)).status_code == 422


async def test_a_website_is_read_and_its_schedule_can_be_changed(owner, configure, run_jobs):
    @get("/")
    async def home() -> Response[str]:
        text = "There are six spaces behind the shop, and you can park in them for free during your visit. "
        page = f"<title>Parking</title><body><main><h1>Parking</h1><p>{text * 3}</p></main>"
        return Response(page, media_type="text/html")

    configure(allowed_networks="127.0.0.1/32")
    async with serving(Litestar([home], openapi_config=None, logging_config=None)) as site:
        form = (await owner.read("knowledge/imports")).select_one("#website form")
        await submit(owner, form, address=site, status="published")
        await run_jobs()
    page = await owner.read("knowledge/imports")
    assert texts(page, ".callout") == []
    assert await titles(owner, "show=published") == ["Parking"]
    assert "Checked every week" in page.text
    page = parsed(await submit(owner, page.select_one("form[action$=schedule]"), refresh_days="30"))
    assert "Checked every month" in page.text


async def test_a_group_of_questions_is_answered_once_and_another_dismissed(shop, owner):
    for question in ("Do you sell gift vouchers?", "do you sell gift vouchers", "Can I bring my dog?"):
        visitor = await shop.visitor()
        async with shop.transaction() as tx:
            await record_unanswered(tx, UUID(visitor.id), question)
    vouchers, dog = (await owner.read("knowledge/unanswered")).select("li.card")
    assert "Asked in 2 chats" in vouchers.text

    form = vouchers.select_one("dialog form")
    ticked = [each["value"] for each in form.select("[name=questions][checked]")]
    await submit(owner, form, questions=ticked, title="Gift vouchers", body="Yes, at the desk.")
    page = parsed(await submit(owner, dog.select_one("form[action$=dismiss]")))
    assert "Nothing is waiting" in page.text
    assert await titles(owner) == ["Gift vouchers"]
    assert (await submit(owner, vouchers.select_one("dialog form"), body="Again.")).status_code == 404


@pytest.mark.parametrize(
    ("question", "shown"),
    [
        ("Where can I park?", ["Answered Behind the shop.", "Where can I park? Used"]),
        ("What are your opening hours?", ["09:00–17:00", "your business’s own details"]),
        ("Who won the <b>1966</b> World Cup?", ["No answer", "Write the answer"]),
        ("I want to talk to a person", ["a request for a person"]),
    ],
)
async def test_trying_a_question_shows_the_outcome_and_why_and_stores_nothing(shop, owner, question, shown):
    await write(owner, **PARKING)
    (trial,) = texts(parsed(await owner.post("knowledge/try", {"question": question})), "#trial")
    assert [words for words in shown if words not in trial] == []
    assert await shop.items("conversations") == []


async def test_an_answer_is_corrected_from_its_chat_or_from_those_rated_down(shop, owner, visitor):
    await write(owner, **PARKING)
    await write(owner, title="Large vehicles", body="Use the loading bay.")
    reply = await visitor.say("where can I park my van")
    rating = {"rating": "down", "comment": "Too tall"}
    await visitor.request("PUT", f"/messages/{reply.last_id}/feedback", json=rating)
    (card,) = (await owner.read("knowledge/rated-down")).select("li.card")
    assert all(words in card.text for words in ("park my van", *PARKING.values(), "Too tall"))
    address = card.find("a", string="Correct this answer")["href"]
    assert (await owner.read(f"inbox/{visitor.id}")).find("a", string="Correct this answer")[
        "href"
    ] == address

    page = await owner.read(f"{address}?search=loading")
    done = parsed(await submit(owner, page.select_one("#pick form[method=post]")))
    assert "No answers to look at" in done.text
    assert "loading bay" in (await (await shop.visitor()).say("where can I park my van")).text


async def test_only_the_ticked_questions_of_a_group_are_answered(shop, owner, visitor):
    async with shop.transaction() as tx:
        for question in ("Can you collect my bike?", "Can you collect my bike?", "Can I collect my bike?"):
            await record_unanswered(tx, UUID(visitor.id), question)
    form = (await owner.read("knowledge/unanswered")).select_one("form[action$=answer]")
    assert "Tick at least one" in (await submit(owner, form, questions=[], body="Yes.")).text
    page = parsed(
        await submit(owner, form, questions=form.select_one("[name=questions]")["value"], body="Yes.")
    )
    assert texts(page, "li.card > .lines h2") == ["Can I collect my bike?"]
