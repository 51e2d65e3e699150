import pytest

REMOTE = [{"key": "cut", "name": "Call", "minutes": 60, "remote": True}]


@pytest.fixture(autouse=True)
def in_may(travel):
    travel("2027-05-10T08:00Z")


async def test_a_remote_visit_is_shown_on_the_visitors_own_date(open_shop):
    shop = await open_shop(
        timezone="America/Los_Angeles",
        hours={"tue": ["16:00-18:00"]},
        booking={"step_minutes": 60},
        services=REMOTE,
    )
    visitor = await shop.visitor(timezone="Europe/London")
    assert "London time" in (await visitor.reach_slots()).text
    week = (await visitor.request("GET", "/days")).json()["days"]
    assert {day["date"]: [chip["label"] for chip in day["times"]] for day in week if day["times"]} == {
        "2027-05-12": ["00:00", "01:00"]
    }


async def test_each_side_is_mailed_the_time_in_their_own_zone(open_shop):
    shop = await open_shop(hours={"mon-sun": ["17:00-18:00"]}, services=REMOTE)
    visitor = await shop.visitor(timezone="Australia/Adelaide")
    await visitor.reach_confirm("16 June at 00:30")
    await visitor.tap("confirm")
    mail = {email["to"]: email["text"] for email in await shop.items("emails")}
    assert "16 June 2027\nTime: 00:30 – 01:30, Adelaide time" in mail["mia@example.com"]
    assert "15 June 2027\nTime: 17:00 – 18:00, Berlin time" in mail[shop.owner_email]


async def test_a_visit_in_person_is_in_the_businesss_zone_which_is_named(shop):
    reply = await (await shop.visitor(timezone="America/New_York")).reach_confirm("Friday at 10am")
    assert "at 10:00, Berlin time" in reply.text


async def test_an_unknown_zone_is_refused(shop, http):
    response = await http.post(f"{shop.base}/conversations", json={"timezone": "Mars/Olympus"})
    assert (response.status_code, "Mars/Olympus" in response.text) == (422, True)


@pytest.mark.parametrize(
    ("zone", "named"), [("America/New_York", True), ("Europe/Paris", False), (None, False)]
)
async def test_opening_hours_and_timetables_name_a_zone_that_is_not_the_visitors(open_shop, zone, named):
    yoga = {"key": "yoga", "name": "Yoga", "minutes": 60, "seats": 8, "timetable": [{"when": "tue 10:00"}]}
    visitor = await (await open_shop(services=[yoga])).visitor(timezone=zone)
    for question, time in (("What are your opening hours?", "09:00"), ("How much is yoga?", "Tue 10:00")):
        said = (await visitor.say(question)).text
        assert time in said and ("Berlin time (UTC+02:00)" in said) == named
    assert "Berlin" not in (await visitor.say("What is your address?")).text


async def test_a_day_is_not_called_today_when_it_is_yesterday_for_the_visitor(shop):
    reply = await (await shop.visitor(timezone="Pacific/Honolulu")).say("Are you open on Monday 10 May?")
    assert reply.says("fact_open_on", day="on Monday 10 May", hours="09:00–17:00")


@pytest.mark.parametrize(
    ("zone", "day", "time"),
    [
        ("Europe/Berlin", "tomorrow", "09:00"),
        ("America/New_York", "tomorrow", "03:00 New York time (UTC-04:00)"),
        ("Pacific/Honolulu", "today", "21:00 Honolulu time (UTC-10:00)"),
    ],
)
async def test_the_time_of_a_reply_is_given_on_the_visitors_clock(shop, travel, zone, day, time):
    travel("2027-05-10T20:00+02:00")
    reply = await (await shop.visitor(timezone=zone)).tap("human")
    assert reply.says("escalated_closed", day=day, time=time)
