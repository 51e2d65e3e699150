from datetime import UTC, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbell.imports.schemas import ImportRecord
from deskbell.imports.values import detect_date_order, parse_datetime, parse_minutes, parse_price
from deskbell.infra.errors import BadInput

BERLIN = ZoneInfo("Europe/Berlin")
LAYOUTS = {
    "day_first": ["%d/%m/%Y %H:%M", "%d.%m.%y %H.%M", "%a %d %b %Y, %I:%M%p", "%Y-%m-%dT%H:%M:%S.000Z"],
    "month_first": [
        "%m/%d/%Y %I:%M %p",
        "%A, %B %d, %Y at %H:%M",
        "%I:%M%p - %A, %B %d, %Y",
        "%d-%b-%y %H:%M",
    ],
}


@given(st.datetimes(datetime(2020, 1, 1), datetime(2060, 1, 1), timezones=st.just(UTC)))
def test_every_layout_reads_back(moment):
    moment = moment.replace(second=0, microsecond=0)
    for order, layouts in LAYOUTS.items():
        for layout in layouts:
            assert parse_datetime(moment.strftime(layout), order, UTC) == moment, layout


@given(st.text("0123456789 :./-,+apmhTZ€²", max_size=24))
def test_anything_is_read_or_refused(text):
    for read in (
        parse_minutes,
        lambda it: parse_price(it, "EUR", "de-DE"),
        lambda it: parse_datetime(it, "day_first", BERLIN),
    ):
        for each in (text, f"2027-03-09 {text}"):
            try:
                assert read(each) is not None
            except BadInput as refusal:
                assert "“" in str(refusal)


def test_a_date_alone_is_told_that_its_time_is_missing():
    for text, said in {"9 March 2027": "The time is missing", "31 April 2027": "is not a date"}.items():
        with pytest.raises(BadInput, match=said):
            parse_datetime(text, "day_first", BERLIN)


def test_times_that_the_clocks_skip_or_repeat_need_an_offset():
    for text in (
        "2027-03-28 02:30",
        "2027-10-31 02:30",
        "2027-03-09 10:00 EST",
        "2027-03-09",
        "2027-03-09 3",
    ):
        with pytest.raises(BadInput):
            parse_datetime(text, "day_first", BERLIN)
    for text, hour in (
        ("2027-10-31 02:30 CEST", 0),
        ("2027-10-31 02:30 CET", 1),
        ("31. Oktober 2027 02:30+01:00", 1),
    ):
        assert parse_datetime(text, "day_first", BERLIN) == datetime(2027, 10, 31, hour, 30, tzinfo=UTC)


def test_one_plain_date_settles_the_order_for_the_file():
    def order(*dates, given=None):
        return detect_date_order([ImportRecord(2, {"date": each}) for each in dates], ["date"], given)

    assert (order("03/04/2027", "13/04/2027"), order("03/04/27", "4/13/27")) == ("day_first", "month_first")
    assert order("03/04/2027", given="month_first") == "month_first"
    for dates in (["03/04/2027"], ["13/04/2027", "04/13/2027"]):
        with pytest.raises(BadInput):
            order(*dates)


def test_prices_and_durations():
    for text in ("1234.5", "1.2345E+03", "1,234.50", "€ 1.234,50", "1 234,50 EUR", "1'234.50"):
        assert parse_price(text, "EUR", "en-GB") == Decimal("1234.50")
    assert (parse_price("¥1,500", "JPY", "ja-JP"), parse_price("Free", "EUR", "de")) == (1500, 0)
    for text in ("1.234", "-5", "£5", "from 35", "30-40", "1,2,3", "0.125"):
        with pytest.raises(BadInput):
            parse_price(text, "EUR", "en-GB")
    assert {
        parse_minutes(each)
        for each in ("90", "90.0", "1:30", "01:30:00", "1h30", "1,5 hours", "1 hr 30 mins")
    } == {90}
