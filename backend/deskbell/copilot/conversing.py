"""What the reader is not sure of. The model's first answer picks the path, so one step costs one call."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from deskbell.copilot.caller import Caller
from deskbell.copilot.dispatch import best_answer
from deskbell.copilot.exchanges import Answer, Exchange
from deskbell.copilot.patience import why_no_answer
from deskbell.copilot.plans import MOST_STEPS, Outcome, Plan, Step
from deskbell.copilot.preparing import propose
from deskbell.copilot.prompting import CHOOSE, Decision, Turn, data, decide, history, latest, seen, seen_plan
from deskbell.copilot.references import references_in
from deskbell.copilot.running import command_from, read
from deskbell.copilot.stepping import take_step
from deskbell.infra.errors import BadInput, NotAllowed, Refusal
from deskbell.infra.model import ModelUnavailable
from deskbell.infra.text import shortened
from deskbell.understanding.copilot_commands import StaffMessage

MOST_ROUNDS = 10
MOST_PLANS_TRIED = 2
MOST_CALLS_A_ROUND = 5
OUTSIDE = "I can only help with this business’s tickets, bookings and knowledge."


async def _one_step(caller: Caller, step: Step) -> Answer:
    if any(references_in(step.input)):
        raise BadInput("Only a step of a plan can use an earlier result.")
    return await take_step(caller, step)


@dataclass
class _Talk:
    caller: Caller
    message: str
    turns: list[Turn] = field(default_factory=list)
    results: list[Outcome] = field(default_factory=list)
    """Of the latest round that had any."""
    drafts: list[Plan] = field(default_factory=list)
    plans_tried: int = 0
    looked: bool = False

    def ending(self, text: str) -> Answer:
        return Answer("conversation", text, tuple(self.results), tuple(self.drafts))

    async def next_round(self) -> Answer | None:
        decision = await decide(self.caller, CHOOSE, self.turns)
        self.turns.append(decision.turn)
        if decision.action == "outside":
            return replace(self.ending(OUTSIDE), path="none")
        if decision.action == "reply" or not decision.steps:
            return self.ending(decision.text or "I have no answer to that. Could you put it another way?")
        if decision.action == "look":
            return await self._look(decision.steps)
        if decision.action == "plan" or len(decision.steps) > 1:
            return await self._plan(decision)
        return self._after_looking(await _one_step(self.caller, decision.steps[0]))

    def _after_looking(self, answer: Answer) -> Answer:
        return (
            replace(answer, path="conversation", plans=(*self.drafts, *answer.plans))
            if self.looked
            else answer
        )

    async def _plan(self, decision: Decision) -> Answer | None:
        self.plans_tried += 1
        try:
            plan = Plan(goal=shortened(decision.text or self.message, 300), steps=decision.steps)
            return self._after_looking(await propose(self.caller, plan))
        except NotAllowed:
            raise
        except Refusal as refusal:
            if self.plans_tried == MOST_PLANS_TRIED:
                return self.ending(f"I couldn’t make a plan that works, so nothing was changed. {refusal}")
            self.turns.append(data(plan_rejected=str(refusal)))
            return None

    async def _look(self, steps: Sequence[Step]) -> Answer | None:
        self.looked = True
        news: list[object] = []
        results: list[Outcome] = []
        for step in steps[:MOST_CALLS_A_ROUND]:
            try:
                answer = await _one_step(self.caller, step)
            except Refusal as refusal:
                news.append({"tool": step.tool, "refused": str(refusal)})
                continue
            results += answer.results
            drafted = {each.steps[0].fingerprint for each in self.drafts}
            new = [each for each in answer.plans if each.steps[0].fingerprint not in drafted]
            self.drafts = [*self.drafts, *new][:MOST_STEPS]
            news += [*map(seen, answer.results), *map(seen_plan, answer.plans), *filter(None, [answer.text])]
        self.results = results or self.results
        self.turns.append(data(results=news, calls_not_run=len(steps[MOST_CALLS_A_ROUND:])))
        return None


async def _wiki(caller: Caller, message: str) -> object:
    """Before anything else, so that the business's own words outrank what the model believes."""
    call = command_from("search_knowledge", {"query": shortened(message, 200)})
    return seen(Outcome.of(call.tool, await read(caller, call)))


async def converse(caller: Caller, said: StaffMessage, thread: Sequence[Exchange]) -> Answer:
    """However it ends, what was found and drafted by then is shown."""
    message = said.text
    talk = _Talk(caller, message)
    with suppress(TimeoutError):
        async with asyncio.timeout(caller.runtime.settings.copilot_seconds):
            talk.turns = [data(wiki=await _wiki(caller, message)), *history(thread), latest(message)]
            try:
                for _ in range(MOST_ROUNDS):
                    if answer := await talk.next_round():
                        return answer
            except ModelUnavailable as error:
                guessed = None if talk.looked else await best_answer(caller, said, thread)
                return guessed or talk.ending(why_no_answer(error))
            except Refusal as refusal:
                return talk.ending(str(refusal))
            return talk.ending(f"I stopped after {MOST_ROUNDS} rounds. Try asking for one thing at a time.")
    return talk.ending("That took too long, so I stopped. Try asking for one thing at a time.")
