"""Photos that visitors send. Only their pixels are kept, and only that chat and the business can see them."""

from datetime import timedelta
from uuid import UUID

from sqlmodel import select

from deskbell.conversations.tables import Photo
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.limits import Limit

LONGEST_SIDE = 1600
PHOTOS = Limit(what="photos", window=timedelta(hours=1), per_client=20, per_business=500)


async def store_photo(tx: Transaction, conversation_id: UUID, photo_id: UUID, jpeg: bytes) -> None:
    await tx.save(Photo(tenant_id=tx.tenant_id, id=photo_id, conversation_id=conversation_id, jpeg=jpeg))


async def get_photo(tx: Transaction, conversation_id: UUID, photo_id: UUID) -> bytes:
    if jpeg := await tx.first(select(Photo.jpeg).filter_by(id=photo_id, conversation_id=conversation_id)):
        return jpeg
    raise NotFound("There is no such photo.")
