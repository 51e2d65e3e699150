"""A message that nothing answered may still be about booking the service that is being talked of."""

from msgspec.structs import replace

from deskbell.chat.answer import Answer
from deskbell.chat.plan import Plan
from deskbell.chat.thinking import Thinking
from deskbell.flows.listening import context_for
from deskbell.flows.proposing import propose_calls
from deskbell.understanding.reading import Reading
from deskbell.understanding.remarks import Remark
from deskbell.understanding.when import find_when


def as_a_wish_to_book(thinking: Thinking, plan: Plan, reading: Reading) -> Plan | None:
    """ "Great, Monday lunchtime?" after a price, or a story in which a service comes up."""
    chat = thinking.chat
    flow, known = chat.flow, chat.flow.business.services
    if flow.running or flow.bookings or plan.calls or chat.conversation.status == "escalated":
        return None
    named = reading.services or chat.last_services
    is_implied = named and not reading.services
    found = find_when(plan.said, context_for(flow, None, thinking.now)) if is_implied else None
    if found and found.when.dates and found.when.dates[-1][1] >= thinking.today:
        wish = Reading(intent="book", services=named, all_services=True, when=found.when)
        return Plan(said=plan.said, calls=propose_calls(flow, None, wish, ""), read_by="local")
    if not reading.services or (reading.question and not Remark(plan.said).says("offered")):
        return None
    line = chat.words("sounds_like", service=known[named[0]].name)
    answer = replace(plan.answer or Answer(outcome="unknown", text=""), text=line, about_service=named[0])
    return replace(plan, missed=False, answer=answer)
