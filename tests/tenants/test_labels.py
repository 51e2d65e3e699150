"""Dates, prices and lists as each language writes them."""

from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from babel import localedata

from deskbell.conversations.wording import Wording
from deskbell.tenants.labels import choose_language, get_labels, parse_language

START = datetime(2027, 3, 1, 13, 30, tzinfo=ZoneInfo("Europe/Vienna"))
WRITTEN = {
    "en": "Monday 1 March at 13:30; Mon 1 Mar; 1 hour 30 min; €1,045.50; Vienna time (UTC+01:00); a, b and c",
    "es": "lunes, 1 de marzo a las 13:30; lun, 1 mar; 1 hora 30 min; 1.045,50 €; "
    "hora de Viena (UTC+01:00); a, b y c",
    "fr": "lundi 1er mars à 13:30; lun. 1er mars; 1 heure 30 min; 1 045,50 €; "
    "heure locale, Vienne (UTC+01:00); a, b et c",
    "de": "Montag, 1. März um 13:30 Uhr; Mo., 1. März; 1 Stunde 30 Min.; 1.045,50 €; "
    "Ortszeit Wien (UTC+01:00); a, b und c",
}


@pytest.mark.parametrize("language", WRITTEN)
def test_each_language_writes_its_own_way(language):
    labels = get_labels("en-GB", language)
    written = [
        *(labels.moment(START), labels.short_day(START), labels.duration(90)),
        *(labels.price(Decimal("1045.50"), "EUR"), labels.zone(START)),
        Wording("Shop", {}, language).format_list(["a", "b", "c"]),
    ]
    assert " ".join("; ".join(written).split()) == WRITTEN[language]


def test_the_businesss_country_sets_the_clock():
    assert "marzo a la 1:30" in get_labels("en-US", "es").moment(START)


def test_every_country_has_a_day_without_its_year():
    for name in localedata.locale_identifiers():
        if (language := parse_language(name)) and language != "en":
            labels = get_labels(name.replace("_", "-"), language)
            assert "2027" in labels.full_date(START), name
            assert "2027" not in labels.moment(START) + labels.short_day(START) + labels.day_and_month(START)


@pytest.mark.parametrize(
    ("offered", "wanted", "chosen"),
    [("de en", "DE_at", "de"), ("de en", "fr", "en"), ("de en", None, "de"), ("fr es", "it-IT", "fr")],
)
def test_the_visitor_picks_among_those_offered(offered, wanted, chosen):
    assert choose_language(offered.split(), wanted) == chosen
