"""The stored form submissions that idempotency needs."""

from datetime import datetime
from uuid import UUID

from sqlmodel import Field, SQLModel

import deskbell.database.tables  # noqa: F401 (it sets the naming convention)


class FormSubmission(SQLModel, table=True):
    """Global, since some forms belong to no business. Nothing in it can be read without the sender's page."""

    __tablename__ = "form_submissions"

    key: bytes = Field(primary_key=True)
    request_id: UUID
    """The one request that may save anything under this key."""
    content_digest: bytes
    encrypted_response: bytes | None
    """None until that request has been answered."""
    created_at: datetime
