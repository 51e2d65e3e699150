"""SQL for changing a business's settings."""

from sqlmodel import col, select

from deskbell.business_settings.schemas import ItemKind, SettingsDict
from deskbell.database.transaction import Transaction
from deskbell.infra.codec import to_plain
from deskbell.tenants.tables import CalendarRow, ServiceRow


async def list_archived_items(tx: Transaction, kind: ItemKind) -> dict[str, SettingsDict]:
    """Returns the archived services, staff or resources, by key."""
    if kind == "services":
        rows = await tx.all(select(ServiceRow).filter_by(archived=True).order_by(col(ServiceRow.key)))
        return {row.key: to_plain(row.service) for row in rows}
    calendars = await tx.all(select(CalendarRow).order_by(col(CalendarRow.id)))
    items = [(row, item) for row in calendars if (item := row.person if kind == "staff" else row.resource)]
    in_use = {item.key for row, item in items if not row.archived}
    return {str(item.key): to_plain(item) for _, item in items if item.key not in in_use}
