import pytest

from deskbell.infra.archives import MAX_FILE_BYTES, MAX_FILES
from deskbell.infra.errors import BadInput, TooLarge
from deskbell.knowledge.readers.files import read_upload, read_upload_in_subprocess
from deskbell.knowledge.readers.findings import MAX_NOTES
from deskbell.knowledge.readers.upload import load_upload
from tests.support.documents import contents, read, refusal, saved, workbook, zipped

WIKI = {
    "parking.md": "# Parking\nFree.",
    "staff/alarm.MD": "---\naudience: internal\n---\n1234",
    "faq.csv": "question,answer\nCards?,Yes.",
    "stub.md": "",
    "logo.png": "PNG",
    ".git/notes.md": "Not a page.",
    "~$lock.docx": "Not a document.",
}


@pytest.fixture
def wiki(tmp_path):
    for path, text in WIKI.items():
        file = tmp_path / "wiki" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return tmp_path / "wiki"


def test_a_folder_is_a_wiki_of_curated_entries(wiki):
    findings = read_upload(load_upload(wiki))
    assert list(findings.entries) == ["wiki/faq.csv#cards", "wiki/parking.md", "wiki/staff/alarm.MD"]
    assert {found.tier for found in findings.entries.values()} == {"curated"}
    assert [note.partition(":")[0] for note in findings.notes] == ["logo.png", "stub.md"]


@pytest.mark.parametrize("top", ["", "wiki/"])
def test_a_zipped_folder_reads_like_the_folder(wiki, top):
    archive = zipped({top + path: text for path, text in WIKI.items()} | {"__MACOSX/wiki/a.md": "\0"})
    assert read("wiki.ZIP", archive) == read_upload(load_upload(wiki))


def test_one_bad_page_refuses_the_folder_and_is_named():
    archive = zipped(WIKI | {"staff/safe.md": "---\nstatus: darft\n---\n5678"})
    assert refusal("wiki.zip", archive).startswith("wiki.zip: staff/safe.md: status is 'darft'")


def test_notes_are_limited():
    notes = read("wiki.zip", zipped({f"{number}.png": "" for number in range(500)} | {"a.md": "Text"})).notes
    assert notes[MAX_NOTES:] == ["Further notes are not shown."]


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.xlsx", "a.zip"])
def test_a_file_that_is_not_what_its_name_says_is_refused(name):
    said = "It is damaged, or not what its name says. Save a new copy and try that."
    assert refusal(name, "Plain text.") == f"{name}: {said}"


def test_a_workbook_named_as_text_is_refused():
    assert "not UTF-8 text" in refusal("faq.txt", saved(workbook(["title", "body"])))


def test_an_unknown_kind_of_file_is_refused_with_the_known_ones():
    assert ".docx" in refusal("notes.pages", "Text")


def test_an_archive_that_is_too_much_is_refused_before_it_is_unpacked():
    assert "unpacks to more than 50 MB" in refusal("bomb.zip", zipped({"a.md": bytes(MAX_FILE_BYTES + 1)}))
    assert "20,000 files" in refusal("many.zip", zipped(dict.fromkeys(map(str, range(MAX_FILES + 1)), "")))


def test_an_encrypted_archive_is_refused():
    archive = bytearray(zipped({"a.md": "Text"}))
    archive[archive.index(b"PK\x01\x02") + 8] |= 1  # The directory's flag for it.
    assert "encrypted" in refusal("wiki.zip", bytes(archive))


def test_a_path_that_is_missing_too_large_or_too_deep_is_refused(tmp_path):
    with pytest.raises(BadInput, match="No such file"):
        load_upload(tmp_path / "missing.csv")
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    for path in (tmp_path / "large.csv", tmp_path):
        with pytest.raises(TooLarge, match="larger than 50 MB"):
            load_upload(path)
    (tmp_path / "loop").symlink_to(tmp_path)
    with pytest.raises(TooLarge, match="nested more than 20 deep"):
        load_upload(tmp_path)


async def test_reading_apart_gives_the_same_findings(wiki):
    upload = load_upload(wiki)
    assert await read_upload_in_subprocess(upload) == read_upload(upload)


@pytest.mark.parametrize(
    ("path", "text", "shown"),
    [
        ("Internal/alarm.md", "It is 4711.", ("internal", "published")),
        ("Internal prices.md", "We pay 4 a unit.", ("internal", "published")),
        ("02_staff-only.csv", "title,body\nAlarm?,4711", ("internal", "published")),
        ("Margins (confidential).html", "<p>They are 40%.</p>", ("internal", "published")),
        ("_drafts/prices.md", "They go up.", ("visitor", "draft")),
        ("internal/parking.md", "---\naudience: visitor\n---\nIt is free.", ("visitor", "published")),
        ("Private lessons.md", "They cost more.", ("visitor", "published")),
        ("staff/ana.md", "She cuts hair.", ("visitor", "published")),
    ],
)
def test_a_place_named_as_hidden_hides_its_entries_and_no_others(path, text, shown):
    first, last = contents("wiki", {path: text.encode(), "zoo.md": b"It is next door."})
    assert (first.audience, first.status) == shown
    assert (last.audience, last.status) == ("visitor", "published")
