"""Replies to what is no question for the knowledge, such as a complaint or a message for the team."""

from msgspec.structs import replace

from deskbell.chat.memory import LINK_EMAIL, Chat
from deskbell.chat.plan import Plan
from deskbell.understanding.reading import Reading
from deskbell.understanding.remarks import Remark

NEED_A_PERSON = ("sorry_complaint", "for_the_team", "details_needed", "nothing_more")
"""The lines that offer one. None of them asks, so that a yes in a flow still answers the flow's question."""


def with_a_remark(chat: Chat, plan: Plan, reading: Reading) -> Plan:
    """Mostly for a plan that would say "I don't know" or "I didn't catch that"."""
    outcome = plan.answer.outcome if plan.answer else None
    if reading.intent == "thanks" and not chat.flow.state.change and Remark(plan.said).says("only_farewell"):
        return replace(plan, remark="summary_booking" if chat.flow.running else "goodbye")
    if plan.calls and not chat.flow.running and not plan.answer and _is_a_comeback(plan.said):
        return replace(plan, remark="sorry_complaint")
    if chat.case or not (plan.missed or outcome in ("unknown", "suggest")):
        return plan
    if reading.party and reading.party.one_fewer and chat.flow.bookings and not chat.flow.running:
        return replace(plan, answer=None, missed=False, changes_booking=True)
    remark = Remark(plan.said)
    if not plan.calls and (line := _line(chat, remark, reading, has_suggestions=outcome == "suggest")):
        # "I don't know" still counts towards fetching a person.
        return replace(plan, answer=None, missed=line == "pick_the_closest", remark=line)
    if plan.answer and outcome == "unknown":
        if chat.conversation.status == "escalated":
            return replace(plan, answer=replace(plan.answer, text=chat.words("unknown_escalated")))
        if not reading.question and remark.says("tells") and "unknown" not in chat.flow.template.wording:
            return replace(plan, answer=replace(plan.answer, text=chat.words("unknown_statement")))
    return plan


def _is_a_comeback(text: str) -> bool:
    """ "You fixed it and it still leaks" starts a booking, and deserves an apology as well."""
    return (
        "you" in text.casefold()
        and (remark := Remark(text)).says("about_our_work")
        and remark.says("left_wrong")
    )


def _line(chat: Chat, remark: Remark, reading: Reading, *, has_suggestions: bool) -> str | None:
    step = chat.asked_step.kind if chat.asked_step else None
    escalated = chat.conversation.status == "escalated"
    if remark.says("about_the_assistant"):
        return "about_the_assistant"
    if step in ("contact", "address") and remark.says("why_details"):
        return "why_details"
    if step == "contact" and remark.says("no_details"):
        return "details_needed"
    if step == "photo" and remark.says("how_to_photo"):
        return "how_to_photo"
    if chat.memory.asked == LINK_EMAIL and remark.says("forgot"):
        return "for_the_team"
    if step in ("service", "choice") and remark.says("no_idea", "indifferent"):
        return "pick_the_closest"
    if step == "choice" and reading.intent == "yes" and not reading.question:
        return "pick_the_closest"
    if escalated and remark.says("when_a_reply"):
        return "no_time_for_a_reply"
    if remark.says("for_the_team"):
        return "noted_for_team" if escalated else "for_the_team"
    if not has_suggestions and remark.says("complains"):
        return "noted_for_team" if escalated else "sorry_complaint"
    return None
