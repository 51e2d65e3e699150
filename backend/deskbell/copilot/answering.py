"""Start here: a message takes the cheapest path that can read all of it."""

import re
from collections.abc import Awaitable, Sequence
from datetime import date

from msgspec.structs import replace

from deskbell.copilot.caller import Caller, NeedsModel
from deskbell.copilot.conversing import converse, propose
from deskbell.copilot.dates import Days
from deskbell.copilot.exchanges import Answer, Exchange
from deskbell.copilot.patience import why_no_answer
from deskbell.copilot.questions import answered
from deskbell.copilot.shortcuts import plainly, shortcut_for
from deskbell.copilot.sick_day import Absence, absence_in, sick_day_plan
from deskbell.copilot.stepping import take_step
from deskbell.copilot.storing import save_exchange, thread_of
from deskbell.copilot.tools.naming import person_named
from deskbell.infra.errors import BadInput, Refusal
from deskbell.infra.model import ModelUnavailable
from deskbell.infra.text import printable

LONGEST_MESSAGE = 2000
REMEMBERED = 5

HELP = (
    "I work on tickets, bookings and knowledge. Try “show T-12”, “list escalated tickets”, “set T-4 to P1”, "
    "“what’s on tomorrow?”, “any duplicates of T-9?”, “search the wiki for refunds” "
    "or “Ana is ill on Tuesday”."
)
_HELP = re.compile(r"(?i)|help|hi|hello|hey|what can you do")
_NEVER_MIND = re.compile(r"(?i)never ?mind|cancel|stop|forget it|no|nothing")
_YES = re.compile(r"(?i)|yes|ok|okay|approved?|accept|do it|go ahead")


async def answer(caller: Caller, typed: str) -> Exchange:
    if not 0 < len(message := printable(typed)) <= LONGEST_MESSAGE:
        raise BadInput(f"Write a message of up to {LONGEST_MESSAGE:,} characters.")
    async with caller.transaction() as tx:
        thread = await thread_of(tx, caller.person, REMEMBERED)
    return await _saved(caller, message, _choose(caller, message, thread))


async def report_absence(caller: Caller, staff: str, day: date) -> Exchange:
    """The sick-day plan, from a form."""
    message = f"{person_named(caller.business, staff).name} is off sick on {caller.business.labels.day(day)}."
    plan = sick_day_plan(caller, Absence(staff, Days(day, day, None, "")))
    return await _saved(caller, message, propose(caller, plan))


async def _saved(caller: Caller, message: str, answering: Awaitable[Answer]) -> Exchange:
    try:
        given = await answering
    except Refusal as refusal:
        given = Answer("none", str(refusal))
    except ModelUnavailable as error:
        given = Answer("none", why_no_answer(error))
    async with caller.transaction() as tx:
        return await save_exchange(tx, caller.person, message, given)


async def _choose(caller: Caller, message: str, thread: Sequence[Exchange]) -> Answer:
    last = thread[-1] if thread else Answer("none")
    if small_talk := _small_talk(plainly(message), last):
        return Answer("none", small_talk)
    if shortcut := shortcut_for(caller, message):
        return await take_step(caller, shortcut.step, spelled_out=shortcut.spelled_out)
    absence = absence_in(caller, message)
    if absence and (absence.only_the_usual or not caller.has_model):
        proposed = await propose(caller, sick_day_plan(caller, absence))
        usual = f"This is the usual plan for an absence. You asked for more. {NeedsModel()}"
        return proposed if absence.only_the_usual else replace(proposed, text=usual)
    if last.question and (step := answered(caller, last.question, message)):
        return await take_step(caller, step)
    if not caller.has_model:
        return Answer("none", f"{NeedsModel()}\n\n{HELP}")
    return await converse(caller, message, thread)


def _small_talk(text: str, last: Answer) -> str | None:
    if last.question and _NEVER_MIND.fullmatch(text):
        return "All right, I’ve dropped that."
    if _YES.fullmatch(text) and any(plan.status == "proposed" for plan in last.plans):
        return "Use the button on the card, so that your yes is for exactly what it shows."
    return HELP if _HELP.fullmatch(text) else None
