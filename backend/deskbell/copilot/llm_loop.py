"""Answers a message with the LLM, in rounds, when the trained reader is not sure of it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from deskbell.copilot import prompts
from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.commands.dispatch import answer_without_llm
from deskbell.copilot.plans.preview import propose_plan
from deskbell.copilot.plans.validation import find_references
from deskbell.copilot.retry import describe_llm_error
from deskbell.copilot.schemas import (
    MAX_PLAN_STEPS,
    CopilotAnswer,
    CopilotExchange,
    CopilotPlan,
    PlanStep,
    StepOutcome,
)
from deskbell.copilot.steps import run_step
from deskbell.copilot.tool_calls import parse_call, run_read
from deskbell.infra.errors import AppError, BadInput, NotAllowed
from deskbell.infra.text import truncate
from deskbell.llm.schemas import LLMUnavailable
from deskbell.understanding.copilot_commands import StaffMessage

MAX_ROUNDS = 10
MAX_PLAN_ATTEMPTS = 2
MAX_CALLS_PER_ROUND = 5
NO_ANSWER = "I have no answer to that. Could you put it another way?"
ONE_AT_A_TIME = "Try asking for one thing at a time."
OUT_OF_SCOPE = "I can only help with this business’s tickets, bookings and knowledge."


async def _run_single_step(caller: CopilotCaller, step: PlanStep) -> CopilotAnswer:
    if any(find_references(step.input)):
        raise BadInput("Only a step of a plan can use an earlier result.")
    return await run_step(caller, step)


@dataclass
class _LLMLoop:
    caller: CopilotCaller
    message: str
    turns: list[prompts.PromptTurn] = field(default_factory=list)
    results: list[StepOutcome] = field(default_factory=list)
    """The results of the latest round that had any."""
    drafts: list[CopilotPlan] = field(default_factory=list)
    plans_tried: int = 0
    looked: bool = False

    def final_answer(self, text: str) -> CopilotAnswer:
        return CopilotAnswer("conversation", text, tuple(self.results), tuple(self.drafts))

    async def run_round(self) -> CopilotAnswer | None:
        decision = await prompts.request_decision(self.caller, prompts.CHOOSE_ACTION_PROMPT, self.turns)
        self.turns.append(decision.turn)
        if decision.action == "outside":
            return replace(self.final_answer(OUT_OF_SCOPE), path="none")
        if decision.action == "reply" or not decision.steps:
            return self.final_answer(decision.text or NO_ANSWER)
        if decision.action == "look":
            return await self._run_lookups(decision.steps)
        if decision.action == "plan" or len(decision.steps) > 1:
            return await self._propose_plan(decision)
        return self._add_earlier_drafts(await _run_single_step(self.caller, decision.steps[0]))

    def _add_earlier_drafts(self, answer: CopilotAnswer) -> CopilotAnswer:
        if not self.looked:
            return answer
        return replace(answer, path="conversation", plans=(*self.drafts, *answer.plans))

    async def _propose_plan(self, decision: prompts.LLMDecision) -> CopilotAnswer | None:
        self.plans_tried += 1
        try:
            plan = CopilotPlan(goal=truncate(decision.text or self.message, 300), steps=decision.steps)
            return self._add_earlier_drafts(await propose_plan(self.caller, plan))
        except NotAllowed:
            raise
        except AppError as error:
            if self.plans_tried == MAX_PLAN_ATTEMPTS:
                return self.final_answer(
                    f"I couldn’t make a plan that works, so nothing was changed. {error}"
                )
            self.turns.append(prompts.data_turn(plan_rejected=str(error)))
            return None

    async def _run_lookups(self, steps: Sequence[PlanStep]) -> CopilotAnswer | None:
        self.looked = True
        summaries: list[object] = []
        results: list[StepOutcome] = []
        for step in steps[:MAX_CALLS_PER_ROUND]:
            try:
                answer = await _run_single_step(self.caller, step)
            except AppError as error:
                summaries.append({"tool": step.tool, "refused": str(error)})
                continue
            results += answer.results
            drafted = {each.steps[0].fingerprint for each in self.drafts}
            new = [each for each in answer.plans if each.steps[0].fingerprint not in drafted]
            self.drafts = [*self.drafts, *new][:MAX_PLAN_STEPS]
            summaries += map(prompts.summarize_outcome, answer.results)
            summaries += map(prompts.summarize_plan, answer.plans)
            if answer.text:
                summaries.append(answer.text)
        self.results = results or self.results
        self.turns.append(
            prompts.data_turn(results=summaries, calls_not_run=len(steps[MAX_CALLS_PER_ROUND:]))
        )
        return None


async def _search_knowledge(caller: CopilotCaller, message: str) -> object:
    """Runs before the first round, so that the business's own words outrank what the LLM believes."""
    call = parse_call("search_knowledge", {"query": truncate(message, 200)})
    return prompts.summarize_outcome(StepOutcome.from_result(call.tool, await run_read(caller, call)))


async def answer_with_llm(
    caller: CopilotCaller, message: StaffMessage, thread: Sequence[CopilotExchange]
) -> CopilotAnswer:
    """Runs rounds until there is an answer. However it ends, what was found and drafted is shown."""
    text = message.text
    loop = _LLMLoop(caller, text)
    with suppress(TimeoutError):
        async with asyncio.timeout(caller.runtime.settings.copilot_seconds):
            loop.turns = [
                prompts.data_turn(wiki=await _search_knowledge(caller, text)),
                *prompts.history_turns(thread),
                prompts.latest_message_turn(text),
            ]
            try:
                for _ in range(MAX_ROUNDS):
                    if answer := await loop.run_round():
                        return answer
            except LLMUnavailable as error:
                guessed = None if loop.looked else await answer_without_llm(caller, message, thread)
                return guessed or loop.final_answer(describe_llm_error(error))
            except AppError as error:
                return loop.final_answer(str(error))
            return loop.final_answer(f"I stopped after {MAX_ROUNDS} rounds. {ONE_AT_A_TIME}")
    return loop.final_answer(f"That took too long, so I stopped. {ONE_AT_A_TIME}")
