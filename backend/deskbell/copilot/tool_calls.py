"""Checks, runs, previews and audits one tool call. A write runs only if it matches its approved
fingerprint.
"""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from msgspec.structs import replace as with_fields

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
from deskbell.tools.policy import get_permission_denial
from deskbell.tools.queries import record_tool_run
from deskbell.tools.registry import ToolCall
from deskbell.tools.schemas import ToolCallRecord


class PreviewOutdated(Conflict):
    def __init__(self) -> None:
        super().__init__("Something changed after this was shown to you, so it was not done.")


def parse_call(name: str, given: dict[str, Any]) -> ToolCall:
    return parse_fields(given | {"tool": name}, get_tool(name).input_type)


def fingerprint_changes(changes: Sequence[ChangeLine], made: Sequence[str] = ()) -> str:
    """New things count by their place in `made`: someone else may take a ticket's number first."""

    def masked(text: str | None) -> str | None:
        for place, new in enumerate(made):
            text = text and re.sub(rf"(?<![\w-]){re.escape(new)}(?![\w-])", f"\0{place}", text)
        return text

    return compute_revision(
        [[*map(masked, (each.subject, each.what, each.before, each.after))] for each in changes]
    )


async def run_read(caller: CopilotCaller, call: ToolCall) -> ToolResult:
    """The policy refuses a write here."""
    result: ToolResult = await COPILOT_TOOLS.run(caller, call)
    return result


async def dry_run_write(caller: CopilotCaller, tx: DryRunTransaction, call: ToolCall) -> ToolResult:
    """Needs the person's role, but not their consent, since it is undone."""
    result: ToolResult = await COPILOT_TOOLS.dry_run(replace(caller, write_tx=tx), call)
    return result


async def preview_write(caller: CopilotCaller, call: ToolCall) -> ToolResult:
    async with caller.dry_run() as tx:
        return await dry_run_write(caller, tx, call)


async def run_write(
    caller: CopilotCaller,
    tx: Transaction,
    call: ToolCall,
    approved: str | None,
    made_before: Sequence[str] = (),
) -> ToolResult:
    """Does nothing unless its changes have the fingerprint `approved`. None is for a person's own command.

    The policy refuses it unless the caller has consented. A refusal is recorded in `tx`, which is
    fit to commit afterwards.
    """
    writer = replace(caller, write_tx=tx, uses=[])
    try:
        async with tx.savepoint():
            result: ToolResult = await COPILOT_TOOLS.run(writer, call)
            if approved and approved != fingerprint_changes(result.changes, [*made_before, *result.made]):
                writer.uses.clear()
                raise PreviewOutdated
    finally:
        for use in writer.uses:
            await record_tool_run(tx, with_fields(use, output=None), None, decided_by=caller.person)
    label = input_class(get_tool(call.tool)).label
    await record_audit_entry(tx, caller.person, label, "copilot", getattr(result.data, "id", None))
    return result


def check_permission(caller: CopilotCaller, step: PlanStep) -> None:
    """Whether this person could run it, once they had said yes."""
    tool = get_tool(step.tool)
    if objection := get_permission_denial(tool.policy, caller.rights):
        why = f"You can’t {uncapitalize(input_class(tool).label)} {objection}."
        caller.uses.append(ToolCallRecord(tool.name, tool.policy.risk, "refused", step.input, error=why))
        raise NotAllowed(why)


@asynccontextmanager
async def audit_tool_uses(caller: CopilotCaller) -> AsyncIterator[None]:
    """Around all that is done for a person, and outside any transaction that a refusal would undo."""
    try:
        yield
    finally:
        while caller.uses:
            async with caller.transaction() as tx:
                await record_tool_run(tx, caller.uses.pop(0), None, decided_by=caller.person)


def call_to_input(call: ToolCall) -> dict[str, Any]:
    return {name: value for name, value in to_plain(call).items() if name != "tool"}
