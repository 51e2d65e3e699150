"""Connects and disconnects the business's repository, and searches its code."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, RateLimited, Unavailable
from deskbell.infra.settings import Settings
from deskbell.rate_limits import RateLimit, hit_limit
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.secrets import find_secret, set_secret
from deskbell.tickets import queries
from deskbell.tickets.github.client import GITHUB_SECRET, CodeFile, open_github_client
from deskbell.tickets.github.mirror import hold_mirror, queue_mirror

# GitHub shuts out an address that sends many bad tokens, which would stop every business's mirror.
CONNECT_RATE_LIMIT = RateLimit(
    what="attempts to connect GitHub", window=timedelta(hours=1), per_client=10, per_business=20
)

_REPOSITORY_NAME = re.compile(
    r"(?:https://[^/]+/)?([\w-]{1,39}/(?!\.+(?:git)?/?\Z)[\w.-]{1,100}?)(?:\.git)?/?", re.ASCII
)

MAX_SEARCH_TERMS = 3
"""Each is a request, and GitHub allows few searches a minute."""

# One word, so that it can hold no qualifier such as repo:, nor an address or a phone number.
_SEARCH_TERM = re.compile(r"[A-Za-z_][A-Za-z_-]{2,39}\d{0,4}")


class GitHubAccess(Struct, frozen=True, forbid_unknown_fields=True):
    repository: Annotated[str, Meta(max_length=300)]
    token: Annotated[str, Meta(max_length=1000)]
    allow_public: bool = False


async def connect_repository(
    runtime: Runtime, business: Business, access: GitHubAccess, client: str | None
) -> None:
    """Checks and saves the access, and retries this repository's failed mirrors. No other ticket is sent."""
    if not (name := _REPOSITORY_NAME.fullmatch(access.repository.strip())):
        raise BadInput("Give the repository as owner/name, such as acme/support.")
    if not re.fullmatch(r"[!-~]+", token := access.token.strip()):
        raise BadInput("Paste the token as GitHub shows it, with no spaces.")
    async with runtime.database.transaction(business.id) as tx:
        await hit_limit(tx, CONNECT_RATE_LIMIT, client)
    async with open_github_client(runtime.settings, token) as github:
        found = await github.get_repository(name[1])
    if not found.private and not access.allow_public:
        raise BadInput(
            f"{found.full_name} is public: anyone could read what visitors write in their tickets. "
            "Choose a private repository, or allow a public one."
        )
    async with runtime.database.transaction(business.id) as tx:
        await queries.save_repository(tx, found.full_name, public=not found.private)
        await set_secret(tx, runtime.settings, GITHUB_SECRET, token)
        # Nobody has reviewed what a visitor filed while the repository was private.
        for ticket in await queries.lock_unsent_tickets(tx, found.full_name, waiting_too=not found.private):
            if found.private or ticket.origin == "staff":
                await queue_mirror(tx, ticket)
            else:
                await hold_mirror(tx, ticket)


async def disconnect_repository(tx: Transaction, settings: Settings) -> None:
    """Issues already made stay, and tickets keep their links to them."""
    await queries.delete_repository(tx)
    await set_secret(tx, settings, GITHUB_SECRET, None)


class CodeMatches(Struct, frozen=True):
    files: list[CodeFile]
    note: str = ""
    """Why there may be more than these."""


async def search_code(runtime: Runtime, tenant_id: UUID, terms: Sequence[str]) -> CodeMatches | None:
    """Returns None unless a repository is connected. After a failure, returns what was found until then."""
    async with runtime.database.transaction(tenant_id) as tx:
        repository = await queries.find_repository(tx)
        token = await find_secret(tx, runtime.settings, GITHUB_SECRET)
    if not repository or not token:
        return None
    if repository.paused_until and repository.paused_until > clock.now():
        return CodeMatches([], "GitHub’s rate limit has been reached.")
    files: dict[str, CodeFile] = {}
    note = ""
    try:
        async with open_github_client(runtime.settings, token, seconds=10) as github:
            for term in [*dict.fromkeys(filter(_SEARCH_TERM.fullmatch, terms))][:MAX_SEARCH_TERMS]:
                found = await github.search_code(repository.name, term)
                files |= {each.path: each for each in found.items}
                note = "GitHub did not finish its search." if found.incomplete_results else note
    except BadInput:
        note = (
            "GitHub refused the search. The token must be valid, and able to read the repository’s contents."
        )
    except (RateLimited, Unavailable) as error:
        note = str(error)
    return CodeMatches(list(files.values()), note)
