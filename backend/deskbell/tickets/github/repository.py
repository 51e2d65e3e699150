"""Connects and disconnects the business's repository, and searches its code."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, delete, select

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, RateLimited, Unavailable
from deskbell.infra.settings import Settings
from deskbell.rate_limits import RateLimit, hit_limit
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.secrets import find_secret, set_secret
from deskbell.tickets.github.client import GITHUB_SECRET, CodeFile, GitHubRepository, open_github_client
from deskbell.tickets.github.mirror import hold_mirror, queue_mirror
from deskbell.tickets.queries import find_repository
from deskbell.tickets.tables import MIRROR_HAS_FAILED, MirrorRow, RepositoryRow, Ticket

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
    """Mirrors to this repository that had failed are tried again. No other earlier ticket is sent."""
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
    values = {"name": found.full_name, "public": not found.private, "paused_until": None}
    async with runtime.database.transaction(business.id) as tx:
        upsert = insert(RepositoryRow).values(tenant_id=business.id, **values)
        await tx.execute(upsert.on_conflict_do_update(index_elements=["tenant_id"], set_=values))
        await set_secret(tx, runtime.settings, GITHUB_SECRET, token)
        await _resume_mirrors(tx, found)


async def _resume_mirrors(tx: Transaction, repository: GitHubRepository) -> None:
    """What a visitor filed while the repository was private has been read by nobody."""
    unsent = (
        MIRROR_HAS_FAILED if repository.private else MIRROR_HAS_FAILED | (col(MirrorRow.state) == "waiting")
    )
    ids = select(MirrorRow.ticket_id).filter_by(repository=repository.full_name).where(unsent)
    tickets = select(Ticket).where(col(Ticket.id).in_(ids)).order_by(col(Ticket.number))
    for ticket in await tx.all(tickets.with_for_update(key_share=True)):
        if repository.private or ticket.origin == "staff":
            await queue_mirror(tx, ticket)
        else:
            await hold_mirror(tx, ticket)


async def disconnect_repository(tx: Transaction, settings: Settings) -> None:
    """Issues already made stay, and tickets keep their links to them."""
    await tx.execute(delete(RepositoryRow))
    await set_secret(tx, settings, GITHUB_SECRET, None)


class CodeMatches(Struct, frozen=True):
    files: list[CodeFile]
    note: str = ""
    """Why there may be more than these."""


async def search_code(runtime: Runtime, tenant_id: UUID, terms: Sequence[str]) -> CodeMatches | None:
    """None unless a repository is connected. A failure keeps what was found until then."""
    async with runtime.database.transaction(tenant_id) as tx:
        repository, token = await find_repository(tx), await find_secret(tx, runtime.settings, GITHUB_SECRET)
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
    except (RateLimited, Unavailable) as problem:
        note = str(problem)
    return CodeMatches(list(files.values()), note)
