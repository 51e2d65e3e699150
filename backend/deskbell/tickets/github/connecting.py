"""Choosing the repository, which is checked with GitHub before it is kept."""

import re
from datetime import timedelta
from typing import Annotated

from msgspec import Meta, Struct
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, delete, select

from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.limits import Limit, spend
from deskbell.infra.runtime import Runtime
from deskbell.infra.settings import Settings
from deskbell.tenants.business import Business
from deskbell.tenants.secrets import set_secret
from deskbell.tickets.github.client import GITHUB_SECRET, Repository, visiting_github
from deskbell.tickets.github.mirroring import hold_mirror, queue_mirror
from deskbell.tickets.tables import HAS_FAILED, MirrorRow, RepositoryRow, Ticket

# GitHub shuts out an address that sends many bad tokens, which would stop every business's mirror.
ATTEMPTS = Limit(what="attempts to connect GitHub", window=timedelta(hours=1), per_client=10, per_business=20)

_NAME = re.compile(
    r"(?:https://[^/]+/)?([\w-]{1,39}/(?!\.+(?:git)?/?\Z)[\w.-]{1,100}?)(?:\.git)?/?", re.ASCII
)


class GitHubAccess(Struct, frozen=True, forbid_unknown_fields=True):
    repository: Annotated[str, Meta(max_length=300)]
    token: Annotated[str, Meta(max_length=1000)]
    allow_public: bool = False


async def connect(runtime: Runtime, business: Business, access: GitHubAccess, client: str | None) -> None:
    """Mirrors to this repository that had failed are tried again. No other earlier ticket is sent."""
    if not (name := _NAME.fullmatch(access.repository.strip())):
        raise BadInput("Give the repository as owner/name, such as acme/support.")
    if not re.fullmatch(r"[!-~]+", token := access.token.strip()):
        raise BadInput("Paste the token as GitHub shows it, with no spaces.")
    async with runtime.database.transaction(business.id) as tx:
        await spend(tx, ATTEMPTS, client)
    async with visiting_github(runtime.settings, token) as github:
        found = await github.repository(name[1])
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


async def _resume_mirrors(tx: Transaction, repository: Repository) -> None:
    """What a visitor filed while the repository was private has been read by nobody."""
    unsent = HAS_FAILED if repository.private else HAS_FAILED | (col(MirrorRow.state) == "waiting")
    ids = select(MirrorRow.ticket_id).filter_by(repository=repository.full_name).where(unsent)
    tickets = select(Ticket).where(col(Ticket.id).in_(ids)).order_by(col(Ticket.number))
    for ticket in await tx.all(tickets.with_for_update(key_share=True)):
        if repository.private or ticket.origin == "staff":
            await queue_mirror(tx, ticket)
        else:
            await hold_mirror(tx, ticket)


async def disconnect(tx: Transaction, settings: Settings) -> None:
    """Issues already made stay, and tickets keep their links to them."""
    await tx.execute(delete(RepositoryRow))
    await set_secret(tx, settings, GITHUB_SECRET, None)
