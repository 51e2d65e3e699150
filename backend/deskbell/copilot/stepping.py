"""The first path: one command, checked, completed, run and shown."""

from dataclasses import replace
from functools import partial

from deskbell.copilot.caller import Caller, NeedsModel
from deskbell.copilot.checking import check_scope, missing_fields
from deskbell.copilot.commands import command_of, is_write
from deskbell.copilot.drafts import draft_of
from deskbell.copilot.exchanges import Answer, Question
from deskbell.copilot.patience import patiently
from deskbell.copilot.plans import Outcome, Step
from deskbell.copilot.questions import wording_of
from deskbell.copilot.running import command_from, read, write
from deskbell.copilot.syntax import ExactCommand
from deskbell.copilot.toolbox import tool_named
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotAllowed, Refusal
from deskbell.tools.registry import Call


async def take_step(caller: Caller, step: Step) -> Answer:
    """Changes nothing: a write becomes a draft."""
    tool = tool_named(step.tool)
    check_scope(caller, step)
    if command_of(tool).needs_model and not caller.has_model:
        raise NeedsModel
    if missing := missing_fields(tool, step.input):
        question = Question(tool.name, step.input, missing[0])
        return Answer("step", wording_of(question), question=question)
    call = command_from(tool.name, step.input)
    if not is_write(tool):
        return await _read(caller, call)
    return Answer("step", plans=(await draft_of(caller, call),))


def is_whole_write(step: Step) -> bool:
    return step.writes and not missing_fields(tool_named(step.tool), step.input)


async def obey(caller: Caller, tx: Transaction, command: ExactCommand) -> Answer:
    """Runs a write that the person spelled out. `tx` is fit to commit even if it was refused."""
    step, writer = command.step, replace(caller, consented=command.spelled_out)
    try:
        check_scope(caller, step)
        result = await write(writer, tx, command_from(step.tool, step.input), None)
    except Refusal as refusal:
        return Answer("none", str(refusal))
    return Answer("step", results=(Outcome.of(step.tool, result),))


async def _read(caller: Caller, call: Call) -> Answer:
    result = await patiently(partial(read, caller, call))
    shown = (Outcome.of(call.tool, result),)
    try:
        return Answer(
            "step", "", shown, (await draft_of(caller, result.proposal),) if result.proposal else ()
        )
    except NotAllowed as refusal:
        return Answer("step", str(refusal), shown)
