"""The last resort when no model answers: a looser reading, whose writes are only drafts, or else a hint."""

import re
from collections.abc import Sequence

from deskbell.copilot.by_customer import about_a_customer
from deskbell.copilot.caller import Caller
from deskbell.copilot.exchanges import Answer, Exchange
from deskbell.copilot.plans import Step
from deskbell.copilot.questions import TICKET
from deskbell.copilot.shortcuts import loose_step, plainly, shortcut_for
from deskbell.copilot.stepping import take_step

HELP = (
    "I work on tickets, bookings and knowledge. Try “show T-12”, “list escalated tickets”, “set T-4 to P1”, "
    "“what’s on tomorrow?”, “move Mia to Friday 3pm”, “search the wiki for refunds” "
    "or “Ana is ill on Tuesday”."
)

LIKELY = 0.5
"""Below this, a hint helps more than the knowledge's nearest entries."""

_TICKET_CARDS = ("ticket", "saved_ticket")
_A_QUESTION = re.compile(r"(?i)(?:what|whats|where|why|how|which|when|do|does|is|are|can)\b|.*\?\Z")
# The first that fits.
_HINTS = {
    r"^(?:yes|no|ok|okay|cancel|stop|never ?mind)\Z": "To accept, discard or stop something, use its card.",
    r"^(?:undo|revert|go back)\b": "I can’t undo, but I can change it back, such as with “reopen T-4”.",
    rf"^(?:delete|remove) {TICKET}": "Tickets are closed rather than deleted, such as with “close T-4”.",
    rf"\b(?:{TICKET}|tickets?)\b": (
        "I didn’t follow that. Try “show T-4”, “close T-4”, “assign T-4 to Ben”, "
        "“comment on T-4: Called her” or “search tickets for refund”."
    ),
    r"^(?:book|schedule)\b": "I can’t make a booking. Add it on the Calendar page.",
    r"^(?:cancel|move|reschedule|find|when is)\b": (
        "I found no booking to come under that name. I take one customer at a time, "
        "such as “cancel Mia on Tuesday” or “move Mia to Friday 3pm”."
    ),
    r"\b(?:free|slots?|availab\w+)\b": "I didn’t follow that. Try “free times on Friday”.",
    r"\b(?:revenue|takings|earn\w*|we ma[kd]e|stats)\b": "I don’t add up figures. Try the Reports page.",
}


def _with_it_named(text: str, thread: Sequence[Exchange]) -> str:
    """ "Close it" is about the ticket that has just been shown."""
    shown = [each.data["id"] for last in thread[-1:] for each in last.results if each.card in _TICKET_CARDS]
    return re.sub(r"(?i)^(\w+(?: on)?) (?:it|that)\b", rf"\1 {shown[-1]}", text) if shown else text


async def guess(caller: Caller, message: str, thread: Sequence[Exchange]) -> Answer | None:
    text = _with_it_named(plainly(message), thread)
    if shortcut := shortcut_for(caller, text):
        return await take_step(caller, shortcut.step)
    if answer := await about_a_customer(caller, text):
        return answer
    if step := loose_step(caller, text):
        return await take_step(caller, step)
    if not _A_QUESTION.match(message):
        return None
    answer = await take_step(caller, Step("search_knowledge", {"query": message}))
    return answer if answer.results[0].data["confidence"] >= LIKELY else None


def hint_for(message: str) -> str:
    hints = (hint for pattern, hint in _HINTS.items() if re.search(pattern, plainly(message), re.IGNORECASE))
    return next(hints, f"I didn’t follow that: with no language model, I know only set commands.\n\n{HELP}")
