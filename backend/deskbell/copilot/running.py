"""Running one command: a read, the preview of a write, or the write itself."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from msgspec.structs import replace as with_fields

from deskbell.copilot.caller import Caller, Rehearsal
from deskbell.copilot.commands import command_of
from deskbell.copilot.results import Change, Result
from deskbell.copilot.toolbox import TOOLS, tool_named
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict
from deskbell.infra.forms import read_fields, revision_of
from deskbell.tenants.audit import record_change
from deskbell.tools.audit import record_use
from deskbell.tools.registry import Call


class ChangedMeanwhile(Conflict):
    def __init__(self) -> None:
        super().__init__("Something changed after this was shown to you, so it was not done.")


def command_from(name: str, given: dict[str, Any]) -> Call:
    return read_fields(given | {"tool": name}, tool_named(name).takes)


def fingerprint_of(changes: Sequence[Change], made: Sequence[str] = ()) -> str:
    """New things count by their place in `made`: someone else may take a ticket's number first."""

    def masked(text: str | None) -> str | None:
        for place, new in enumerate(made):
            text = text and re.sub(rf"(?<![\w-]){re.escape(new)}(?![\w-])", f"\0{place}", text)
        return text

    return revision_of(
        [[*map(masked, (each.subject, each.what, each.before, each.after))] for each in changes]
    )


async def read(caller: Caller, call: Call) -> Result:
    """The policy refuses a write here."""
    result: Result = await TOOLS.run(caller, call)
    return result


async def rehearse(caller: Caller, tx: Rehearsal, call: Call) -> Result:
    """Needs the person's role, but not their consent, since it is undone."""
    result: Result = await TOOLS.rehearse(replace(caller, writing_in=tx), call)
    return result


async def preview(caller: Caller, call: Call) -> Result:
    async with caller.rehearsal() as tx:
        return await rehearse(caller, tx, call)


async def write(
    caller: Caller, tx: Transaction, call: Call, approved: str | None, made_before: Sequence[str] = ()
) -> Result:
    """Does nothing unless its changes have the fingerprint `approved`. None is for a person's own command.

    The policy refuses it unless the caller has consented. A refusal is recorded in `tx`, which is
    fit to commit afterwards.
    """
    writer = replace(caller, writing_in=tx, uses=[])
    try:
        async with tx.all_or_nothing():
            result: Result = await TOOLS.run(writer, call)
            if approved and approved != fingerprint_of(result.changes, [*made_before, *result.made]):
                writer.uses.clear()
                raise ChangedMeanwhile
    finally:
        for use in writer.uses:
            await record_use(tx, with_fields(use, output=None), None, decided_by=caller.person)
    label = command_of(tool_named(call.tool)).label
    await record_change(tx, caller.person, label, "copilot", getattr(result.data, "id", None))
    return result
