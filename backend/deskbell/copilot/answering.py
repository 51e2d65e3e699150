"""Start here: a message takes the cheapest path that can read all of it."""

import re
from collections.abc import Awaitable, Sequence
from datetime import date
from uuid import UUID

from msgspec.structs import replace

from deskbell.copilot.caller import Caller, NeedsModel
from deskbell.copilot.checking import recording_refusals
from deskbell.copilot.conversing import converse, propose
from deskbell.copilot.dates import Days, days_in
from deskbell.copilot.exchanges import Answer, Exchange
from deskbell.copilot.guessing import HELP, guess, hint_for
from deskbell.copilot.patience import why_no_answer
from deskbell.copilot.plans import Step
from deskbell.copilot.questions import answered
from deskbell.copilot.shortcuts import plainly, shortcut_for
from deskbell.copilot.sick_day import Absence, absence_in, sick_day_plan
from deskbell.copilot.stepping import is_whole_write, obey, take_step
from deskbell.copilot.storing import earlier_exchange, save_exchange, thread_of
from deskbell.copilot.tools.naming import person_named
from deskbell.infra.errors import BadInput, Refusal
from deskbell.infra.forms import sending_id
from deskbell.infra.ids import new_id
from deskbell.infra.model import ModelUnavailable
from deskbell.infra.text import printable

LONGEST_MESSAGE = 2000
REMEMBERED = 5

_WHICH_DAY = "Which day are they off?"
_HELP = re.compile(r"(?i)|help|hi|hello|hey|what can you do")
_NEVER_MIND = re.compile(r"(?i)never ?mind|cancel|stop|forget it|no|nothing")
_THANKS = re.compile(r"(?i)(?:ok |okay |great )?(?:thanks|thank you|thx|cheers)")
_YES = re.compile(r"(?i)|yes|ok|okay|approved?|accept|do it|go ahead")


async def answer(caller: Caller, typed: str, client_id: str = "") -> Exchange:
    """Sent again with the same `client_id`, it gets the same answer, and nothing is done twice."""
    if not 0 < len(message := printable(typed)) <= LONGEST_MESSAGE:
        raise BadInput(f"Write a message of up to {LONGEST_MESSAGE:,} characters.")
    exchange_id = sending_id(client_id, caller.person, message) if client_id else new_id()
    async with caller.transaction() as tx:
        if earlier := await earlier_exchange(tx, exchange_id):
            return earlier
        thread = await thread_of(tx, caller.person, REMEMBERED)
    return await _saved(caller, exchange_id, message, _choose(caller, message, thread))


async def report_absence(caller: Caller, staff: str, day: date) -> Exchange:
    """The sick-day plan, from a form."""
    message = f"{person_named(caller.business, staff).name} is off sick on {caller.business.labels.day(day)}."
    plan = await sick_day_plan(caller, Absence(staff, Days(day, day, None, "")))
    return await _saved(caller, new_id(), message, propose(caller, plan))


async def _saved(
    caller: Caller, exchange_id: UUID, message: str, answering: Awaitable[Answer | Step]
) -> Exchange:
    try:
        given = await answering
    except Refusal as refusal:
        given = Answer("none", str(refusal))
    except ModelUnavailable as error:
        given = Answer("none", why_no_answer(error))
    async with recording_refusals(caller), caller.transaction() as tx:
        if earlier := await earlier_exchange(tx, exchange_id):
            return earlier
        if isinstance(given, Step):
            given = await obey(caller, tx, given)
        return await save_exchange(tx, exchange_id, caller.person, message, given)


async def _choose(caller: Caller, message: str, thread: Sequence[Exchange]) -> Answer | Step:
    """Changes nothing. A step is a write that was spelled out, which commits with its exchange."""
    last = thread[-1] if thread else Answer("none")
    if small_talk := _small_talk(plainly(message), last):
        return Answer("none", small_talk)
    if shortcut := shortcut_for(caller, message):
        at_once = shortcut.spelled_out and is_whole_write(shortcut.step)
        return shortcut.step if at_once else await take_step(caller, shortcut.step)
    absence = absence_in(caller, message)
    if not absence and last.text == _WHICH_DAY and (days := days_in(caller, message)) and not days.rest:
        absence = absence_in(caller, f"{plainly(thread[-1].message)} {message}")
    if absence and (absence.only_the_usual or not caller.has_model):
        proposed = await propose(caller, await sick_day_plan(caller, absence))
        usual = f"This is the usual plan for an absence. You asked for more. {NeedsModel()}"
        return proposed if absence.only_the_usual else replace(proposed, text=usual)
    if last.question and (step := answered(caller, last.question, message)):
        return await take_step(caller, step)
    if caller.has_model:
        return await converse(caller, message, thread)
    if absence_in(caller, f"{plainly(message)} today"):
        return Answer("none", _WHICH_DAY)
    return await guess(caller, message, thread) or Answer("none", hint_for(message))


def _small_talk(text: str, last: Answer) -> str | None:
    if (last.question or last.text == _WHICH_DAY) and _NEVER_MIND.fullmatch(text):
        return "All right, I’ve dropped that."
    if _YES.fullmatch(text) and any(plan.status == "proposed" for plan in last.plans):
        return "Use the button on the card, so that your yes is for exactly what it shows."
    if _THANKS.fullmatch(text):
        return "You’re welcome."
    return HELP if _HELP.fullmatch(text) else None
