"""Runs a single tool call: asks for a missing field, runs a read, or turns a write into a draft."""

from dataclasses import replace
from functools import partial

from msgspec import inspect

from deskbell.copilot.caller import CopilotCaller, LLMRequired
from deskbell.copilot.drafts import create_draft
from deskbell.copilot.retry import retry_llm_call
from deskbell.copilot.schemas import CopilotAnswer, CopilotQuestion, ExactCommand, PlanStep, StepOutcome
from deskbell.copilot.tool_calls import check_permission, parse_call, run_read, run_write
from deskbell.copilot.tools.registry import get_tool, missing_fields, struct_fields, unwrap_type
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import AppError, NotAllowed
from deskbell.infra.text import join_words
from deskbell.tools.registry import ToolCall

_FIELD_QUESTIONS = {
    "ticket": "Which ticket? Give its number, such as T-12.",
    "other": "Which other ticket?",
    "tickets": "Which tickets? Give their numbers, such as T-12 and T-14.",
    "assignee": "Who should have it?",
    "text": "What should it say?",
    "query": "What should I look for?",
    "day": "Which day?",
    "time": "At what time? For example 14:30.",
    "staff": "Whose?",
    "service": "Which service?",
    "booking": "Which booking? Give the customer’s name and the day.",
    "bookings": "Which bookings? Give the day, and whose they are.",
}


async def run_step(caller: CopilotCaller, step: PlanStep) -> CopilotAnswer:
    """Asks for a missing field, runs a read, or drafts a write. It changes nothing."""
    tool = get_tool(step.tool)
    check_permission(caller, step)
    if step.needs_llm and not caller.has_llm:
        raise LLMRequired
    if missing := missing_fields(tool, step.input):
        question = CopilotQuestion(tool.name, step.input, missing[0])
        return CopilotAnswer("step", _format_question(question), question=question)
    call = parse_call(tool.name, step.input)
    if not step.writes:
        return await _answer_read(caller, call)
    return CopilotAnswer("step", plans=(await create_draft(caller, call),))


def is_complete_write(step: PlanStep) -> bool:
    return step.writes and not missing_fields(get_tool(step.tool), step.input)


async def execute_write(caller: CopilotCaller, tx: Transaction, command: ExactCommand) -> CopilotAnswer:
    """Runs a write that the user spelled out. `tx` can be committed even if the write was refused."""
    step, writer = command.step, replace(caller, consented=command.spelled_out)
    try:
        check_permission(caller, step)
        result = await run_write(writer, tx, parse_call(step.tool, step.input), None)
    except AppError as error:
        return CopilotAnswer("none", str(error))
    return CopilotAnswer("step", results=(StepOutcome.from_result(step.tool, result),))


async def _answer_read(caller: CopilotCaller, call: ToolCall) -> CopilotAnswer:
    result = await retry_llm_call(partial(run_read, caller, call))
    shown = (StepOutcome.from_result(call.tool, result),)
    try:
        drafts = (await create_draft(caller, result.proposal),) if result.proposal else ()
    except NotAllowed as error:
        return CopilotAnswer("step", str(error), shown)
    return CopilotAnswer("step", "", shown, drafts)


def asked_field_type(question: CopilotQuestion) -> inspect.Type:
    fields = struct_fields(get_tool(question.tool).input_type)
    return next(unwrap_type(each.type) for each in fields if each.encode_name == question.field)


def _format_question(question: CopilotQuestion) -> str:
    name = question.field.replace("_", " ")
    if isinstance(kind := asked_field_type(question), inspect.LiteralType):
        return f"Which {name}: {join_words([*map(str, kind.values)], 'or')}?"
    return _FIELD_QUESTIONS.get(question.field, f"What should the {name} be?")
