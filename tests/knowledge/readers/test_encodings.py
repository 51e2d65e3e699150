import pytest

from deskbell.infra.errors import BadInput
from deskbell.knowledge.readers.files import read_upload
from deskbell.knowledge.readers.upload import KnowledgeUpload
from tests.support.data import send_file
from tests.support.shop import checked


@pytest.mark.parametrize(
    ("locale", "encoding", "body"),
    [
        ("en-GB", "cp1252", "£35 – it’s “cheap” at Zoë’s café"),
        ("de-DE", "cp1252", "Größe: 20 m² für 35 €"),
        ("pl-PL", "cp1250", "Strzyżenie w Łodzi: 35 zł"),
        ("ru-RU", "cp1251", "Стрижка стоит 900 рублей"),
    ],
)
def test_what_windows_writes_in_the_businesss_language_is_read(locale, encoding, body):
    findings = read_upload(KnowledgeUpload("faq.csv", f"title,body\nPrice?,{body}".encode(encoding), locale))
    assert [found.content.body for found in findings.entries.values()] == [body]
    assert f"Windows-{encoding[2:]}" in findings.notes[0]


@pytest.mark.parametrize(
    "body",
    [
        "Müller".encode("mac_roman"),
        "König".encode("cp850"),
        "Wałęsa".encode("cp1250"),
        "Café für ".encode() + b"\xe9",
        b"\0\xe9",
    ],
)
def test_what_would_come_out_garbled_is_refused(body):
    with pytest.raises(BadInput, match="not UTF-8"):
        read_upload(KnowledgeUpload("faq.csv", b"title,body\nWho?," + body, "en-GB"))


async def test_contacts_from_excels_plain_csv_keep_their_accents(shop):
    report = checked(await send_file(shop, "contacts", "Name,Email\nZoë,z@example.com".encode("cp1252")))
    assert "Zoë" in report["notes"][0]
    assert [each["name"] for each in await shop.items("contacts")] == ["Zoë"]
