"""The jobs that create a ticket's issue exactly once, and keep it in step with the ticket."""

from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Literal
from uuid import UUID

from msgspec.structs import asdict

from deskbell.database.pool import CONNECTION_ERRORS
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import AppError, BadInput, Conflict, RateLimited, TooLarge
from deskbell.jobs.queue import Job
from deskbell.runtime import Runtime
from deskbell.tasks.queries import add_task, remove_task
from deskbell.tenants.secrets import find_secret
from deskbell.tickets import queries
from deskbell.tickets.comments import add_comment
from deskbell.tickets.github.client import (
    GITHUB_SECRET,
    NOW_PUBLIC,
    GitHubIssue,
    IssueGone,
    build_issue,
    issue_marker,
    open_github_client,
)
from deskbell.tickets.tables import MirrorRow, RepositoryRow, Ticket

CLAIM_DURATION = timedelta(minutes=2)
"""Longer than an attempt, and than GitHub could still be working on one whose answer was lost."""
MAX_RETRY_DELAY = timedelta(hours=1)
MAX_ATTEMPTS = 30
CLOCK_SKEW = timedelta(minutes=10)
INTERNAL_ERROR = "Something went wrong on our side."
NEEDS_REVIEW = "The repository is public, and a visitor wrote this. Retry only if anyone may read it."

IssuePart = Literal["text", "state"]
MirroredParts = dict[IssuePart, object]

NEW_ISSUE_STATE: MirroredParts = {"state": False}


def is_mirrored_automatically(ticket: Ticket, repository: RepositoryRow) -> bool:
    """No redaction finds every personal detail, so a person reads a visitor's words before the world can."""
    return ticket.origin == "staff" or (ticket.origin == "visitor" and not repository.public)


async def queue_mirror(tx: Transaction, ticket: Ticket) -> None:
    """Queues a new or locked ticket for GitHub. A failed mirror is retried, and any other is left alone."""
    if not (repository := await queries.find_repository(tx)):
        raise Conflict("No GitHub repository is connected.")
    mirror = await queries.find_mirror(tx, ticket.id)
    if mirror and mirror.state == "mirrored" and mirror.error:
        await queries.update_mirror(tx, ticket.id, error=None)
        await queue_issue_updates(tx, ticket, {})
    if mirror and mirror.state != "failed":
        return
    mirror = mirror or MirrorRow(tenant_id=tx.tenant_id, ticket_id=ticket.id, repository=repository.name)
    mirror.state, mirror.repository, mirror.attempts, mirror.error = "waiting", repository.name, 0, None
    await tx.save(mirror)
    await MIRROR_TICKET.enqueue(tx, ticket.id)
    tx.notify(tx.tenant_id)


async def hold_mirror(tx: Transaction, ticket: Ticket) -> None:
    """Stops a mirror until someone presses Retry. Its attempts stay on record, so no issue is doubled."""
    if (mirror := await queries.find_mirror(tx, ticket.id)) and mirror.state != "mirrored":
        await queries.update_mirror(tx, ticket.id, state="failed", error=NEEDS_REVIEW)


async def _claim_mirror(tx: Transaction, ticket_id: UUID) -> MirrorRow | None:
    """Keeps every other attempt away until this one has settled, even if this process dies."""
    if not (mirror := await queries.lock_waiting_mirror(tx, ticket_id)):
        return None
    now, repository = clock.now(), await queries.find_repository(tx)
    paused_until = repository.paused_until if repository else None
    if (due := max(mirror.not_before, paused_until or now)) > now:
        await MIRROR_TICKET.enqueue(tx, ticket_id, due - now)
        return None
    mirror.attempts += 1
    mirror.not_before = now + CLAIM_DURATION
    await tx.save(mirror)
    return mirror


async def _create_issue_once(runtime: Runtime, mirror: MirrorRow) -> tuple[GitHubIssue, MirroredParts]:
    """Creates the issue, or finds the one that an earlier attempt made. Also returns what it says."""
    async with runtime.database.transaction(mirror.tenant_id) as tx:
        connected = await queries.find_repository(tx)
        token = await find_secret(tx, runtime.settings, GITHUB_SECRET)
        ticket = await queries.find_ticket(tx, mirror.ticket_id)
        if not (ticket and token and connected and connected.name == mirror.repository):
            raise BadInput(f"{mirror.repository} is no longer connected.")
        if not (current := await queries.find_mirror(tx, ticket.id)) or current.state == "failed":
            raise BadInput(NEEDS_REVIEW)  # Held since it was claimed.
        issue = await build_issue(tx, ticket)
        await queries.update_mirror(tx, mirror.ticket_id, first_tried_at=mirror.first_tried_at or clock.now())
    async with open_github_client(runtime.settings, token) as github:
        repository = await github.get_repository(connected.name)
        if mirror.first_tried_at:
            since = mirror.first_tried_at - CLOCK_SKEW
            if existing := await github.find_issue(repository.full_name, issue_marker(ticket), since):
                return existing, NEW_ISSUE_STATE | {"text": None}
        if not repository.private and not connected.public:
            raise BadInput(NOW_PUBLIC)
        created = await github.create_issue(repository.full_name, issue)
    return created, mirrored_parts(ticket) | NEW_ISSUE_STATE


async def _fail_mirror(tx: Transaction, ticket_id: UUID, error: str, **values: object) -> None:
    await queries.update_mirror(tx, ticket_id, state="failed", error=error, **values)
    await _report_failure(tx, ticket_id, error)


async def _retry_or_fail(tx: Transaction, mirror: MirrorRow, error: AppError) -> None:
    now = clock.now()
    if isinstance(error, RateLimited):
        await queries.pause_repository(tx, now + timedelta(seconds=error.retry_after))
    if isinstance(error, BadInput):  # GitHub surely made no issue, so the claim can end.
        await _fail_mirror(tx, mirror.ticket_id, str(error), not_before=now)
    elif mirror.attempts >= MAX_ATTEMPTS:
        await _fail_mirror(tx, mirror.ticket_id, str(error))
    else:
        delay = min(CLAIM_DURATION * 2 ** (mirror.attempts - 1), MAX_RETRY_DELAY)
        await queries.update_mirror(tx, mirror.ticket_id, error=str(error), not_before=now + delay)
        await MIRROR_TICKET.enqueue(tx, mirror.ticket_id, delay)


async def _mirror_ticket(runtime: Runtime, tenant_id: UUID, ticket_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        mirror = await _claim_mirror(tx, ticket_id)
    if not mirror:
        return
    try:
        issue, sent = await _create_issue_once(runtime, mirror)
    except AppError as error:
        async with runtime.database.transaction(tenant_id) as tx:
            await _retry_or_fail(tx, mirror, error)
    except CONNECTION_ERRORS:
        raise
    except Exception as error:
        # The claim would put off the worker's own retries for ever, so a fault is shown at once.
        await _give_up_on_mirror(runtime, tenant_id, ticket_id, error)
        raise
    else:
        async with runtime.database.transaction(tenant_id) as tx:
            # Under the ticket's lock, either the edit sees the issue, or this sees the edit.
            await queries.find_ticket(tx, ticket_id, lock=True)
            await queries.update_mirror(
                tx, ticket_id, state="mirrored", number=issue.number, url=issue.html_url, error=None
            )
            await _queue_missed_updates(tx, ticket_id, sent)


async def _give_up_on_mirror(runtime: Runtime, tenant_id: UUID, ticket_id: UUID, _: Exception) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        await _fail_mirror(tx, ticket_id, INTERNAL_ERROR)


MIRROR_TICKET = Job("tickets.mirror", _mirror_ticket, per_tenant=1, give_up=_give_up_on_mirror)


def mirrored_parts(ticket: Ticket) -> MirroredParts:
    return {"text": (ticket.title, ticket.description, ticket.priority), "state": ticket.finished}


async def queue_issue_updates(tx: Transaction, ticket: Ticket, before: MirroredParts) -> None:
    """Queues the parts of a locked ticket that differ from `before`. Edits on GitHub to the rest stay."""
    changed = [part for part, value in mirrored_parts(ticket).items() if value != before.get(part)]
    if changed and await queries.is_mirrored(tx, ticket.id):
        for part in changed:
            await UPDATE_ISSUE[part].enqueue(tx, ticket.id)


async def _queue_missed_updates(tx: Transaction, ticket_id: UUID, sent: MirroredParts) -> None:
    """The ticket may have changed while the request was under way."""
    await remove_task(tx, f"github {ticket_id}")
    if ticket := await queries.find_ticket(tx, ticket_id, lock=True):
        await queue_issue_updates(tx, ticket, mirrored_parts(ticket) | sent)


async def _update_issue(part: IssuePart, runtime: Runtime, tenant_id: UUID, ticket_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        connected = await queries.find_repository(tx)
        token = await find_secret(tx, runtime.settings, GITHUB_SECRET)
        ticket, mirror = await queries.find_ticket(tx, ticket_id), await queries.find_mirror(tx, ticket_id)
        if not (ticket and mirror and mirror.number):
            return None
        if not (token and connected and connected.name == mirror.repository):
            return None
        if connected.paused_until and connected.paused_until > clock.now():
            return await UPDATE_ISSUE[part].enqueue(tx, ticket_id, connected.paused_until - clock.now())
        state = {"state": "closed" if ticket.finished else "open"}
        fields = state if part == "state" else asdict(await build_issue(tx, ticket))
    try:
        async with open_github_client(runtime.settings, token) as github:
            repository = await github.get_repository(connected.name)
            if part == "text" and not repository.private and not connected.public:
                raise BadInput(NOW_PUBLIC)
            await github.update_issue(repository.full_name, mirror.number, fields)
    except IssueGone as gone:
        async with runtime.database.transaction(tenant_id) as tx:
            return await _unlink_issue(tx, ticket, mirror.number, gone)
    except BadInput as error:
        return await _give_up_on_update(runtime, tenant_id, ticket_id, error)
    except RateLimited as error:
        async with runtime.database.transaction(tenant_id) as tx:
            pause = timedelta(seconds=error.retry_after)
            await queries.pause_repository(tx, clock.now() + pause)
            return await UPDATE_ISSUE[part].enqueue(tx, ticket_id, pause)
    async with runtime.database.transaction(tenant_id) as tx:
        return await _queue_missed_updates(tx, ticket_id, {part: mirrored_parts(ticket)[part]})


async def _unlink_issue(tx: Transaction, ticket: Ticket, number: int, gone: IssueGone) -> None:
    """Someone meant it, so no new issue is made unless staff send the ticket again."""
    if await queries.delete_mirror(tx, ticket.id, number):
        with suppress(TooLarge):  # The ticket has all the comments that it can hold.
            await add_comment(tx, ticket, "Deskbell", f"{gone} Changes to this ticket are no longer sent.")
        tx.notify(tx.tenant_id)


async def _give_up_on_update(runtime: Runtime, tenant_id: UUID, ticket_id: UUID, error: Exception) -> None:
    cause = str(error) if isinstance(error, AppError) else INTERNAL_ERROR
    async with runtime.database.transaction(tenant_id) as tx:
        await queries.update_mirror(tx, ticket_id, error=cause)
        await _report_failure(tx, ticket_id, cause)


async def _report_failure(tx: Transaction, ticket_id: UUID, cause: str) -> None:
    title = "A ticket didn’t reach GitHub"
    await add_task(tx, f"github {ticket_id}", title, cause, page=f"tickets/{ticket_id}")


UPDATE_ISSUE: dict[IssuePart, Job] = {
    "text": Job("tickets.mirror_text", partial(_update_issue, "text"), give_up=_give_up_on_update),
    "state": Job("tickets.mirror_state", partial(_update_issue, "state"), give_up=_give_up_on_update),
}
