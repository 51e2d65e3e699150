"""Which files of the connected repository mention some names."""

import re
from collections.abc import Sequence
from uuid import UUID

from msgspec import Struct

from deskbell.infra import clock
from deskbell.infra.errors import BadInput, TooOften, Unavailable
from deskbell.infra.runtime import Runtime
from deskbell.tenants.secrets import find_secret
from deskbell.tickets.github.client import GITHUB_SECRET, CodeFile, visiting_github
from deskbell.tickets.github.mirroring import find_repository

MOST_TERMS = 3
"""Each is a request, and GitHub allows few searches a minute."""

# One word, so that it can hold no qualifier such as repo:, nor an address or a phone number.
_TERM = re.compile(r"[A-Za-z_][A-Za-z_-]{2,39}\d{0,4}")


class Code(Struct, frozen=True):
    files: list[CodeFile]
    note: str = ""
    """Why there may be more than these."""


async def code_mentioning(runtime: Runtime, tenant_id: UUID, terms: Sequence[str]) -> Code | None:
    """None unless a repository is connected. A failure keeps what was found until then."""
    async with runtime.database.transaction(tenant_id) as tx:
        repository, token = await find_repository(tx), await find_secret(tx, runtime.settings, GITHUB_SECRET)
    if not repository or not token:
        return None
    if repository.paused_until and repository.paused_until > clock.now():
        return Code([], "GitHub’s rate limit has been reached.")
    files: dict[str, CodeFile] = {}
    note = ""
    try:
        async with visiting_github(runtime.settings, token, seconds=10) as github:
            for term in [*dict.fromkeys(filter(_TERM.fullmatch, terms))][:MOST_TERMS]:
                found = await github.search_code(repository.name, term)
                files |= {each.path: each for each in found.items}
                note = "GitHub did not finish its search." if found.incomplete_results else note
    except BadInput:
        note = (
            "GitHub refused the search. The token must be valid, and able to read the repository’s contents."
        )
    except (TooOften, Unavailable) as problem:
        note = str(problem)
    return Code(list(files.values()), note)
