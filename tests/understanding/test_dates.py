import re
from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbell.understanding.context import ReaderContext, When
from deskbell.understanding.dates.parser import parse_when
from tests.understanding.situations import SITUATIONS, described_when, rows

nows = st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1))
frames = st.sampled_from(
    ["{}", "{} please", "Could we do {}?", "hi, I'd like {} if you can", "{} works for me"]
)


def heard(text, now, locale="en-US"):
    return parse_when(text, ReaderContext(now=now, locale=locale, expecting="slots")).when


@given(
    nows,
    st.integers(0, 360),
    st.times().map(lambda each: time(each.hour, each.minute)),
    st.sampled_from(
        ["{d:%B} {d.day}", "{d.day} {d:%b}", "{d:%A} {d.day} {d:%B %Y}", "{d:%Y-%m-%d}", "{d:%m/%d/%y}"]
    ),
    st.sampled_from(["{t:%I:%M %p}", "{t:%I.%M%p}"]),
    st.sampled_from(["{day} at {clock}", "{clock} on {day}", "{day}, {clock}"]),
    frames,
)
def test_a_day_and_time_written_out_are_read_back(now, ahead, clock, day_form, clock_form, order, frame):
    day, minute = now.date() + timedelta(ahead), clock.hour * 60 + clock.minute
    text = frame.format(order.format(day=day_form.format(d=day), clock=clock_form.format(t=clock)))
    assert heard(text, now) == When(dates=((day, day),), times=((minute, minute),))


@given(nows, st.integers(0, 6), frames)
def test_a_weekday_is_the_nearest_and_next_is_in_the_coming_week(now, ahead, frame):
    day = now.date() + timedelta(ahead)
    assert heard(frame.format(f"{day:%A}"), now).dates == ((day, day),)

    following = now.date() + timedelta(7 - now.weekday() + day.weekday())
    assert heard(frame.format(f"next {day:%A}"), now).dates == ((following, following),)


@given(
    nows, st.integers(0, 6), st.sampled_from(["not {}", "I can't do {}", "{} is no good", "anything but {}"])
)
def test_a_refused_day_is_never_wanted(now, ahead, refusal):
    day = now.date() + timedelta(ahead)
    assert heard(refusal.format(f"{day:%A}"), now) == When(not_weekdays=(day.weekday(),))


@pytest.mark.parametrize(("hour", "expected"), [(3, (15, 3)), (7, (19, 7)), (8, (8, 20)), (12, (12,))])
def test_a_bare_hour_keeps_both_readings_likeliest_first(hour, expected):
    assert heard(f"at {hour}", datetime(2027, 3, 8)).times == tuple((60 * h, 60 * h) for h in expected)


@pytest.mark.parametrize(("locale", "day"), [("en-US", date(2027, 4, 5)), ("en-GB", date(2027, 5, 4))])
def test_numeric_dates_follow_the_locale(locale, day):
    assert heard("on 4/5", datetime(2027, 3, 8), locale).dates == ((day, day),)


@pytest.mark.parametrize(
    "text",
    ["a table for 4 people", "it costs $10.30", "call 555-0134", "I sat down", "may I?"],
)
def test_look_alikes_are_no_time(text):
    assert parse_when(text, ReaderContext(now=datetime(2027, 3, 8), expecting="slots")) is None


DAY_OR_TIME = re.compile(r"(?:not |from )?(?:\d.*|[A-Z][a-z]{2}\b.*)|earlier|later|soonest|any time")
ONLY_A_TIME = [
    (situation, text, expected)
    for situation, text, expected in rows("times")
    if expected and all(DAY_OR_TIME.fullmatch(part) or part == "doubtful" for part in expected)
]


@pytest.mark.parametrize(("situation", "text", "expected"), ONLY_A_TIME, ids=[row[1] for row in ONLY_A_TIME])
def test_the_grammar_alone_reads_each_row_that_is_only_a_day_or_time(situation, text, expected):
    found = parse_when(text, SITUATIONS[situation])
    assert described_when(found.when) == expected - {"doubtful"}
    assert found.sure or "doubtful" in expected
