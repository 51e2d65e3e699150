import pytest

from tests.support.documents import bodies, refusal, repacked, saved, word

TEXT = "word/document.xml"


def with_xml(xml):
    data = saved(word(("Normal", "PLACE")))
    return repacked(
        data, TEXT, lambda document: document.replace(b"<w:r><w:t>PLACE</w:t></w:r>", xml.encode())
    )


def test_headings_split_a_long_document_under_its_title():
    policy = "Tell us a day ahead. " * 100
    document = word(
        ("Title", "House rules"),
        ("Heading 1", "Cancelling"),
        ("Normal", policy),
        ("Heading 1", "What to bring"),
        ("List Bullet", "A towel"),
        ("List Bullet", "Café voucher"),
    )
    assert bodies("rules.docx", saved(document)) == {
        "House rules – Cancelling": policy.strip(),
        "House rules – What to bring": "- A towel\n- Café voucher",
    }


def test_bold_questions_count_as_headings():
    document = word()
    for question, answer in (("Cards?", "Yes."), ("Cash?", "No.")):
        document.add_paragraph().add_run(question).bold = True
        document.add_paragraph(answer)
    assert bodies("faq.docx", saved(document)) == {"Cards?": "Yes.", "Cash?": "No."}


def test_tables_are_kept_and_footers_are_not():
    document = word()
    document.sections[0].footer.paragraphs[0].text = "Page 1"
    for row, texts in zip(document.add_table(2, 2).rows, (("Cut", "35"), ("Colour", "60")), strict=True):
        row.cells[0].text, row.cells[1].text = texts
    assert bodies("prices.docx", saved(document)) == {"prices": "- Cut: 35\n- Colour: 60"}


def test_tracked_changes_are_read_as_accepted():
    changes = "<w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins><w:r><w:t>35</w:t></w:r></w:ins>"
    assert bodies("price.docx", with_xml(changes)) == {"price": "35"}


def test_hidden_text_is_left_out():
    runs = (
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>Cost: 10.</w:t></w:r>"
        '<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>Price: 35.</w:t></w:r>'
    )
    assert bodies("price.docx", with_xml(runs)) == {"price": "Price: 35."}


def test_deep_nesting_is_refused():
    assert "nested" in refusal("deep.docx", with_xml("<w:ins>" * 2_000 + "</w:ins>" * 2_000))


def test_a_bomb_is_refused_before_it_is_unpacked():
    assert "unpacks to more than 20 MB" in refusal("bomb.docx", with_xml(" " * 20_000_000))


def test_an_encrypted_document_is_refused():
    compound_file = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504)  # Office wraps what it encrypts in one.
    assert "encrypted" in refusal("secret.docx", compound_file)


def test_a_merged_cell_holds_for_each_of_its_rows():
    document = word()
    grid = document.add_table(2, 2)
    grid.cell(0, 0).text, grid.cell(1, 0).text = "Saturday", "Sunday"
    grid.cell(0, 1).merge(grid.cell(1, 1)).text = "Closed"
    assert bodies("hours.docx", saved(document)) == {"hours": "- Saturday: Closed\n- Sunday: Closed"}


def run(text, setting=""):
    return f'<w:r><w:rPr>{setting}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.mark.parametrize("struck", ["<w:strike/>", "<w:dstrike/>"])
@pytest.mark.parametrize("raised", ['<w:vertAlign w:val="superscript"/>', '<w:position w:val="6"/>'])
def test_old_prices_are_left_out_and_raised_cents_are_cents(struck, raised):
    runs = run("Wax ") + run("$30", struck) + run("$24") + run("50", raised)
    assert bodies("price.docx", with_xml(runs)) == {"price": "Wax $24.50"}


BOX = f"<w:txbxContent><w:p>{run('Bring socks.')}</w:p><w:p>{run('No shoes.')}</w:p></w:txbxContent>"
NEW_BOX = f"<w:drawing><wp:anchor><wps:wsp><wps:txbx>{BOX}</wps:txbx></wps:wsp></wp:anchor></w:drawing>"
OLD_BOX = f"<w:pict><v:shape><v:textbox>{BOX}</v:textbox></v:shape></w:pict>"
BOTH_BOXES = (
    f'<mc:AlternateContent><mc:Choice Requires="wps">{NEW_BOX}</mc:Choice>'
    f"<mc:Fallback>{OLD_BOX}</mc:Fallback></mc:AlternateContent>"
)


@pytest.mark.parametrize("box", [NEW_BOX, OLD_BOX, BOTH_BOXES], ids=["new", "old", "both"])
def test_a_text_box_is_read_once_after_its_paragraph(box):
    data = with_xml(f"{run('Come ')}<w:r>{box}</w:r>{run('early.')}<w:del><w:r>{box}</w:r></w:del>")
    assert bodies("class.docx", data) == {"class": "Come early.\n\nBring socks.\n\nNo shoes."}
