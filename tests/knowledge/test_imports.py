import asyncio
import os
import sys
from datetime import timedelta
from pathlib import Path
from uuid import UUID

import pytest
from litestar import Litestar, Response, get

from deskbell.infra import clock
from deskbell.infra.errors import Conflict
from tests.support.knowledge import DOGS, PARKING, VOUCHERS, json_lines
from tests.support.servers import serving
from tests.support.shop import checked

ROWS = [PARKING | {"id": "1"}, DOGS | {"id": "2"}, VOUCHERS | {"id": "3"}]
DEARER = ROWS[0] | {"body": "Parking costs six euros."}


async def upload(shop, data, name="faq.jsonl", **options):
    headers, query = {"Authorization": f"Bearer {shop.key}"}, {"name": name} | options
    return await shop.http.post(
        f"{shop.base}/admin/imports/file", content=data, params=query, headers=headers
    )


async def test_an_upload_waits_as_drafts_until_published(kb, shop, run_jobs):
    queued = checked(await upload(shop, json_lines(ROWS[0], ROWS[1] | {"status": "draft"})))
    assert queued["state"] == "waiting"
    await run_jobs()
    done = checked(await shop.admin("GET", f"imports/{queued['id']}"))
    assert (done["state"], done["done"], done["total"], done["report"]["added"]) == ("done", 2, 2, 2)
    async with shop.transaction() as tx:
        assert await tx.sql.fetchval("SELECT upload FROM imports") is None
    assert await kb.passages("parking") == []
    assert checked(await shop.admin("POST", f"imports/{queued['id']}/publish")) == {"published": 1}
    assert [hit.key for hit in (await kb.search("parking")).hits] == ["1"]
    await shop.admin("DELETE", f"imports/{queued['id']}")
    assert await kb.passages("parking") == await shop.items("imports") == []


async def test_importing_again_embeds_only_what_changed_and_respects_the_owner(kb, shop, embeddings):
    extra = {"id": "4", "title": "Is there wifi?", "body": "Yes, it is free."}
    await kb.learn(*ROWS, extra)
    entries = await kb.by_key()
    await kb.edit(UUID(entries["2"]["id"]), body="Only guide dogs, please.")
    await shop.admin("DELETE", f"entries/{entries['3']['id']}")
    embeddings.texts.clear()
    report = await kb.learn(DEARER, ROWS[1] | {"body": "Dogs get a biscuit."}, ROWS[2])
    assert (report.added, report.updated, report.unchanged, report.unpublished) == (0, 1, 1, 1)
    assert len(report.notes) == 2
    assert embeddings.texts and all(DEARER["body"] in text for text in embeddings.texts)
    assert set(await kb.passages("parking")) == {DEARER["body"], "Only guide dogs, please."}


async def test_a_bad_file_fails_with_its_reason_and_leaves_the_old_entries(kb, shop, run_jobs):
    await kb.learn(ROWS[0])
    await upload(shop, json_lines(DEARER) + b"{not json\n", as_drafts=False)
    await run_jobs()
    (failed,) = await shop.items("imports")
    assert failed["state"] == "failed" and "line 2" in failed["error"]
    assert await kb.passages("parking") == [PARKING["body"]]


@pytest.mark.parametrize("mended", [True, False])
async def test_a_failed_import_is_a_task_until_it_works_or_is_removed(shop, run_jobs, mended):
    queued = checked(await upload(shop, b"{not json\n"))
    await run_jobs()
    (task,) = await shop.items("tasks")
    assert "faq.jsonl" in task["detail"] and "line 1" in task["detail"]
    await (upload(shop, json_lines(ROWS[0])) if mended else shop.admin("DELETE", f"imports/{queued['id']}"))
    await run_jobs()
    assert await shop.items("tasks") == []


async def test_a_failure_after_writing_leaves_the_old_entries(kb, shop, run_jobs, monkeypatch):
    await kb.add(**VOUCHERS)
    await kb.learn(ROWS[0])
    monkeypatch.setattr(
        "deskbell.knowledge.queries.MAX_UNITS", 10
    )  # Passed only by the import and the rest together.
    await upload(shop, json_lines(DEARER, ROWS[1]), as_drafts=False)
    await run_jobs()
    assert "at most 10" in (await shop.items("imports"))[0]["error"]
    assert set(await kb.passages("parking")) == {PARKING["body"], VOUCHERS["body"]}


async def test_an_edit_made_during_an_import_survives_it(kb, embeddings):
    await kb.learn(ROWS[0])
    embeddings.hold(DEARER["body"])
    importing = asyncio.create_task(kb.learn(DEARER))
    await embeddings.waiting.wait()
    await kb.edit(UUID((await kb.by_key())["1"]["id"]), audience="internal")
    embeddings.released.set()
    assert (await importing).updated == 1
    assert await kb.passages("parking") == []


async def test_an_older_import_that_finishes_last_never_wins(kb, shop, embeddings):
    embeddings.hold(PARKING["body"])
    older = asyncio.create_task(kb.learn(ROWS[0]))
    await embeddings.waiting.wait()
    await kb.learn(DEARER)
    embeddings.released.set()
    with pytest.raises(Conflict, match="imported again"):
        await older
    assert await kb.passages("parking") == [DEARER["body"]]
    assert (await shop.items("imports"))[0]["state"] == "done"


async def test_two_files_with_the_same_ids_do_not_clobber_each_other(kb):
    await kb.learn(*ROWS)
    wifi = {"id": "1", "title": "Is there wifi?", "body": "Yes, it is free."}
    with pytest.raises(Conflict, match="Rename it"):
        await kb.learn(wifi)
    assert "faq.jsonl also has the ids “1”" in (await kb.learn(wifi, name="more.jsonl")).notes[0]
    assert (await kb.passages("parking"))[0] == PARKING["body"]
    assert (await kb.passages("wifi"))[0] == wifi["body"]


async def test_a_renamed_file_takes_over_its_entries_with_the_owners_changes(kb, shop):
    wifi = {"title": "Is there wifi?", "body": "Yes."}
    await kb.learn(PARKING, DOGS, VOUCHERS, wifi)
    ids = {entry["title"]: entry["id"] for entry in await shop.items("entries")}
    await kb.edit(UUID(ids[DOGS["title"]]), body="Only guide dogs, please.")
    await kb.edit(UUID(ids[wifi["title"]]), audience="internal")
    await shop.admin("DELETE", f"entries/{ids.pop(VOUCHERS['title'])}")
    dearer = PARKING | {"body": DEARER["body"]}
    for name in ("faq (1).jsonl", "faq (1).jsonl", "faq.jsonl"):
        assert (await kb.learn(dearer, DOGS, VOUCHERS, wifi, name=name)).added == 0
        assert [each["name"] for each in await shop.items("imports")] == [name]
        assert {entry["title"]: entry["id"] for entry in await shop.items("entries")} == ids
    assert set(await kb.passages("parking")) == {DEARER["body"], "Only guide dogs, please."}


@pytest.mark.parametrize(
    "change", [{"body": "Ask at the desk."}, {"product": "Annex"}, {"audience": "staff"}]
)
async def test_a_file_with_other_answers_to_the_same_questions_replaces_nothing(kb, shop, change):
    await kb.learn(PARKING, DOGS)
    report = await kb.learn(PARKING | change, DOGS | change, name="annex.jsonl")
    assert report.added == len(await shop.items("imports")) == 2
    assert "faq.jsonl also has “Where can I park?”" in report.notes[0]


@pytest.mark.parametrize(
    ("first", "second", "imports"),
    [
        ("leeds.jsonl", "york.jsonl", 2),
        ("faq.jsonl", "faq-york.jsonl", 2),
        ("room 1.jsonl", "room 2.jsonl", 2),
        ("faq_2026-03-01.jsonl", "FAQ v2 final.jsonl", 1),
        ("faq.jsonl", "faq2.jsonl", 1),
    ],
)
async def test_only_a_files_next_version_may_change_its_answers(kb, shop, first, second, imports):
    await kb.learn(PARKING, DOGS, VOUCHERS, name=first)
    await kb.learn(PARKING | {"body": DEARER["body"]}, DOGS, VOUCHERS, name=second)
    assert len(await shop.items("imports")) == imports


async def test_an_excerpt_or_the_same_answer_to_another_question_replaces_nothing(kb, shop):
    await kb.learn(PARKING, DOGS, VOUCHERS)
    await kb.learn(PARKING, DOGS, name="visitors.jsonl")
    await kb.learn(PARKING | {"title": "Vans?"}, DOGS | {"title": "Cats?"}, name="more.jsonl")
    assert [entry["status"] for entry in await shop.items("entries")] == ["published"] * 7


async def test_a_file_that_repeats_a_little_of_another_replaces_nothing(kb, shop):
    await kb.learn(PARKING, DOGS)
    await kb.learn(PARKING, VOUCHERS, name="more.jsonl")
    assert len(await shop.items("imports")) == 2


async def test_a_website_is_read_again_when_due(kb, shop, configure, run_jobs, travel):
    page = dict(PARKING)

    @get("/")
    async def home() -> Response[str]:
        return Response("<main><h1>{title}</h1><p>{body}</p></main>".format(**page), media_type="text/html")

    configure(allowed_networks="127.0.0.1/32")
    async with serving(Litestar([home], logging_config=None)) as address:
        checked(
            await shop.admin(
                "POST", "imports/website", {"url": address, "as_drafts": False, "refresh_days": 7}
            )
        )
        await run_jobs()
        page["body"] = DEARER["body"]
        assert await kb.passages("parking") == [PARKING["body"]]
        travel(clock.now() + timedelta(days=7, minutes=1))
        await run_jobs(retries_too=True)
    assert await kb.passages("parking") == [DEARER["body"]]


@pytest.mark.parametrize(
    "site",
    [
        {"url": "ftp://example.com"},
        {"url": "https://ana:pw@example.com"},
        {"url": "https://example.com", "refresh_days": -1},
    ],
)
async def test_a_bad_address_or_schedule_is_refused_at_once(shop, site):
    assert (await shop.admin("POST", "imports/website", site)).status_code == 422
    assert await shop.items("imports") == []


async def test_waiting_uploads_are_limited(shop, run_jobs):
    statuses = [(await upload(shop, b"{}", f"{number}.jsonl")).status_code for number in range(11)]
    assert statuses == [202] * 10 + [429]


@pytest.mark.slow
async def test_the_command_imports_a_folder_and_returns_once_searchable(kb, shop, data_dir, tmp_path):
    (tmp_path / "parking.md").write_text("# {title}\n\n{body}".format(**PARKING))
    (tmp_path / "margins.md").write_text("---\naudience: internal\n---\n# Margins\n\nWe add forty per cent.")

    async def run(path):
        command = await asyncio.create_subprocess_exec(
            *(Path(sys.executable).with_name("deskbell"), "kb", "import", shop.slug, path),
            env=os.environ | {"DESKBELL_DATA_DIR": data_dir},
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        output, progress = await command.communicate()
        return command.returncode, output.decode(), progress.decode()

    status, output, progress = await run(tmp_path)
    assert status == 0, progress
    assert output.startswith("2 added") and "Embedding 2 of 2" in progress
    assert await kb.passages("margins") == [PARKING["body"]]
    status, output, progress = await run(tmp_path / "missing.csv")
    assert (status, output) == (1, "") and "No such file" in progress
