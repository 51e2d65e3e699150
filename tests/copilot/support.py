"""Drives the copilot's tools as its paths do."""

from dataclasses import replace

from deskbell.copilot.caller import Caller
from deskbell.copilot.commands import is_write
from deskbell.copilot.running import command_from, fingerprint_of, preview, read, write
from deskbell.copilot.toolbox import tool_named


async def caller_of(shop, role="owner"):
    return Caller(shop.runtime, await shop.business(), shop.owner_email, role)


async def use(shop, tool, role="owner", /, **given):
    """A write is previewed first, and must then do just what its preview showed."""
    caller, call = await caller_of(shop, role), command_from(tool, given)
    if not is_write(tool_named(tool)):
        return await read(caller, call)
    shown = await preview(caller, call)
    async with shop.transaction() as tx:
        return await write(
            replace(caller, consented=True), tx, call, fingerprint_of(shown.changes, shown.made)
        )
