"""Files in the shapes that address books, phones and booking systems export."""

import random
from datetime import datetime, timedelta

import pytest

from deskbell.imports.contact_import import parse_contact_details
from deskbell.imports.reader import read_sheet
from deskbell.imports.values import clean_cell
from deskbell.infra.errors import BadInput
from tests.imports.samples import DAY
from tests.support.calendars import TEAM
from tests.support.data import imported
from tests.support.documents import saved, workbook

MIA = ("Mia Roy", "mia@example.com", "07700 900001")
GOOGLE = "First Name,Last Name,E-mail 1 - Label,E-mail 1 - Value,E-mail 2 - Label,E-mail 2 - Value,"
GOOGLE += "Phone 1 - Label,Phone 1 - Value,Phone 2 - Label,Phone 2 - Value\n"


async def people(file, encoding="utf-8"):
    sheet = await read_sheet("contacts", file.encode(encoding), "en-GB")
    found = [each.error or parse_contact_details(each.values) for each in sheet.records]
    return [each if isinstance(each, str) else (each.name, each.email, each.phone) for each in found]


def card(*lines):
    return "\r\n".join(("BEGIN:VCARD", *lines, "END:VCARD", ""))


@pytest.mark.parametrize(
    "file",
    [
        GOOGLE + "Mia,Roy,,mia@example.com ::: b@example.com,,,Mobile,07700 900001 ::: 07700 900002,,",
        GOOGLE + "Mia,Roy,Work,b@example.com,* Home,mia@example.com,Home Fax,01632 960001,Home,07700 900001",
        GOOGLE + "Mia,Roy,,,,mia@example.com,Home,01632 960001,Mobil,07700 900001",
        "Name,Given Name,Family Name,E-mail 1 - Type,E-mail 1 - Value,Phone 1 - Type,Phone 1 - Value,"
        "Phone 2 - Type,Phone 2 - Value\nMia Roy,Mia,Roy,*,mia@example.com,Pager,01632 960001,,07700 900001",
        "First Name,Last Name,Assistant's Phone,Business Fax,Business Phone,Mobile Phone,E-mail Address,"
        "E-mail Type,E-mail 2 Address\n"
        "Mia,Roy,01632 960001,01632 960002,07700 900001,,/o=Org/cn=mia,EX,mia@example.com",
        "Vorname;Nachname;Fax privat;Telefon geschäftlich;Telefon (privat);E-Mail-Adresse;"
        "E-Mail: Angezeigter Name\n"
        "Mia;Roy;030 5550001;030 5550002;07700 900001;mia@example.com;Mia (mia@example.com)",
        "Prénom,Nom,Télécopie (bureau),Téléphone (domicile),Tél. mobile,Adresse de messagerie,"
        "Type de messagerie\n"
        "Mia,Roy,01 99 00 00 01,01 99 00 00 02,07700 900001,mia@example.com,SMTP",
        'Name,Email,Phone\nMia Roy,"Roy, Mia <mia@example.com>","Fax: 01632 960001\nTel: 07700 900001"',
        "Name,Email,Phone\nMia Roy,mia@example.com; b@example.com,07700 900001 / 07700 900002",
        "\u2066Name\u2069,Email,Phone\n"
        "\u2068Mia\u2069 Roy,mia@\u200dexample.com\u200e,\u202a07700\u00a0900001\u202c",
        "Name,Email,Client email,Staff phone,Contact number\n"
        "Mia Roy,b@example.com,mia@example.com,1,07700 900001",
        card(
            "VERSION:2.1",
            "N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=52=6F=79;=4D=\r\n=69=61;;;",
            "TEL;WORK;FAX:01632 960001",
            "TEL;HOME;VOICE:01632 960002",
            "TEL;CELL:07700 900001",
            "EMAIL;PREF;HOME:mia@example.com",
            "PHOTO;ENCODING=BASE64;JPEG:/9j/4A\r\n AAA\r\n",
        ),
        card(
            "VERSION:3.0",
            "N:Roy;Mia;;;",
            "FN:Roy\\, Mia",
            "EMAIL;type=INTERNET;type=WORK:b@example.com",
            "item1.EMAIL;type=INTERNET;type=pref:mia@exam\r\n ple.com",
            "item2.TEL;type=pref:01632 960001",
            "item2.X-ABLabel:_$!<HomeFAX>!$_",
            "TEL;type=HOME;type=VOICE:07700 900001",
        ),
        card(
            "VERSION:4.0",
            "FN:Mia Roy",
            "EMAIL;PREF=2:b@example.com",
            "EMAIL;PREF=1:mia@example.com",
            'TEL;VALUE=uri;TYPE="voice,work":tel:01632-960001;ext=5',
            'TEL;VALUE=uri;TYPE="text,cell":tel:07700 900001',
        ),
    ],
)
async def test_one_person_is_read_alike_from_every_program(file):
    assert await people(file) == await people(file, "utf-16") == [MIA]


async def test_what_only_looks_like_several_values_stays_whole():
    file = "Prénom;Nom;Courriel;Portable;Fax\n"
    file += "Martin;Martinez;m@example.com;030 / 555 0101;\nBo;Li;b@example.com;;1"
    assert await people(file, "cp1252") == [
        ("Martin Martinez", "m@example.com", "030 / 555 0101"),
        ("Bo Li", "b@example.com", None),
    ]
    for mistyped in ("mia roy@example.com", "mia,roy@example.com"):
        with pytest.raises(BadInput, match="not an email address"):
            await people(f"Name;Email\nMia;{mistyped}")


async def test_a_damaged_card_costs_only_itself(shop):
    file = (
        card("FN;CHARSET=Windows-1252;ENCODING=QUOTED-PRINTABLE:J=F6rg", "EMAIL:j@example.com").rstrip()
        + card("FN;CHARSET=nothing;ENCODING=QUOTED-PRINTABLE:J=F6", "EMAIL:k@example.com")
        + card("FN:", "ORG:Roy\\, Li & Co;Sales", "EMAIL:co@example.com")
        + "BEGIN:VCARD\r\nFN:Cut Off\r\nEMAIL:cut@example.co"
    )
    outcomes = await imported(shop, "contacts", file)
    assert outcomes["added"] == {1: "Jörg, j@example.com", 3: "Roy, Li & Co, co@example.com"}
    assert list(outcomes["refused"]) == [2, 4]
    with pytest.raises(BadInput, match="as contacts"):
        await read_sheet("bookings", file.encode(), "en-GB")


@pytest.mark.parametrize(
    ("columns", "cells", "outcome"),
    [
        ("Net sales,Prepayments", "41.50,10.00", "added"),
        ("Event Price,Payment Currency", "41.5,EUR", "added"),
        ("Event Price,Payment Currency", "41.5,USD", "refused"),
        ("Price (EUR)", "41.50", "added"),
        ("Price (£)", "41.50", "refused"),
    ],
)
async def test_a_booking_keeps_its_price_in_the_business_currency(open_shop, columns, cells, outcome):
    shop = await open_shop(staff=TEAM, currency="EUR")
    file = f"Client,Service,Start,{columns}\nMia Roy,Haircut,{DAY} 10:00,{cells}"
    text = (await imported(shop, "bookings", file))[outcome][2]
    assert ("41.50" if outcome == "added" else "amount in EUR") in text.replace("41,50", "41.50")


def test_serial_dates_are_written_out():
    chance = random.Random(1)
    for _ in range(500):
        minutes = chance.randrange(1, 1440)
        days = chance.randrange(36526, 55000)
        moment = datetime(1899, 12, 30) + timedelta(days=days, minutes=minutes)
        assert clean_cell(f"{days + minutes / 1440:.5f}", "start") == f"{moment:%Y-%m-%d %H:%M}"
        assert clean_cell(f"{minutes / 1440:.6f}".replace(".", ","), "end") == f"{moment:%H:%M}"
    assert (clean_cell("46455", "date"), clean_cell("0.5", "start")) == ("2027-03-09", "12:00")
    assert clean_cell("0.03125", "minutes") == "00:45"
    for text, field in (("20270309", "date"), ("0.30", "start"), ("0.5", "minutes"), ("46455", "price")):
        assert clean_cell(text, field) == text


async def test_a_calculated_time_is_not_a_minute_early():
    book = workbook(["Name", "Service", "Start"], ["Mia", "Cut", datetime(2027, 3, 9, 14, 29, 59, 995000)])
    assert (await read_sheet("bookings", saved(book), "en-GB")).records[0].values[
        "start"
    ] == "2027-03-09 14:30"


@pytest.mark.parametrize(
    "file",
    [
        "Name,Email,Phone,Reminder,SMS\nMia Roy,mia@example.com,07700 900001,2027-01-01,Yes",
        "Name,Email,Phone\nMia Roy,mia@example.com,07700 900001 (fax 020 7946 0001)",
        card("FN:Mia Roy", "EMAIL:mia@example.com", "TEL;TYPE=VOICE,FAX:07700 900001"),
    ],
)
async def test_the_number_to_call_is_told_from_what_stands_beside_it(file):
    assert await people(file) == [MIA]


async def test_columns_about_post_and_consent_give_no_email_or_phone():
    sheet = await read_sheet("contacts", b"Name,Email,Mail address,SMS\nMia Roy,,1 High St,Yes", "en-GB")
    assert sheet.records[0].values == {"name": "Mia Roy"}


async def test_a_services_cost_is_not_its_selling_price():
    sheet = await read_sheet("services", b"Service,Duration,Cost,Selling price\nCut,30,4,30", "en-GB")
    assert sheet.records[0].values["price"] == "30"
