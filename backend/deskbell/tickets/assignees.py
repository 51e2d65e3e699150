"""Who a ticket can be assigned to: a user, by email address, or a staff member, by name."""

import re
import unicodedata
from uuid import UUID

from sqlmodel import select

from deskbell.accounts.queries import list_members
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.text import join_words, truncate
from deskbell.tenants.schemas import StaffMember
from deskbell.tenants.tables import CalendarRow

NameWords = tuple[str, ...]

MAX_SUGGESTIONS = 10


def _split_name(name: str) -> NameWords:
    plain = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return tuple(re.findall(r"[^\W_]+", plain.casefold()))


def _could_be_one_person(one: NameWords, other: NameWords) -> bool:
    return bool(one and other) and all(mine == theirs for mine, theirs in zip(one, other, strict=False))


async def load_staff(tx: Transaction) -> dict[UUID, StaffMember]:
    calendars = await tx.all(select(CalendarRow).filter_by(archived=False))
    return {each.id: each.person for each in calendars if each.person}


async def list_assignees(tx: Transaction) -> dict[str, list[NameWords]]:
    """Each with the names that they go by. Ben Ortiz on the staff and ben@ on the team count as one."""
    members = {each.email: _split_name(each.email.partition("@")[0]) for each in await list_members(tx)}
    staff = (await load_staff(tx)).values()
    found = {email: [name] for email, name in members.items()}
    for person in staff:
        same = [
            email for email, name in members.items() if _could_be_one_person(name, _split_name(person.name))
        ]
        is_sure = len(same) == 1 and not any(
            _could_be_one_person(members[same[0]], _split_name(other.name))
            for other in staff
            if other != person
        )
        found.setdefault(same[0] if is_sure else person.name, []).extend(
            map(_split_name, (person.name, *person.aliases))
        )
    return dict(sorted(found.items(), key=lambda each: each[0].casefold()))


async def resolve_assignee(tx: Transaction, said: str) -> str:
    """By address, whole name, alias or first name. It never guesses between two people."""
    known, wanted = await list_assignees(tx), _split_name(said)
    matches = [each for each in known if each.casefold() == said.casefold()] or [
        each for each, names in known.items() if wanted and any(n[: len(wanted)] == wanted for n in names)
    ]
    if len(matches) == 1:
        return matches[0]
    choices = join_words((matches or list(known))[:MAX_SUGGESTIONS], "or")
    problem = "More than one person here is" if matches else "Nobody here is"
    raise BadInput(f"{problem} called “{truncate(said, 60)}”. Choose {choices}.")


async def resolve_assignee_filter(tx: Transaction, said: str) -> str:
    """Finished tickets keep the name of someone who has left, so that name can still be looked for."""
    if await tx.sql.fetchval("SELECT true FROM tickets WHERE assignee = $1 LIMIT 1", said):
        return said
    return await resolve_assignee(tx, said)
