from pathlib import Path

import pytest
import yaml

from deskbell.business_settings.business_file import read_blueprint
from deskbell.business_settings.service import apply_blueprint, export_business
from deskbell.infra.errors import AppError, Conflict
from deskbell.infra.yaml_file import YamlFile
from tests.support.shop import checked

LEAST = "slug: mine\nname: Mine\ntimezone: Europe/Berlin\nowner_email: owner@example.com\n"
SERVICE = "services:\n- key: a\n  name: A\n  minutes: 30\n"


def read(text):
    return read_blueprint(YamlFile("mine.yaml", text if isinstance(text, bytes) else text.encode()), Path())


@pytest.mark.parametrize(
    ("more", "error"),
    [
        ("currency: Euros", "line 5: currency: 'Euros' is not a currency code"),
        ("template: bakery", "line 5: template: there is no template 'bakery'"),
        ("hours: {mon: ['9-5']}", "line 5: hours: '9-5' could be morning or evening"),
        ("hours: {mon-wed: [], tue: []}", "Tuesday is given twice"),
        ("overrides: {24/12/2027: []}", "'24/12/2027' is not a date"),
        ("booking: {horizon_days: 800}", "line 5: horizon_days: must be at most 731"),
        ("services:\n- {key: a, name: A}", "line 6: services: `minutes` is missing"),
        ("services:\n- {key: a, name: A, minutes: 5, staff: [zed]}", "line 6: staff: zed is not listed"),
        ("services:\n- {key: a, name: A, minutes: 5, price: 1.999}", "USD has 2 decimal places"),
        ("staff:\n- {key: a, name: A}\n- {key: A, name: B}", "line 7: staff: the key a is used twice"),
        ("holidays: DE-XX", "line 5: holidays: 'DE-XX' is not a country or region"),
        ("time_off:\n- 2027-07-01\n- next week", "line 7: time_off: 'next week' is not time off"),
        ("time_off: [2027-07-09 to 2027-07-01]", "ends before it begins"),
        (f"{SERVICE}  processing: {{after: 20, minutes: 20}}", "line 9: processing: must end within"),
        (f"{SERVICE}  by_staff:\n  - {{staff: zed, minutes: 5}}", "line 10: staff: zed is not one of the"),
        (f"{SERVICE}  seats: 5", "line 9: seats: a class needs a `timetable`"),
        (f"{SERVICE}  timetable:\n  - when: mon 6", "line 10: when: 'mon 6' is not days and a time"),
        (f"{SERVICE}  seats: 5\n  timetable:\n  - when: mon 6pm\n  - when: sun-tue 18:00", "line 12: timet"),
        ("adress: 1 Road", "line 5: adress: there is no such setting"),
        ("name: Again", "given twice"),
        ("hours: [", "this is not valid YAML"),
        ("address: " + "[" * 50 + "]" * 50, "nested more than 20 deep"),
    ],
)
def test_a_broken_file_names_its_line_and_cause(more, error):
    with pytest.raises(AppError) as refusal:
        read(LEAST + more)
    assert error in str(refusal.value)


def test_an_unknown_zone_is_named():
    with pytest.raises(AppError, match="line 3: timezone: 'Europe/Kiel' is not a time zone"):
        read(LEAST.replace("Berlin", "Kiel"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "hours", ["{mon-fri: ['09:00-17:00']}", "{Monday to Friday: 9am – 5pm, Sat: closed}"]
)
def test_a_file_reads_the_same_however_it_was_typed_and_saved(encoding, hours):
    blueprint = read(f"{LEAST}hours: {hours}\n".replace("\n", "\r\n").encode(encoding))
    assert blueprint.profile.hours.serialize() == {"mon-fri": ["09:00-17:00"]}


def test_what_is_left_out_comes_from_the_template():
    blueprint = read(LEAST + "template: Salon\nbooking: {notice_hours: 5}")
    assert (blueprint.profile.booking.step_minutes, blueprint.profile.booking.notice_hours) == (15, 5)
    assert blueprint.services[0].name == "Haircut"


@pytest.mark.parametrize(
    "settings", [{}, {"template": "trades", "hours": None, "services": None, "staff": None}]
)
async def test_applying_an_export_changes_nothing(open_shop, runtime, settings):
    shop = await open_shop(overrides={"2027-12-24": []}, **settings)
    exported, before = await export_business(runtime.database, shop.slug), await shop.business()
    await apply_blueprint(runtime.database, read(exported))
    after = await shop.business()
    assert await export_business(runtime.database, shop.slug) == exported
    assert (after.services, after.flow_version, after.starter_hours) == (
        before.services,
        1,
        before.starter_hours,
    )


@pytest.mark.parametrize(
    ("method", "path", "edit", "named"),
    [
        ("PATCH", "settings", {"address": "9 Ferry Road"}, "address"),
        ("PATCH", "settings/services/cut", {"price": "40.00"}, "services cut"),
        ("POST", "settings/staff", {"name": "Ben"}, "staff ben"),
    ],
)
async def test_a_stale_file_does_not_undo_an_owners_changes(shop, runtime, method, path, edit, named):
    checked(await shop.admin(method, path, edit))
    edited = await export_business(runtime.database, shop.slug)
    with pytest.raises(Conflict, match=f"API: {named}\\. "):
        await shop.change(name="Corner Curls")
    assert await export_business(runtime.database, shop.slug) == edited

    await shop.change(**yaml.safe_load(edited) | {"name": "Corner Curls"})
    assert await export_business(runtime.database, shop.slug) == edited.replace("Corner Cuts", "Corner Curls")
