import asyncio
from datetime import datetime, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

import pytest

from deskbell.bookings.bulk_import import BookingImporter
from deskbell.contacts.queries import list_contacts
from deskbell.imports.jobs import IMPORT_EMAIL_JOBS
from tests.imports.samples import BOOKINGS, DAY
from tests.support.billing import subscribe
from tests.support.calendars import TEAM
from tests.support.dashboard import SOON
from tests.support.data import imported, send_file, whole_database
from tests.support.documents import saved, workbook
from tests.support.shop import checked

CONTACTS = """Client list

First Name;Last Name;Mobile Number;Telephone;Email;Notes
Mia;Roy;0151 234;0431 1;mia@example.com;
Kim;;;0431 2;kim@example.com;likes tea
Bo;Li;;;bo@;
Al;Ng;;;;
Mia;Again;;;MIA@example.com;
Ed;Ox;4,91512E+11;;ed@example.com;
Too;Many;;;many@example.com;;cells
"""


async def test_contacts_name_each_bad_row_and_keep_what_is_known(shop):
    checked(await shop.book((await shop.slots(str(SOON)))[0], name="Kim Lee", email="kim@example.com"))
    assert await imported(shop, "contacts", CONTACTS) == {
        "added": {4: "Mia Roy, mia@example.com, 0151 234"},
        "updated": {5: "Kim, kim@example.com, 0431 2"},
        "skipped": {8: "MIA@example.com is in row 4 too."},
        "refused": {
            6: "“bo@” is not an email address.",
            7: "Al Ng has no email address, which every contact needs.",
            9: "A spreadsheet has cut the phone number to “4,91512E+11”. Use the original file.",
            10: "It has more cells than the header. Put quotes around text with the separator.",
        },
    }
    assert list((await imported(shop, "contacts", CONTACTS))["unchanged"]) == [4, 5]
    found = {(each["name"], each["phone"]) for each in await shop.items("contacts")}
    assert found == {("Mia Roy", "0151 234"), ("Kim Lee", "0431 2")}
    assert (await shop.items("audit"))[0]["action"] == "Import contacts"
    async with shop.transaction() as tx:
        assert [each.name for each in (await list_contacts(tx, search="roy 151234")).items] == ["Mia Roy"]


@pytest.mark.parametrize(
    ("kind", "file"),
    [("contacts", CONTACTS), ("bookings", BOOKINGS), ("services", "Service,Duration\nPerm,2h\n")],
    ids=["contacts", "bookings", "services"],
)
async def test_a_preview_changes_nothing_and_says_what_the_import_does(open_shop, database_urls, kind, file):
    shop = await open_shop(staff=TEAM)
    await shop.items("audit")
    before = await whole_database(database_urls, shop.id)
    preview = checked(await send_file(shop, f"{kind}/preview", file))
    assert (await send_file(shop, kind, file, digest="another")).status_code == 409
    assert await whole_database(database_urls, shop.id) == before
    assert checked(await send_file(shop, kind, file, digest=preview["digest"])) == preview | {"applied": True}


async def test_bookings_never_overlap_double_or_mail(open_shop, database_urls):
    shop = await open_shop(staff=TEAM)
    both = await asyncio.gather(*(imported(shop, "bookings", BOOKINGS) for _ in range(2)))
    first, second = sorted(both, key=lambda each: "added" not in each)
    assert list(first["added"]) == list(second["unchanged"]) == [2, 3, 5]
    assert list(first["skipped"]) == [6, 7]
    overlap, service, staff = first["refused"].values()
    assert "Over Lap" in overlap and "overlaps" in overlap and "“Perm”" in service and "“Zed”" in staff
    found = {each["name"]: each for each in await shop.items("bookings")}
    assert {
        name: (each["staff"], each["start"][11:16], each["end"][11:16]) for name, each in found.items()
    } == {
        "Any One": ("ben", "10:00", "10:30"),
        "Mia Roy": ("ana", "10:00", "10:45"),
        "Late Night": ("ben", "19:10", "20:40"),
    }
    assert [each["name"] for each in await shop.items("contacts")] == ["Mia Roy"]
    async with shop.transaction() as tx:
        assert await tx.sql.fetchval("SELECT count(contact_id) FROM bookings") == 2
        assert not await tx.sql.fetch("SELECT FROM pgqueuer WHERE position($1 IN payload) = 1", shop.id.bytes)
    assert await shop.items("emails") == []

    noon = datetime.fromisoformat(found["Late Night"]["start"]).replace(hour=12, minute=0).isoformat()
    checked(await shop.admin("POST", f"bookings/{found['Late Night']['id']}/move", {"start": noon}))
    checked(await shop.admin("POST", f"bookings/{found['Any One']['id']}/cancel"))
    assert "added" not in await imported(shop, "bookings", BOOKINGS)


@pytest.mark.parametrize(("email", "sent"), [("reminders", 0), ("confirmations", 2)])
async def test_mail_goes_when_asked_and_once(open_shop, run_jobs, email, sent):
    shop = await open_shop(staff=TEAM)
    await imported(shop, "bookings", BOOKINGS, email=email)
    await run_jobs()
    for booking in await shop.items("bookings"):
        await IMPORT_EMAIL_JOBS[email].run(shop.runtime, shop.id, UUID(booking["id"]))
    assert [each["to"] for each in await shop.items("emails")] == ["mia@example.com"] * sent
    async with shop.transaction() as tx:
        assert await tx.sql.fetchval("SELECT count(follow_up_at) FROM bookings") == 2


async def test_a_failure_part_way_leaves_nothing(open_shop, monkeypatch):
    shop = await open_shop(staff=TEAM)
    monkeypatch.setattr("deskbell.imports.queries._LINK_CONTACTS", "SELECT 1 / 0, $1::uuid[], $2::uuid[]")
    assert (await send_file(shop, "bookings", BOOKINGS)).status_code == 500
    assert await shop.items("bookings") == await shop.items("contacts") == []


@pytest.mark.parametrize(
    "file",
    [
        "Invitee Name,Invitee First Name,Invitee Email,Invitee Time Zone,Event Type Name,Start Date & Time,"
        "End Date & Time,Canceled\n"
        f"Mia Roy,Mia,m@example.com,Pacific Time,Haircut,{DAY} 02:30 pm,{DAY} 03:00 pm,false",
        "Start Time,End Time,First Name,Last Name,Type,Calendar,Date Scheduled,Timezone\n"
        f'"{DAY:%B %d, %Y} 1:30 pm","{DAY:%B %d, %Y} 2:00 pm",Mia,Roy,Haircut,Ana,2020-01-01,Europe/London',
        "Client,Team member,Status,Scheduled date,Service,Duration (mins),Appt. slot\n"
        f'Mia Roy,Ana,New,"{DAY:%d %b %Y}, 2:30pm",Haircut,30min,14:30:00-15:00:00',
        f"client_name\tstart\tend\tservice\tstatus\nMia Roy\t{DAY} 14:30\t{DAY} 15:00\tHaircut\taccepted",
        saved(
            workbook(
                *[
                    ["Name", "Date", "Time", "Service"],
                    ["Mia Roy", DAY, datetime.min.time().replace(14, 30), "Haircut"],
                ]
            )
        ),
    ],
    ids=["as Calendly", "as Acuity", "as Fresha", "as Square", "Excel"],
)
async def test_other_systems_columns(shop, file):
    assert (await imported(shop, "bookings", file)).keys() == {"added"}
    (booking,) = await shop.items("bookings")
    assert (booking["name"], booking["start"][:16], booking["end"][11:16]) == (
        "Mia Roy",
        f"{DAY}T14:30",
        "15:00",
    )


async def test_services_are_added_or_updated_by_name(shop):
    file = "Item Name,Variation Name,Duration,Price,Deposit\nhaircut,Regular,40,€38,\nPerm,Long,1h 30min,,\n"
    file += "Gloss,,30,$20,\nWash,,10,5,6\nNap,,soon,5,\nTotal,,170,63,\n"
    report = await imported(shop, "services", file)
    assert (list(report["updated"]), list(report["added"])) == ([2], [3])
    assert report["refused"][5] == "Deposit: cannot be more than the price."
    assert "EUR" in report["refused"][4] and "“soon”" in report["refused"][6]
    assert list((await imported(shop, "services", file))["unchanged"]) == [2, 3]
    services = (await shop.business()).services
    assert {key: each.minutes for key, each in services.items()} == {"cut": 40, "colour": 90, "perm-long": 90}
    assert services["cut"].aliases == ("trim",)


async def test_services_replace_the_samples_within_the_plan(stripe, open_shop, owner_of):
    shop = await open_shop(template="salon", services=None)
    await subscribe(await owner_of(shop), stripe, "solo")
    many = "Service,Minutes\n" + "".join(f"Style {number},30\n" for number in range(20))
    assert (await send_file(shop, "services", many)).status_code == 402
    await imported(shop, "services", "Service,Minutes\nPerm,30\n")
    assert list((await shop.business()).services) == ["perm"]


@pytest.mark.parametrize(
    ("kind", "file", "cause"),
    [
        ("contacts", b"", "No row names the columns"),
        ("contacts", "Name,Phone\nMia,1", "No column gives the email address"),
        ("contacts", "Email,Name,Email\na,b,c", "Two columns are named 'Email'"),
        ("contacts", "Name,Email\nRenée,z@example.com".encode("mac_roman"), "not UTF-8"),
        ("contacts", 'Name,Email\n"Mia,m@example.com\n', "row 2: A quote"),
        ("contacts", b"PK\x03\x04 broken", "damaged"),
        ("contacts", "Email\n" + "x\n" * 50_001, "more than 50,000 rows"),
        ("bookings", "Date,Service,Name\n03/04/2030 10:00,Haircut,Mia", "“03/04/2030” in row 2"),
    ],
    ids=range(8),
)
async def test_a_file_that_cannot_be_read_says_why(shop, kind, file, cause):
    response = await send_file(shop, kind, file)
    assert response.status_code in (413, 422) and cause in response.json()["detail"]


async def test_people_can_book_while_a_file_is_checked_or_its_bookings_are_placed(open_shop, monkeypatch):
    shop, place = await open_shop(staff=TEAM), BookingImporter.add
    file = f"Date,Time,Service,Staff,Name\n{DAY},10:00,Haircut,Ana,Mia Roy\n"
    starts = iter(("14:00", "15:00", "10:00"))

    async def place_then_lose_time(*arguments):
        plan = await place(*arguments)
        start = datetime.fromisoformat(f"{day} {next(starts)}").replace(tzinfo=ZoneInfo("Europe/Berlin"))
        checked(await shop.book(start.isoformat(), staff="ana", override=True))
        return plan

    monkeypatch.setattr(BookingImporter, "add", place_then_lose_time)
    day = DAY
    assert (await imported(shop, "bookings/preview", file)).keys() == {"added"}
    assert (await imported(shop, "bookings", file)).keys() == {"added"}
    day = DAY + timedelta(days=1)
    response = await send_file(shop, "bookings", file.replace(str(DAY), str(day)))
    assert response.status_code == 409 and "Nothing was imported" in response.text
    assert sorted(each["name"] for each in await shop.items("bookings")) == ["Kim"] * 3 + ["Mia Roy"]


async def test_a_class_is_not_overfilled_by_the_file_or_by_someone_booking_meanwhile(shop, monkeypatch):
    lesson = {"name": "Yoga", "minutes": 60, "seats": 2, "timetable": [{"when": f"{SOON:%a} 05:00"}]}
    checked(await shop.admin("POST", "settings/services", lesson))
    (session,) = await shop.items(f"sessions?from={SOON}&to={SOON}")
    file = "Date,Time,Service,Name\n" + "".join(f"{SOON},05:00,Yoga,{name}\n" for name in ("Al", "Bo", "Cy"))
    report, save = await imported(shop, "bookings/preview", file), BookingImporter.save
    assert (list(report["added"]), list(report["refused"])) == ([2, 3], [4])

    async def lose_a_seat_then_save(newcomers):
        checked(await shop.book(session["start"], "yoga"))
        await save(newcomers)

    with monkeypatch.context() as patch:
        patch.setattr(BookingImporter, "save", lose_a_seat_then_save)
        assert (await send_file(shop, "bookings", file)).status_code == 409
    assert list((await imported(shop, "bookings", file))["added"]) == [2]
