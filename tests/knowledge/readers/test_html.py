import pytest

from deskbell.knowledge.readers.html import MAX_PAGE_BYTES, read_page
from tests.support.documents import bodies, contents, refusal


def text_of(html):
    return read_page(html.encode()).markdown.strip()


def test_navigation_footers_and_scripts_are_dropped():
    page = """<title>Prices | Sample</title><body class="page-footer"><a class="skip-link">Skip</a>
    <nav><a href="/">Home</a></nav><div class="nav"><h1>Our <em>prices</em></h1>
    <div id="cookie-banner">Cookies!</div><form><p>A cut is <a href="/cut">35</a>.<input value="x"></p></form>
    <script>track()</script><!-- old price: 30 --></div>
    <div role="contentinfo">Legal</div><footer>©</footer>"""
    assert bodies("prices.html", page) == {"Our prices": "A cut is 35."}


def test_only_the_main_part_is_read_where_there_is_one():
    assert text_of("<p>Sale!</p><main><p>Open daily.</p></main><aside>Tags</aside>") == "Open daily."


@pytest.mark.parametrize(
    "layout",
    [
        "<details><summary>{}</summary><p>{}</p></details>",
        "<dl><dt>{}</dt><dd>{}</dd></dl>",
        '<button aria-expanded="false">{}</button><div hidden>{}</div>',
        '<h3><button aria-controls="a">{}</button></h3><div style="display: none">{}</div>',
        "<p><strong>{}</strong></p><p>{}</p>",
        "<table><tr><td><h2>{}</h2><p>{}</p></td></tr></table>",
        "<table><tbody><tr><th><h2>{}</h2></th><td>{}</td></tr></tbody></table>",
    ],
)
def test_each_question_of_a_list_is_an_entry(layout):
    page = "<h1>FAQ</h1>" + layout.format("Cards?", "Yes.") + layout.format("Cash?", "No.")
    assert bodies("faq.html", page) == {"Cards?": "Yes.", "Cash?": "No."}


def test_prices_stay_with_their_services():
    assert "| Colour | 60 |" in text_of("<table><tr><td>Cut<td>35<tr><td>Colour<td>60</table>")
    assert text_of('<p><span class="name">Cut</span><span class="price">35</span></p>') == "Cut 35"


def test_text_after_a_stray_closing_tag_is_kept():
    assert text_of("<html><body><p>One.</p></body></html><p>Two.</p>") == "One.\n\nTwo."


@pytest.mark.parametrize(
    ("data", "content_type"),
    [
        ("<p>Café £35".encode(), None),
        ("<p>Café £35".encode("utf-16"), None),
        ("<p>Café £35".encode("cp1252"), "text/html; charset=ISO-8859-1"),
        ('<meta charset="windows-1252"><p>Café £35'.encode("cp1252"), None),
        ('<?xml version="1.0" encoding="UTF-8"?><html><p>Café £35'.encode(), "application/xhtml+xml"),
    ],
)
def test_a_page_is_decoded_as_it_declares(data, content_type):
    assert read_page(data, content_type).markdown.strip() == "Café £35"


def test_a_file_can_name_its_audience():
    assert contents("alarm.html", '<meta name="Audience" content="staff"><p>1234')[0].audience == "internal"


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<p>Start</p>" + "<div>" * 5_000 + "End", "nested more than 256 deep"),
        (" " * (MAX_PAGE_BYTES + 1), "larger than 5 MB"),
        ('<div id="app"></div><script>draw()</script>', "no text"),
        ("<!-- nothing -->", "no text"),
    ],
    ids=["deep", "large", "script", "comment"],
)
def test_a_page_that_cannot_be_read_is_refused_with_the_cause(page, cause):
    assert cause in refusal("page.html", page)


@pytest.mark.parametrize(
    "head", ["", "<title>Shop</title>", '<head><meta charset="utf-8"><style>p{}</style>']
)
@pytest.mark.parametrize("tag", ["main", "article", "section", "header", "details", "shop-page", "div"])
def test_a_page_needs_no_body_tag(head, tag):
    page = f"{head}<{tag}><h1>Parking</h1><p>It is free.</p></{tag}><script>track()</script>"
    assert bodies("parking.html", page) == {"Parking": "It is free."}


def test_what_comes_before_a_late_body_tag_is_read_in_order():
    page = "<title>Shop</title><section>One.</section><article>Two.</article><body><p>Three.</p>"
    assert text_of(page).split() == ["One.", "Two.", "Three."]
