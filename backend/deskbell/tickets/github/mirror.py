"""The jobs that create a ticket's issue exactly once, and keep it in step with the ticket."""

from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Literal
from uuid import UUID

from msgspec.structs import asdict
from sqlmodel import delete, select, update

from deskbell.database.pool import CONNECTION_ERRORS
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import AppError, BadInput, Conflict, RateLimited, TooLarge
from deskbell.jobs.queue import Job
from deskbell.runtime import Runtime
from deskbell.tasks.service import add_task, remove_task
from deskbell.tenants.secrets import find_secret
from deskbell.tickets.comments import add_comment
from deskbell.tickets.github.client import (
    GITHUB_SECRET,
    NOW_PUBLIC,
    GitHubIssue,
    IssueGone,
    open_github_client,
)
from deskbell.tickets.github.issue import build_issue, issue_marker
from deskbell.tickets.queries import find_mirror, find_repository, update_mirror
from deskbell.tickets.tables import MirrorRow, RepositoryRow, Ticket

CLAIM_DURATION = timedelta(minutes=2)
"""Longer than an attempt, and than GitHub could still be working on one whose answer was lost."""
MAX_RETRY_DELAY = timedelta(hours=1)
MAX_ATTEMPTS = 30
CLOCK_SKEW = timedelta(minutes=10)
NEEDS_REVIEW = "The repository is public, and a visitor wrote this. Retry only if anyone may read it."

IssuePart = Literal["text", "state"]
MirroredParts = dict[IssuePart, object]

NEW_ISSUE_STATE: MirroredParts = {"state": False}


def is_mirrored_automatically(ticket: Ticket, repository: RepositoryRow) -> bool:
    """No redaction finds every personal detail, so a person reads a visitor's words before the world can."""
    return ticket.origin == "staff" or (ticket.origin == "visitor" and not repository.public)


async def queue_mirror(tx: Transaction, ticket: Ticket) -> None:
    """For a ticket that is new or locked. Tries a failed mirror again, and leaves any other alone."""
    if not (repository := await find_repository(tx)):
        raise Conflict("No GitHub repository is connected.")
    mirror = await find_mirror(tx, ticket.id)
    if mirror and mirror.state == "mirrored" and mirror.error:
        await update_mirror(tx, ticket.id, error=None)
        await queue_issue_updates(tx, ticket, {})
    if mirror and mirror.state != "failed":
        return
    mirror = mirror or MirrorRow(tenant_id=tx.tenant_id, ticket_id=ticket.id, repository=repository.name)
    mirror.state, mirror.repository, mirror.attempts, mirror.error = "waiting", repository.name, 0, None
    await tx.save(mirror)
    await MIRROR_TICKET.enqueue(tx, ticket.id)
    tx.notify(tx.tenant_id)


async def hold_mirror(tx: Transaction, ticket: Ticket) -> None:
    """Until someone presses Retry. It keeps its record of attempts, so its issue cannot be doubled."""
    if (mirror := await find_mirror(tx, ticket.id)) and mirror.state != "mirrored":
        await update_mirror(tx, ticket.id, state="failed", error=NEEDS_REVIEW)


async def _claim_mirror(tx: Transaction, ticket_id: UUID) -> MirrorRow | None:
    """Keeps every other attempt away until this one has settled, even if this process dies."""
    waiting = select(MirrorRow).filter_by(ticket_id=ticket_id, state="waiting")
    if not (mirror := await tx.first(waiting.with_for_update())):
        return None
    now, paused_until = clock.now(), await tx.sql.fetchval("SELECT paused_until FROM github_repositories")
    if (due := max(mirror.not_before, paused_until or now)) > now:
        await MIRROR_TICKET.enqueue(tx, ticket_id, due - now)
        return None
    mirror.attempts += 1
    mirror.not_before = now + CLAIM_DURATION
    await tx.save(mirror)
    return mirror


async def _create_issue_once(runtime: Runtime, mirror: MirrorRow) -> tuple[GitHubIssue, MirroredParts]:
    """With what the issue is known to say."""
    async with runtime.database.transaction(mirror.tenant_id) as tx:
        connected, token = await find_repository(tx), await find_secret(tx, runtime.settings, GITHUB_SECRET)
        ticket = await tx.first(select(Ticket).filter_by(id=mirror.ticket_id))
        if not (ticket and token and connected and connected.name == mirror.repository):
            raise BadInput(f"{mirror.repository} is no longer connected.")
        if not (current := await find_mirror(tx, ticket.id)) or current.state == "failed":
            raise BadInput(NEEDS_REVIEW)  # Held since it was claimed.
        issue = await build_issue(tx, ticket)
        await update_mirror(tx, mirror.ticket_id, first_tried_at=mirror.first_tried_at or clock.now())
    async with open_github_client(runtime.settings, token) as github:
        repository = await github.get_repository(connected.name)
        if mirror.first_tried_at:
            since = mirror.first_tried_at - CLOCK_SKEW
            if made := await github.find_issue(repository.full_name, issue_marker(ticket), since):
                return made, NEW_ISSUE_STATE | {"text": None}
        if not repository.private and not connected.public:
            raise BadInput(NOW_PUBLIC)
        return await github.create_issue(repository.full_name, issue), mirrored_parts(
            ticket
        ) | NEW_ISSUE_STATE


async def _fail_mirror(tx: Transaction, ticket_id: UUID, error: str, **values: object) -> None:
    await update_mirror(tx, ticket_id, state="failed", error=error, **values)
    await _report_failure(tx, ticket_id, error)


async def _retry_or_fail(tx: Transaction, mirror: MirrorRow, refusal: AppError) -> None:
    now, error = clock.now(), str(refusal)
    if isinstance(refusal, BadInput):  # A clear no leaves nothing to settle.
        return await _fail_mirror(tx, mirror.ticket_id, error, not_before=now)
    if isinstance(refusal, RateLimited):
        pause = timedelta(seconds=refusal.retry_after)
        await tx.execute(update(RepositoryRow).values(paused_until=now + pause))
    if mirror.attempts >= MAX_ATTEMPTS:
        return await _fail_mirror(tx, mirror.ticket_id, error)
    delay = min(CLAIM_DURATION * 2 ** (mirror.attempts - 1), MAX_RETRY_DELAY)
    await update_mirror(tx, mirror.ticket_id, error=error, not_before=now + delay)
    return await MIRROR_TICKET.enqueue(tx, mirror.ticket_id, delay)


async def _mirror_ticket(runtime: Runtime, tenant_id: UUID, ticket_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        mirror = await _claim_mirror(tx, ticket_id)
    if not mirror:
        return
    try:
        issue, sent = await _create_issue_once(runtime, mirror)
    except AppError as refusal:
        async with runtime.database.transaction(tenant_id) as tx:
            await _retry_or_fail(tx, mirror, refusal)
    except CONNECTION_ERRORS:
        raise
    except Exception as error:
        # The claim would put off the worker's own retries for ever, so a fault is shown at once.
        await _give_up_on_mirror(runtime, tenant_id, ticket_id, error)
        raise
    else:
        async with runtime.database.transaction(tenant_id) as tx:
            # Under the ticket's lock, either the edit sees the issue, or this sees the edit.
            await tx.first(select(Ticket.id).filter_by(id=ticket_id).with_for_update(key_share=True))
            await update_mirror(
                tx, ticket_id, state="mirrored", number=issue.number, url=issue.html_url, error=None
            )
            await _queue_missed_updates(tx, ticket_id, sent)


async def _give_up_on_mirror(runtime: Runtime, tenant_id: UUID, ticket_id: UUID, _: Exception) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        await _fail_mirror(tx, ticket_id, "Something went wrong on our side.")


MIRROR_TICKET = Job("tickets.mirror", _mirror_ticket, per_tenant=1, give_up=_give_up_on_mirror)


def mirrored_parts(ticket: Ticket) -> MirroredParts:
    return {"text": (ticket.title, ticket.description, ticket.priority), "state": ticket.finished}


async def queue_issue_updates(tx: Transaction, ticket: Ticket, before: MirroredParts) -> None:
    """For a locked ticket. What is as `before` is not sent, so developers' own changes to it stay."""
    changed = [part for part, value in mirrored_parts(ticket).items() if value != before.get(part)]
    mirrors = select(MirrorRow).filter_by(ticket_id=ticket.id, state="mirrored")
    if changed and (await tx.first(mirrors)) is not None:
        for part in changed:
            await UPDATE_ISSUE[part].enqueue(tx, ticket.id)


async def _queue_missed_updates(tx: Transaction, ticket_id: UUID, sent: MirroredParts) -> None:
    """The ticket may have changed while the request was under way."""
    await remove_task(tx, f"github {ticket_id}")
    if ticket := await tx.first(select(Ticket).filter_by(id=ticket_id).with_for_update(key_share=True)):
        await queue_issue_updates(tx, ticket, mirrored_parts(ticket) | sent)


async def _update_issue(part: IssuePart, runtime: Runtime, tenant_id: UUID, ticket_id: UUID) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        connected, token = (
            await tx.first(select(RepositoryRow)),
            await find_secret(tx, runtime.settings, GITHUB_SECRET),
        )
        ticket = await tx.first(select(Ticket).filter_by(id=ticket_id))
        mirror = await tx.first(select(MirrorRow).filter_by(ticket_id=ticket_id))
        if not (
            ticket
            and mirror
            and mirror.number
            and token
            and connected
            and connected.name == mirror.repository
        ):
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
    except BadInput as refusal:
        return await _give_up_on_update(runtime, tenant_id, ticket_id, refusal)
    except RateLimited as refusal:
        async with runtime.database.transaction(tenant_id) as tx:
            pause = timedelta(seconds=refusal.retry_after)
            await tx.execute(update(RepositoryRow).values(paused_until=clock.now() + pause))
            return await UPDATE_ISSUE[part].enqueue(tx, ticket_id, pause)
    async with runtime.database.transaction(tenant_id) as tx:
        return await _queue_missed_updates(tx, ticket_id, {part: mirrored_parts(ticket)[part]})


async def _unlink_issue(tx: Transaction, ticket: Ticket, number: int, gone: IssueGone) -> None:
    """Someone meant it, so no new issue is made unless staff send the ticket again."""
    if await tx.execute(delete(MirrorRow).filter_by(ticket_id=ticket.id, number=number)):
        with suppress(TooLarge):  # The ticket has all the comments that it can hold.
            await add_comment(tx, ticket, "Deskbell", f"{gone} Changes to this ticket are no longer sent.")
        tx.notify(tx.tenant_id)


async def _give_up_on_update(runtime: Runtime, tenant_id: UUID, ticket_id: UUID, error: Exception) -> None:
    cause = str(error) if isinstance(error, AppError) else "Something went wrong on our side."
    async with runtime.database.transaction(tenant_id) as tx:
        await tx.execute(update(MirrorRow).filter_by(ticket_id=ticket_id).values(error=cause))
        await _report_failure(tx, ticket_id, cause)


async def _report_failure(tx: Transaction, ticket_id: UUID, cause: str) -> None:
    await add_task(
        tx, f"github {ticket_id}", "A ticket didn’t reach GitHub", cause, page=f"tickets/{ticket_id}"
    )


UPDATE_ISSUE: dict[IssuePart, Job] = {
    "text": Job("tickets.mirror_text", partial(_update_issue, "text"), give_up=_give_up_on_update),
    "state": Job("tickets.mirror_state", partial(_update_issue, "state"), give_up=_give_up_on_update),
}
