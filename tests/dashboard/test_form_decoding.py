"""How a form becomes a struct, and how an error names its field."""

from datetime import date

import pytest
from msgspec import UNSET, Struct, UnsetType

from deskbell.dashboard.forms import Day, Line, Row, Verbatim, decode_form
from deskbell.infra.errors import BadInput
from tests.support.forms import submit


class Stop(Row):
    minutes: int
    note: str = ""


class Trip(Struct):
    name: Line = "Unnamed"
    password: Verbatim = ""
    day: Day | None = None
    notify: bool = True
    seats: tuple[int, ...] = ()
    stops: tuple[Stop, ...] = ()
    phone: str | UnsetType = UNSET


@pytest.mark.parametrize(
    ("submitted", "expected"),
    [
        ([("name", " To\x00 the\r\nsea "), ("form_token", "x")], Trip(name="To the sea")),
        ([("password", " pass\x01word ")], Trip(password=" pass\x01word ")),
        ([("name", " "), ("day", ""), ("seats", "")], Trip()),
        ([("phone", "")], Trip(phone="")),
        ([("day", "2031-03-04")], Trip(day=date(2031, 3, 4))),
        ([("notify", "off")], Trip(notify=False)),
        ([("notify", "off"), ("notify", "on")], Trip(notify=True)),
        ([("seats", "4")], Trip(seats=(4,))),
        ([("seats", "4\r\n\r\n5"), ("seats", "6")], Trip(seats=(4, 5, 6))),
        (
            [("stops.7.minutes", "5"), ("stops.1.minutes", ""), ("stops.2.minutes", "9")],
            Trip(stops=(Stop(5, prefix="stops.7."), Stop(9, prefix="stops.2."))),
        ),
    ],
)
def test_a_form_is_decoded_by_the_types_of_its_struct(submitted, expected):
    assert decode_form(submitted, Trip) == expected


@pytest.mark.parametrize(
    ("submitted", "field", "message"),
    [
        ({"day": "soon"}, "day", "Please choose a date."),
        ({"stops.7.minutes": "few"}, "stops.7.minutes", "“Minutes”: please fill in a number."),
        ({"stops.7.note": "Lunch"}, "stops.7.minutes", "Please fill in “Minutes”."),
    ],
)
def test_a_decoding_error_names_the_field_as_it_was_submitted(submitted, field, message):
    with pytest.raises(BadInput) as raised:
        decode_form(submitted.items(), Trip)
    assert (raised.value.field, str(raised.value)) == (field, message)


@pytest.mark.parametrize(
    ("path", "changes", "field"),
    [
        ("details", {"horizon_days": "900"}, "horizon_days"),
        ("details", {"urgent": "0"}, "urgent"),
        ("details", {"version": "older"}, None),
        ("hours", {"monday.0.opens": ""}, "monday.0.opens"),
        ("services/new", {"price": "1.005"}, "price"),
        ("services/new", {"pause_after": "20", "pause_minutes": "20"}, "pause_after"),
        ("services/new", {"by_staff.9.staff": "ana", "by_staff.9.minutes": "0"}, "by_staff.9.minutes"),
        ("bookings/new", {"email": "kim"}, "email"),
        ("install", {"sites": "not/a/site!"}, "sites"),
        ("keys", {"name": " "}, "name"),
    ],
)
async def test_problem_details_name_the_field_that_an_error_is_about(owner, path, changes, field):
    owner.client.headers["HX-Request"] = "true"
    response = await submit(owner, path, {"name": "Wash"} | changes)
    assert response.is_client_error and response.json().get("field") == field, response.text
