"""The job that makes a ticket's issue, once. GitHub would make it again, so a repeat looks first."""

from datetime import timedelta
from uuid import UUID

from sqlmodel import select, update

from deskbell.infra import clock
from deskbell.infra.database import DATABASE_LOST, Transaction
from deskbell.infra.errors import BadInput, Conflict, Refusal, TooOften
from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.tenants.secrets import find_secret
from deskbell.tickets.github.client import GITHUB_SECRET, NOW_PUBLIC, Issue, visiting_github
from deskbell.tickets.github.issue import issue_for, marker_of
from deskbell.tickets.github.updating import (
    AS_CREATED,
    Mirrored,
    catch_up,
    mirrored_parts,
    queue_updates,
    report_unsent,
)
from deskbell.tickets.tables import MirrorRow, RepositoryRow, Ticket

SETTLING = timedelta(minutes=2)
"""Longer than an attempt, and than GitHub could still be working on one whose answer was lost."""
LONGEST_DELAY = timedelta(hours=1)
MOST_ATTEMPTS = 30
CLOCKS_DIFFER = timedelta(minutes=10)
READ_IT_FIRST = "The repository is public, and a visitor wrote this. Retry only if anyone may read it."


async def find_repository(tx: Transaction) -> RepositoryRow | None:
    return await tx.first(select(RepositoryRow))


async def find_mirror(tx: Transaction, ticket_id: UUID) -> MirrorRow | None:
    return await tx.first(select(MirrorRow).filter_by(ticket_id=ticket_id))


def goes_by_itself(ticket: Ticket, repository: RepositoryRow) -> bool:
    """No redaction finds every personal detail, so a person reads a visitor's words before the world can."""
    return ticket.origin == "staff" or (ticket.origin == "visitor" and not repository.public)


async def queue_mirror(tx: Transaction, ticket: Ticket) -> None:
    """For a ticket that is new or locked. Tries a failed mirror again, and leaves any other alone."""
    if not (repository := await find_repository(tx)):
        raise Conflict("No GitHub repository is connected.")
    mirror = await find_mirror(tx, ticket.id)
    if mirror and mirror.state == "mirrored" and mirror.error:
        await _record(tx, ticket.id, error=None)
        await queue_updates(tx, ticket, {})
    if mirror and mirror.state != "failed":
        return
    mirror = mirror or MirrorRow(tenant_id=tx.tenant_id, ticket_id=ticket.id, repository=repository.name)
    mirror.state, mirror.repository, mirror.attempts, mirror.error = "waiting", repository.name, 0, None
    await tx.save(mirror)
    await MIRROR_TICKET.enqueue(tx, ticket.id)
    tx.announce(tx.tenant_id)


async def hold_mirror(tx: Transaction, ticket: Ticket) -> None:
    """Until someone presses Retry. It keeps its record of attempts, so its issue cannot be doubled."""
    if (mirror := await find_mirror(tx, ticket.id)) and mirror.state != "mirrored":
        await _record(tx, ticket.id, state="failed", error=READ_IT_FIRST)


async def _claim(tx: Transaction, ticket_id: UUID) -> MirrorRow | None:
    """Keeps every other attempt away until this one has settled, even if this process dies."""
    waiting = select(MirrorRow).filter_by(ticket_id=ticket_id, state="waiting")
    if not (mirror := await tx.first(waiting.with_for_update())):
        return None
    now, paused_until = clock.now(), await tx.sql.fetchval("SELECT paused_until FROM github_repositories")
    if (due := max(mirror.not_before, paused_until or now)) > now:
        await MIRROR_TICKET.enqueue(tx, ticket_id, due - now)
        return None
    mirror.attempts += 1
    mirror.not_before = now + SETTLING
    await tx.save(mirror)
    return mirror


async def _send(runtime: Runtime, mirror: MirrorRow) -> tuple[Issue, Mirrored]:
    """With what the issue is known to say."""
    async with runtime.database.transaction(mirror.tenant_id) as tx:
        connected, token = await find_repository(tx), await find_secret(tx, runtime.settings, GITHUB_SECRET)
        ticket = await tx.first(select(Ticket).filter_by(id=mirror.ticket_id))
        if not (ticket and token and connected and connected.name == mirror.repository):
            raise BadInput(f"{mirror.repository} is no longer connected.")
        if not (current := await find_mirror(tx, ticket.id)) or current.state == "failed":
            raise BadInput(READ_IT_FIRST)  # Held since it was claimed.
        issue = await issue_for(tx, ticket)
        await _record(tx, mirror.ticket_id, first_tried_at=mirror.first_tried_at or clock.now())
    async with visiting_github(runtime.settings, token) as github:
        repository = await github.repository(connected.name)
        if mirror.first_tried_at:
            since = mirror.first_tried_at - CLOCKS_DIFFER
            if made := await github.find_issue(repository.full_name, marker_of(ticket), since):
                return made, AS_CREATED | {"text": None}
        if not repository.private and not connected.public:
            raise BadInput(NOW_PUBLIC)
        return await github.create_issue(repository.full_name, issue), mirrored_parts(ticket) | AS_CREATED


async def _record(tx: Transaction, ticket_id: UUID, **values: object) -> None:
    await tx.execute(update(MirrorRow).filter_by(ticket_id=ticket_id).values(values))
    tx.announce(tx.tenant_id)


async def _fail(tx: Transaction, ticket_id: UUID, error: str, **values: object) -> None:
    await _record(tx, ticket_id, state="failed", error=error, **values)
    await report_unsent(tx, ticket_id, error)


async def _after_failure(tx: Transaction, mirror: MirrorRow, refusal: Refusal) -> None:
    now, error = clock.now(), str(refusal)
    if isinstance(refusal, BadInput):  # A clear no leaves nothing to settle.
        return await _fail(tx, mirror.ticket_id, error, not_before=now)
    if isinstance(refusal, TooOften):
        pause = timedelta(seconds=refusal.retry_after)
        await tx.execute(update(RepositoryRow).values(paused_until=now + pause))
    if mirror.attempts >= MOST_ATTEMPTS:
        return await _fail(tx, mirror.ticket_id, error)
    delay = min(SETTLING * 2 ** (mirror.attempts - 1), LONGEST_DELAY)
    await _record(tx, mirror.ticket_id, error=error, not_before=now + delay)
    return await MIRROR_TICKET.enqueue(tx, mirror.ticket_id, delay)


async def _mirror(runtime: Runtime, tenant_id: UUID, ticket_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        mirror = await _claim(tx, ticket_id)
    if not mirror:
        return
    try:
        issue, sent = await _send(runtime, mirror)
    except Refusal as refusal:
        async with runtime.database.transaction(tenant_id) as tx:
            await _after_failure(tx, mirror, refusal)
    except DATABASE_LOST:
        raise
    except Exception as error:
        # The claim would put off the worker's own retries for ever, so a fault is shown at once.
        await _give_up(runtime, tenant_id, ticket_id, error)
        raise
    else:
        async with runtime.database.transaction(tenant_id) as tx:
            # Under the ticket's lock, either the edit sees the issue, or this sees the edit.
            await tx.first(select(Ticket.id).filter_by(id=ticket_id).with_for_update(key_share=True))
            await _record(
                tx, ticket_id, state="mirrored", number=issue.number, url=issue.html_url, error=None
            )
            await catch_up(tx, ticket_id, sent)


async def _give_up(runtime: Runtime, tenant_id: UUID, ticket_id: UUID, _: Exception) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        await _fail(tx, ticket_id, "Something went wrong on our side.")


MIRROR_TICKET = Job("tickets.mirror", _mirror, per_tenant=1, give_up=_give_up)
