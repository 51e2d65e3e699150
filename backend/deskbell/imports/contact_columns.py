"""Chooses one email address and one phone number from the many that an address book keeps for a person."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from deskbell.infra.text import normalize_email
from deskbell.spreadsheets.reader import MAX_COLUMNS, normalize_header

ContactField = Literal["email", "phone"]

MAX_VALUES_PER_CELL = 20
MIN_PHONE_DIGITS = 7


def _word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_EMAIL_WORDS = _word_set("email emails mail emailadresse mailadresse courriel messagerie mel correo")
_MOBILE_WORDS = _word_set(
    """mobile mobil cell cellphone cellular iphone sms reminder whatsapp handy handynummer mobiltelefon
    mobilnummer mobilfunk portable cellulaire movil celular"""
)
_PHONE_WORDS = _MOBILE_WORDS | _word_set(
    "phone phones telephone tel landline telefon telefonnummer haupttelefon rufnummer festnetz telefono"
)
_FAX_WORDS = _word_set("fax telefax telecopie telecopieur pager bipeur")
_PREFERRED_WORDS = _word_set("pref preferred primary main principal principale haupttelefon")
_WORK_WORDS = _word_set(
    "work business company office geschaftlich firma arbeit bureau societe travail trabajo"
)
_CUSTOMER_WORDS = _word_set("client customer invitee patient kunde cliente")
# A header with any other word is about something else: "E-mail Type", "Assistant's Phone", "Staff email".
_QUALIFIERS = (_PREFERRED_WORDS | _WORK_WORDS | _CUSTOMER_WORDS) | _word_set(
    """e i s address addresses adresse direccion electronico electronique number numbers no nr nummer numero
    value text contact guest home personal private privat domicile fixe fijo particular other secondary
    alternate alternative weiteres autre otro de du del"""
)

_EMAIL_SEPARATOR = re.compile(r":::|[;,|\n]| / | (?=[^\s<(]+@)")
_PHONE_SEPARATOR = re.compile(r":::|[;,|/\n]| or | \(?(?=fax\W{0,3}\d)", re.IGNORECASE)
_WRAPPED_EMAIL = re.compile(r"(?:.*[<(])?(?:mailto:)?([^<>()]+)[>)]?", re.IGNORECASE)
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–−", "-"))


class LabelledValue(NamedTuple):
    label: str
    """Such as "Work Fax", "* Home" or "CELL PREF"."""
    text: str


class ContactColumn(Struct, frozen=True):
    field: ContactField
    index: int
    label_index: int | None
    """Google labels each value in a column of its own."""


@lru_cache(maxsize=4 * MAX_COLUMNS)
def _words(label: str) -> frozenset[str]:
    plain = unicodedata.normalize("NFKD", normalize_header(label.replace("'s", "").replace("(s)", " list")))
    return frozenset(re.findall(r"[^\W\d_]+", re.sub("[\u0300-\u036f]", "", plain)))


def contact_field(header: str) -> ContactField | None:
    """Returns what a column holds, if it is the person's own email address or phone number."""
    words = _words(header)
    if "reminder" in words and not words & {"number", "phone"}:  # When or whether one is sent.
        return None
    if words & _EMAIL_WORDS and words <= _EMAIL_WORDS | _QUALIFIERS:
        return "email"
    if words <= _PHONE_WORDS | _QUALIFIERS and (words & _PHONE_WORDS or words == {"contact", "number"}):
        return "phone"
    return None


def find_contact_columns(header: Sequence[str]) -> list[ContactColumn]:
    indexes = {normalize_header(name): index for index, name in enumerate(header)}
    columns = []
    for index, name in enumerate(header):
        if field := contact_field(name):
            stem = normalize_header(name).removesuffix("_value")
            label_index = indexes.get(f"{stem}_label", indexes.get(f"{stem}_type"))
            columns.append(ContactColumn(field, index, label_index))
    # Beside "Client email", a plain "Email" may be the staff's.
    emails = [each for each in columns if each.field == "email"]
    customers = [each for each in emails if _words(header[each.index]) & _CUSTOMER_WORDS]
    return (customers or emails) + [each for each in columns if each.field == "phone"]


def _is_preferred(label: str) -> bool:
    return "*" in label or bool(_words(label) & _PREFERRED_WORDS)  # Google stars the main one.


def choose_email(values: Iterable[LabelledValue]) -> str:
    """Returns the best valid address. With none, returns what was written, for an error to quote."""
    # "Mail" without its "e" can be the post.
    values = (each for each in values if "@" in each.text or _words(each.label) & {"e", "mail"} != {"mail"})
    cells = sorted(values, key=lambda each: not _is_preferred(each.label))
    addresses = [
        found[1].strip()
        for cell in cells
        for part in _split_emails(cell.text)
        if (found := _WRAPPED_EMAIL.fullmatch(part.strip()[:500]))
    ]
    if len(addresses) == 1:  # Validating is slow, and is done again for the one that is chosen.
        return addresses[0]
    return next(filter(normalize_email, addresses), cells[0].text if cells else "")


def _split_emails(text: str) -> list[str]:
    """A comma or a space in a lone address is a typing mistake: the part after it is someone else's."""
    return _EMAIL_SEPARATOR.split(text, MAX_VALUES_PER_CELL) if text.count("@") > 1 else [text.strip(";, ")]


def choose_phone(values: Iterable[LabelledValue]) -> str:
    """Returns a mobile before any other number, a private one before one at work, and never a fax."""
    ranked = []
    for cell in values:
        for number in _split_phones(cell.text):
            words = _words(cell.label) | _words(re.sub(r"[\d\W]+", " ", number))
            # A column such as "SMS" may hold only "Yes" or "No".
            if _count_digits(number) and ("voice" in words or not words & _FAX_WORDS):
                rank = (
                    _count_digits(number) < MIN_PHONE_DIGITS,
                    not words & _MOBILE_WORDS,
                    not _is_preferred(cell.label),
                    bool(words & _WORK_WORDS),
                )
                ranked.append((rank, number))
    best = min(ranked, key=lambda each: each[0])[1] if ranked else ""
    return re.sub(r"^[^\W\d][^\d+(:]*:", "", best).translate(_DASHES).strip()  # "tel:", "Mobile:"


def _split_phones(text: str) -> list[str]:
    """Splits only between whole numbers: "030 / 555 0101" is one."""
    parts = [part.strip() for part in _PHONE_SEPARATOR.split(text, MAX_VALUES_PER_CELL) if part.strip()]
    if all(_count_digits(part) >= MIN_PHONE_DIGITS for part in parts):
        return parts
    return [part.strip() for part in re.split(r":::|[;|\n]", text, maxsplit=MAX_VALUES_PER_CELL)]


def _count_digits(text: str) -> int:
    return sum(map(str.isdecimal, text))
