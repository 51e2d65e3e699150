"""Whom a ticket can be given to: someone who signs in, by address, or someone who takes bookings, by name."""

import re
import unicodedata
from uuid import UUID

from sqlmodel import select

from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.text import listed, shortened
from deskbell.tenants.profile import Person
from deskbell.tenants.tables import CalendarRow
from deskbell.tenants.team import list_members

Name = tuple[str, ...]

MOST_SUGGESTED = 10


def _words(name: str) -> Name:
    plain = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return tuple(re.findall(r"[^\W_]+", plain.casefold()))


def _could_be_one_person(one: Name, other: Name) -> bool:
    return bool(one and other) and all(mine == theirs for mine, theirs in zip(one, other, strict=False))


async def staff_of(tx: Transaction) -> dict[UUID, Person]:
    calendars = await tx.all(select(CalendarRow).filter_by(archived=False))
    return {each.id: each.person for each in calendars if each.person}


async def assignees(tx: Transaction) -> dict[str, list[Name]]:
    """Each with the names that they go by. Ben Ortiz on the staff and ben@ on the team count as one."""
    members = {each.email: _words(each.email.partition("@")[0]) for each in await list_members(tx)}
    staff = (await staff_of(tx)).values()
    found = {email: [name] for email, name in members.items()}
    for person in staff:
        same = [email for email, name in members.items() if _could_be_one_person(name, _words(person.name))]
        is_sure = len(same) == 1 and not any(
            _could_be_one_person(members[same[0]], _words(other.name)) for other in staff if other != person
        )
        found.setdefault(same[0] if is_sure else person.name, []).extend(
            map(_words, (person.name, *person.aliases))
        )
    return dict(sorted(found.items(), key=lambda each: each[0].casefold()))


async def find_assignee(tx: Transaction, said: str) -> str:
    """By address, whole name, alias or first name. It never guesses between two people."""
    known, wanted = await assignees(tx), _words(said)
    matches = [each for each in known if each.casefold() == said.casefold()] or [
        each for each, names in known.items() if wanted and any(n[: len(wanted)] == wanted for n in names)
    ]
    if len(matches) == 1:
        return matches[0]
    choices = listed((matches or list(known))[:MOST_SUGGESTED], "or")
    problem = "More than one person here is" if matches else "Nobody here is"
    raise BadInput(f"{problem} called “{shortened(said, 60)}”. Choose {choices}.")


async def assignee_to_look_for(tx: Transaction, said: str) -> str:
    """Finished tickets keep the name of someone who has left, so that name can still be looked for."""
    if await tx.sql.fetchval("SELECT true FROM tickets WHERE assignee = $1 LIMIT 1", said):
        return said
    return await find_assignee(tx, said)
