"""What would keep a helpdesk's settings from working."""

from collections import Counter
from collections.abc import Iterator

from deskbell.helpdesk.runbook import Runbook, Step, problems_in_steps
from deskbell.helpdesk.settings import Helpdesk, HttpTool, PersonRule
from deskbell.infra.errors import BadInput
from deskbell.infra.outbound import web_address
from deskbell.infra.yaml_file import Place
from deskbell.tools.registry import built_in_names

NOT_FROM_THE_CHAT = ("customer_id", "case_id", "tool")


def problems(helpdesk: Helpdesk) -> Iterator[tuple[str, Place]]:
    """Why it could not work, and where in its file."""
    for part in ("products", "tools", "runbooks"):
        for key, count in Counter(each.key for each in getattr(helpdesk, part)).items():
            if count > 1:
                yield f"the key {key} is used twice", (part,)
    for part in ("bands", "needs_a_person", "tools", "runbooks"):
        for index, each in enumerate(getattr(helpdesk, part)):
            for key in each.products if part == "tools" else filter(None, [each.product]):
                if key not in (product.key for product in helpdesk.products):
                    yield f"{key} is not listed under `products`", (part, index)
    for index, band in enumerate(helpdesk.bands):
        if band.low > band.high:
            yield "`low` cannot be above `high`", ("bands", index)
    for index, rule in enumerate(helpdesk.needs_a_person):
        if rule == PersonRule():
            yield "give a product, a category or phrases", ("needs_a_person", index)
    for index, tool in enumerate(helpdesk.tools):
        yield from ((problem, ("tools", index)) for problem in _problems_in_tool(tool))
    for index, runbook in enumerate(helpdesk.runbooks):
        for problem, place in list(problems_in_steps(runbook)) or _problems_with_tools(helpdesk, runbook):
            yield problem, ("runbooks", index, *place)


def _problems_in_tool(tool: HttpTool) -> Iterator[str]:
    try:
        web_address(tool.url)
    except BadInput as error:
        yield str(error)
    if tool.key in built_in_names():
        yield f"{tool.key} is the name of a built-in tool"
    for name in tool.input.keys() & NOT_FROM_THE_CHAT:
        yield f"{name} cannot be an input: Deskbell sends it, and never takes it from the chat"


def _problems_with_tools(helpdesk: Helpdesk, runbook: Runbook) -> Iterator[tuple[str, Place]]:
    known: set[str] = set()
    for index, step in enumerate(runbook.steps):
        if step.tool or step.poll:
            tool = helpdesk.tool(step.tool or step.poll)
            if problem := _problem_calling(step, tool, known):
                yield problem, ("steps", index)
            known.update(tool.output if tool else ())
        known.update(filter(None, [step.save_as]))


def _problem_calling(step: Step, tool: HttpTool | None, known: set[str]) -> str | None:
    if not tool:
        return f"{step.tool or step.poll} is not listed under `tools`"
    if step.poll and tool.risk != "low":
        return "only a low-risk tool can be polled"
    if missing := tool.input.keys() - known - step.input.keys():
        return f"{tool.key} needs {min(missing)}: save it in an earlier step, or give it under `input`"
    tested = {*step.expect, *(name for branch in step.branches for name in branch.when)}
    if unknown := tested - tool.output.keys() - (set() if step.poll else known):
        return f"{min(unknown)} is not in the output of {tool.key}"
    return None
