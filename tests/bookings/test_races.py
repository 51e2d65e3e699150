import asyncio

import pytest

NINE = "2027-03-09T09:00:00+01:00"


@pytest.fixture
def without_the_lock(monkeypatch):
    async def no_lock(tx):
        pass

    monkeypatch.setattr("deskbell.bookings.waitlist_holds.lock_bookings", no_lock)


async def most_bookings_of_one_time(shop):
    winners = []
    for start in (await shop.slots("2027-03-09"))[:5]:
        statuses = [each.status_code for each in await asyncio.gather(*(shop.book(start) for _ in range(12)))]
        assert set(statuses) <= {201, 409}
        winners.append(statuses.count(201))
    assert min(winners) >= 1
    return max(winners)


async def test_a_race_for_one_time_has_one_winner(shop):
    assert await most_bookings_of_one_time(shop) == 1


async def test_without_the_lock_the_database_still_refuses_an_overlap(shop, without_the_lock):
    assert await most_bookings_of_one_time(shop) == 1


async def test_without_the_lock_a_race_passes_a_cap(open_shop, without_the_lock):
    shop = await open_shop(staff=[{"key": "ana", "name": "Ana", "max_per_day": 1}])
    for day in range(9, 14):
        await asyncio.gather(*map(shop.book, await shop.slots(f"2027-03-{day:02}")))
    assert len(await shop.items("bookings")) > 5


async def test_of_eight_visitors_one_gets_the_time_and_the_rest_are_offered_others(shop):
    visitors = [await shop.visitor() for _ in range(8)]
    offers = [await visitor.reach_slots(f"v{n}@example.com") for n, visitor in enumerate(visitors)]
    wanted = offers[0].times[0]

    replies = await asyncio.gather(*(visitor.tap(wanted["id"]) for visitor in visitors))

    assert sorted(reply.step for reply in replies) == ["confirm"] + ["slots"] * 7
    for visitor, reply in zip(visitors, replies, strict=True):
        await visitor.tap("confirm")
        assert reply.step == "confirm" or (reply.times and wanted not in reply.times)
    assert [booking["start"] for booking in await shop.items("bookings")] == [wanted["start"]]


async def test_a_race_cannot_pass_a_cap(open_shop):
    shop = await open_shop(staff=[{"key": "ana", "name": "Ana", "max_per_day": 2}])
    await asyncio.gather(*map(shop.book, await shop.slots("2027-03-09")))
    assert len(await shop.items("bookings")) == 2


async def test_many_yeses_at_once_book_once(shop, visitor):
    await visitor.reach_confirm()
    responses = await asyncio.gather(*(visitor.post(chip="confirm") for _ in range(6)))
    assert {response.status_code for response in responses} == {200}
    assert len(await shop.items("bookings")) == 1
    assert [email["kind"] for email in await shop.items("emails")].count("confirmation") == 1
