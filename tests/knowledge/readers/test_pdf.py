import pytest

from deskbell.knowledge.readers.pdf import MAX_DRAWING_BYTES, MAX_PAGES
from tests.support.documents import PICTURE, bodies, lines, pdf, read, refusal, saved

TEXT = lines((11, 700, "We are open every day of the week but Monday."))


def test_large_lines_are_headings_and_gaps_end_paragraphs():
    page = lines(
        (24, 780, "Questions"),
        (16, 740, "Can I pay by card when I"),
        (16, 722, "come to the salon?"),
        (11, 700, "Yes, we take all of the usual debit"),
        (11, 687, "and credit cards."),
        (11, 660, "There is no fee."),
        (16, 620, "Cash?"),
        (11, 600, "No."),
    )
    assert bodies("faq.pdf", saved(pdf(page))) == {
        "Can I pay by card when I come to the salon?": (
            "Yes, we take all of the usual debit\nand credit cards.\n\nThere is no fee."
        ),
        "Cash?": "No.",
    }


def test_dotted_lines_and_number_signs_make_no_headings():
    page = TEXT + lines((16, 650, "Cut . . . . . . . 35"), (11, 600, "# of seats: 4"))
    assert bodies("prices.pdf", saved(pdf(page)))["prices"].split("\n\n")[1:] == [
        "Cut … 35",
        "\\# of seats: 4",
    ]


def test_running_heads_and_page_numbers_are_dropped():
    words = ["One.", "Two.", "Three."]
    pages = [
        lines((9, 820, "Sample Salon"), (11, 700, word), (9, 20, f"Page {number}"))
        for number, word in enumerate(words, 1)
    ]
    assert bodies("guide.pdf", saved(pdf(*pages)))["guide"].split() == words


def test_a_picture_among_pages_of_text_is_noted():
    assert read("guide.pdf", saved(pdf(TEXT, PICTURE, TEXT + PICTURE))).notes == [
        "guide.pdf: left out pages that are pictures: 2."
    ]


@pytest.mark.parametrize("stamp", [b"", lines((8, 20, "Scanned with an app"))], ids=["bare", "stamped"])
def test_a_scan_is_refused(stamp):
    assert "It is scanned" in refusal("scan.pdf", saved(pdf(PICTURE + stamp, PICTURE + stamp)))


def test_a_password_to_open_is_refused_but_one_to_edit_is_not():
    locked, restricted = pdf(TEXT), pdf(TEXT)
    locked.encrypt("open sesame", algorithm="AES-128")
    restricted.encrypt("", "owner only", algorithm="AES-128")
    assert "encrypted" in refusal("hours.pdf", saved(locked))
    assert "but Monday" in bodies("hours.pdf", saved(restricted))["hours"]


def test_too_many_pages_are_refused():
    document = pdf()
    for _ in range(MAX_PAGES + 1):
        document.add_blank_page(10, 10)
    assert "more than 2,000 pages" in refusal("long.pdf", saved(document))


def test_a_bomb_is_refused_before_it_is_parsed():
    assert "unpack to more than" in refusal("bomb.pdf", saved(pdf(b"q Q " * (MAX_DRAWING_BYTES // 4 + 1))))
