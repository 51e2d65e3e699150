"""Imports services. A known name keeps the settings that the file lacks.

The template's example services are replaced, and pass nothing on.
"""

from msgspec import ValidationError

from deskbell.business_settings.business_file import MAX_SERVICES, find_service_problems
from deskbell.business_settings.edits import confirm_services, edit_business_file, read_settings
from deskbell.business_settings.items import generate_key, replace_duration
from deskbell.business_settings.queries import list_archived_items
from deskbell.business_settings.schemas import SettingsDict
from deskbell.database.transaction import Transaction
from deskbell.imports.schemas import ImportRecord, ImportReport
from deskbell.imports.values import NameResolver, check_currency, normalize_name, parse_minutes, parse_price
from deskbell.infra.codec import from_plain
from deskbell.infra.errors import BadInput, TooLarge
from deskbell.infra.settings import Settings
from deskbell.infra.text import truncate
from deskbell.infra.validation import humanize_validation_error
from deskbell.tenants.business import Business
from deskbell.tenants.queries import begin_settings_change, load_business
from deskbell.tenants.services_and_staff import Service


def _parse_service_row(record: ImportRecord, business: Business, names: NameResolver) -> SettingsDict:
    values = record.values
    money = (business.profile.currency, business.profile.locale)
    if "name" not in values or "minutes" not in values:
        raise BadInput(
            f"{truncate(values['name'], 60)} has no duration." if "name" in values else "It has no name."
        )
    check_currency(values.get("currency", ""), *money)
    given: SettingsDict = {"name": values["name"], "minutes": parse_minutes(values["minutes"])}
    if (variation := values.get("variation", "Regular")) != "Regular":  # Square's name for the only one.
        given["name"] += f" ({variation})"
    for field in values.keys() & {"price", "deposit"}:
        amount = parse_price(values[field], *money)
        given[field] = None if amount is None else str(amount)
    if "description" in values:
        given["description"] = values["description"]
    if "staff" in values:
        given["staff"] = list(dict.fromkeys(names.staff_keys(values["staff"])))
    return given


def _validate_service(item: SettingsDict, business: Business) -> Service:
    try:
        service = from_plain(item, Service)
    except ValidationError as error:
        cause, _, field = str(error).partition(" - at `$.")
        raise BadInput(f"The {field.rstrip('`') or 'service'} {humanize_validation_error(cause)}.") from None
    staff = [each.key for each in business.calendars if each.key]
    currency = business.profile.currency
    for problem, path in find_service_problems(service, staff, business.resource_units, currency):
        raise BadInput(f"{str(path[0]).replace('_', ' ').capitalize()}: {problem}.")
    return service


def _describe_service(service: Service, business: Business) -> str:
    labels = business.labels
    currency = business.profile.currency
    parts = [service.name, labels.duration(service.minutes), labels.price(service.price, currency)]
    if service.deposit:
        parts.append(f"deposit {labels.price(service.deposit, currency)}")
    parts += [f"with {each.name}" for each in business.calendars if each.key in service.staff]
    if service.description:
        parts.append(f"“{truncate(service.description, 80)}”")
    return ", ".join(parts)


async def import_services(
    tx: Transaction, settings: Settings, records: list[ImportRecord], report: ImportReport
) -> None:
    if len(records) > MAX_SERVICES:
        raise TooLarge(f"A business can have {MAX_SERVICES} services, and the file has {len(records):,}.")
    await begin_settings_change(tx)
    business = await load_business(tx)
    names = NameResolver(business)
    current = (await read_settings(tx))["services"]
    keys = {normalize_name(each["name"]) or each["name"]: each["key"] for each in current}
    items = {each["key"]: each for each in current if each["key"] not in business.example_services}
    taken = {*business.services, *await list_archived_items(tx, "services")}
    first_rows: dict[str, int] = {}
    for row, given in report.parse_records(records, lambda each: _parse_service_row(each, business, names)):
        with report.catch_row_error(row):
            name = normalize_name(given["name"]) or given["name"]
            if name in first_rows:
                raise BadInput(f"Row {first_rows[name]} has the same name. Give each service its own.")
            key = keys.get(name) or generate_key(given["name"], taken)
            old = items.get(key, {"key": key})
            changed = replace_duration(old, given["minutes"]) | given
            item = {field: value for field, value in changed.items() if value is not None}
            service = _validate_service(item, business)
            known = key in items
            same = known and service == business.services[service.key]
            text = _describe_service(service, business)
            if old.get("processing") and not service.processing:
                text += ", no longer with waiting time"
            report.add_row("unchanged" if same else "updated" if known else "added", row, text)
            items[key] = item
            first_rows[name] = row
            taken.add(key)
    if not report.count("added", "updated"):
        return
    if len(items) > MAX_SERVICES:
        raise TooLarge(f"A business can have {MAX_SERVICES} services, and this would make {len(items)}.")
    if business.starter_services:
        report.notes.append("These take the place of the sample services that you started with.")
    async with edit_business_file(tx, settings) as file:
        file["services"] = list(items.values())
        confirm_services(file)
