"""Reads vCard 2.1, 3.0 and 4.0 files, as phones and address books export them."""

import io
import re
from collections.abc import Iterator

from vobject.base import ContentLine, ParseError, getLogicalLines, textLineToContentLine
from vobject.icalendar import stringToTextValues

from deskbell.imports.contact_columns import ContactField, LabelledValue, choose_email, choose_phone
from deskbell.imports.schemas import ImportRecord
from deskbell.imports.values import clean_cell

MAX_LINE_LENGTH = 10_000

# Cards are read line by line, so that a damaged photo or note costs nothing.
_WANTED_LINE = re.compile(r"([\w-]+\.)?(FN|N|ORG|EMAIL|TEL|X-ABLABEL)[;:]", re.IGNORECASE)
_START = re.compile(r"\s*BEGIN:VCARD", re.IGNORECASE)


def is_vcard(text: str) -> bool:
    return bool(_START.match(text))


def read_vcards(text: str) -> Iterator[ImportRecord]:
    """Yields a record for each card, numbered from 1."""
    for number, lines in enumerate(_split_cards(text), 1):
        if not lines[-1].upper().startswith("END:VCARD"):
            yield ImportRecord(number, {}, "The card breaks off. Export the file again.")
            continue
        try:
            card = [
                textLineToContentLine(line[:MAX_LINE_LENGTH]) for line in lines if _WANTED_LINE.match(line)
            ]
        except (ParseError, ValueError, LookupError):
            yield ImportRecord(number, {}, "The card’s name, email address or phone number is damaged.")
            continue
        values = {
            "name": _read_name(card),
            "email": choose_email(_labelled_values(card, "EMAIL", "email")),
            "phone": choose_phone(_labelled_values(card, "TEL", "phone")),
        }
        yield ImportRecord(number, {field: value for field, value in values.items() if value})


def _split_cards(text: str) -> Iterator[list[str]]:
    # Files that were joined together may lack a line break, and keep their byte order marks.
    for card in re.split(r"(?im)(?:^|(?<=END:VCARD))\ufeff?BEGIN:VCARD", text.lstrip())[1:]:
        lines = [line for line, _ in getLogicalLines(io.StringIO(card, newline=None), allowQP=True)]
        yield [line for line in lines if line.strip(" \t\x1a")] or [""]


def _read_parts(card: list[ContentLine], name: str, separator: str = ";") -> list[str]:
    text = next((line.value for line in card if line.name == name), "")
    return [clean_cell(part, "name") for part in stringToTextValues(text, listSeparator=separator)]


def _read_name(card: list[ContentLine]) -> str:
    family, given, *_ = *_read_parts(card, "N"), "", ""
    formatted = "".join(_read_parts(card, "FN", separator="\0"))
    # A contact with no name is filed under its address, and Outlook may file one as "Roy, Mia".
    if "@" in formatted or formatted == f"{family}, {given}":
        formatted = ""
    return formatted or f"{given} {family}".strip() or "".join(_read_parts(card, "ORG")[:1])


def _labelled_values(card: list[ContentLine], name: str, field: ContactField) -> Iterator[LabelledValue]:
    apple_labels = {line.group: line.value for line in card if line.group and line.name == "X-ABLABEL"}
    for line in card:
        if line.name == name and (text := clean_cell(line.value.replace(";ext=", " ext. "), field)):
            labels = [*line.params.get("TYPE", ()), *line.singletonparams, apple_labels.get(line.group, "")]
            if line.params.get("PREF") == ["1"]:
                labels.append("pref")
            yield LabelledValue(" ".join(labels), text)
