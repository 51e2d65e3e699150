"""Replies to what is no question for the knowledge, such as a complaint or a message for the team."""

from msgspec.structs import replace

from deskbell.chat.answering import at_most_the_likeliest
from deskbell.chat.memory import LINK_EMAIL, Chat
from deskbell.chat.plan import FOR_THE_TEAM, Plan
from deskbell.chat.taking_up import as_a_wish_to_book
from deskbell.chat.thinking import Thinking
from deskbell.understanding.purposes import Purpose, purpose_of
from deskbell.understanding.reading import Reading
from deskbell.understanding.remarks import Remark

NEED_A_PERSON = (*FOR_THE_TEAM, "nothing_more", "no_medical_advice", "too_dear")
"""These are followed by the offer of one."""
PUT_THE_BOOKING_OFF = ("come_back_to_book", "phone_is_enough")
SHOW_THE_SERVICES = ("not_listed", "which_fits")

_BESIDE_AN_ANSWER = (*FOR_THE_TEAM, "no_medical_advice", *SHOW_THE_SERVICES)


async def with_a_remark(thinking: Thinking, plan: Plan, reading: Reading) -> Plan:
    """Mostly for a plan that would say "I don't know" or "I didn't catch that"."""
    chat, answer = thinking.chat, plan.answer
    if reading.intent == "thanks" and not chat.flow.state.change and Remark(plan.said).says("only_farewell"):
        return replace(plan, remark="summary_booking" if chat.flow.running else "goodbye")
    if plan.calls and not chat.flow.running and not answer and _is_a_comeback(plan.said):
        return replace(plan, remark="sorry_complaint")
    if (
        answer
        and answer.outcome == "answer"
        and not chat.case
        and _statement(plan, reading).says("complains")
    ):
        return replace(plan, remark="sorry_complaint" if chat.conversation.status != "escalated" else None)
    if chat.case or not (plan.missed or (answer and answer.outcome in ("unknown", "suggest"))):
        return plan
    remark = Remark(plan.said)
    if not plan.calls:
        line = _about_the_chat(chat, remark, reading) or _for_its_purpose(
            chat, remark, await purpose_of(plan.said, thinking.runtime.embedder)
        )
        if line and not (line in SHOW_THE_SERVICES and reading.services):
            return _saying(chat, plan, line, demands=_statement(plan, reading).says("demands"))
    if taken_up := as_a_wish_to_book(thinking, plan, reading):
        return taken_up
    if answer and answer.outcome == "unknown":
        if chat.conversation.status == "escalated":
            return replace(plan, answer=replace(answer, text=chat.words("unknown_escalated")))
        if chat.asked_step and chat.asked_step.wants_a_yes:
            return replace(plan, answer=replace(answer, text=chat.words("unknown_briefly")))
        if not reading.question and remark.says("tells") and "unknown" not in chat.flow.template.wording:
            return replace(plan, answer=replace(answer, text=chat.words("unknown_statement")))
    return plan


def _statement(plan: Plan, reading: Reading) -> Remark:
    """ "Can I get a refund?" only asks."""
    return Remark(plan.said.replace(reading.question or "\0", ""))


def _saying(chat: Chat, plan: Plan, line: str, *, demands: bool) -> Plan:
    answer, is_for_the_team = plan.answer, line in FOR_THE_TEAM
    if is_for_the_team and chat.conversation.status == "escalated":
        return replace(plan, answer=None, missed=False, remark="noted_for_team")
    needs_judgement = is_for_the_team and (demands or chat.memory.pressing)
    kept = None
    if answer and line in _BESIDE_AN_ANSWER:
        # The owner still hears of the gap, and what was suggested is still on offer.
        is_plain = needs_judgement or Remark(plan.said).says("for_the_team")
        kept = replace(at_most_the_likeliest(answer, chat.words) if is_plain else answer, text="")
    return replace(
        plan,
        answer=kept,
        missed=line == "pick_the_closest",  # "I don't know" still counts towards fetching a person.
        remark=line,
        needs_judgement=needs_judgement,
    )


def _is_a_comeback(text: str) -> bool:
    """ "You fixed it and it still leaks" starts a booking, and deserves an apology as well."""
    return (
        "you" in text.casefold()
        and (remark := Remark(text)).says("about_our_work")
        and remark.says("left_wrong")
    )


def _about_the_chat(chat: Chat, remark: Remark, reading: Reading) -> str | None:
    step = chat.asked_step.kind if chat.asked_step else None
    if remark.says("about_the_assistant"):
        return "about_the_assistant"
    if step in ("contact", "address", "text") and remark.says("why_details"):
        return "why_details"
    if step == "contact" and remark.says("no_details"):
        will_ring = chat.conversation.status == "escalated" and chat.flow.state.contact.phone
        return "phone_is_enough" if will_ring else "details_needed"
    if step == "photo" and remark.says("how_to_photo"):
        return "how_to_photo"
    if chat.memory.asked == LINK_EMAIL and remark.says("forgot"):
        return "for_the_team"
    if step in ("service", "choice") and remark.says("no_idea", "indifferent"):
        return "pick_the_closest"
    if step == "choice" and reading.intent == "yes" and not reading.question:
        return "pick_the_closest"
    if remark.says("when_a_reply") and chat.conversation.status == "escalated":
        return "no_time_for_a_reply"
    if remark.says("when_a_reply") and chat.flow.state.requests:
        return "no_time_for_approval"
    return None


def _for_its_purpose(chat: Chat, remark: Remark, purpose: Purpose | None) -> str | None:
    flow, is_booking = chat.flow, chat.flow.running and not chat.flow.state.change
    match purpose:
        case "complaint":
            return "sorry_complaint"
        case "own_matter":
            return "for_the_team"
        case "medical":
            return "no_medical_advice"
        case "praise":
            return "glad"
        case "too_dear":
            return "too_dear"
        case "leaving":
            return "come_back_to_book" if is_booking else None if flow.running else "come_back"
        case "hurry":
            return "nearly_there" if flow.running else "how_can_i_help"
        case "nod" if not flow.running:
            return "anything_else"
    if chat.memory.pressing and not flow.running and remark.has_digits:
        return "for_the_team"  # Such as the number plate, after "is my car ready?".
    if flow.running or flow.template.help_first or chat.conversation.status == "escalated":
        return None
    if remark.says("offered"):
        return "not_listed"
    return "which_fits" if purpose == "need" else None
