"""Queues, approves and runs a runbook's tool calls. Each is a row first, so it can wait for approval and
survive a restart.
"""

from datetime import timedelta
from uuid import UUID

from sqlmodel import select

from deskbell.conversations.context import ConversationContext
from deskbell.conversations.queries import get_conversation
from deskbell.database.transaction import Transaction
from deskbell.helpdesk.casework import CASE_CHANGED, HelpdeskAgent
from deskbell.helpdesk.http_tools import build_call, build_http_tools
from deskbell.helpdesk.queries import load_case, transition_tool_run
from deskbell.helpdesk.settings_store import get_cached_helpdesk
from deskbell.infra.errors import AppError, Conflict
from deskbell.infra.text import truncate
from deskbell.jobs.queue import Job
from deskbell.mail.schemas import Email
from deskbell.mail.service import queue_emails
from deskbell.runtime import Runtime
from deskbell.tenants.service import get_business
from deskbell.tools.queries import get_tool_run
from deskbell.tools.registry import ToolRegistry
from deskbell.tools.tables import ToolRun

INTERRUPTED = "Deskbell stopped while this was running, so it may or may not have happened."


async def queue_tool_run(exchange: ConversationContext, run: ToolRun, delay: timedelta | None) -> None:
    tx, business = exchange.tx, exchange.business
    await tx.save(run)
    if run.status == "queued":
        return await RUN_TOOL.enqueue(tx, run.id, delay)
    letter = Email(
        kind="approval",
        about=exchange.conversation.id,
        sender_name=business.profile.name,
        to=business.profile.owner_email,
        subject=f"Approve {run.tool}?",
        heading="A tool needs your approval",
        opening=f"{exchange.conversation.name or 'A visitor'} is waiting. Nothing happens until you decide.",
        rows=(("Tool", run.tool), *((name, truncate(str(value), 200)) for name, value in run.input.items())),
        button=("Review it", f"{exchange.settings.public_url}/dashboard/{business.slug}/approvals"),
    )
    return await queue_emails(tx, exchange.settings, letter)


async def decide_approval(tx: Transaction, run_id: UUID, by: str, *, approve: bool) -> None:
    run = await get_tool_run(tx, run_id)
    if not await transition_tool_run(
        tx, run_id, ["awaiting_approval"], "queued" if approve else "rejected", decided_by=by
    ):
        raise Conflict("This no longer waits for approval: it has been decided, or its case has ended.")
    if approve:
        await RUN_TOOL.enqueue(tx, run_id)
    if run.conversation_id:
        await CASE_CHANGED.enqueue(tx, run.conversation_id)


async def _fail_tool_run(runtime: Runtime, tenant_id: UUID, run_id: UUID, error: Exception | str) -> None:
    """Unless its outcome is already on record."""
    async with runtime.database.transaction(tenant_id) as tx:
        failed = await transition_tool_run(
            tx, run_id, ["queued", "running"], "failed", error=truncate(str(error), 300)
        )
        if failed and (conversation_id := (await get_tool_run(tx, run_id)).conversation_id):
            await CASE_CHANGED.enqueue(tx, conversation_id)


async def _execute_tool_run(runtime: Runtime, tenant_id: UUID, run_id: UUID) -> None:
    business = await get_business(runtime.database, tenant_id)
    async with runtime.database.transaction(tenant_id) as tx:
        run = await tx.first(select(ToolRun).filter_by(id=run_id).with_for_update())
        if (
            not run
            or not run.conversation_id
            or not await transition_tool_run(tx, run_id, ["queued", "running"], "running")
        ):
            return
        conversation, helpdesk = (
            await get_conversation(tx, run.conversation_id),
            await get_cached_helpdesk(tx, business),
        )
        case = await load_case(tx, conversation.case_id) if conversation.case_id else None
    tools = ToolRegistry(*build_http_tools(helpdesk))
    agent = HelpdeskAgent(
        runtime=runtime,
        business=business,
        helpdesk=helpdesk,
        tools=tools,
        conversation=conversation,
        case=case,
        run=run,
    )
    if run.status == "running" and run.risk != "low":
        await _fail_tool_run(runtime, tenant_id, run_id, INTERRUPTED)
    elif not (tool := tools.find(run.tool)):
        await _fail_tool_run(runtime, tenant_id, run_id, "The tool has been removed.")
    else:
        try:
            await agent.call_tool(build_call(tool, run.input))
        except AppError as refusal:
            await _fail_tool_run(runtime, tenant_id, run_id, refusal)


RUN_TOOL = Job(
    "helpdesk.run_tool", _execute_tool_run, retries=3, concurrency=16, per_tenant=4, give_up=_fail_tool_run
)
