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


def column(left, *texts, top=700):
    return "".join(
        f"BT /Font 11 Tf {left} {top - 15 * row} Td ({text}) Tj ET\n"
        for row, text in enumerate(texts)
        if text
    ).encode()


def read_lines(drawing):
    return bodies("list.pdf", saved(pdf(drawing)))["list"].splitlines()


NAMES = column(50, "Wax", "Tint", "Advice")
PRICES = column(400, "$12", "from $9", "Free")
ROWS = ["Wax … $12", "Tint … from $9", "Advice … Free"]


@pytest.mark.parametrize(
    "drawing",
    [NAMES + PRICES, PRICES + NAMES, b"0 1 -1 0 842 0 cm\n" + NAMES + PRICES],
    ids=["names first", "prices first", "on its side"],
)
def test_a_list_drawn_column_by_column_is_read_row_by_row(drawing):
    assert read_lines(drawing) == ROWS


@pytest.mark.parametrize("middle", [("15 min", "20 min", "5 min"), ("Warm", "Dark", "Kind")])
def test_a_middle_column_joins_its_row(middle):
    rows = [row.replace("…", f"… {cell} …") for row, cell in zip(ROWS, middle, strict=True)]
    assert read_lines(NAMES + column(200, *middle) + PRICES) == rows


def test_lists_side_by_side_stay_apart():
    drawing = column(50, "Cut", "Dye") + column(150, "$30", "$60") + column(250, "Wax", "Tint", "Advice")
    assert read_lines(drawing + PRICES) == ["Cut … $30", "Dye … $60", "", *ROWS]
    whole_rows = column(50, "Cut $30", "Dye $60") + column(250, "Wax $12", "Tint $9")
    assert read_lines(whole_rows) == ["Cut $30", "Dye $60", "", "Wax $12", "Tint $9"]


@pytest.mark.parametrize("right", [["Wax", "$12", "Tint", "$9"], ["Ring", "Mia on", "020 7946 0123"]])
def test_a_figure_under_its_own_text_stays_there(right):
    left = ["Cut", "$30", "Dye", "$60"]
    assert read_lines(column(50, *left) + column(300, *right)) == [*left, "", *right]


def test_columns_of_prose_stay_apart():
    left, right = (
        ["We opened in a small", "shop by the harbour."],
        ["Today we have three", "rooms and a garden."],
    )
    assert read_lines(column(50, *left) + column(300, *right)) == [*left, "", *right]


@pytest.mark.parametrize("rise", [0, 4, 7])
def test_small_cents_are_cents(rise):
    cents = f"BT /Font 7 Tf 93 {700 + rise} Td (50) Tj ET\n".encode()
    assert read_lines(column(50, "Wax $12") + cents) == ["Wax $12.50"]


@pytest.mark.parametrize(
    ("stroke", "prices"),
    [
        (b"200 703 m 218 703 l S", "$12"),
        (b"200 703 18 0.6 re f", "$12"),
        (b"200 698 m 218 698 l S", "$20 $12"),
    ],
)
def test_a_price_with_a_stroke_through_it_is_left_out(stroke, prices):
    drawing = column(50, "Wax") + column(200, "$20") + column(230, "$12") + stroke
    assert read_lines(drawing) == [f"Wax {prices}"]
