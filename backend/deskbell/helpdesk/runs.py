"""A runbook's tool calls. Each is a row first, so it can wait for approval and outlive a restart."""

from datetime import timedelta
from uuid import UUID

from sqlmodel import col, select, update

from deskbell.conversations.conversation import get_conversation
from deskbell.conversations.exchange import Exchange
from deskbell.helpdesk.agent import Agent
from deskbell.helpdesk.cases import CASE_NEWS, load_case
from deskbell.helpdesk.configuring import helpdesk_of
from deskbell.helpdesk.http_tools import call_to, own_tools
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict, Refusal
from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.infra.text import shortened
from deskbell.mail.letter import Letter
from deskbell.mail.outbox import post
from deskbell.tenants.business import find_business
from deskbell.tools.audit import get_run
from deskbell.tools.registry import Registry
from deskbell.tools.tables import RunStatus, ToolRun

INTERRUPTED = "Deskbell stopped while this was running, so it may or may not have happened."


async def queue_run(exchange: Exchange, run: ToolRun, delay: timedelta | None) -> None:
    tx, business = exchange.tx, exchange.business
    await tx.save(run)
    if run.status == "queued":
        return await RUN_TOOL.enqueue(tx, run.id, delay)
    letter = Letter(
        kind="approval",
        about=exchange.conversation.id,
        sender_name=business.profile.name,
        to=business.profile.owner_email,
        subject=f"Approve {run.tool}?",
        heading="A tool needs your approval",
        opening=f"{exchange.conversation.name or 'A visitor'} is waiting. Nothing happens until you decide.",
        rows=(("Tool", run.tool), *((name, shortened(str(value), 200)) for name, value in run.input.items())),
        button=("Review it", f"{exchange.settings.public_url}/dashboard/{business.slug}/approvals"),
    )
    return await post(tx, exchange.settings, letter)


async def _move(tx: Transaction, run_id: UUID, old: list[RunStatus], new: RunStatus, **more: object) -> bool:
    change = update(ToolRun).where(col(ToolRun.id) == run_id, col(ToolRun.status).in_(old))
    tx.announce(tx.tenant_id)
    return bool(await tx.execute(change.values(status=new, **more)))


async def decide(tx: Transaction, run_id: UUID, by: str, *, approve: bool) -> None:
    run = await get_run(tx, run_id)
    if not await _move(tx, run_id, ["awaiting_approval"], "queued" if approve else "rejected", decided_by=by):
        raise Conflict("This no longer waits for approval: it has been decided, or its case has ended.")
    if approve:
        await RUN_TOOL.enqueue(tx, run_id)
    if run.conversation_id:
        await CASE_NEWS.enqueue(tx, run.conversation_id)


async def call_off(tx: Transaction, run_id: UUID) -> None:
    await _move(tx, run_id, ["awaiting_approval", "queued"], "cancelled")


async def count_approvals(tx: Transaction) -> int:
    count: int = await tx.sql.fetchval("SELECT count(*) FROM tool_runs WHERE status = 'awaiting_approval'")
    return count


async def _fail(runtime: Runtime, tenant_id: UUID, run_id: UUID, error: Exception | str) -> None:
    """Unless its outcome is already on record."""
    async with runtime.database.transaction(tenant_id) as tx:
        failed = await _move(tx, run_id, ["queued", "running"], "failed", error=shortened(str(error), 300))
        if failed and (conversation_id := (await get_run(tx, run_id)).conversation_id):
            await CASE_NEWS.enqueue(tx, conversation_id)


async def _run(runtime: Runtime, tenant_id: UUID, run_id: UUID) -> None:
    business = await find_business(runtime.database, tenant_id)
    async with runtime.database.transaction(tenant_id) as tx:
        run = await tx.first(select(ToolRun).filter_by(id=run_id).with_for_update())
        if (
            not run
            or not run.conversation_id
            or not await _move(tx, run_id, ["queued", "running"], "running")
        ):
            return
        conversation, helpdesk = (
            await get_conversation(tx, run.conversation_id),
            await helpdesk_of(tx, business),
        )
        case = await load_case(tx, conversation.case_id) if conversation.case_id else None
    tools = Registry(*own_tools(helpdesk))
    agent = Agent(
        runtime=runtime,
        business=business,
        helpdesk=helpdesk,
        tools=tools,
        conversation=conversation,
        case=case,
        run=run,
    )
    if run.status == "running" and run.risk != "low":
        await _fail(runtime, tenant_id, run_id, INTERRUPTED)
    elif not (tool := tools.find(run.tool)):
        await _fail(runtime, tenant_id, run_id, "The tool has been removed.")
    else:
        try:
            await agent.use(call_to(tool, run.input))
        except Refusal as refusal:
            await _fail(runtime, tenant_id, run_id, refusal)


RUN_TOOL = Job("helpdesk.run_tool", _run, retries=3, at_once=16, per_tenant=4, give_up=_fail)
