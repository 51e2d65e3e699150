import pytest

from deskbell.knowledge.readers.files import read_upload
from deskbell.knowledge.readers.upload import KnowledgeUpload
from tests.support.documents import bodies, read, refusal, saved, workbook


@pytest.mark.parametrize(
    ("sheet", "answer"),
    [
        ("Item,Price\nWax,$12\nTint,NaN\nTotal,$12", "Wax: $12"),
        ("Item,Price ($)\nWax,1.250E+01", "Wax: $12.50"),
        ("Price list,Spring\nTreatments,Fee\nFace,\nWax,from $12", "Wax: from $12"),
        ("Product,Cost (€)\nWax,12.5", "Wax: €12.50"),
        ("Description,Amount,Currency\nWax,12,GBP", "Wax: £12"),
        ("Name,Description,Price\nWax,Warm.,$12", "Wax: $12\n\nWarm."),
        ("Name,Description,Price\nWax,Warm.,", "Warm."),
        ("Service name,Duration,Price\nWax,15 min,$12", "Wax: $12, Duration: 15 min"),
        ("Service,Member price,Price incl. VAT\nWax,$9,$12", "Wax – Member price: $9, Price incl. VAT: $12"),
        ("Service,Arms,Legs,Supplier\nWax,$9,$12,Acme", "Wax – Arms: $9, Legs: $12"),
        ("Item,Cost,Retail\nWax,$4,$12", "Wax – Retail: $12"),
        ("Item,Cost,Fee\nWax,$4,$12", "Wax: $12"),
        ("Item,Price,Price owner\nWax,$12,Mia", "Wax: $12"),
        ("Item,Supply and fit price\nWax,$12", "Wax – Supply and fit price: $12"),
        ("Leistung;Beschreibung;Preis\nWax;Warm.;12,50 €", "Wax: 12,50 €\n\nWarm."),
    ],
)
def test_a_price_is_the_start_of_its_items_answer(sheet, answer):
    assert bodies("prices.csv", sheet) == {"Wax": answer}


@pytest.mark.parametrize(("locale", "currency", "price"), [("en-GB", "GBP", "£12"), ("de-DE", "EUR", "12 €")])
def test_a_bare_amount_is_in_the_businesss_currency(locale, currency, price):
    data = saved(workbook(["Item", "Price"], ["Wax", 12]))
    (found,) = read_upload(KnowledgeUpload("prices.xlsx", data, locale, currency)).entries.values()
    assert found.content.body == f"Wax: {price}"


@pytest.mark.parametrize(
    "column", ["Cost", "Unit cost", "Cost price", "Wholesale price", "Commission rate", "Old price", "Margin"]
)
def test_what_the_business_pays_or_earns_is_left_out(column):
    sheet = f"Item,{column},Price\nWax,$4,$12"
    assert bodies("prices.csv", sheet) == {"Wax": "Wax: $12"}
    assert column in read("prices.csv", sheet).notes[0]


def test_a_price_follows_the_answer_to_a_question():
    assert bodies("faq.csv", "Question,Answer,Fee\nWax?,Yes.,$12") == {"Wax?": "Yes.\n\nFee: $12"}


def test_a_rate_need_not_be_a_price():
    assert bodies("faq.csv", "Question,Answer,Helpful rate\nWax?,Yes.,0.8") == {"Wax?": "Yes."}


def test_a_price_whose_formula_failed_is_refused():
    assert "formula has no result" in refusal("prices.csv", "Item,Price\nWax,#REF!")


@pytest.mark.parametrize("column", ["Price notes", "Cost centre", "Fee waiver code", "Units sold"])
def test_the_businesss_own_records_are_left_out(column):
    assert bodies("prices.csv", f"Item,Fee,{column}\nWax,$12,25") == {"Wax": "Wax: $12"}
