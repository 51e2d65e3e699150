import json

import pytest

from deskbell.knowledge.readers.findings import ImportFindings
from deskbell.knowledge.readers.html import MAX_PAGE_BYTES, read_page
from deskbell.knowledge.readers.website import add_pages, links_under_root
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
    assert "- Colour: 60" in text_of("<table><tr><td>Cut<td>35<tr><td>Colour<td>60</table>")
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


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("$24<sup>50</sup>.", "$24.50."),
        ("<sup>$</sup>24<sup>.50</sup>", "$24.50"),
        ("$1,024.<sup>50</sup>", "$1,024.50"),
        ("24<sup>50</sup> €", "24,50 €"),
        ("24€<sup>50</sup>", "24,50€"),
        ("24<sup>50 €</sup>", "24,50 €"),
        ("<b>$24</b><small>50</small>", "**$24.50**"),
        ("$24<sup>50 each</sup>", "$24.50 each"),
        ("$24⁵⁰", "$24.50"),
        ('$24<span style="vertical-align: super">50</span>', "$24.50"),
        ('<style>.c2{vertical-align:super}</style>$24<span class="c2">50</span>', "$24.50"),
        ('<span class="sign">$</span><span class="whole">24</span><div class="x-cents">50</div>', "$24.50"),
        ('<span class="sign">$</span><span class="whole">24</span><span class="rest">.50</span>', "$24.50"),
        ("$24<sup>1</sup>", "$24¹"),
        ("$24.50<sup>12</sup>", "$24.50¹²"),
        ("30 m<sup>2</sup>, 1<sup>st</sup> floor, 10<sup>12</sup>", "30 m², 1st floor, 10¹²"),
    ],
)
def test_raised_digits_never_join_the_number_before_them(written, read):
    assert text_of(written) == read


@pytest.mark.parametrize(
    "prices",
    [
        "<del>$90</del> <ins>$70</ins>",
        "was <s>$90<sup>99</sup></s> $70",
        "$70 <strike><b>$90</b></strike>",
        '<span style="TEXT-DECORATION: red line-through">$90</span> $70',
        '<span class="small line-through">$90</span> $70',
        '<span class="price--old">$90</span> <span class="price">$70</span>',
        '<span class="original-price">$70</span>',
        '<span class="sale"><span class="a">$90</span></span> <span class="a">$70</span>',
        '<del aria-hidden="true">$90</del><span class="screen-reader-text">Original price was: $90.</span>'
        '<ins aria-hidden="true">$70</ins><span class="screen-reader-text">Current price is: $70.</span>',
    ],
)
def test_a_struck_out_price_is_left_out(prices):
    style = "<style>.a:hover, .sale .a, .b::after, .{ text-decoration: line-through }</style>"
    assert text_of(f"{style}<p>Facial: {prices}</p>").split() == ["Facial:", "$70"]


def obscured(address):
    return bytes([0x5A, *(each ^ 0x5A for each in address.encode())]).hex()


@pytest.mark.parametrize(
    ("link", "read"),
    [
        ('<a href="{0}" data-cfemail="{1}">[email&#160;protected]</a>', "desk@example.com"),
        ('<a href="{0}#{1}"><span data-cfemail="{1}">[email&#160;protected]</span></a>', "desk@example.com"),
        ('<a href="{0}#{1}">Write to us</a>', "Write to us (desk@example.com)"),
        ('<a href="{0}" data-cfemail="zz">[email&#160;protected]</a>', ""),
    ],
)
def test_an_address_that_cloudflare_obscures_is_read(link, read):
    path = "/cdn-cgi/l/email-protection"
    assert text_of(link.format(path, obscured("desk@example.com"))) == read
    assert links_under_root("example.com", "https://example.com/", "", [path]) == {}


def json_ld(answers):
    questions = [
        {"@type": "Question", "name": question, "acceptedAnswer": {"@type": "Answer", "text": answer}}
        for question, answer in answers.items()
    ]
    data = json.dumps({"@graph": [{"@type": "FAQPage", "mainEntity": questions}]})
    return f'<script type="application/ld+json">//<![CDATA[\n{data}\n//]]></script>'


ANSWERS = {"Cards?": "Yes, all.", "Cash?": "No coins."}


@pytest.mark.parametrize(
    "shown",
    [
        "",
        '<script type="application/ld+json">{"broken": </script>',
        "<h2>Cards?</h2><h2>Cash?</h2>",
        "<h2>Cards?</h2><p>Yes, all.</p>",
        "<h2>Cards?</h2><p>Yes, all.</p><h2>Cash?</h2><p>No coins.</p>",
    ],
)
def test_answers_in_json_ld_are_read_once(shown):
    page = f"{json_ld(ANSWERS | {'Cash?': '<p>No coins.</p>'})}<main><h1>FAQ</h1>{shown}</main>"
    assert [(each.title, each.body) for each in contents("faq.html", page)] == list(ANSWERS.items())


def test_the_answer_on_the_page_wins_over_json_ld():
    page = f"{json_ld(ANSWERS)}<h1>FAQ</h1><h2>Cards?</h2><p>Only debit.</p>"
    assert bodies("faq.html", page) == ANSWERS | {"Cards?": "Only debit."}


def test_questions_on_every_page_of_a_site_are_kept_once():
    pages = {
        f"https://example.com/{name}": read_page(f"{json_ld(ANSWERS)}<h1>{name}</h1><p>On {name}.".encode())
        for name in "abcd"
    }
    titles = [found.content.title for found in add_pages(ImportFindings(), pages).entries.values()]
    assert titles == ["a", "Cards?", "Cash?", "b", "c", "d"]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("$45 <small>60</small> min", "$45 60 min"),
        ("<ul><li>Cut $30<li><small>12</small> visits</ul>", "- Cut $30\n- 12 visits"),
        ("<table><tr><td>Cut<td>$30<td><small>45</small></table>", "- Cut: $30, 45"),
        ("It was <s>good</s>great", "It was great"),
        ('<div class="strike">Our prices</div><span class="strike">$9</span>', "Our prices"),
    ],
)
def test_text_that_only_resembles_cents_or_an_old_price_is_kept(written, read):
    assert text_of(written) == read


def test_a_price_between_struck_out_words_is_kept():
    text = "Cut ~~long~~ $60 ~~short~~ was ~~$9~~ $5"
    assert [*bodies("cut.md", text).values()] == ["Cut ~~long~~ $60 ~~short~~ $5"]
