import pytest

from deskbell.copilot.tool_calls import parse_call, preview_write, run_write
from deskbell.infra.errors import BadInput, Conflict
from deskbell.tools.registry import ToolNotAllowed
from tests.copilot.client import REFUSED
from tests.copilot.support import caller_of, use

TUESDAY = "2027-03-09"


def said(result):
    return [(change.what, change.after) for change in result.changes]


async def test_bookings_are_listed_by_day_time_person_and_customer(salon):
    for booking in (("10:00", "Kim"), ("14:00", "Lea"), ("10:00", "Max", "cut", "ben")):
        await salon.book(*booking)

    async def names(**given):
        return {row.customer for row in (await use(salon.shop, "list_bookings", **given)).data.items}

    assert await names(day="2027-03-08", last_day=TUESDAY) == {"Kim", "Lea", "Max"}
    assert await names(day=TUESDAY, staff="silva") == {"Kim", "Lea"}
    assert await names(day=TUESDAY, from_time="12:00") == await names(day=TUESDAY, customer="lea") == {"Lea"}
    assert await names(day="2027-03-10") == set()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"day": "9999-12-31"}, "within ten years"),
        ({"day": TUESDAY, "last_day": "2027-03-01"}, "after the last"),
        ({"day": TUESDAY, "from_time": "15:00", "to_time": "9:00"}, "ends before"),
        ({"day": TUESDAY, "from_time": "25:00"}, "from_time"),
        ({"day": TUESDAY, "staff": "Zoe"}, "Choose Ana Silva or Ben"),
    ],
)
async def test_a_bad_stretch_of_time_is_refused(salon, given, cause):
    with pytest.raises(BadInput, match=cause):
        await use(salon.shop, "list_bookings", **given)


async def test_a_booking_moves_to_a_time_that_was_found_for_it(salon, smtp):
    booking = await salon.book("09:00", "Kim")
    await salon.book("09:30", "Lea")
    free = (await use(salon.shop, "find_times", day=TUESDAY, from_time="09:30", booking=booking)).data
    assert free.time == "10:00"
    assert (await use(salon.shop, "find_times", day=TUESDAY, service="trim")).data.time == "09:00"

    with pytest.raises(Conflict, match=r"Ana Silva has .* from 09:30 to 10:00"):
        await use(salon.shop, "move_booking", booking=booking, day=TUESDAY, time="09:30")
    moved = await use(salon.shop, "move_booking", "staff", booking=booking, day=TUESDAY, time=free.time)

    assert said(moved) == [("Time", "Tue 9 Mar, 10:00"), ("Email to kim@example.com", None)]
    assert "2027-03-09T09:00:00+01:00" in await salon.shop.slots(TUESDAY, staff="ana")


async def test_a_cancellation_says_whether_its_customer_is_told(salon):
    first, second = await salon.book("10:00", "Kim"), await salon.book("11:00", "Lea")
    before = len(await salon.shop.items("emails"))

    quiet = await use(salon.shop, "cancel_booking", "staff", booking=first, tell_customer=False)
    assert said(quiet)[-1][0] == "The customer gets no email"
    assert len(await salon.shop.items("emails")) == before
    told = await use(salon.shop, "cancel_booking", "staff", booking=second)

    assert said(told) == [("Status", "cancelled"), ("Tell the customer yourself: mail is not set up", None)]
    assert await salon.who_has_whom() == {}
    assert await salon.column("SELECT decided_by FROM tool_runs") == [salon.shop.owner_email] * 2
    audited = await salon.shop.items(f"audit?record={second}")
    assert (audited[0]["action"], audited[0]["area"]) == ("Cancel a booking", "copilot")


async def test_a_write_needs_consent_and_its_preview_only_the_role(salon):
    caller = await caller_of(salon.shop)
    cancel = parse_call("cancel_booking", {"booking": await salon.book("10:00", "Kim")})

    assert (await preview_write(caller, cancel)).changes
    async with salon.shop.transaction() as tx:
        with pytest.raises(ToolNotAllowed, match="consent"):
            await run_write(caller, tx, cancel, None)
    with pytest.raises(ToolNotAllowed, match="admin"):
        await preview_write(await caller_of(salon.shop, "staff"), parse_call("block_time", {"day": TUESDAY}))

    assert await salon.who_has_whom() == {"Kim": "ana"}
    assert await salon.column(REFUSED) == ["cancel_booking"]


async def test_blocked_time_is_no_longer_offered_and_its_bookings_stay(salon):
    await salon.book("14:00", "Kim")
    blocked = await use(salon.shop, "block_time", "admin", day=TUESDAY, from_time="12:00", staff="Ana")

    assert said(blocked)[1][0] == "1 booking in that time will stay as booked"
    assert (await salon.shop.slots(TUESDAY, staff="ana"))[-1] == "2027-03-09T11:30:00+01:00"
    assert await salon.who_has_whom() == {"Kim": "ana"}
