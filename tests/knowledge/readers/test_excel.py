from datetime import date, time

import pytest

from tests.support.documents import bodies, contents, read, refusal, repacked, saved, workbook

HEADER = ["Question", "Answer", "Audience"]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.mark.parametrize(
    ("value", "layout", "shown"),
    [
        (35, "General", "35"),
        (0.1 + 0.2, "General", "0.3"),
        (0.15, "0%", "15%"),
        (0.125, "0.0#%", "12.5%"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (34.5, '"£"0', "£35"),
        (431, "00000", "00431"),
        (time(9, 30), "h:mm", "09:30"),
        (date(2027, 3, 8), "dd/mm/yy", "2027-03-08"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(value, layout, shown):
    book = workbook(HEADER, ["How much?", value])
    book.active["B2"].number_format = layout
    assert bodies("faq.xlsx", saved(book)) == {"How much?": shown}


def test_every_visible_table_is_read_and_the_rest_is_noted():
    book = workbook(["Read me first", "=1/0"])
    for title in ("Visits", "Prices", "Old"):
        sheet = book.create_sheet(title)
        for row in (["Our answers"], [], [None, *HEADER], [None, f"{title}?", "Yes."]):
            sheet.append(row)
    book["Old"].sheet_state = "hidden"
    findings = read("faq.xlsx", saved(book))
    assert [found.content.title for found in findings.entries.values()] == ["Visits?", "Prices?"]
    assert "'Sheet', which has no header" in findings.notes[0]
    assert "hidden sheet 'Old'" in findings.notes[1]


def test_an_audience_merged_over_rows_holds_for_all_of_them():
    book = workbook(HEADER, ["Alarm?", "1234", "internal"], ["Safe?", "5678"])
    book.active.merge_cells("C2:C4")
    assert [each.audience for each in contents("faq.xlsx", saved(book))] == ["internal", "internal"]


def test_hidden_rows_are_left_out_but_filtered_ones_are_read():
    book = workbook(HEADER, ["Cards?", "Yes."], ["Cash?", "No."])
    book.active.row_dimensions[3].hidden = True
    assert list(bodies("faq.xlsx", saved(book))) == ["Cards?"]
    assert "hidden rows" in read("faq.xlsx", saved(book)).notes[0]
    book.active.auto_filter.ref = "A1:C3"
    book.active.auto_filter.add_filter_column(1, ["Yes."])
    assert list(bodies("faq.xlsx", saved(book))) == ["Cards?", "Cash?"]


def test_a_formula_gives_its_saved_result_and_never_passes_for_empty():
    data = saved(workbook(HEADER, ["Alarm?", "1234", '=LOWER("INTERNAL")']))
    assert "row 2: Audience is #N/A: its formula has no result" in refusal("faq.xlsx", data)

    def calculate(xml):
        return xml.replace(b'r="C2"', b'r="C2" t="str"').replace(b"</f>", b"</f><v>internal</v>")

    assert contents("faq.xlsx", repacked(data, SHEET, calculate))[0].audience == "internal"


def test_a_stray_format_in_the_last_cell_costs_nothing():
    book = workbook(HEADER, ["Cards?", "Yes."])
    book.active["XFD1048576"].number_format = "0.00"
    assert bodies("faq.xlsx", saved(book)) == {"Cards?": "Yes."}


def test_a_workbook_without_a_header_is_refused():
    assert "No row names the columns" in refusal("faq.xlsx", saved(workbook(["Cards?", "Yes."])))
