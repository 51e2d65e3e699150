"""Error messages on customers' pages, in the browser's language since the business may be unknown."""

import re

from deskbell.conversations.wording import Wording
from deskbell.tenants.labels import parse_language
from deskbell.web.requests import Request

_WORDING_KEYS = {404: "page_not_found", 429: "page_too_often"}


def first_language(accept_language: str) -> str:
    return re.split("[,;]", accept_language)[0]


def translate_error(request: Request, status: int, detail: str) -> tuple[Wording, str]:
    """Returns the browser's wording and the message in it. Only English names the exact cause."""
    language = parse_language(first_language(request.headers.get("accept-language", "")))
    words = Wording("", {}, language or "en")
    return words, detail if words.language == "en" else words(_WORDING_KEYS.get(status, "page_failed"))
