"""`decide` turns a message's commands into a decision. It is pure: no database, no clock, no model.

The chat is a stack of frames. The commands go to the topmost frame that has a use for them, and general
patterns then add what holds in any frame, such as answering a side question.
"""

from collections.abc import Callable

from msgspec.structs import replace

from deskbell.chat.answer import Answer
from deskbell.chat.chips import Choose, Run, Show, Switch
from deskbell.chat.decision import FOUND, Decision, Lookup
from deskbell.chat.frames import booking, case, change, idle, prompt
from deskbell.chat.memory import Chat
from deskbell.chat.remarks import with_remark
from deskbell.chat.summarizing import summarize
from deskbell.flows import calls
from deskbell.flows.describing import state_bookings
from deskbell.flows.template import Option
from deskbell.understanding import commands as c
from deskbell.understanding.commands import DETAILS, Command, Commands

Frame = Callable[[Chat, Commands], Decision | None]

FETCH_FROM = {"human": 0.55, "angry": 0.8, "demand": 0.8}
"""The confidence from which a person is fetched. Under it, one is offered."""

_REPLIES = (c.Affirm, c.Deny, c.Skip, c.Keep, c.Cancel, c.Report)
OUTRANKS: list[tuple[Callable[[Command], bool], tuple[type[Command], ...]]] = [
    (
        lambda each: isinstance(each, c.Handoff) and each.reason == "human" and _fetches(each),
        (*_REPLIES, c.Start, c.Ask, c.Chat, c.Fault, c.SetAnswer, c.Clarify, c.Revise, c.Pick, c.Status),
    ),
    (lambda each: isinstance(each, c.Report) and each.outcome == "solved", (c.Cancel,)),
    (lambda each: isinstance(each, c.Keep), (c.Cancel, c.WhichBooking)),
    (
        lambda each: isinstance(each, c.Cancel) and each.for_now,
        (c.Affirm, c.SetWhen, c.Start, c.Note, c.Deny),
    ),
    (lambda each: isinstance(each, c.SetWhen | c.SetService | c.SetStaff), (c.Cancel,)),
    (lambda each: isinstance(each, c.Cancel), (c.Affirm, c.Deny, c.Revise, c.Note, c.Skip, c.Clarify)),
]
"""In order: where a message has a command like the first, it loses those of the other kinds."""


def _fetches(handoff: c.Handoff) -> bool:
    return handoff.confidence >= FETCH_FROM.get(handoff.reason, 2)


def stack_of(chat: Chat) -> list[Frame]:
    """Topmost first. Of a case and a booking, the one that asked last is above the other."""
    flow: list[Frame] = [change.decide if chat.flow.state.change else booking.decide] * chat.flow.running
    cases: list[Frame] = [case.decide] * bool(chat.case)
    under_way = cases + flow if chat.case_is_asking else flow + cases
    return [prompt.decide, *under_way, idle.decide]


def decide(chat: Chat, said: Commands) -> Decision:
    danger = said.find(c.Danger)
    if danger and danger.sure:
        contact = said.find(c.SetContact)
        given = contact and (contact.email or contact.phone) and not chat.conversation.staffed_by
        general = chat.words(f"advice_{danger.kind}") if danger.is_graver or not danger.advice else None
        advice = " ".join(filter(None, [general, danger.advice]))
        return Decision(advice=advice, calls=[*booking.contact_calls(chat.flow, None, said)] if given else [])
    if tapped := _for_a_tap(chat, said):
        return tapped
    if chat.conversation.staffed_by:
        return replace(_while_staff_have_it(chat, said), may_be_danger=bool(danger))
    for outranks, beaten in OUTRANKS:
        said = said.without(*beaten) if any(map(outranks, said)) else said
    decision = next(found for frame in stack_of(chat) if (found := frame(chat, said)))
    for pattern in (_with_alarm, _with_handoff, _with_status, _with_question, with_remark):
        decision = pattern(chat, said, decision)
    return replace(decision, may_be_danger=bool(danger))


def _for_a_tap(chat: Chat, said: Commands) -> Decision | None:
    for command in said:
        match command:
            case Run(calls_):
                return Decision(calls=idle.with_what_was_kept(chat, calls_))
            case Show(entry):
                return Decision(lookup=Lookup(entry))
            case Choose(chip, draft):
                return case.choose(chip, draft)
            case Switch(to_agent, goal):
                return case.switch_on(chat, goal) if to_agent else case.switch_off(chat)
    return None


def _while_staff_have_it(chat: Chat, said: Commands) -> Decision:
    contact = said.find(c.SetContact)
    if contact and contact.email and not chat.conversation.email:
        return Decision(calls=[calls.UpdateLeadStatus(contact.name, contact.email, email_checked=True)])
    return Decision()


def _with_alarm(chat: Chat, said: Commands, decision: Decision) -> Decision:
    """An emergency counts wherever it is said, even if the template has not asked how urgent it is."""
    emergency = said.find(c.Emergency, flood=True) or said.find(c.Emergency)
    alarm: Option | None = next((option for _, option in booking.urgent_answers(chat.flow, said)), None)
    if not emergency and not alarm:
        return decision
    caution = "advice_flood" if emergency and emergency.flood else None
    recommends = decision.recommends if alarm else "human"
    # The advice is the reply, so no "I don't know" follows it.
    lookup = decision.lookup and replace(decision.lookup, shown=FOUND, wins=())
    return replace(decision, alarm=alarm, caution=caution, recommends=recommends, lookup=lookup, missed=False)


def _with_handoff(chat: Chat, said: Commands, decision: Decision) -> Decision:
    reasons = {each.reason for each in said.all(c.Handoff) if _fetches(each)}
    if "human" in reasons:
        return Decision(calls=decision.calls, alarm=decision.alarm, caution=decision.caution, handoff="asked")
    if "angry" in reasons and not decision.calls and not _gets_on_with_the_case(chat, said, decision):
        return Decision(alarm=decision.alarm, caution=decision.caution, handoff="frustrated")
    if "demand" in reasons and not decision.case_move:
        return replace(decision, handoff="judgement", missed=False)
    wants_one = any(each.reason in FETCH_FROM for each in said.all(c.Handoff))
    return replace(decision, recommends="human") if wants_one else decision


def _gets_on_with_the_case(chat: Chat, said: Commands, decision: Decision) -> bool:
    """Whether an angry message also gives a verdict or adds to a ticket, so that the case goes on."""
    if not chat.case or said.without(c.Handoff, c.SetAnswer).is_empty:
        return False
    return chat.case.goal == "ticket" or bool(decision.case_move and decision.case_move.kind != "tell")


def _with_status(chat: Chat, said: Commands, decision: Decision) -> Decision:
    """What is asked of this chat's own booking, place on the waitlist or ticket, or of the chat itself."""
    flow, status = chat.flow, said.find(c.Status)
    if said.find(c.Start, flow="summary"):
        return Decision(answer=summarize(chat))
    if (leave := said.find(c.Start, flow="leave_waitlist")) and flow.state.waiting:
        return Decision(calls=[calls.LeaveWaitlist() if leave.sure else calls.CheckWaitlist()])
    if leave or (status and status.of == "waitlist" and (flow.state.waiting or not flow.running)):
        return Decision(calls=[calls.CheckWaitlist()])
    if status and status.of == "ticket":
        return Decision(calls=[calls.CheckTickets(status.reference)])
    if status and status.of == "booking" and flow.bookings and not decision.calls:
        return Decision(answer=Answer(outcome="fact", text=state_bookings(flow, chat.words)))
    return decision


def _with_question(chat: Chat, said: Commands, decision: Decision) -> Decision:
    if (
        decision.lookup
        or decision.answer
        or decision.case_move
        or decision.handoff in ("asked", "frustrated")
    ):
        return decision
    if question := said.find(c.Ask):
        # Beside a request that is being met, "I don't know" would be about the request.
        is_a_request = (
            decision.alarm or decision.wants_link or (decision.calls and said.has(c.Revise, c.WhichBooking))
        )
        alone = replace(question, context="") if decision.calls else question
        lookup = (
            Lookup(alone, FOUND) if is_a_request or (decision.calls and not question.sure) else Lookup(alone)
        )
        return replace(decision, lookup=lookup, missed=False, asks_again=decision.asks_again)
    # Whatever is not plainly something else may be a question without its question mark.
    is_unread = decision.missed and not said.has(*_REPLIES, *DETAILS, c.Chat) and not chat.flow.state.change
    return replace(decision, lookup=Lookup(said.as_question, FOUND)) if is_unread else decision
