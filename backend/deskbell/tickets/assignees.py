"""Who a ticket can be assigned to: a user, by email address, or a staff member, by name."""

import re
import unicodedata

from deskbell.accounts.queries import list_members
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.text import join_words, truncate
from deskbell.tenants.queries import load_staff

NameWords = tuple[str, ...]

MAX_SUGGESTIONS = 10


def _split_name(name: str) -> NameWords:
    plain = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return tuple(re.findall(r"[^\W_]+", plain.casefold()))


def _could_be_one_person(one: NameWords, other: NameWords) -> bool:
    return bool(one and other) and all(mine == theirs for mine, theirs in zip(one, other, strict=False))


async def list_assignees(tx: Transaction) -> dict[str, list[NameWords]]:
    """Maps each assignee to their names. Ben Ortiz on the staff and ben@ on the team count as one."""
    members = {
        each.email: [_split_name(each.email.partition("@")[0]), _split_name(each.name or "")]
        for each in await list_members(tx)
    }

    def could_be(email: str, name: NameWords) -> bool:
        return any(_could_be_one_person(each, name) for each in members[email])

    staff = (await load_staff(tx)).values()
    assignees = {email: list(names) for email, names in members.items()}
    for person in staff:
        own_name = _split_name(person.name)
        others = [_split_name(other.name) for other in staff if other != person]
        emails = [email for email in members if could_be(email, own_name)]
        is_sure = len(emails) == 1 and not any(could_be(emails[0], each) for each in others)
        names = assignees.setdefault(emails[0] if is_sure else person.name, [])
        names += [own_name, *map(_split_name, person.aliases)]
    return dict(sorted(assignees.items(), key=lambda each: each[0].casefold()))


async def resolve_assignee(tx: Transaction, name: str) -> str:
    """Finds one person by email address, whole name, alias or first name. It never guesses between two."""
    assignees, wanted = await list_assignees(tx), _split_name(name)
    matches = [each for each in assignees if each.casefold() == name.casefold()] or [
        each for each, names in assignees.items() if wanted and any(n[: len(wanted)] == wanted for n in names)
    ]
    if len(matches) == 1:
        return matches[0]
    choices = join_words((matches or list(assignees))[:MAX_SUGGESTIONS], "or")
    problem = "More than one person here is" if matches else "Nobody here is"
    raise BadInput(f"{problem} called “{truncate(name, 60)}”. Choose {choices}.")
