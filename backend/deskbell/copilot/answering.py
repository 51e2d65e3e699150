"""Start here: a message takes the cheapest path that can read all of it."""

from collections.abc import Awaitable, Sequence
from datetime import date
from uuid import UUID

from deskbell.copilot.caller import Caller
from deskbell.copilot.checking import recording_refusals
from deskbell.copilot.conversing import converse
from deskbell.copilot.dispatch import HELP, NOT_UNDERSTOOD, answer_if_sure, best_answer, context_for
from deskbell.copilot.exchanges import Answer, Exchange
from deskbell.copilot.patience import why_no_answer
from deskbell.copilot.sick_day import absence_answer
from deskbell.copilot.stepping import is_whole_write, obey, take_step
from deskbell.copilot.storing import earlier_exchange, save_exchange, thread_of
from deskbell.copilot.syntax import ExactCommand, is_help, parse_command
from deskbell.copilot.tools.naming import person_named
from deskbell.infra.errors import BadInput, Refusal
from deskbell.infra.forms import sending_id
from deskbell.infra.ids import new_id
from deskbell.infra.model import ModelUnavailable
from deskbell.infra.text import printable
from deskbell.understanding.copilot_reader import understand_staff

LONGEST_MESSAGE = 2000
REMEMBERED = 5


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
    absence: dict[str, object] = {"staff": staff, "day": day.isoformat()}
    return await _saved(caller, new_id(), message, absence_answer(caller, absence))


async def _saved(
    caller: Caller, exchange_id: UUID, message: str, answering: Awaitable[Answer | ExactCommand]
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
        if isinstance(given, ExactCommand):
            given = await obey(caller, tx, given)
        return await save_exchange(tx, exchange_id, caller.person, message, given)


async def _choose(caller: Caller, message: str, thread: Sequence[Exchange]) -> Answer | ExactCommand:
    """Changes nothing. A write that was spelled out is returned, to commit with its exchange."""
    if is_help(message):
        return Answer("none", HELP)
    if exact := parse_command(message):
        at_once = exact.spelled_out and is_whole_write(exact.step)
        return exact if at_once else await take_step(caller, exact.step)
    said = await understand_staff(message, context_for(caller))
    if sure := await answer_if_sure(caller, said, thread):
        return sure
    if caller.has_model:
        return await converse(caller, said, thread)
    return await best_answer(caller, said, thread) or Answer("none", NOT_UNDERSTOOD)
