"""From a file's bytes to its text."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import islice

from deskbell.infra.errors import BadInput

# An old encoding cannot be told from its bytes: a guess turns £35 into Ł35. Windows picks one by language.
_CODE_PAGES = {
    1250: "bs cs hr hu pl ro sk sl sq",
    1251: "be bg mk ru uk",
    1252: "af ca cy da de en es eu fi fr ga gl id is it ms nb nl nn no pt sv sw",
    1253: "el",
    1254: "tr",
    1255: "he",
    1256: "ar fa ur",
    1257: "et lt lv",
}
_BY_LANGUAGE = {language: page for page, languages in _CODE_PAGES.items() for language in languages.split()}

_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
_UNUSUAL_WORD = re.compile(r"[^\s,;|\"]{0,20}[^\x00-\x7f\xa0][^\s,;|\"]{0,20}")
# What another system's letters become: MŸller from a Mac, K”nig from DOS, Wa³êsa from Poland.
_GARBLED = re.compile("[a-z][ŠŒŽŸ]|[A-Z][ŠŒŽŸ][a-z]|[A-Za-z][‚ƒ„†‡ˆ‰‹˜›”¤¦¨¬¯³¹¸¼¾][a-zà-ÿ]")


def decode(data: bytes, locale: str, note: Callable[[str], None]) -> str:
    """Any form of Unicode, or else what Windows writes in the business's `locale`, with a note saying so."""
    with suppress(UnicodeDecodeError):
        return data.decode(json.detect_encoding(data))
    if (page := _BY_LANGUAGE.get(re.split("[-_]", locale)[0])) and not _is_damaged_utf8(data):
        text = data.decode(f"cp{page}", "replace")
        if "\ufffd" not in text and not _BINARY.search(text) and not _GARBLED.search(text):
            words = dict.fromkeys(found[0] for found in islice(_UNUSUAL_WORD.finditer(text), 5))
            note(f"It is not UTF-8, and was read as Windows-{page}. Check these: {', '.join(words)}.")
            return text
    raise BadInput('It is not UTF-8 text. Save it as UTF-8; in Excel, as "CSV UTF-8" or .xlsx.')


def _is_damaged_utf8(data: bytes) -> bool:
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - broken >= broken
