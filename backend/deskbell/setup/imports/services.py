"""Importing services. One with a known name takes the file's values, and keeps its other settings.

The template's examples are replaced, and pass nothing on.
"""

from msgspec import ValidationError

from deskbell.infra.codec import from_plain
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, TooLarge
from deskbell.infra.settings import Settings
from deskbell.infra.text import shortened
from deskbell.infra.yaml_file import plainly
from deskbell.setup.business_file import MOST_SERVICES
from deskbell.setup.editing import Plain, confirm_services, editing_settings, read_settings
from deskbell.setup.imports.amounts import check_currency, minutes_in, price_in
from deskbell.setup.imports.naming import Names, plain
from deskbell.setup.imports.reading import Record
from deskbell.setup.imports.report import ImportReport
from deskbell.setup.items import archived_items, new_key, with_length
from deskbell.setup.service_checks import service_problems
from deskbell.tenants.business import Business, begin_settings_change, load_business
from deskbell.tenants.profile import Service


def _given(record: Record, business: Business, names: Names) -> Plain:
    values, money = record.values, (business.profile.currency, business.profile.locale)
    if "name" not in values or "minutes" not in values:
        raise BadInput(
            f"{shortened(values['name'], 60)} has no duration." if "name" in values else "It has no name."
        )
    check_currency(values.get("currency", ""), *money)
    given: Plain = {"name": values["name"], "minutes": minutes_in(values["minutes"])}
    if (variation := values.get("variation", "Regular")) != "Regular":  # Square's name for the only one.
        given["name"] += f" ({variation})"
    for field in values.keys() & {"price", "deposit"}:
        amount = price_in(values[field], *money)
        given[field] = None if amount is None else str(amount)
    if "description" in values:
        given["description"] = values["description"]
    if "staff" in values:
        given["staff"] = list(dict.fromkeys(names.staff(values["staff"])))
    return given


def _checked(item: Plain, business: Business) -> Service:
    try:
        service = from_plain(item, Service)
    except ValidationError as error:
        cause, _, field = str(error).partition(" - at `$.")
        raise BadInput(f"The {field.rstrip('`') or 'service'} {plainly(cause)}.") from None
    staff = [each.key for each in business.calendars if each.key]
    for problem, place in service_problems(
        service, staff, business.resource_units, business.profile.currency
    ):
        raise BadInput(f"{str(place[0]).replace('_', ' ').capitalize()}: {problem}.")
    return service


def _in_words(service: Service, business: Business) -> str:
    labels, currency = business.labels, business.profile.currency
    return ", ".join(
        [
            *(service.name, labels.duration(service.minutes), labels.price(service.price, currency)),
            *([f"deposit {labels.price(service.deposit, currency)}"] if service.deposit else []),
            *(f"with {each.name}" for each in business.calendars if each.key in service.staff),
            *([f"“{shortened(service.description, 80)}”"] if service.description else []),
        ]
    )


async def import_services(
    tx: Transaction, settings: Settings, records: list[Record], report: ImportReport
) -> None:
    if len(records) > MOST_SERVICES:
        raise TooLarge(f"A business can have {MOST_SERVICES} services, and the file has {len(records):,}.")
    await begin_settings_change(tx)
    business = await load_business(tx)
    names, current = Names(business), (await read_settings(tx))["services"]
    keys = {plain(each["name"]) or each["name"]: each["key"] for each in current}
    items = {each["key"]: each for each in current if each["key"] not in business.example_services}
    taken, first_rows = {*business.services, *await archived_items(tx, "services")}, dict[str, int]()
    for row, given in report.readable(records, lambda record: _given(record, business, names)):
        with report.trying(row):
            name = plain(given["name"]) or given["name"]
            if name in first_rows:
                raise BadInput(f"Row {first_rows[name]} has the same name. Give each service its own.")
            key = keys.get(name) or new_key(given["name"], taken)
            old = items.get(key, {"key": key})
            changed = with_length(old, given["minutes"]) | given
            item = {field: value for field, value in changed.items() if value is not None}
            service, known = _checked(item, business), item["key"] in items
            same = known and service == business.services[service.key]
            text = _in_words(service, business)
            if old.get("processing") and not service.processing:
                text += ", no longer with waiting time"
            report.note("unchanged" if same else "updated" if known else "added", row, text)
            items[item["key"]], first_rows[name] = item, row
            taken.add(item["key"])
    if not report.count("added", "updated"):
        return
    if len(items) > MOST_SERVICES:
        raise TooLarge(f"A business can have {MOST_SERVICES} services, and this would make {len(items)}.")
    if business.starter_services:
        report.notes.append("These take the place of the sample services that you started with.")
    async with editing_settings(tx, settings) as file:
        file["services"] = list(items.values())
        confirm_services(file)
