import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskbell.calendars import ical, schemas
from deskbell.calendars.ical.occurrences import expand_documents
from deskbell.calendars.schemas import SyncWindow
from deskbell.calendars.sync import busy_periods
from deskbell.cli.calendar import busy
from deskbell.infra.errors import AppError, BadInput, TooLarge
from tests.support.calendars import BERLIN, calendar, event
from tests.support.tiers import examples

WINDOW = SyncWindow(datetime(2027, 3, 22, tzinfo=UTC), datetime(2027, 4, 5, tzinfo=UTC), BERLIN)
HOUR = ("DTSTART:20270323T090000Z", "DURATION:PT1H")
MONDAYS = ("DTSTART;TZID=Europe/Berlin:20090105T100000", "DURATION:PT1H", "RRULE:FREQ=WEEKLY")
SECOND_MONDAY = "RECURRENCE-ID:20270329T080000Z"


def zone(offset):
    rule = f"DTSTART:16010101T000000\r\nTZOFFSETFROM:{offset}\r\nTZOFFSETTO:{offset}"
    return f"BEGIN:VTIMEZONE\r\nTZID:Custom\r\nBEGIN:STANDARD\r\n{rule}\r\nEND:STANDARD\r\nEND:VTIMEZONE"


def spans(*documents):
    found = busy_periods(expand_documents(dict(enumerate(documents)), WINDOW), {})
    return [f"{start:%d %H:%M} {(end - start) / timedelta(hours=1):g}h" for start, end in found]


CASES = {
    "all day as the clocks change": ([event("DTSTART;VALUE=DATE:20270328")], ["27 23:00 23h"]),
    "free all day": ([event("DTSTART;VALUE=DATE:20270328", "TRANSP:TRANSPARENT")], []),
    "cancelled, and no length": ([event(*HOUR, "STATUS:Cancelled"), event(HOUR[0])], []),
    "old weekly series": ([event(*MONDAYS)], ["22 09:00 1h", "29 08:00 1h"]),
    "left-out occurrence": ([event(*MONDAYS, "EXDATE:20270322T090000Z,")], ["29 08:00 1h"]),
    "moved occurrence": (
        [event(*MONDAYS, uid="a"), event(SECOND_MONDAY, *HOUR, uid="a")],
        ["22 09:00 1h", "23 09:00 1h"],
    ),
    "cancelled occurrence": (
        [event(*MONDAYS, uid="a"), event(SECOND_MONDAY, *HOUR, "STATUS:CANCELLED", uid="a")],
        ["22 09:00 1h"],
    ),
    "occurrences with no parent": (
        [
            event(SECOND_MONDAY, *HOUR, uid="a"),
            event("RECURRENCE-ID:20270322T090000Z", "DTSTART:20270324T090000Z", HOUR[1], uid="a"),
        ],
        ["23 09:00 1h", "24 09:00 1h"],
    ),
    "extra dates": (
        [event(*HOUR, "RDATE:20270325T120000Z", "RDATE;VALUE=PERIOD:20270326T120000Z/PT2H")],
        ["23 09:00 1h", "25 12:00 1h", "26 12:00 2h"],
    ),
    "Windows zone": ([event("DTSTART;TZID=Eastern Standard Time:20270323T090000", HOUR[1])], ["23 13:00 1h"]),
    "zone defined last": (
        [event("DTSTART;TZID=Custom:20270323T090000", HOUR[1]), zone("+0700")],
        ["23 02:00 1h"],
    ),
    "unknown zone": ([event("DTSTART;TZID=Nowhere:20270323T090000", HOUR[1])], ["23 08:00 1h"]),
    "no zone": (["X-WR-TIMEZONE:Asia/Tokyo", event("DTSTART:20270323T090000", HOUR[1])], ["23 08:00 1h"]),
    "flight over the change": (
        [event("DTSTART;TZID=Europe/Berlin:20270327T220000", "DTEND;TZID=Asia/Tokyo:20270328T180000")],
        ["27 21:00 12h"],
    ),
    "clipped and merged": (
        [event("DTSTART:20200101T000000Z", "DTEND:20270323T090000Z"), event(*HOUR)],
        ["22 00:00 34h"],
    ),
    "an alarm's length is not the event's": ([event(HOUR[0], "BEGIN:VALARM", HOUR[1], "END:VALARM")], []),
    "sloppy rule": (
        [event(*HOUR, "RRULE:FREQ=DAILY;INTERVAL=0;COUNT=2;X-A=1;")],
        ["23 09:00 1h", "24 09:00 1h"],
    ),
    "spaces and small letters in a rule": (
        [event(*HOUR, "RRULE:freq=weekly; BYDAY=TU, WE ,th;COUNT=3")],
        ["23 09:00 1h", "24 09:00 1h", "25 09:00 1h"],
    ),
    "times with dashes and colons": (
        [event("DTSTART:2027-03-23T10:00:00+01:00", "DTEND:2027-03-23T10:00Z")],
        ["23 09:00 1h"],
    ),
    "no zone, but a left-out time in UTC": (
        [event("DTSTART:20270322T100000", HOUR[1], "RRULE:FREQ=WEEKLY", "EXDATE:20270322T090000Z")],
        ["29 08:00 1h"],
    ),
    "all day, with a day left out by its midnight": (
        [event("DTSTART;VALUE=DATE:20270323", "RRULE:FREQ=DAILY;COUNT=3", "EXDATE:20270323T230000Z")],
        ["22 23:00 24h", "24 23:00 24h"],
    ),
    "moved from one occurrence on": (
        [
            event(*MONDAYS, uid="a"),
            event("RECURRENCE-ID;RANGE=THISANDFUTURE:20270322T090000Z", *HOUR, uid="a"),
        ],
        ["23 09:00 1h", "30 08:00 1h"],
    ),
    "free/busy list": (
        ["BEGIN:VFREEBUSY", "FREEBUSY:20270323T090000Z/PT1H,20270324T090000Z/PT2H", "END:VFREEBUSY"],
        ["23 09:00 1h", "24 09:00 2h"],
    ),
}


@pytest.mark.parametrize(("parts", "expected"), CASES.values(), ids=CASES)
def test_what_blocks(parts, expected):
    assert spans(calendar(*parts)) == expected


def test_two_documents_may_define_one_zone_name_differently():
    local = event("DTSTART;TZID=Custom:20270323T090000", HOUR[1])
    assert spans(calendar(zone("+0700"), local), calendar(zone("-0300"), local)) == [
        "23 02:00 1h",
        "23 12:00 1h",
    ]


def test_encodings_folds_and_line_ends():
    text = calendar(event("DTSTART:2027\r\n 0323T090000Z", HOUR[1], "SUMMARY:Café\r\nstray line")).decode()
    for document in (
        text.encode("utf-8-sig"),
        text.encode("utf-16"),
        text.replace("\r", "").encode("latin-1"),
    ):
        assert spans(document) == ["23 09:00 1h"]


ZONE_NAMES = {
    "(UTC-08:00) Pacific Time (US & Canada)": "America/Los_Angeles",
    "(GMT-05:00) Eastern Time (US & Canada)": "America/New_York",
    "Mountain Time (US & Canada)": "America/Denver",
    "Pacific Daylight Time": "America/Los_Angeles",
    "(UTC-07:00) Arizona": "America/Phoenix",
    "(UTC-06:00) Central America": "America/Guatemala",
    "(UTC-06:00) Central Time (US & Canada)": "America/Chicago",
    "(UTC-04:00) Atlantic Time (Canada)": "America/Halifax",
    "(UTC-03:30) Newfoundland": "America/St_Johns",
    "(GMT) Greenwich Mean Time : Dublin, Edinburgh, Lisbon, London": "Europe/London",
    "(UTC+00:00) Monrovia, Reykjavik": "UTC",
    "(UTC) Coordinated Universal Time": "UTC",
    "tzone://Microsoft/Utc": "UTC",
    "(UTC+01:00) Amsterdam, Berlin, Bern, Rom, Stockholm, Wien": "Europe/Berlin",
    "(GMT+01.00) Sarajevo/Warsaw/Zagreb": "Europe/Warsaw",
    "(UTC+01:00) West Central Africa": "Africa/Lagos",
    "(UTC+05:30) Chennai, Kolkata, Mumbai, New Delhi": "Asia/Kolkata",
    "(UTC+09:00) 大阪、札幌、東京": "Asia/Tokyo",
    "(UTC+10:00) Canberra, Melbourne, Sydney": "Australia/Sydney",
    "(UTC+10:00) Brisbane": "Australia/Brisbane",
    "GMT+0200": "Etc/GMT-2",
    "america/new_york": "America/New_York",
}


@pytest.mark.parametrize(("name", "meant"), ZONE_NAMES.items())
def test_a_zone_that_is_named_as_windows_shows_it(name, meant):
    year = SyncWindow(
        datetime(2027, 1, 1, tzinfo=UTC), datetime(2028, 1, 1, tzinfo=UTC), ZoneInfo("Asia/Dubai")
    )

    def monthly(tzid):
        series = event(f"DTSTART;TZID={tzid}:20270115T090000", HOUR[1], "RRULE:FREQ=MONTHLY", uid="a")
        return expand_documents({"": calendar(series)}, year)

    assert len(monthly(meant).occurrences) == 12 and monthly(f'"{name}"') == monthly(meant)
    if " : " not in name and "://" not in name:
        assert monthly(name) == monthly(meant)


@pytest.mark.parametrize(
    "zone", ["Europe/London", "Europe/Berlin", "America/Los_Angeles", "Asia/Kolkata", "Pacific/Auckland"]
)
def test_a_series_ends_on_its_last_day_however_that_is_written(zone):
    zone = ZoneInfo(zone)
    midnight = datetime(2027, 4, 2, tzinfo=zone)

    def in_utc(moment):
        return f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}"

    def days(start, until, business=zone):
        series = event(start, *([HOUR[1]] if "T" in start[-7:] else []), f"RRULE:FREQ=DAILY;UNTIL={until}")
        found = expand_documents(
            {"": calendar(series)}, SyncWindow(WINDOW.start, WINDOW.end, business)
        ).occurrences
        return [datetime.fromtimestamp(each.span[0], business).day for each in found]

    whole_day = ("20270402", "20270402T235959", in_utc(midnight + timedelta(days=1, seconds=-1)))
    for until in (*whole_day, in_utc(midnight), "20270402T000000Z", "20270402T235959Z"):
        for business in (zone, BERLIN):
            assert days("DTSTART;VALUE=DATE:20270331", until, business) == [31, 1, 2], until
    for hour in (0, 9, 23):
        for start in (f"DTSTART;TZID={zone}:20270331T{hour:02}0000", f"DTSTART:20270331T{hour:02}0000"):
            for until in (*whole_day, f"20270402T{hour:02}0000", in_utc(midnight.replace(hour=hour))):
                assert days(start, until) == [31, 1, 2], (start, until)


BERLIN_AT_TEN = "DTSTART;TZID=Europe/Berlin:20270323T100000"
DAMAGED = {
    "no readable start": ([event("DTSTART:soon"), event(*HOUR)], ["23 09:00 1h"]),
    "start with a day only": ([event("DTSTART:20270323T9am", "DURATION:PT1H")], ["22 23:00 24h"]),
    "end only": ([event("DTSTART:soon", "DTEND:20270323T100000Z")], ["22 23:00 11h"]),
    "end": ([event(BERLIN_AT_TEN, "DTEND:later")], ["23 09:00 14h"]),
    "end of a start in UTC": ([event(HOUR[0], "DTEND:later")], ["23 09:00 14h"]),
    "end with a day only": ([event(BERLIN_AT_TEN, "DTEND:20270324T25")], ["23 09:00 38h"]),
    "length": ([event(BERLIN_AT_TEN, "DURATION:1 hour")], ["23 09:00 14h"]),
    "frequency": ([event(*HOUR, "RRULE:FREQ=SOMETIMES")], ["23 09:00 1h"]),
    "one weekday": ([event(*HOUR, "RRULE:FREQ=WEEKLY;BYDAY=TU,XX")], ["23 09:00 1h", "30 09:00 1h"]),
    "end of series": ([event(*HOUR, "RRULE:FREQ=WEEKLY;UNTIL=soon")], ["23 09:00 1h", "30 09:00 1h"]),
    "rule that cannot be met": ([event(*HOUR, "RRULE:FREQ=HOURLY;INTERVAL=24;BYHOUR=5")], ["23 09:00 1h"]),
    "one left-out date": ([event(*MONDAYS, "EXDATE:x,20270322T090000Z")], ["29 08:00 1h"]),
    "one extra date": ([event(*HOUR, "RDATE:x,20270325T120000Z")], ["23 09:00 1h", "25 12:00 1h"]),
    "which occurrence was moved": (
        [event(*MONDAYS, uid="a"), event("RECURRENCE-ID:x", "SEQUENCE:2", *HOUR, uid="a")],
        ["22 09:00 1h", "23 09:00 1h", "29 08:00 1h"],
    ),
    "where an occurrence was moved to": (
        [event(*MONDAYS, uid="a"), event(SECOND_MONDAY, "DTSTART:x", uid="a")],
        ["22 09:00 1h", "28 22:00 24h"],
    ),
    "unknown zone": ([event("DTSTART;TZID=Eastern Nowhere:20270323T090000", HOUR[1])], ["23 08:00 1h"]),
    "whether the clocks change": (
        [event('DTSTART;TZID="(UTC-08:00) 太平洋时间":20270323T090000', HOUR[1])],
        ["23 16:00 2h"],
    ),
    "one period": (
        ["BEGIN:VFREEBUSY", "FREEBUSY:x/y,20270324T090000Z/PT2H", "END:VFREEBUSY"],
        ["24 09:00 2h"],
    ),
}


@pytest.mark.parametrize(("parts", "expected"), DAMAGED.values(), ids=DAMAGED)
def test_a_damaged_event_blocks_what_can_be_made_out_and_is_counted(parts, expected):
    assert spans(calendar(*parts)) == expected
    assert expand_documents({"": calendar(*parts)}, WINDOW).unreadable == 1


EVERY = {
    part: ",".join(map(str, range(count))) for part, count in (("HOUR", 24), ("MINUTE", 60), ("SECOND", 60))
}


@pytest.mark.parametrize(
    "rule",
    [
        "FREQ=SECONDLY",
        "FREQ=SECONDLY;COUNT=999999999",
        "FREQ=SECONDLY;UNTIL=29990101T000000Z",
        "FREQ=DAILY;" + ";".join(f"BY{part}={values}" for part, values in EVERY.items()),
    ],
    ids=["endless", "counted", "far end", "daily"],
)
def test_an_event_of_every_second_is_refused_at_the_first_repeat_too_many(rule, monkeypatch):
    monkeypatch.setattr("deskbell.calendars.ical.recurrence.MAX_OCCURRENCES", 1000)
    with pytest.raises(TooLarge, match="repeats over 1,000 times"):
        spans(calendar(event(*HOUR, f"RRULE:{rule}")))


@pytest.mark.parametrize(
    "rule",
    ["DAILY;BYMONTH=2;BYMONTHDAY=30", "YEARLY;BYMONTH=4;BYMONTHDAY=31", "SECONDLY;BYSETPOS=2;COUNT=2"],
)
def test_a_rule_that_never_occurs_costs_no_other_busy_time(rule, monkeypatch):
    monkeypatch.setattr("deskbell.calendars.ical.recurrence.MAX_RULE_CPU_SECONDS", 0.3)
    daily = "RRULE:FREQ=DAILY;COUNT=3"
    assert len(expected := spans(calendar(event(*HOUR, daily)))) == 3
    assert spans(calendar(event(*HOUR, f"RRULE:FREQ={rule}", daily))) == expected
    assert spans(calendar(event(*HOUR, f"RRULE:FREQ={rule}"))) == expected[:1]


def test_a_rule_that_never_reaches_the_present_is_refused(monkeypatch):
    monkeypatch.setattr("deskbell.calendars.ical.recurrence.MAX_RULE_CPU_SECONDS", 0.05)
    with pytest.raises(TooLarge, match="repeats too often"):
        spans(calendar(event("DTSTART:19700101T000000Z", HOUR[1], "RRULE:FREQ=SECONDLY")))


@pytest.mark.parametrize(
    "document", [b"", b"<html>Sign in</html>", calendar(event(*HOUR))[:-16], calendar(event("DTSTART:x"))]
)
def test_what_is_not_a_whole_calendar_does_not_pass_for_an_empty_one(document):
    with pytest.raises(BadInput):
        spans(document)


@settings(max_examples=examples(150))
@given(st.data())
def test_damage_gives_a_reading_or_a_refusal(data):
    document = bytearray(calendar(zone("+0700"), *CASES["moved occurrence"][0], *CASES["extra dates"][0]))
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(document)))
        document[start : start + data.draw(st.integers(0, 12))] = data.draw(
            st.sampled_from([b"", b"9", b":", b";", b"\n"])
        )
    try:
        found = expand_documents({"": bytes(document)}, WINDOW)
    except AppError:
        return
    assert all(WINDOW.clip(each.span) for each in found.occurrences)


async def test_size_repeats_and_time_are_bounded(monkeypatch):
    with pytest.raises(TooLarge, match="20 MB"):
        await ical.read_documents({"": bytes(schemas.MAX_CALENDAR_BYTES + 1)}, WINDOW)
    monkeypatch.setattr("deskbell.calendars.schemas.MAX_OCCURRENCES", 100)
    with pytest.raises(TooLarge, match="more than 100 events"):
        spans(calendar(event(*HOUR, "RRULE:FREQ=HOURLY")))
    monkeypatch.setattr("deskbell.calendars.ical.PARSE_TIMEOUT_SECONDS", 0.2)
    endless = event("DTSTART:19700101T000000Z", HOUR[1], "RRULE:FREQ=SECONDLY;UNTIL=29990101T000000Z")
    with pytest.raises(TooLarge, match="too long"):
        await ical.read_documents({"": calendar(endless)}, WINDOW)


def test_the_command(tmp_path, capsys):
    (file := tmp_path / "a.ics").write_bytes(calendar(event(*HOUR), event("DTSTART:soon")))
    good = {"file": file, "zone": "Europe/Berlin", "start": "2027-03-23T10:30", "end": "2027-04-01T00:00Z"}
    busy(**good)
    printed = capsys.readouterr()
    assert json.loads(printed.out) == [["2027-03-23T09:30:00Z", "2027-03-23T10:00:00Z"]]
    assert "unreadable: 1" in printed.err
    for name, value in (("file", tmp_path), ("zone", "../x"), ("start", "soon"), ("end", "2020-01-01")):
        with pytest.raises(BadInput):
            busy(**good | {name: value})
