"""Cases in which other booking products have offered the wrong times."""

from datetime import UTC, datetime

import pytest


@pytest.fixture(autouse=True)
def early_in_the_year(monday, travel):
    travel("2027-03-01T08:00+01:00")


@pytest.fixture
def shop_open(open_shop):
    def with_hours(period, minutes=60, step=60, notice=0, service=None, **settings):
        return open_shop(
            hours={"mon-sun": [period]},
            booking={"step_minutes": step, "notice_hours": notice, "horizon_days": 365},
            services=[{"key": "cut", "name": "Cut", "minutes": minutes} | (service or {}), SHORT],
            **settings,
        )

    return with_hours


SHORT = {"key": "short", "name": "Short", "minutes": 30}


def clock(slots):
    return [slot[11:16] for slot in slots]


def utc(slots):
    return [f"{datetime.fromisoformat(slot).astimezone(UTC):%H:%M}" for slot in slots]


async def test_a_short_booking_blocks_only_the_times_that_it_touches(shop_open):
    shop = await shop_open("13:00-16:00")
    await shop.book("2027-03-09T14:15:00+01:00", "short", override=True)
    assert clock(await shop.slots("2027-03-09")) == ["13:00", "15:00"]


async def test_opening_time_stays_local_across_a_clock_change(shop_open):
    shop = await shop_open("09:00-10:00", timezone="America/Chicago")
    november = await shop.slots("2027-11-01", "2027-11-30")
    assert utc([november[4], november[7]]) == ["14:00", "15:00"]
    assert [(await shop.book(november[day])).status_code for day in (4, 7)] == [201, 201]


async def test_the_nights_on_which_clocks_change(shop_open):
    shop = await shop_open("01:00-04:00")
    assert clock(await shop.slots("2027-03-28")) == ["01:00", "03:00"]
    assert clock(await shop.slots("2027-10-31")) == ["01:00", "02:00", "02:00", "03:00"]

    visitor = await shop.visitor()
    await visitor.reach_slots()
    labels = [chip["label"] for chip in (await visitor.say("31 October")).times]
    assert labels[1:3] == ["Sun 31 Oct, 02:00 CEST", "Sun 31 Oct, 02:00 CET"]


async def test_notice_is_elapsed_time(shop_open, travel):
    shop = await shop_open("08:00-12:00", notice=24)
    travel("2027-10-30T09:59:50+02:00")
    assert (await shop.slots("2027-10-30", "2027-10-31"))[0] == "2027-10-31T09:00:00+01:00"


async def test_the_grid_is_local(shop_open):
    shop = await shop_open("09:00-12:00", timezone="Asia/Kolkata")
    assert utc(await shop.slots("2027-03-09")) == ["03:30", "04:30", "05:30"]


async def test_buffers_of_both_visits_count_and_may_fall_outside_hours(shop_open):
    shop = await shop_open("09:00-14:00", 30, 30, service={"buffer_before": 30, "buffer_after": 30})
    await shop.book("2027-03-09T11:00:00+01:00")
    assert clock(await shop.slots("2027-03-09")) == ["09:00", "09:30", "12:30", "13:00", "13:30"]


async def test_the_grid_does_not_drift(shop_open):
    shop = await shop_open("09:00-12:00", 50, 15)
    await shop.book("2027-03-09T09:00:00+01:00")
    assert clock(await shop.slots("2027-03-09"))[0] == "10:00"


async def test_closing_at_midnight(shop_open):
    shop = await shop_open("21:00-24:00")
    assert clock(await shop.slots("2027-03-09")) == ["21:00", "22:00", "23:00"]


async def test_an_override_stays_on_its_local_date(shop_open):
    shop = await shop_open(
        "09:00-10:00", timezone="America/Los_Angeles", overrides={"2027-07-14": ["18:00-20:00"]}
    )
    assert clock(await shop.slots("2027-07-14")) == ["18:00", "19:00"]
    assert clock(await shop.slots("2027-07-15")) == ["09:00"]


async def test_an_override_never_opens_someones_day_off(shop_open):
    staff = [{"key": "ben", "name": "Ben", "hours": {"tue": ["10:00-14:00"]}}]
    late = {"2027-03-09": ["12:00-20:00"], "2027-03-10": ["12:00-20:00"]}
    shop = await shop_open("09:00-17:00", staff=staff, overrides=late)
    assert clock(await shop.slots("2027-03-09", "2027-03-10")) == ["12:00", "13:00"]


async def test_a_full_week_reopens_on_a_cancellation(shop_open):
    shop = await shop_open("09:00-10:00", staff=[{"key": "ana", "name": "Ana", "max_per_week": 1}])
    booking = (await shop.book("2027-03-09T09:00:00+01:00")).json()
    assert await shop.slots("2027-03-08", "2027-03-14") == []
    await shop.admin("POST", f"bookings/{booking['id']}/cancel")
    assert len(await shop.slots("2027-03-08", "2027-03-14")) == 7


async def test_nothing_is_offered_beyond_the_horizon(open_shop):
    shop = await open_shop(booking={"horizon_days": 3})
    assert (await shop.slots("2027-03-01", "2027-04-01"))[-1].startswith("2027-03-04")
    assert (await shop.book("2027-03-05T10:00:00+01:00")).status_code == 409


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"to": "2027-07-01"}, "100 days"),
        ({"to": "2027-03-01"}, "after the last"),
        ({"to": "soon"}, "to:"),
        ({"service": "perm"}, "perm"),
        ({"staff": "zed"}, "zed"),
    ],
)
async def test_a_bad_query_names_its_cause(shop, http, query, cause):
    usual = {"service": "cut", "from": "2027-03-09", "to": "2027-03-09"}
    response = await http.get(f"{shop.base}/slots", params=usual | query)
    assert response.is_client_error
    assert response.headers["content-type"].startswith("application/problem+json")
    assert cause in response.json()["detail"]
