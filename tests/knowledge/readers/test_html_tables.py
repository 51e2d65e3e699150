import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbell.knowledge.ranking.passages import plain_text
from deskbell.knowledge.readers.html import convert_html
from tests.support.documents import bodies, refusal


def said(rows):
    """The lines that an answer would quote."""
    return plain_text(convert_html(f"<table>{rows}</table>")).replace("• ", "").splitlines()


TABLES = {
    "prices in the header": (
        "<tr><th>Service<th>$9 plan<th>$20 plan<tr><td>X-ray<td>$5<td>$0",
        ["Service: X-ray, $9 plan: $5, $20 plan: $0"],
    ),
    "text in no cell": ("<div>Cash only.</div><tr><td>Mat<td>$2", ["Cash only.", "Mat: $2"]),
    "a long stacked list": (
        f"<tr><td>{'Wash and blow-dry<br>' * 20}<td>{'$9<br>' * 20}",
        ["Wash and blow-dry: $9"] * 20,
    ),
    "a menu beside the page": (
        f"<tr><td>Home<br>Prices<td><p>{'We mend taps. ' * 20}<ul><li>Drains</ul>",
        ["Home", "Prices", ("We mend taps. " * 20).strip(), "Drains"],
    ),
    "no header": ("<tr><td>Mat<td>$2<tr><td>Block:<td>$1", ["Mat: $2", "Block: $1"]),
    "words first": ("<tr><td>Fringe<td>Ask us<tr><td>Cut<td>$9", ["Fringe: Ask us", "Cut: $9"]),
    "words in a wide row": (
        "<tr><td>Fringe<td>Dry<td>Ask us<tr><td>Cut<td>Wet<td>$9",
        ["Fringe: Dry, Ask us", "Cut: Wet, $9"],
    ),
    "named figures": (
        "<tr><td>What<td>How<td>Price<tr><td>Cut<td>Wet<td>$9",
        ["What: Cut, How: Wet, Price: $9"],
    ),
    "closed first": (
        "<tr><td>Mon<td>Closed<td>Closed<tr><td>Tue<td>9:00<td>17:00",
        ["Mon: Closed, Closed", "Tue: 9:00, 17:00"],
    ),
    "headers at the side": (
        "<tr><th>Mon<td><p>9am<p>2pm<tr><th>Tue<td><ul><li>Closed</ul>",
        ["Mon: 9am; 2pm", "Tue: Closed"],
    ),
    "data in the head": ("<thead><tr><th>Mat<th>$2</thead><tr><td>Block<td>$1", ["Mat: $2", "Block: $1"]),
    "bold header": ("<tr><td><b>Item</b><td><b>Fee</b><tr><td>Mat<td>$2", ["Item: Mat, Fee: $2"]),
    "plain header": (
        "<tr><td>Massage<td>30 min<td>60 min<tr><td>Back<td>$30<td>$50",
        ["Massage: Back, 30 min: $30, 60 min: $50"],
    ),
    "on its side": ("<tr><td>Adults<td>Children<tr><td>$9<td>$4", ["Adults: $9, Children: $4"]),
    "merged down": (
        "<tr><td rowspan=2>Yoga<td>Mon<td>$9<tr><td>Sat<td>$12",
        ["Yoga: Mon, $9", "Yoga: Sat, $12"],
    ),
    "merged across": (
        "<tr><td><th>Short<th>Long<tr><td>Cut<td>$30<td>$40<tr><td>Wash<td colspan=2>$5",
        ["Cut, Short: $30, Long: $40", "Wash, Short: $5, Long: $5"],
    ),
    "two header rows": (
        "<tr><th rowspan=2>Item<th colspan=2>Price<tr><th>Day<th>Week<tr><td>Bike<td>$9<td>$40",
        ["Item: Bike, Price Day: $9, Price Week: $40"],
    ),
    "one header for two columns": (
        "<tr><th>Day<th colspan=2>Hours<tr><td>Mon<td>9:00<td>17:00<tr><td>Sun<td colspan=2>Closed",
        ["Day: Mon, Hours: 9:00 – 17:00", "Day: Sun, Hours: Closed"],
    ),
    "sections": (
        "<tr><th>Item<th>Fee<tr><th colspan=2>Men<tr><td>Cut<td>$20"
        "<tr><td colspan=2>Women<tr><td>Cut<td>$30<tr><td colspan=99>Tax included",
        ["Men:", "Item: Cut, Fee: $20", "Women:", "Item: Cut, Fee: $30", "Tax included"],
    ),
    "stacked": ("<tr><td>Cut<br>Wash<td>$30<br>$5", ["Cut: $30", "Wash: $5"]),
    "spacers": ("<caption>Hire</caption><tr><td><td>A | B<td>&nbsp;<td>$2<tr><td>", ["Hire", "A | B: $2"]),
    "empty": ("<tr><td><td>", []),
}


@pytest.mark.parametrize("shape", TABLES)
def test_each_row_makes_sense_alone(shape):
    rows, lines = TABLES[shape]
    assert said(rows) == lines


def test_a_table_of_questions_is_a_list_of_answers():
    page = "<table><tr><th>Question<th>Answer<tr><td>Cards?<td>Yes.<tr><td>Cash?<td>No.</table>"
    assert bodies("faq.html", page) == {"Cards?": "Yes.", "Cash?": "No."}


CELL = st.tuples(st.sampled_from(["td", "th"]), st.integers(0, 3), st.integers(0, 3), st.sampled_from("$x"))


@given(st.lists(st.lists(CELL, min_size=1, max_size=3), min_size=1, max_size=4))
def test_no_price_is_lost_however_cells_are_merged(rows):
    html, prices = "", []
    for row in rows:
        html += "<tr>"
        for tag, across, down, sign in row:
            prices.append(f"{sign}{len(prices) + 10}")
            html += f"<{tag} colspan={across} rowspan={down}>{prices[-1]}"
    text = " ".join(said(html))
    assert [price for price in prices if "$" in price and price not in text] == []


def test_merged_cells_cannot_blow_a_table_up():
    page = f"<table><tr><td>a<td rowspan=0 colspan=50>{'b' * 1_000}{'<tr><td>c' * 200}</table>"
    assert "counting merged cells" in refusal("page.html", page)


def test_control_characters_in_a_cell_are_spaces():
    assert said("<tr><td>Yoga\x0bmat&#1;&#x1f;<td>&#36;2<tr><td>Block<td>$1") == ["Yoga mat: $2", "Block: $1"]
