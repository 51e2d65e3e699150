"""Removes contact details from a ticket's text before it goes anywhere else."""

import re

from deskbell.contacts.schemas import ContactDetails
from deskbell.conversations.queries import get_conversation
from deskbell.database.transaction import Transaction
from deskbell.tickets.tables import Ticket

REMOVED = "[removed]"
MIN_PHONE_DIGITS = 7

_EMAIL = re.compile(r"[\w.%+'’-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_DATE = r"(?:(?:19|20)\d\d[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-](?:19|20)\d\d)(?![\d-])"
# A date is matched first so that it is kept. So are the digits of a code such as EX-1234567.
_NUMBER = re.compile(
    rf"{_DATE}|\b[A-Z]{{1,10}}-\d+\b(?![ .-]\d)|(?P<phone>[+(]{{0,2}}\d(?:[^\S\n]?[()./–-]?[^\S\n]?\(?\d)+)"
)
_NAME = r"(?:[OD][’'])?[A-ZÀ-ÖØ-Þ][^\W\d_]{1,30}(?:[’'-][^\W\d_]{1,30})?\b"
_HOUSE = r"\d{1,5}[a-zA-Z]?\b"
_STREETS = (
    rf"{_HOUSE},? (?:(?:{_NAME}|[NSEW]\.?|\d+(?:st|nd|rd|th)) ){{1,3}}"
    r"(?:St|Rd|Ave|Blvd|Ln|Dr|Drive|Close|Court|Way|Place|Square|Terrace|Gardens|Grove|Row|Hill|Parkway)\b",
    rf"{_HOUSE},? (?:[\w’'.-]{{1,30}} ){{1,3}}(?i:street|road|avenue|lane|boulevard|crescent)\b",
    rf"(?:{_NAME}[ -])?[\w-]{{0,30}}(?i:stra(?:ß|ss)e|str\.|weg|allee|gasse|platz) {_HOUSE}",
    rf"{_HOUSE},? (?i:rue|avenue|boulevard|chemin|impasse|allée|quai) "
    rf"(?:(?:de|du|des|la|le) |[dl][’']){{0,3}}[\w-]+(?: {_NAME})?",
    rf"(?i:calle|avenida|paseo|plaza) (?:[^\W\d]{{1,30}},? ){{1,4}}{_HOUSE}",
)
_TOWN = rf"(?:,? \d{{4,5}} {_NAME}|, {_NAME}(?: {_NAME})?(?:,? [A-Z]{{2}} \d{{5}}(?:-\d{{4}})?)?)?"
_ADDRESS = re.compile(rf"(?<![\w-])(?:(?:{'|'.join(_STREETS)}){_TOWN}|[A-Z]{{1,2}}\d[A-Z\d]? \d[A-Z]{{2}}\b)")
_INTRODUCED_NAME = re.compile(
    r"\b((?:Mrs?|Ms|Miss|Dr|Herrn?|Frau|Mme|Sra?)\.? |(?i:(?:my|his|her|their) name is "
    r"|(?:my|our) (?:wife|husband|partner|son|daughter|mother|father|friend|colleague|coworker|boss|manager"
    rf"|assistant|accountant|client|customer|patient),? )){_NAME}(?: {_NAME}){{0,2}}"
)


async def get_ticket_contact(tx: Transaction, ticket: Ticket) -> ContactDetails:
    if not ticket.conversation_id:
        return ContactDetails(None, None, None)
    return (await get_conversation(tx, ticket.conversation_id)).contact


def redact(text: str, contact: ContactDetails) -> str:
    """Removes email and street addresses, phone numbers, the contact's name, and introduced names."""
    text = _INTRODUCED_NAME.sub(rf"\1{REMOVED}", _ADDRESS.sub(REMOVED, _EMAIL.sub(REMOVED, text)))
    text = _NUMBER.sub(_redact_if_phone, text)
    if not (parts := (contact.name or "").split()):
        return text
    whole = r"\s+".join(map(re.escape, parts))
    # On its own, a part of a name must have its capital: Will and May are words too.
    alone = "".join(f"|{re.escape(part)}" for part in parts if len(part) > 2)
    return re.sub(rf"(?<!\w)(?:(?i:{whole}){alone})(?!\w)", REMOVED, text)


def _redact_if_phone(match: re.Match[str]) -> str:
    return REMOVED if sum(map(str.isdigit, match["phone"] or "")) >= MIN_PHONE_DIGITS else match[0]
