"""Signed links are stored apart from their email, and sealed, so that no page or export can show them."""

from collections.abc import Sequence

from deskbell.infra.sealing import seal, unseal
from deskbell.infra.settings import Settings
from deskbell.mail.tables import Email


def _stand_in(index: int) -> str:
    return f"[private link {index + 1}]"


def seal_links(settings: Settings, links: Sequence[str]) -> bytes | None:
    return seal(settings, " ".join(links)) if links else None


def hide_links(body: str, links: Sequence[str]) -> str:
    for index, link in enumerate(links):
        body = body.replace(link, _stand_in(index))
    return body


def restore_links(settings: Settings, email: Email) -> None:
    """For sending: the email must not be saved afterwards."""
    for index, link in enumerate(unseal(settings, email.sealed_links).split() if email.sealed_links else ()):
        email.text, email.html = (body.replace(_stand_in(index), link) for body in (email.text, email.html))
