"""Mail about a person's account. It belongs to no business, waits sealed, and is deleted once sent."""

from uuid import UUID

from sqlmodel import delete, select

from deskbell.infra.codec import from_json, to_json
from deskbell.infra.database import Transaction
from deskbell.infra.jobs import NO_TENANT, Signal
from deskbell.infra.sealing import seal, unseal
from deskbell.infra.settings import Settings
from deskbell.mail.letter import Letter, as_html, as_text
from deskbell.mail.tables import AccountEmail, Email

EMAIL_DUE = Signal("mail.send")


async def post_privately(tx: Transaction, settings: Settings, letter: Letter) -> None:
    waiting = AccountEmail(sealed_letter=seal(settings, to_json(letter)))
    await tx.save(waiting)
    await EMAIL_DUE.enqueue_first(tx, waiting.id)


async def unsealed_email(tx: Transaction, settings: Settings, email_id: UUID) -> Email | None:
    """For sending: it must not be saved."""
    if not (waiting := await tx.first(select(AccountEmail).filter_by(id=email_id))):
        return None
    letter = from_json(unseal(settings, waiting.sealed_letter), Letter)
    return Email(
        tenant_id=NO_TENANT,
        id=waiting.id,
        created_at=waiting.created_at,
        kind=letter.kind,
        sender_name=letter.sender_name,
        to=letter.to,
        subject=letter.subject,
        text=as_text(letter),
        html=as_html(letter),
        expires_at=letter.expires_at,
        status="queued",
    )


async def forget_email(tx: Transaction, email_id: UUID) -> None:
    await tx.execute(delete(AccountEmail).filter_by(id=email_id))
