"""`decide`, the pure function from a message's commands to a decision.

The chat is a stack of frames. The commands go to the topmost frame that has a use for them, and general
patterns then add what holds in any frame, such as answering a side question.
"""

from collections.abc import Callable

from msgspec.structs import replace

from deskbell.chat.answers.summary import summarize_chat
from deskbell.chat.chip_commands import ChooseCaseOption, RunCalls, ShowEntry, SwitchMode
from deskbell.chat.decision import (
    ANSWERED,
    ANSWERED_OR_SUGGESTED,
    TEAM_REMARKS,
    AnswerLookup,
    ChatAnswer,
    Decision,
)
from deskbell.chat.frames import booking, case, change, idle, prompt
from deskbell.chat.state import LINK_EMAIL, ChatState
from deskbell.flows import calls
from deskbell.flows.descriptions import describe_bookings
from deskbell.understanding import commands as c
from deskbell.understanding.commands import Commands

Frame = Callable[[ChatState, Commands], Decision | None]

MIN_HANDOFF_CONFIDENCE = {"human": 0.55, "angry": 0.8, "demand": 0.8}
"""The confidence from which a person is fetched. Under it, one is offered."""

_REPLY_COMMANDS = (c.Affirm, c.Deny, c.Skip, c.Keep, c.Cancel, c.Report)
_REQUEST_COMMANDS = (c.Start, c.Ask, c.Chat, c.Fault, c.SetAnswer, c.Clarify, c.Revise, c.Pick, c.Status)

_REMARKS_BY_HANDOFF_REASON = {
    "complaint": "sorry_complaint",
    "team": "for_the_team",
    "advice": "no_medical_advice",
}


def _confident_handoff_reasons(commands: Commands) -> set[str]:
    handoffs = commands.all(c.Handoff)
    return {each.reason for each in handoffs if each.confidence >= MIN_HANDOFF_CONFIDENCE.get(each.reason, 2)}


def _drop_outranked(commands: Commands) -> Commands:
    """Resolves conflicts between a message's commands. Each rule sees what the ones before it left."""
    if "human" in _confident_handoff_reasons(commands):
        commands = commands.without(*_REPLY_COMMANDS, *_REQUEST_COMMANDS)
    if commands.find(c.Report, outcome="solved"):
        commands = commands.without(c.Cancel)
    if commands.has(c.Keep):
        commands = commands.without(c.Cancel, c.WhichBooking)
    if commands.find(c.Cancel, for_now=True):
        commands = commands.without(c.Affirm, c.SetWhen, c.Start, c.Note, c.Deny)
    if commands.has(c.SetWhen, c.SetService, c.SetStaff):
        commands = commands.without(c.Cancel)
    if commands.has(c.Cancel):
        commands = commands.without(c.Affirm, c.Deny, c.Revise, c.Note, c.Skip, c.Clarify)
    return commands


def frame_stack(chat: ChatState) -> list[Frame]:
    """The frames, topmost first. Of a case and a booking, the one that asked last is above the other."""
    flow_frame: Frame = change.decide if chat.flow.state.change else booking.decide
    flow = [flow_frame] if chat.flow.running else []
    cases: list[Frame] = [case.decide] if chat.case else []
    under_way = cases + flow if chat.case_is_asking else flow + cases
    return [prompt.decide, *under_way, idle.decide]


def decide(chat: ChatState, commands: Commands) -> Decision:
    danger = commands.find(c.Danger)
    if danger and danger.sure:
        contact = commands.find(c.SetContact)
        given = contact and (contact.email or contact.phone) and not chat.conversation.staffed_by
        general = chat.words(f"advice_{danger.kind}") if danger.is_graver or not danger.advice else None
        advice = " ".join(filter(None, [general, danger.advice]))
        contact_calls = [*booking.contact_calls(chat.flow, None, commands)] if given else []
        return Decision(advice=advice, calls=contact_calls)
    if tapped := _decide_tap(chat, commands):
        return tapped
    if chat.conversation.staffed_by:
        return replace(_decide_while_staffed(chat, commands), may_be_danger=bool(danger))
    commands = _drop_outranked(commands)
    decision = next(found for frame in frame_stack(chat) if (found := frame(chat, commands)))
    decision = _apply_emergency(chat, commands, decision)
    decision = _apply_handoff(chat, commands, decision)
    decision = _apply_status_request(chat, commands, decision)
    decision = _apply_side_question(chat, commands, decision)
    decision = _apply_remark(chat, commands, decision)
    return replace(decision, may_be_danger=bool(danger))


def _decide_tap(chat: ChatState, commands: Commands) -> Decision | None:
    for command in commands:
        match command:
            case RunCalls(calls_):
                return Decision(calls=idle.add_early_details(chat, calls_))
            case ShowEntry(entry):
                return Decision(lookup=AnswerLookup(entry))
            case ChooseCaseOption(chip, draft):
                return case.choose_option(chip, draft)
            case SwitchMode(to_agent, goal):
                return case.switch_on(chat, goal) if to_agent else case.switch_off(chat)
    return None


def _decide_while_staffed(chat: ChatState, commands: Commands) -> Decision:
    contact = commands.find(c.SetContact)
    if contact and contact.email and not chat.conversation.email:
        return Decision(calls=[calls.UpdateLeadStatus(contact.name, contact.email, email_checked=True)])
    return Decision()


def _apply_emergency(chat: ChatState, commands: Commands, decision: Decision) -> Decision:
    """An emergency counts wherever it is said, even if the template has not asked how urgent it is."""
    emergency = commands.find(c.Emergency, flood=True) or commands.find(c.Emergency)
    alarm = next((option for _, option in booking.urgent_answers(chat.flow, commands)), None)
    if not emergency and not alarm:
        return decision
    caution = "advice_flood" if emergency and emergency.flood else None
    recommends = decision.recommends if alarm else "human"
    # The advice is the reply, so no "I don't know" follows it.
    lookup = decision.lookup and replace(decision.lookup, shown=ANSWERED, overriding_outcomes=())
    return replace(
        decision,
        urgent_option=alarm,
        caution=caution,
        recommends=recommends,
        lookup=lookup,
        not_understood=False,
    )


def _apply_handoff(chat: ChatState, commands: Commands, decision: Decision) -> Decision:
    reasons = _confident_handoff_reasons(commands)
    if "human" in reasons:
        return Decision(
            calls=decision.calls,
            urgent_option=decision.urgent_option,
            caution=decision.caution,
            handoff="asked",
        )
    if "angry" in reasons and not decision.calls and not _continues_case(chat, commands, decision):
        return Decision(urgent_option=decision.urgent_option, caution=decision.caution, handoff="frustrated")
    if "demand" in reasons and not decision.case_action:
        return replace(decision, handoff="judgement", not_understood=False)
    wants_one = any(each.reason in MIN_HANDOFF_CONFIDENCE for each in commands.all(c.Handoff))
    return replace(decision, recommends="human") if wants_one else decision


def _continues_case(chat: ChatState, commands: Commands, decision: Decision) -> bool:
    """Whether an angry message also gives a verdict or adds to a ticket, so that the case goes on."""
    if not chat.case or commands.without(c.Handoff, c.SetAnswer).is_empty:
        return False
    return chat.case.goal == "ticket" or bool(
        decision.case_action and decision.case_action.kind != "add_message"
    )


def _apply_status_request(chat: ChatState, commands: Commands, decision: Decision) -> Decision:
    """Answers a question about this chat, or its own booking, waitlist entry or ticket."""
    flow = chat.flow
    status = commands.find(c.Status)
    if commands.find(c.Start, flow="summary"):
        return Decision(answer=summarize_chat(chat))
    if (leave := commands.find(c.Start, flow="leave_waitlist")) and flow.state.waiting:
        return Decision(calls=[calls.LeaveWaitlist() if leave.sure else calls.CheckWaitlist()])
    if leave or (status and status.of == "waitlist" and (flow.state.waiting or not flow.running)):
        return Decision(calls=[calls.CheckWaitlist()])
    if status and status.of == "ticket":
        return Decision(calls=[calls.CheckTickets(status.reference)])
    if status and status.of == "booking" and flow.bookings and not decision.calls:
        return Decision(answer=ChatAnswer(outcome="fact", text=describe_bookings(flow)))
    return decision


def _apply_side_question(chat: ChatState, commands: Commands, decision: Decision) -> Decision:
    if decision.lookup or decision.answer or decision.case_action or decision.requests_handoff:
        return decision
    if question := commands.find(c.Ask):
        # Beside a request that is being met, "I don't know" would be about the request.
        is_part_of_calls = decision.calls and (
            commands.has(c.Revise, c.WhichBooking, c.Status) or not question.sure
        )
        is_a_request = decision.urgent_option or decision.wants_link or is_part_of_calls
        alone = replace(question, context="") if decision.calls else question
        lookup = AnswerLookup(alone, ANSWERED) if is_a_request else AnswerLookup(alone)
        return replace(decision, lookup=lookup, not_understood=False)
    # Whatever is not plainly something else may be a question without its question mark.
    is_something_else = commands.has(*_REPLY_COMMANDS, *c.DETAIL_COMMANDS, c.Chat)
    if decision.not_understood and not is_something_else and not chat.flow.state.change:
        return replace(decision, lookup=AnswerLookup(commands.as_question, ANSWERED))
    return decision


def _apply_remark(chat: ChatState, commands: Commands, decision: Decision) -> Decision:
    if decision.remark or decision.requests_handoff:
        return decision
    if unknown := commands.find(c.Unknown):
        return replace(decision, remark=f"no_such_{unknown.what}", about=unknown.words, not_understood=False)
    if chat.memory.pressing and _is_unsure_booking_start(commands) and not decision.urgent_option:
        decision = Decision(not_understood=True)
    if decision.calls or decision.case_action or decision.urgent_option:
        return _add_request_remark(chat, commands, decision)
    if commands.has(c.Unread) and not commands.has(c.SetContact) and chat.conversation.status != "escalated":
        lookup = AnswerLookup(commands.as_question, ANSWERED_OR_SUGGESTED)
        return replace(decision, remark="use_the_buttons", lookup=lookup)
    if commands.find(c.Chat, kind="wait") and chat.memory.asked:
        return Decision(pauses=True)
    if line := _small_talk_remark(chat, commands):
        return Decision(remark=line, recommends=decision.recommends)
    reasons = {each.reason for each in commands.all(c.Handoff)}
    matter = next((line for reason, line in _REMARKS_BY_HANDOFF_REASON.items() if reason in reasons), None)
    if (
        chat.memory.pressing
        and decision.not_understood
        and not (matter or commands.has(c.Ask, c.Deny, c.Chat))
    ):
        matter = _REMARKS_BY_HANDOFF_REASON["team"]  # More about it, such as a number plate.
    return _decide_team_matter(chat, commands, decision, matter) if matter and not chat.case else decision


def _is_unsure_booking_start(commands: Commands) -> bool:
    start = commands.find(c.Start, flow="booking")
    return bool(start and not start.sure and not commands.has(c.SetService, c.SetWhen))


def _add_request_remark(chat: ChatState, commands: Commands, decision: Decision) -> Decision:
    if commands.find(c.Handoff, reason="complaint") and not chat.flow.running and not decision.case_action:
        return replace(decision, remark="sorry_complaint")
    party = commands.find(c.SetParty)
    is_counted = party and (party.party.size or len(party.party.names) > 1)
    if commands.find(c.Chat, kind="several") and decision.calls and not is_counted:
        return replace(decision, remark="one_visit_at_a_time")
    return decision


def _decide_team_matter(chat: ChatState, commands: Commands, decision: Decision, line: str) -> Decision:
    """Opens with `line` and offers a person, though the knowledge may still have something on it."""
    if line in TEAM_REMARKS and chat.conversation.status == "escalated":
        return Decision(remark="noted_for_team")
    lookup = AnswerLookup(commands.find(c.Ask) or commands.as_question, ANSWERED_OR_SUGGESTED)
    # Whoever presses the matter after being offered a person gets one.
    handoff = "judgement" if line in TEAM_REMARKS and chat.memory.pressing else decision.handoff
    problem = commands.text if line == "sorry_complaint" else ""
    return Decision(remark=line, lookup=lookup, handoff=handoff, problem=problem)


def _small_talk_remark(chat: ChatState, commands: Commands) -> str | None:
    flow = chat.flow
    kinds = booking.chat_kinds(commands)
    step = chat.asked_step.kind if chat.asked_step else None
    escalated = chat.conversation.status == "escalated"
    is_alone = not commands.has(c.Ask, c.Affirm, c.Handoff)
    withholds_contact = "no_details" in kinds and step == "contact"
    lines = {
        "about_the_assistant": "bot" in kinds,
        "why_contact": "why_details" in kinds and chat.case_is_asking,
        "why_details": "why_details" in kinds and flow.running,
        "phone_is_enough": withholds_contact and escalated and flow.state.contact.phone,
        "details_needed": withholds_contact,
        "how_to_photo": "how_photo" in kinds and step == "photo",
        "for_the_team": chat.memory.asked == LINK_EMAIL and (commands.has(c.Skip) or "no_details" in kinds),
        "no_time_for_a_reply": "when_reply" in kinds and escalated,
        "no_time_for_approval": "when_reply" in kinds and flow.state.requests,
        "too_dear": "too_dear" in kinds and is_alone,
        "glad": "praise" in kinds and is_alone,
        "nearly_there": "hurry" in kinds and is_alone and flow.running,
        "summary_booking": "bye" in kinds and is_alone and flow.running and not flow.state.change,
        "goodbye": "bye" in kinds and is_alone and not flow.running and not commands.has(c.SetWhen),
    }
    return next((line for line, applies in lines.items() if applies), None)
