"""What identifies one person in running text, and blotting it out of records that are not theirs."""

import json
import re
from collections.abc import Iterable
from typing import Any

import phonenumbers
from markupsafe import escape
from msgspec import Struct

from deskbell.contacts.tables import Contact
from deskbell.infra.catalogue import Table, tenant_tables
from deskbell.infra.database import Transaction
from deskbell.tenants.business import Business
from deskbell.tickets.vectors import queue_embedding

BLOT = "[erased]"

# What the business wrote about itself. Any table that is not named here is searched.
NOT_SEARCHED = {
    *("profiles", "calendars", "services", "helpdesks", "flow_versions", "flow_drafts", "contacts"),
    *("entries", "entry_versions", "entry_units", "imports", "deleted_keys", "booking_lines", "logos"),
    *("api_keys", "secrets", "invitations", "webhook_endpoints", "calendar_links", "github_repositories"),
    "search_words",  # Triggers keep it true to the rest.
}
# In other visitors' records a name proves nothing, and anyone can call themselves "Thank You".
BY_VISITORS = {
    *("conversations", "messages", "unanswered_questions", "wording_proposals"),
    *("cases", "bookings", "waitlist"),
}
# A vector would give the words away. These values mark a row's as outdated.
_VECTORS_AFRESH: dict[str, dict[str, str | None]] = {
    "unanswered_questions": {"model": None},
    "tickets": {"embedded_with": ""},
}
_DROP_OUTDATED_VECTORS = """
    UPDATE unanswered_questions SET vector = NULL WHERE model IS NULL AND vector IS NOT NULL;
    DELETE FROM ticket_vectors WHERE ticket_id IN (SELECT id FROM tickets WHERE embedded_with = '')
"""

_GAP = r"[ ()./-]{0,2}"
_FULL_NAME = re.compile(r"\w[\w.'’-]* [\w.'’ -]*\w")

_THEIRS = """
    SELECT name, phone FROM contacts WHERE id = $1
    UNION SELECT name, phone FROM bookings WHERE contact_id = $1
    UNION SELECT name, phone FROM conversations WHERE contact_id = $1
"""
_SOMEONE_ELSES = """
    SELECT EXISTS (
        SELECT FROM (
            SELECT concat_ws('|', name, phone) FROM contacts WHERE id <> $1
            UNION ALL SELECT concat_ws('|', name, phone) FROM bookings WHERE contact_id <> $1
            UNION ALL SELECT person ->> 'name' FROM calendars
            UNION ALL SELECT service ->> 'name' FROM services
            UNION ALL SELECT concat_ws('|', profile ->> 'name', profile ->> 'phone') FROM profiles
        ) AS others (text) WHERE text ~* $2
    )
"""
# Their bookings and chats keep an address that has since been corrected on the contact.
_ADDRESSES = """
    SELECT email_key FROM contacts WHERE id = $1
    UNION SELECT address FROM (
        SELECT lower(email) AS address FROM bookings WHERE contact_id = $1
        UNION SELECT lower(unnest(ARRAY[email, state #>> '{flow, contact, email}'])) FROM conversations
        WHERE contact_id = $1 OFFSET 0
    ) given WHERE address IS NOT NULL AND (SELECT true FROM contacts WHERE email_key = address) IS NULL
"""
_TEAM = "SELECT email FROM memberships JOIN users ON id = user_id WHERE tenant_id = $1"


class Trace(Struct, frozen=True):
    core: str
    """A pattern that PostgreSQL reads too. It finds the rows that are worth a closer look."""
    before: str = r"(?<!\w)"
    after: str = r"(?!\w)"
    text: str = ""
    """What to search the index for."""

    @property
    def exact(self) -> str:
        return f"{self.before}{self.core}{self.after}"


class Traces(Struct, frozen=True):
    mailed_at: list[str]
    """Every address of theirs. The traces leave out what is also someone else's, such as a family's phone."""
    addresses: list[Trace]
    phones: list[Trace]
    names: list[Trace]

    @property
    def all(self) -> list[Trace]:
        return [*self.addresses, *self.phones, *self.names]


def _phone_trace(phone: str, locale: str) -> Trace | None:
    """However it is spaced, and with or without its country."""
    try:
        number = phonenumbers.parse(phone, locale.rpartition("-")[2] if "-" in locale else None)
        digits, country = str(number.national_number), rf"(?:(?:\+|00)?{number.country_code}{_GAP})?"
    except phonenumbers.NumberParseException:
        digits, country = re.sub(r"\D", "", phone), r"\+?"
    before = rf"(?<![\w-])(?!\d{{4}}-\d\d-\d\d){country}\(?(?:0{_GAP})?"
    return Trace(_GAP.join(digits), before, r"(?![\w-])", digits) if len(digits) >= 7 else None


async def traces_of(
    tx: Transaction, business: Business, contact: Contact, *, shared_too: bool = False
) -> Traces:
    """With `shared_too` nobody else's records are read, which is quick, and not fit to erase by."""

    async def theirs_alone(traces: Iterable[Trace | None]) -> list[Trace]:
        found = {each for each in traces if each}
        return [
            each
            for each in found
            if shared_too or not await tx.sql.fetchval(_SOMEONE_ELSES, contact.id, each.core + each.after)
        ]

    given = await tx.sql.fetch(_THEIRS, contact.id)
    names = {name for name, _ in given if name and _FULL_NAME.fullmatch(name)}
    in_html = {str(escape(name)) for name in names}
    addresses = [each for (each,) in await tx.sql.fetch(_ADDRESSES, contact.id)]
    private = set(addresses) - {each for (each,) in await tx.sql.fetch(_TEAM, tx.tenant_id)}
    spellings = private | {str(escape(each)) for each in private}
    return Traces(
        addresses,
        [Trace(re.escape(each), r"(?<![\w.+-])", r"(?![.-]?\w)") for each in spellings],
        await theirs_alone(_phone_trace(phone, business.profile.locale) for _, phone in given if phone),
        await theirs_alone(Trace(re.escape(name), text=name) for name in names | in_html),
    )


def any_of(traces: Iterable[Trace]) -> tuple[str, re.Pattern[str]]:
    """For PostgreSQL, and for the closer look."""
    pairs = [(each.core, each.exact) for each in traces]
    return "|".join(core for core, _ in pairs), re.compile(
        "|".join(exact for _, exact in pairs), re.IGNORECASE
    )


def _blotted(value: object, pattern: re.Pattern[str]) -> Any:
    match value:
        case str():
            return pattern.sub(BLOT, value)
        case list():
            return [_blotted(each, pattern) for each in value]
        case dict():
            return {key: _blotted(each, pattern) for key, each in value.items()}
    return value


async def _blot_table(tx: Transaction, table: Table, traces: list[Trace]) -> None:
    texts = [name for name, kind in table.types.items() if kind in ("text", "varchar", "jsonb", "_text")]
    if not traces or not (columns := [f'"{name}"' for name in texts if name not in table.key]):
        return
    (rough, exact), listed = any_of(traces), ", ".join(columns)
    mentions = f"""SELECT ctid, (SELECT to_json(part)::text FROM (SELECT {listed}) part) FROM {table.name}
                   WHERE concat_ws('|', {listed}) ~* $1 FOR NO KEY UPDATE"""
    afresh = _VECTORS_AFRESH.get(table.name, {})
    change = f"""UPDATE {table.name} SET ({listed}) =
                 (SELECT {listed} FROM json_populate_record(NULL::{table.name}, $2::text::json))
                 WHERE ctid = $1"""
    for place, written in await tx.sql.fetch(mentions, rough):
        if (new := _blotted(old := json.loads(written), exact)) != old:
            await tx.sql.execute(change, place, json.dumps(new | afresh))


async def blot_out(tx: Transaction, traces: Traces) -> None:
    for table in await tenant_tables(tx):
        if table.name not in NOT_SEARCHED:
            sure = [*traces.addresses, *traces.phones]
            await _blot_table(tx, table, sure if table.name in BY_VISITORS else traces.all)
    await tx.sql.execute(_DROP_OUTDATED_VECTORS)
    await queue_embedding(tx)
