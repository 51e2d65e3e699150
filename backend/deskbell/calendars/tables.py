"""The table of connected external calendars."""

from datetime import datetime
from uuid import UUID

from sqlalchemy import Text, UniqueConstraint
from sqlmodel import Field

from deskbell.calendars.schemas import CalendarKind, SyncFindings
from deskbell.database.tables import ALLOW_STRUCT_FIELDS, TenantRecord, belongs_to, json_field


class CalendarLink(TenantRecord, table=True):
    """An external calendar that is connected for one staff member."""

    __tablename__ = "calendar_links"
    __table_args__ = (
        belongs_to("calendar_id", "calendars"),
        UniqueConstraint("tenant_id", "calendar_id", "identity"),
    )
    model_config = ALLOW_STRUCT_FIELDS

    calendar_id: UUID
    kind: CalendarKind = Field(sa_type=Text)
    name: str
    identity: str
    """The same whenever the same calendar is connected. It does not give the address away."""
    access: bytes
    """The encrypted CalendarCredentials."""
    leaving: bool = False
    """Disconnected: it stays only until our copies are removed."""

    wanted: bool = True
    """Something has asked for a sync since the last one began."""
    syncing_until: datetime | None = None
    written: str | None = None
    """A digest of the events that it is known to hold."""

    fetched_at: datetime | None = None
    findings: SyncFindings = json_field(SyncFindings, default=SyncFindings())
    problem: str | None = None
    failures: int = 0
    owner_told: bool = False

    def clear_problem(self) -> None:
        self.problem = None
        self.failures = 0
        self.owner_told = False
