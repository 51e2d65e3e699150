"""Answers a message with the LLM, in rounds, when the trained reader is not sure of it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.commands.dispatch import answer_without_llm
from deskbell.copilot.plans.preview import propose_plan
from deskbell.copilot.plans.validation import find_references
from deskbell.copilot.prompts import (
    CHOOSE_ACTION_PROMPT,
    LLMDecision,
    PromptTurn,
    data_turn,
    history_turns,
    latest_message_turn,
    request_decision,
    summarize_outcome,
    summarize_plan,
)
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
from deskbell.infra.errors import AppError, BadInput, LLMUnavailable, NotAllowed
from deskbell.infra.text import truncate
from deskbell.understanding.copilot_commands import StaffMessage

MAX_ROUNDS = 10
MAX_PLAN_ATTEMPTS = 2
MAX_CALLS_PER_ROUND = 5
OUT_OF_SCOPE = "I can only help with this business’s tickets, bookings and knowledge."


async def _run_single_step(caller: CopilotCaller, step: PlanStep) -> CopilotAnswer:
    if any(find_references(step.input)):
        raise BadInput("Only a step of a plan can use an earlier result.")
    return await run_step(caller, step)


@dataclass
class _LLMLoop:
    caller: CopilotCaller
    message: str
    turns: list[PromptTurn] = field(default_factory=list)
    results: list[StepOutcome] = field(default_factory=list)
    """Of the latest round that had any."""
    drafts: list[CopilotPlan] = field(default_factory=list)
    plans_tried: int = 0
    looked: bool = False

    def final_answer(self, text: str) -> CopilotAnswer:
        return CopilotAnswer("conversation", text, tuple(self.results), tuple(self.drafts))

    async def run_round(self) -> CopilotAnswer | None:
        decision = await request_decision(self.caller, CHOOSE_ACTION_PROMPT, self.turns)
        self.turns.append(decision.turn)
        if decision.action == "outside":
            return replace(self.final_answer(OUT_OF_SCOPE), path="none")
        if decision.action == "reply" or not decision.steps:
            return self.final_answer(
                decision.text or "I have no answer to that. Could you put it another way?"
            )
        if decision.action == "look":
            return await self._run_lookups(decision.steps)
        if decision.action == "plan" or len(decision.steps) > 1:
            return await self._propose_plan(decision)
        return self._add_earlier_drafts(await _run_single_step(self.caller, decision.steps[0]))

    def _add_earlier_drafts(self, answer: CopilotAnswer) -> CopilotAnswer:
        return (
            replace(answer, path="conversation", plans=(*self.drafts, *answer.plans))
            if self.looked
            else answer
        )

    async def _propose_plan(self, decision: LLMDecision) -> CopilotAnswer | None:
        self.plans_tried += 1
        try:
            plan = CopilotPlan(goal=truncate(decision.text or self.message, 300), steps=decision.steps)
            return self._add_earlier_drafts(await propose_plan(self.caller, plan))
        except NotAllowed:
            raise
        except AppError as refusal:
            if self.plans_tried == MAX_PLAN_ATTEMPTS:
                return self.final_answer(
                    f"I couldn’t make a plan that works, so nothing was changed. {refusal}"
                )
            self.turns.append(data_turn(plan_rejected=str(refusal)))
            return None

    async def _run_lookups(self, steps: Sequence[PlanStep]) -> CopilotAnswer | None:
        self.looked = True
        news: list[object] = []
        results: list[StepOutcome] = []
        for step in steps[:MAX_CALLS_PER_ROUND]:
            try:
                answer = await _run_single_step(self.caller, step)
            except AppError as refusal:
                news.append({"tool": step.tool, "refused": str(refusal)})
                continue
            results += answer.results
            drafted = {each.steps[0].fingerprint for each in self.drafts}
            new = [each for each in answer.plans if each.steps[0].fingerprint not in drafted]
            self.drafts = [*self.drafts, *new][:MAX_PLAN_STEPS]
            news += [
                *map(summarize_outcome, answer.results),
                *map(summarize_plan, answer.plans),
                *filter(None, [answer.text]),
            ]
        self.results = results or self.results
        self.turns.append(data_turn(results=news, calls_not_run=len(steps[MAX_CALLS_PER_ROUND:])))
        return None


async def _search_knowledge(caller: CopilotCaller, message: str) -> object:
    """Before anything else, so that the business's own words outrank what the model believes."""
    call = parse_call("search_knowledge", {"query": truncate(message, 200)})
    return summarize_outcome(StepOutcome.from_result(call.tool, await run_read(caller, call)))


async def answer_with_llm(
    caller: CopilotCaller, said: StaffMessage, thread: Sequence[CopilotExchange]
) -> CopilotAnswer:
    """However it ends, what was found and drafted by then is shown."""
    message = said.text
    talk = _LLMLoop(caller, message)
    with suppress(TimeoutError):
        async with asyncio.timeout(caller.runtime.settings.copilot_seconds):
            talk.turns = [
                data_turn(wiki=await _search_knowledge(caller, message)),
                *history_turns(thread),
                latest_message_turn(message),
            ]
            try:
                for _ in range(MAX_ROUNDS):
                    if answer := await talk.run_round():
                        return answer
            except LLMUnavailable as error:
                guessed = None if talk.looked else await answer_without_llm(caller, said, thread)
                return guessed or talk.final_answer(describe_llm_error(error))
            except AppError as refusal:
                return talk.final_answer(str(refusal))
            return talk.final_answer(
                f"I stopped after {MAX_ROUNDS} rounds. Try asking for one thing at a time."
            )
    return talk.final_answer("That took too long, so I stopped. Try asking for one thing at a time.")
