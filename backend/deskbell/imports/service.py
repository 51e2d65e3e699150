"""Runs an import. A preview does the same work and rolls it back, so the two cannot disagree."""

from datetime import timedelta
from uuid import UUID

from deskbell.imports.booking_import import import_bookings
from deskbell.imports.contact_import import plan_contact_import
from deskbell.imports.queries import begin_import, roll_back_import, upsert_contacts
from deskbell.imports.reader import read_sheet
from deskbell.imports.schemas import ImportKind, ImportOptions, ImportReport
from deskbell.imports.service_import import import_services
from deskbell.infra.errors import Conflict
from deskbell.rate_limits import RateLimit, hit_limit
from deskbell.runtime import Runtime
from deskbell.tenants.queries import load_business
from deskbell.tenants.service import get_business

IMPORT_RATE_LIMIT = RateLimit(what="imports", window=timedelta(hours=1), per_client=60, per_business=120)
# Anyone can sign up, so an import must not be a way to mail strangers in bulk.
EMAIL_IMPORT_RATE_LIMIT = RateLimit(
    what="imports that send email", window=timedelta(days=1), per_client=3, per_business=3
)


async def run_import(
    runtime: Runtime,
    tenant_id: UUID,
    kind: ImportKind,
    data: bytes,
    options: ImportOptions,
    *,
    apply: bool,
    expected: str | None = None,
    client: str | None = None,
) -> ImportReport:
    """Imports the valid rows in one transaction, or only previews them. `expected` is a preview's digest."""
    async with runtime.database.transaction(tenant_id) as tx:
        await hit_limit(tx, IMPORT_RATE_LIMIT, client)
    business = await get_business(runtime.database, tenant_id)
    sheet = await read_sheet(kind, data, business.profile.locale)
    settings = runtime.settings
    report = ImportReport(applied=apply, notes=sheet.notes)
    bookings = []
    async with runtime.database.transaction(tenant_id) as tx:
        await begin_import(tx)
        if kind == "services":
            await import_services(tx, settings, sheet.records, report)
        elif kind == "contacts":
            contacts = await plan_contact_import(tx, business, sheet.records, options, report)
            await upsert_contacts(tx, contacts if apply else ())  # It is slow, and rejects nothing.
        else:
            business = await load_business(tx)
            business.require_open()
            bookings = await import_bookings(tx, business, settings, sheet.records, options, report)
        if expected is not None and expected != report.digest:
            raise Conflict("The file or your records have changed since the check. Check it again.")
        if not apply:
            await roll_back_import(tx)
        elif bookings:
            await hit_limit(tx, EMAIL_IMPORT_RATE_LIMIT, None if options.email == "none" else client)
        tx.notify(tenant_id)
    for group in report.outcomes.values():
        group.rows.sort(key=lambda each: each.row)
    return report
