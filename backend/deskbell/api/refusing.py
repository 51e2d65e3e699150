"""What a page says to a customer when it refuses. Its business may be unknown, so their browser decides."""

import re

from deskbell.conversations.wording import Wording
from deskbell.infra.web import Request
from deskbell.tenants.languages import language_of

_LINES = {404: "page_not_found", 429: "page_too_often"}


def first_language(accepted: str) -> str:
    return re.split("[,;]", accepted)[0]


def refusal_for(request: Request, status: int, detail: str) -> tuple[Wording, str]:
    """Only English names the exact cause."""
    words = Wording("", {}, language_of(first_language(request.headers.get("accept-language", ""))) or "en")
    return words, detail if words.language == "en" else words(_LINES.get(status, "page_failed"))
