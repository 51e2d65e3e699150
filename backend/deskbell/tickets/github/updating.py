"""The jobs that keep an issue in step with its ticket. Each sends its own part, and is safe to repeat."""

from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Literal
from uuid import UUID

from msgspec.structs import asdict
from sqlmodel import delete, select, update

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, Refusal, TooLarge, TooOften
from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.tasks.service import add_task, remove_task
from deskbell.tenants.secrets import find_secret
from deskbell.tickets.comments import add_comment
from deskbell.tickets.github.client import GITHUB_SECRET, NOW_PUBLIC, IssueGone, visiting_github
from deskbell.tickets.github.issue import issue_for
from deskbell.tickets.tables import MirrorRow, RepositoryRow, Ticket

Part = Literal["text", "state"]
Mirrored = dict[Part, object]

AS_CREATED: Mirrored = {"state": False}


def mirrored_parts(ticket: Ticket) -> Mirrored:
    return {"text": (ticket.title, ticket.description, ticket.priority), "state": ticket.finished}


async def queue_updates(tx: Transaction, ticket: Ticket, before: Mirrored) -> None:
    """For a locked ticket. What is as `before` is not sent, so developers' own changes to it stay."""
    changed = [part for part, value in mirrored_parts(ticket).items() if value != before.get(part)]
    mirrors = select(MirrorRow).filter_by(ticket_id=ticket.id, state="mirrored")
    if changed and (await tx.first(mirrors)) is not None:
        for part in changed:
            await UPDATE_ISSUE[part].enqueue(tx, ticket.id)


async def catch_up(tx: Transaction, ticket_id: UUID, sent: Mirrored) -> None:
    """The ticket may have changed while the request was under way."""
    await remove_task(tx, f"github {ticket_id}")
    if ticket := await tx.first(select(Ticket).filter_by(id=ticket_id).with_for_update(key_share=True)):
        await queue_updates(tx, ticket, mirrored_parts(ticket) | sent)


async def _update(part: Part, runtime: Runtime, tenant_id: UUID, ticket_id: UUID) -> None:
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
        fields = state if part == "state" else asdict(await issue_for(tx, ticket))
    try:
        async with visiting_github(runtime.settings, token) as github:
            repository = await github.repository(connected.name)
            if part == "text" and not repository.private and not connected.public:
                raise BadInput(NOW_PUBLIC)
            await github.change_issue(repository.full_name, mirror.number, fields)
    except IssueGone as gone:
        async with runtime.database.transaction(tenant_id) as tx:
            return await _unlink(tx, ticket, mirror.number, gone)
    except BadInput as refusal:
        return await _give_up(runtime, tenant_id, ticket_id, refusal)
    except TooOften as refusal:
        async with runtime.database.transaction(tenant_id) as tx:
            pause = timedelta(seconds=refusal.retry_after)
            await tx.execute(update(RepositoryRow).values(paused_until=clock.now() + pause))
            return await UPDATE_ISSUE[part].enqueue(tx, ticket_id, pause)
    async with runtime.database.transaction(tenant_id) as tx:
        return await catch_up(tx, ticket_id, {part: mirrored_parts(ticket)[part]})


async def _unlink(tx: Transaction, ticket: Ticket, number: int, gone: IssueGone) -> None:
    """Someone meant it, so no new issue is made unless staff send the ticket again."""
    if await tx.execute(delete(MirrorRow).filter_by(ticket_id=ticket.id, number=number)):
        with suppress(TooLarge):  # The ticket has all the comments that it can hold.
            await add_comment(tx, ticket, "Deskbell", f"{gone} Changes to this ticket are no longer sent.")
        tx.announce(tx.tenant_id)


async def _give_up(runtime: Runtime, tenant_id: UUID, ticket_id: UUID, error: Exception) -> None:
    cause = str(error) if isinstance(error, Refusal) else "Something went wrong on our side."
    async with runtime.database.transaction(tenant_id) as tx:
        await tx.execute(update(MirrorRow).filter_by(ticket_id=ticket_id).values(error=cause))
        await report_unsent(tx, ticket_id, cause)


async def report_unsent(tx: Transaction, ticket_id: UUID, cause: str) -> None:
    await add_task(
        tx, f"github {ticket_id}", "A ticket didn’t reach GitHub", cause, page=f"tickets/{ticket_id}"
    )


UPDATE_ISSUE: dict[Part, Job] = {
    "text": Job("tickets.mirror_text", partial(_update, "text"), give_up=_give_up),
    "state": Job("tickets.mirror_state", partial(_update, "state"), give_up=_give_up),
}
