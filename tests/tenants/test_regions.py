from zoneinfo import available_timezones

from deskbell.tenants.regions import guess_regional_settings
from deskbell.tenants.schemas import Currency


def test_a_time_zone_suggests_a_currency_and_a_way_of_writing_dates():
    assert guess_regional_settings("America/Chicago") == {"currency": "USD", "locale": "en-US"}
    assert guess_regional_settings("Asia/Kolkata") == {"currency": "INR", "locale": "en-IN"}
    assert guess_regional_settings("UTC") == {}
    for zone in available_timezones():
        assert Currency.check(guess_regional_settings(zone).get("currency", "USD"))
