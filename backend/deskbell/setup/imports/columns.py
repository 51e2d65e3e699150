"""The columns of each kind of import, under the names that other booking systems and people give them."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from deskbell.infra.errors import BadInput
from deskbell.infra.sheets.rows import keyword

Kind = Literal["contacts", "services", "bookings"]


def _of_a_customer(names: str) -> str:
    whose = ("client_", "customer_", "invitee_", "patient_", "guest_", "contact_", "")
    return " ".join(f"{who}{name}" for who in whose for name in names.split())


# Where a file has two names for one field, the earlier here wins.
_PERSON = {
    "name": f"{_of_a_customer('full_name name')} client customer invitee patient guest kunde nombre nom",
    "first_name": f"{_of_a_customer('first_name firstname given_name')} forename vorname prénom",
    "last_name": f"{_of_a_customer('last_name lastname family_name surname')} nachname apellidos apellido",
    "email": f"""{_of_a_customer("email email_address e_mail e_mail_address")} e_mail_1_value e_mail_adresse
        correo""",
    "mobile": f"{_of_a_customer('mobile mobile_number mobile_phone cell cell_phone')} handy móvil portable",
    "phone": f"""{_of_a_customer("phone phone_number telephone")} text_reminder_number phone_1_value tel
        home_phone telefon teléfono téléphone""",
}
_SERVICE = (
    "service service_name services appointment_type event_type_name treatment leistung servicio prestation"
)
_SHARED = {
    "minutes": """minutes duration duration_min duration_mins duration_minutes duration_in_minutes length
        service_duration mins dauer duración durée""",
    "price": "price retail_price appointment_price service_price preis precio prix",
    "currency": "currency",
    "staff": """staff team_member team_members staff_member staff_name stylist therapist provider practitioner
        employee user_name calendar with mitarbeiter""",
}


class Columns(Struct, frozen=True):
    fields: dict[str, str]
    """By each of their names."""
    needed: dict[str, tuple[str, ...]]
    """What a file must give, and the fields of which any one gives it."""
    example: str

    def is_header(self, cells: Sequence[str]) -> bool:
        found = {self.fields.get(keyword(cell)) for cell in cells} - {None}
        return len(found) > 1 or (bool(found) and not self.missing(found))

    def missing(self, found: Iterable[str | None]) -> list[str]:
        given = set(found)
        return [what for what, fields in self.needed.items() if given.isdisjoint(fields)]

    def places_in(self, header: Sequence[str]) -> dict[str, int]:
        """Of each field that the header names."""
        names, places = [keyword(cell) for cell in header], dict[str, int]()
        for name, field in self.fields.items():
            if name in names and field not in places:
                if names.count(name) > 1:
                    raise BadInput(f"Two columns are named {header[names.index(name)]!r}. Keep one.")
                places[field] = names.index(name)
        return places


def _by_name(fields: dict[str, str]) -> dict[str, str]:
    return {name: field for field, names in fields.items() for name in names.split()}


COLUMNS: dict[Kind, Columns] = {
    "contacts": Columns(
        _by_name(_PERSON | {"status": "status", "since": "first_contact"}),
        {"the email address": ("email",)},
        "Name, Email, Phone",
    ),
    "services": Columns(
        _by_name(
            {
                "name": f"{_SERVICE} item_name name title",
                "variation": "variation_name",
                "description": "description service_description beschreibung descripción",
                "deposit": "deposit",
                **_SHARED,
            }
        ),
        {"the service’s name": ("name",), "its duration": ("minutes",)},
        "Service, Duration, Price",
    ),
    "bookings": Columns(
        _by_name(
            {
                "date": "date appointment_date scheduled_date start_date booking_date day datum fecha",
                "start": """start_date_time start_time start starts_at appointment_time scheduled_time
                    appt_slot date_time date_and_time time when uhrzeit beginn hora heure""",
                "end": "end_date_time end_time end ends_at ende",
                "zone": "time_zone timezone",
                "service": f"{_SERVICE} type class",
                "status": "status appointment_status booking_status",
                "cancelled": "canceled cancelled",
                "seats": "seats",
                **_PERSON,
                **_SHARED,
            }
        ),
        {
            "the date and time": ("date", "start"),
            "the service": ("service",),
            "the customer": ("name", "first_name", "last_name"),
        },
        "Date, Time, Service, Staff, Name, Email",
    ),
}
