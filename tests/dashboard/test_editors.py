import asyncio

import pytest

from tests.support.dashboard import SOON, parsed, texts
from tests.support.forms import notice, open_form, refusal, submit
from tests.support.shop import checked

EVERYTHING = {
    "timezone": "America/Argentina/Salta",
    "locale": "sv-SE",
    "service_area": ["24103", "Kiel"],
    "holidays": "DE-BY",
    "hours": {"mon-tue": ["09:00-12:00", "13:00-24:00"], "fri": ["22:00-02:00"], "sun": ["00:00-24:00"]},
    "booking": {"notice_hours": 0.25, "reminder_hours": [3, 24], "max_per_week": 90, "pay_minutes": 20},
    "resources": [{"key": "chair", "name": "Chair", "count": 2}],
    "staff": [
        {"key": "ana", "name": "Ana", "aliases": ["Annie"], "max_per_day": 8, "time_off": ["2150-01-01"]},
        {"key": "ben", "name": "Ben", "hours": {"tue": ["10:00-18:00"]}},
    ],
    "services": [
        {
            "key": "colour",
            "name": "Colour",
            "minutes": 90,
            "price": "80.50",
            "description": "A\nB",
            "buffer_before": 5,
            "buffer_after": 10,
            "travel_minutes": 15,
            "arrival_window": 120,
            "remote": True,
            "meeting_url": "https://example.com/m",
            "approval": True,
            "recall_days": 42,
            "deposit": "10.00",
            "staff": ["ana", "ben"],
            "needs": ["chair"],
            "aliases": ["dye"],
            "asked_as": ["I am grey"],
            "processing": {"after": 30, "minutes": 30},
            "max_per_day": 3,
            "max_per_week": 9,
            "by_staff": [{"staff": "ben", "price": "20", "processing": {"after": 5, "minutes": 6}}],
        },
        {
            "key": "yoga",
            "name": "Yoga",
            "minutes": 60,
            "price": "0",
            "seats": 8,
            "timetable": [{"when": "mon,wed 05:00", "staff": "ben"}, {"when": "sat 00:00"}],
        },
    ],
}
TWO = [{"key": "ana", "name": "Ana"}, {"key": "ben", "name": "Ben"}]


async def settings_of(shop):
    return checked(await shop.admin("GET", "settings"))["settings"]


async def address_of(shop, key):
    business = await shop.business()
    if key in business.services:
        return f"services/{business.service_ids[key]}"
    return f"staff/{next(each.id for each in business.calendars if each.key == key)}"


async def test_saving_a_form_untouched_changes_nothing(open_shop, owner_of):
    shop = await open_shop(**EVERYTHING)
    owner, before = await owner_of(shop), await settings_of(shop)
    items = [await address_of(shop, key) for key in ("colour", "yoga", "ana", "ben")]
    forms = [(path, None) for path in ("details", "hours", *items)] + [("hours/dates", "holidays")]
    for path, action in forms:
        assert "aved." in notice(await submit(owner, path, action=action))
        assert await settings_of(shop) == before, path


async def test_a_form_from_before_a_change_to_its_own_part_is_refused(shop, owner):
    cut, colour = await address_of(shop, "cut"), await address_of(shop, "colour")
    first, second, other = [await open_form(owner, path) for path in (cut, cut, colour)]
    hours, details = await open_form(owner, "hours"), await open_form(owner, "details")
    both = await asyncio.gather(first(name="Trim"), second(name="Snip"))
    assert sorted(each.status_code for each in both) == [200, 409]
    assert notice(await other(minutes="100")) == "Service saved."
    assert "after you opened it" in refusal(await hours(version=None), 409)
    assert notice(await hours()) == "Hours saved."
    assert notice(await details()) == "Saved."
    winner = "Trim" if both[0].is_success else "Snip"
    services = (await settings_of(shop))["services"]
    assert [(each["name"], each["minutes"]) for each in services] == [(winner, 30), ("Colour", 100)]


@pytest.mark.parametrize(
    ("path", "changes", "words"),
    [
        ("details", {"name": " "}, "Please fill in “Name”."),
        ("details", {"horizon_days": "900"}, "“Days ahead that people can book”: must be at most 731."),
        ("details", {"urgent": "0"}, "“Urgent (hours)”: must be more than 0."),
        ("details", {"notice_hours": "soon"}, "“Hours of notice you need”: please fill in a number."),
        ("hours", {"monday.0.opens": ""}, "Please fill in the time"),
        ("hours", {"monday.0.opens": "", "monday.0.closes": ""}, "Please fill in the time"),
        ("services/new", {"price": "1.005"}, "“Price”: EUR has 2 decimal places."),
        ("services/new", {"pause_after": "20", "pause_minutes": "20"}, "“Waiting time”: must end within"),
        ("services/new", {"some_staff": "on"}, "Choose at least one person"),
        ("services/new", {"is_class": "on", "seats": "5"}, "Choose at least one day"),
        ("services/new", {"remote": "on", "meeting_url": "x"}, "“Meeting link”: must be a link"),
        ("services/new", {"by_staff.1.staff": "ana", "by_staff.2.staff": "ana"}, "Ana is given twice"),
    ],
)
async def test_a_refusal_speaks_the_forms_language_and_changes_nothing(busy, owner_of, path, changes, words):
    shop, _ = busy
    before = await settings_of(shop)
    assert words in refusal(await submit(await owner_of(shop), path, {"name": "Wash"} | changes))
    assert await settings_of(shop) == before


async def test_saving_confirms_starter_values_and_nothing_else_does(open_shop, owner_of):
    shop = await open_shop(template="salon", hours=None, services=None, staff=None)
    owner = await owner_of(shop)

    async def unconfirmed():
        return checked(await shop.admin("GET", "settings"))["unconfirmed"]

    await submit(owner, "details")
    for name in ("Zoë", "美咲"):
        await submit(owner, "staff/new", name=name)
    assert [each["key"] for each in (await settings_of(shop))["staff"]] == ["zoe", "item"]
    parsed(await owner.post(f"{await address_of(shop, 'item')}/archive"))
    assert await unconfirmed() == ["hours", "services"]
    await submit(owner, "hours")
    assert await unconfirmed() == ["services"]
    await submit(owner, "services", action="confirm")
    assert await unconfirmed() == []


async def test_special_dates_and_time_off_shape_the_times_on_offer(shop, owner):
    day, hours = str(SOON), {"hours.0.opens": "18:00", "hours.0.closes": "20:00"}

    async def times():
        return [each[11:16] for each in await shop.slots(day)]

    await submit(owner, "hours/dates", hours, date=day, open="on")
    await submit(
        owner, "hours/time-off", {"from": "18:30", "until": "19:30"}, first=day, part="on", staff="ana"
    )
    assert await times() == ["18:00", "19:30"]
    await submit(owner, "hours/dates", action="remove")
    assert len(await times()) == 16
    await submit(owner, "hours/time-off", action="remove")
    await submit(owner, "hours/time-off", first=day, staff="*")
    assert await times() == []
    assert "must come after" in refusal(await submit(owner, "hours/time-off", first=day, last="2020-01-01"))


async def test_who_does_a_service_never_turns_into_everyone(open_shop, owner_of):
    shop = await open_shop(staff=TWO)
    owner, ana, ben = await owner_of(shop), await address_of(shop, "ana"), await address_of(shop, "ben")
    await submit(owner, ben, services=["cut"])
    assert [each.get("staff") for each in (await settings_of(shop))["services"]] == [None, ["ana"]]
    assert "Only Ana does “Colour”" in refusal(await submit(owner, ana, services=["cut"]), 409)
    assert "Only Ana does “Colour”" in refusal(await owner.post(f"{ana}/archive"), 409)
    await submit(owner, ben, services=["cut", "colour"])
    parsed(await owner.post(f"{ana}/archive"))
    assert [each.get("staff") for each in (await settings_of(shop))["services"]] == [None, ["ben"]]
    assert "the only person" in refusal(await owner.post(f"{ben}/archive"), 409)


async def test_what_is_archived_keeps_its_bookings_and_can_come_back(open_shop, owner_of):
    shop = await open_shop(staff=TWO)
    owner, cut = await owner_of(shop), await address_of(shop, "cut")
    await submit(owner, "resources", name="Chair", count="2")
    await submit(owner, cut, needs="chair", some_staff="on", staff=["ana", "ben"])
    assert "“Haircut” needs “Chair”" in refusal(await submit(owner, "resources", action="archive"), 409)
    checked(await shop.book((await shop.slots(str(SOON)))[0], staff="ana"))
    for path in (cut, await address_of(shop, "ben")):
        parsed(await owner.post(f"{path}/archive"))
    await submit(owner, "staff/new", name="Ben")
    page = parsed(await submit(owner, "services", action="restore"))
    assert texts(page, ".rows strong") == ["Colour", "Haircut"]
    settings = await settings_of(shop)
    assert [each["key"] for each in settings["staff"]] == ["ana", "ben-2"]
    assert settings["services"][1]["staff"] == ["ana"]
    assert [each["service"] for each in await shop.items("bookings")] == ["cut"]


async def test_the_api_makes_the_same_changes_under_the_same_checks(shop):
    checked(await shop.book((await shop.slots(str(SOON)))[0]))
    old = checked(await shop.admin("GET", "settings"))["version"]
    changed = checked(await shop.admin("PATCH", f"settings?version={old}", {"name": "Locks", "hours": {}}))
    assert [each["reason"] for each in changed["collisions"]] == ["hours"]
    for method, path, body, status in [
        ("PATCH", f"settings?version={old}", {"phone": None}, 409),
        ("DELETE", f"settings/services/cut?version={old}", None, 409),
        ("PATCH", "settings", {"owner_email": "me@example.com"}, 422),
        ("PATCH", "settings", {"name": None}, 422),
        ("PATCH", "settings/services/cut", {"key": "snip"}, 422),
        ("PATCH", "settings/services/cut", {"needs": ["van"]}, 422),
        ("PATCH", "settings/staff/nobody", {"name": "X"}, 404),
        ("POST", "settings/rooms", {"name": "X"}, 400),
    ]:
        assert (await shop.admin(method, path, body)).status_code == status, (path, body)
    assert checked(await shop.admin("GET", "settings"))["version"] == changed["version"]

    checked(await shop.admin("POST", "settings/services", {"name": "Blow dry", "minutes": 20, "price": "9"}))
    checked(await shop.admin("PATCH", "settings/services/blow-dry", {"price": None}))
    checked(await shop.admin("DELETE", "settings/services/blow-dry"))
    blow_dry = {"key": "blow-dry", "name": "Blow dry", "minutes": 20}
    assert await shop.items("archived/services") == [blow_dry]
    restored = checked(await shop.admin("POST", "settings/services/blow-dry/restore"))
    assert restored["settings"]["services"][-1] == blow_dry
