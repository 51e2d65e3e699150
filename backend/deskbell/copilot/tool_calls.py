"""Checks, runs, previews and audits one tool call. A write must match its approved fingerprint."""

import dataclasses
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from msgspec.structs import replace

from deskbell.accounts.queries import record_audit_entry
from deskbell.copilot.caller import CopilotCaller, DryRunTransaction
from deskbell.copilot.schemas import PlanStep
from deskbell.copilot.tools.base import ChangeLine, ToolResult, input_class
from deskbell.copilot.tools.registry import COPILOT_TOOLS, get_tool
from deskbell.database.transaction import Transaction
from deskbell.infra.codec import to_plain
from deskbell.infra.edit_conflicts import compute_revision
from deskbell.infra.errors import Conflict, NotAllowed
from deskbell.infra.text import uncapitalize
from deskbell.infra.validation import parse_fields
from deskbell.tools.policy import ToolCallRecord, get_permission_denial
from deskbell.tools.queries import record_tool_run
from deskbell.tools.registry import ToolCall


class PreviewOutdated(Conflict):
    def __init__(self) -> None:
        super().__init__("Something changed after this was shown to you, so it was not done.")


def parse_call(name: str, fields: dict[str, Any]) -> ToolCall:
    return parse_fields(fields | {"tool": name}, get_tool(name).input_type)


def fingerprint_changes(changes: Sequence[ChangeLine], created: Sequence[str] = ()) -> str:
    """Hashes a write's changes. New ids count by position: someone may take a ticket's number first."""

    def masked(text: str | None) -> str | None:
        for position, new_id in enumerate(created):
            text = text and re.sub(rf"(?<![\w-]){re.escape(new_id)}(?![\w-])", f"\0{position}", text)
        return text

    lines = [(each.subject, each.what, each.before, each.after) for each in changes]
    return compute_revision([[masked(text) for text in line] for line in lines])


async def run_read(caller: CopilotCaller, call: ToolCall) -> ToolResult:
    """Runs a read tool. The policy refuses a write here."""
    result: ToolResult = await COPILOT_TOOLS.run(caller, call)
    return result


async def dry_run_write(caller: CopilotCaller, tx: DryRunTransaction, call: ToolCall) -> ToolResult:
    """Runs a write that will be rolled back, so it needs the user's role but not their consent."""
    result: ToolResult = await COPILOT_TOOLS.dry_run(dataclasses.replace(caller, write_tx=tx), call)
    return result


async def preview_write(caller: CopilotCaller, call: ToolCall) -> ToolResult:
    async with caller.dry_run() as tx:
        return await dry_run_write(caller, tx, call)


async def run_write(
    caller: CopilotCaller,
    tx: Transaction,
    call: ToolCall,
    approved: str | None,
    created_before: Sequence[str] = (),
) -> ToolResult:
    """Runs a write, and undoes it unless its changes have the fingerprint `approved`.

    `approved` is None for a command that the user spelled out. The policy refuses the write unless the caller
    has consented. A denied call is recorded in `tx`, which can still be committed.
    """
    writer = dataclasses.replace(caller, write_tx=tx, uses=[])
    try:
        async with tx.savepoint():
            result: ToolResult = await COPILOT_TOOLS.run(writer, call)
            if approved and approved != fingerprint_changes(result.changes, [*created_before, *result.made]):
                writer.uses.clear()
                raise PreviewOutdated
    finally:
        for use in writer.uses:
            await record_tool_run(tx, replace(use, output=None), None, decided_by=caller.person)
    label = input_class(get_tool(call.tool)).label
    await record_audit_entry(tx, caller.person, label, "copilot", getattr(result.data, "id", None))
    return result


def check_permission(caller: CopilotCaller, step: PlanStep) -> None:
    """Raises NotAllowed unless the user's role may run the step. Consent is checked later."""
    tool = get_tool(step.tool)
    if denial := get_permission_denial(tool.policy, caller.rights):
        message = f"You can’t {uncapitalize(input_class(tool).label)} {denial}."
        caller.uses.append(ToolCallRecord(tool.name, tool.policy.risk, "refused", step.input, error=message))
        raise NotAllowed(message)


@asynccontextmanager
async def audit_tool_uses(caller: CopilotCaller) -> AsyncIterator[None]:
    """Saves the caller's tool records on exit. Use it outside any transaction that an error would undo."""
    try:
        yield
    finally:
        while caller.uses:
            async with caller.transaction() as tx:
                await record_tool_run(tx, caller.uses.pop(0), None, decided_by=caller.person)


def call_to_input(call: ToolCall) -> dict[str, Any]:
    return {name: value for name, value in to_plain(call).items() if name != "tool"}
