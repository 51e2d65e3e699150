"""Queues, approves and runs a runbook's tool calls. Each is a row, so that it survives a restart."""

from datetime import timedelta
from uuid import UUID

from deskbell.conversations.context import ConversationContext
from deskbell.conversations.queries import get_conversation
from deskbell.database.transaction import Transaction
from deskbell.helpdesk.casework import CASE_CHANGED, HelpdeskAgent
from deskbell.helpdesk.emails import approval_email
from deskbell.helpdesk.http_tools import build_call, build_http_tools
from deskbell.helpdesk.queries import load_case, lock_tool_run, transition_tool_run
from deskbell.helpdesk.settings_store import get_cached_helpdesk
from deskbell.infra.errors import AppError, Conflict
from deskbell.infra.text import truncate
from deskbell.jobs.queue import Job
from deskbell.mail.service import queue_emails
from deskbell.runtime import Runtime
from deskbell.tenants.service import get_business
from deskbell.tools.policy import ToolRunStatus
from deskbell.tools.queries import get_tool_run
from deskbell.tools.registry import ToolRegistry
from deskbell.tools.tables import ToolRun

INTERRUPTED = "Deskbell stopped while this was running, so it may or may not have happened."


async def queue_tool_run(context: ConversationContext, run: ToolRun, delay: timedelta | None) -> None:
    await context.tx.save(run)
    if run.status == "queued":
        await RUN_TOOL.enqueue(context.tx, run.id, delay)
    else:
        await queue_emails(context.tx, context.settings, approval_email(context, run))


async def decide_approval(tx: Transaction, run_id: UUID, by: str, *, approve: bool) -> None:
    run = await get_tool_run(tx, run_id)
    status: ToolRunStatus = "queued" if approve else "rejected"
    if not await transition_tool_run(tx, run_id, ["awaiting_approval"], status, decided_by=by):
        raise Conflict("This no longer waits for approval: it has been decided, or its case has ended.")
    if approve:
        await RUN_TOOL.enqueue(tx, run_id)
    if run.conversation_id:
        await CASE_CHANGED.enqueue(tx, run.conversation_id)


async def _fail_tool_run(runtime: Runtime, tenant_id: UUID, run_id: UUID, error: Exception | str) -> None:
    """Records the failure, unless the run's outcome is already on record."""
    async with runtime.database.transaction(tenant_id) as tx:
        cause = truncate(str(error), 300)
        failed = await transition_tool_run(tx, run_id, ["queued", "running"], "failed", error=cause)
        if failed and (conversation_id := (await get_tool_run(tx, run_id)).conversation_id):
            await CASE_CHANGED.enqueue(tx, conversation_id)


async def _execute_tool_run(runtime: Runtime, tenant_id: UUID, run_id: UUID) -> None:
    business = await get_business(runtime.database, tenant_id)
    async with runtime.database.transaction(tenant_id) as tx:
        run = await lock_tool_run(tx, run_id)
        if not run or not run.conversation_id:
            return
        if not await transition_tool_run(tx, run_id, ["queued", "running"], "running"):
            return
        conversation = await get_conversation(tx, run.conversation_id)
        helpdesk = await get_cached_helpdesk(tx, business)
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
        except AppError as error:
            await _fail_tool_run(runtime, tenant_id, run_id, error)


RUN_TOOL = Job(
    "helpdesk.run_tool", _execute_tool_run, retries=3, concurrency=16, per_tenant=4, give_up=_fail_tool_run
)
