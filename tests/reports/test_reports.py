import random
from collections import Counter
from datetime import date, timedelta

import pytest

from deskbell.chat.events.staff import hand_back
from deskbell.reports.daily_counts import flush_all_counters
from deskbell.reports.schemas import ReportPeriod
from tests.support.dashboard import SOON, texts
from tests.support.previews import preview_chat
from tests.support.shop import checked

AROUND_NOW = f"from={date.today() - timedelta(days=2)}&to={date.today() + timedelta(days=60)}"


async def report(shop, period=AROUND_NOW):
    return checked(await shop.admin("GET", f"reports?{period}"))


async def test_chats_are_counted_once_and_outlive_their_records(shop, visitor, owner):
    await shop.visitor()  # Opened the chat and said nothing.
    await (await shop.visitor()).tap("service:cut")
    await visitor.say("When are you open?", "Do you sell wigs?")
    await visitor.reach_confirm()
    for _ in range(2):
        await visitor.send(chip="confirm", client_id="repeated")
    await visitor.tap("human", "human")
    figures = await report(shop)
    funnel = figures["booking_funnel"]
    assert (figures["chats"], funnel["started"], funnel["finished"]) == (2, 2, 1)
    reached = {each["step"]: each["reached"] for each in funnel["steps"]}
    assert reached == {"service": 2, "contact": 2, "slots": 1, "confirm": 1}
    assert figures["questions"] == {"answered": 1, "from_the_web": 0, "suggested": 0, "unanswered": 1}
    assert (figures["escalations"], figures["visits"]["booked"]) == ({"asked": 1}, 1)

    async with shop.transaction() as tx:
        await tx.sql.execute("DELETE FROM bookings; DELETE FROM conversations; DELETE FROM contacts")
    assert await report(shop) == figures
    page = await owner.read(f"reports?{AROUND_NOW}")
    assert "Choosing a time 1 50%" in texts(page, "#booking-funnel li")
    assert [bar["width"] for bar in page.select("#questions rect:not(.track)")] == ["50.0%", "0.0%", "50.0%"]


async def test_previews_and_what_was_rolled_back_never_count(shop, owner):
    nothing = await report(shop)
    visitor = await preview_chat(shop, checked(await shop.admin("GET", "template")))
    await visitor.say("When are you open?")
    await visitor.reach_confirm()
    await visitor.tap("confirm", "human")
    with pytest.raises(ZeroDivisionError):
        async with shop.transaction() as tx:
            tx.count("chats")
            raise ZeroDivisionError
    assert await report(shop) == nothing
    assert texts(await owner.read("reports"), ".empty h2") == ["Nothing happened in these days"]
    assert checked(await shop.admin("GET", "search?search=mia"))["chats"] == []


async def test_a_fix_is_verified_or_said_so_but_never_both_and_silence_is_neither(company):
    await company.case("the charts on my dashboard are blank", customer="c-2")
    visitor = await company.reach_verification()
    await visitor.say("it works")
    cases = (await report(company.shop))["helpdesk_funnel"]
    assert (cases["started"], cases["ended"]) == (2, {"resolved_by_agent": 1})
    assert cases["fixes"] == {"verified": 0, "said_so": 1, "staff": 0}
    await company.send_event()
    fixes = (await report(company.shop))["helpdesk_funnel"]["fixes"]
    assert fixes == {"verified": 1, "said_so": 0, "staff": 0}


async def test_days_end_at_the_businesss_midnight(open_shop, travel):
    shop = await open_shop(timezone="Asia/Kathmandu")
    for moment in ("2027-03-08T23:58+05:45", "2027-03-09T00:01+05:45", "2027-03-09T23:58+05:45"):
        travel(moment)
        await (await shop.visitor()).tap("book")
    await flush_all_counters(shop.runtime.database)
    columns = (await report(shop, "from=2027-03-08&to=2027-03-10"))["columns"]
    assert [each["chats"] for each in columns] == [1, 2, 0]


async def test_visits_follow_whatever_happens_to_bookings(shop, travel):
    chance, days = random.Random(7), [str(SOON + timedelta(days=n)) for n in range(3)]
    free = chance.sample(await shop.slots(days[0], days[-1]), 20)
    ids = [checked(await shop.book(free.pop()))["id"] for _ in range(10)]
    for booking_id in chance.choices(ids, k=6):
        checked(await shop.admin("POST", f"bookings/{booking_id}/move", {"start": free.pop()}))
        await report(shop)
    travel(f"{SOON + timedelta(days=4)}T12:00Z")
    for booking_id in chance.choices(ids, k=14):
        await shop.admin("POST", f"bookings/{booking_id}/{chance.choice(['cancel', 'complete', 'no-show'])}")
    truth = Counter()
    for status in ("confirmed", "completed", "no_show", "cancelled"):
        for each in await shop.items(f"bookings?status={status}"):
            truth[each["start"][:10], status.replace("confirmed", "booked")] += 1
    columns = (await report(shop, f"from={days[0]}&to={days[-1]}"))["columns"]
    assert (
        Counter({(each["start"], what): n for each in columns for what, n in each["visits"].items()}) == truth
    )
    assert truth.total() == 10 and len({what for _, what in truth}) >= 3


async def test_model_cost_is_at_the_operators_prices(shop, owner, configure):
    configure(model_prices="big=2.50/10")
    async with shop.transaction() as tx:
        await tx.sql.executemany(
            "INSERT INTO model_usage VALUES ($1, $3, 'answering', $2, 4, 2000000, 100000)",
            [(shop.id, model, date.today()) for model in ("big", "unpriced")],
        )
    used = {each["model"]: each["dollars"] for each in (await report(shop))["model"]}
    assert used == {"big": "6.00", "unpriced": None}
    assert texts(await owner.read(f"reports?{AROUND_NOW}"), "#model .title") == ["US$6.00"]


async def test_a_bad_period_is_refused_with_its_reason(shop, owner):
    for period, reason in {
        "from=2027-03-09&to=2027-03-08": "must not be after",
        "from=2020-01-01&to=2027-03-08": "at most 731 days",
        "to=0001-01-01": "year must be",
    }.items():
        for response in (
            await shop.admin("GET", f"reports?{period}"),
            await owner.client.get(owner.address(f"reports?{period}")),
        ):
            assert response.status_code == 422 and reason in response.text


async def test_columns_add_up_to_the_total_for_any_period(shop):
    chance, first = random.Random(1), date(2026, 1, 1)
    async with shop.transaction() as tx:
        await tx.sql.execute(
            "INSERT INTO daily_counts SELECT $1, $2::date + n, 'chats', '', 1 FROM generate_series(0,1200) n",
            *(shop.id, first),
        )
    for days in (1, 45, 46, 190, 191, 731):
        start = first + timedelta(days=chance.randrange(365))
        period = ReportPeriod(start, start + timedelta(days=days - 1))
        figures = await report(shop, f"from={period.first}&to={period.last}")
        assert figures["chats"] == sum(each["chats"] for each in figures["columns"]) == days
        assert len(figures["columns"]) <= 45


async def test_a_chat_that_needs_a_person_twice_counts_once(shop, visitor, owner):
    await visitor.tap("human")
    await hand_back(shop.runtime, await shop.business(), visitor.id, resolved=True)
    assert (await visitor.tap("human")).status == "escalated"
    assert (await report(shop))["escalations"] == {"asked": 1}
    assert "1 needed a person" in (await owner.read(f"reports?{AROUND_NOW}")).text
