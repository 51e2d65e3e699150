"""Running an import. A preview is the same work, unsaved, so the two cannot disagree."""

from datetime import timedelta
from uuid import UUID

from deskbell.infra.errors import Conflict
from deskbell.infra.limits import Limit, spend
from deskbell.infra.runtime import Runtime
from deskbell.setup.imports.bookings import import_bookings
from deskbell.setup.imports.columns import Kind
from deskbell.setup.imports.contacts import save_contacts, sort_contacts
from deskbell.setup.imports.reading import read_sheet
from deskbell.setup.imports.report import Choices, ImportReport
from deskbell.setup.imports.services import import_services
from deskbell.tenants.business import find_business, load_business

IMPORTS = Limit(what="imports", window=timedelta(hours=1), per_client=60, per_business=120)
# Anyone can sign up, so an import must not be a way to mail strangers in bulk.
MAILINGS = Limit(what="imports that send email", window=timedelta(days=1), per_client=3, per_business=3)


async def run_import(
    runtime: Runtime,
    tenant_id: UUID,
    kind: Kind,
    data: bytes,
    choices: Choices,
    *,
    apply: bool,
    expected: str | None = None,
    client: str | None = None,
) -> ImportReport:
    """The rows that are accepted go in together or not at all. `expected` is a preview's digest."""
    async with runtime.database.transaction(tenant_id) as tx:
        await spend(tx, IMPORTS, client)
    business = await find_business(runtime.database, tenant_id)
    sheet, settings = await read_sheet(kind, data, business.profile.locale), runtime.settings
    report, bookings = ImportReport(applied=apply, notes=sheet.notes), []
    async with runtime.database.transaction(tenant_id) as tx:
        await tx.sql.execute("SAVEPOINT import")
        if kind == "services":
            await import_services(tx, settings, sheet.records, report)
        elif kind == "contacts":
            contacts = await sort_contacts(tx, business, sheet.records, choices, report)
            await save_contacts(tx, contacts if apply else ())  # It is slow, and refuses nothing.
        else:
            business = await load_business(tx)
            business.refuse_if_closed()
            bookings = await import_bookings(tx, business, settings, sheet.records, choices, report)
        if expected is not None and expected != report.digest:
            raise Conflict("The file or your records have changed since the check. Check it again.")
        if not apply:
            await tx.sql.execute("ROLLBACK TO import")
        elif bookings:
            await spend(tx, MAILINGS, None if choices.email == "none" else client)
        tx.announce(tenant_id)
    for group in report.outcomes.values():
        group.rows.sort(key=lambda each: each.row)
    return report
