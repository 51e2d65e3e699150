"""Drives the copilot's tools as its paths do."""

from dataclasses import replace

from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.tool_calls import fingerprint_changes, parse_call, preview_write, run_read, run_write
from deskbell.copilot.tools.base import is_write
from deskbell.copilot.tools.registry import get_tool


async def caller_of(shop, role="owner"):
    return CopilotCaller(shop.runtime, await shop.business(), shop.owner_email, role)


async def use(shop, tool, role="owner", /, **given):
    """A write is previewed first, and must then do just what its preview showed."""
    caller, call = await caller_of(shop, role), parse_call(tool, given)
    if not is_write(get_tool(tool)):
        return await run_read(caller, call)
    shown = await preview_write(caller, call)
    async with shop.transaction() as tx:
        return await run_write(
            replace(caller, consented=True), tx, call, fingerprint_changes(shown.changes, shown.made)
        )
