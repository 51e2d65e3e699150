"""Replies to what is neither a request nor a question for the knowledge, such as a complaint or thanks."""

from msgspec.structs import replace

from deskbell.chat.decision import FOR_THE_TEAM, FOUND_OR_NEAR, Decision, Lookup
from deskbell.chat.memory import LINK_EMAIL, Chat
from deskbell.understanding import commands as c
from deskbell.understanding.commands import Commands

_FOR_A_MATTER = {"complaint": "sorry_complaint", "team": "for_the_team", "advice": "no_medical_advice"}


def with_remark(chat: Chat, said: Commands, decision: Decision) -> Decision:
    if decision.remark or decision.handoff in ("asked", "frustrated"):
        return decision
    if unknown := said.find(c.Unknown):
        return replace(decision, remark=f"no_such_{unknown.what}", about=unknown.words, missed=False)
    if chat.memory.pressing and _is_a_bare_guess_at_booking(said) and not decision.alarm:
        decision = Decision(missed=True)
    if decision.calls or decision.case_move or decision.alarm:
        return _beside_a_request(chat, said, decision)
    if said.has(c.Unread) and not said.has(c.SetContact) and chat.conversation.status != "escalated":
        return replace(decision, remark="use_the_buttons", lookup=Lookup(said.as_question, FOUND_OR_NEAR))
    if said.find(c.Chat, kind="wait") and chat.memory.asked:
        return Decision(pauses=True)
    if line := _about_the_chat(chat, said):
        return Decision(remark=line, recommends=decision.recommends)
    matter = next(
        (line for reason, line in _FOR_A_MATTER.items() if said.find(c.Handoff, reason=reason)), None
    )
    if chat.memory.pressing and decision.missed and not (matter or said.has(c.Ask, c.Deny, c.Chat)):
        matter = _FOR_A_MATTER["team"]  # More about it, such as a number plate.
    return _about_a_matter(chat, said, decision, matter) if matter and not chat.case else decision


def _is_a_bare_guess_at_booking(said: Commands) -> bool:
    start = said.find(c.Start, flow="booking")
    return bool(start and not start.sure and not said.has(c.SetService, c.SetWhen))


def _beside_a_request(chat: Chat, said: Commands, decision: Decision) -> Decision:
    if said.find(c.Handoff, reason="complaint") and not chat.flow.running and not decision.case_move:
        return replace(decision, remark="sorry_complaint")
    party = said.find(c.SetParty)
    is_counted = party and (party.party.size or len(party.party.names) > 1)
    if said.find(c.Chat, kind="several") and decision.calls and not is_counted:
        return replace(decision, remark="one_visit_at_a_time")
    return decision


def _about_a_matter(chat: Chat, said: Commands, decision: Decision, line: str) -> Decision:
    """The knowledge may still have something on it."""
    if line in FOR_THE_TEAM and chat.conversation.status == "escalated":
        return Decision(remark="noted_for_team")
    lookup = Lookup(said.find(c.Ask) or said.as_question, FOUND_OR_NEAR)
    # Whoever presses the matter after being offered a person gets one.
    handoff = "judgement" if line in FOR_THE_TEAM and chat.memory.pressing else decision.handoff
    problem = said.text if line == "sorry_complaint" else ""
    return Decision(remark=line, lookup=lookup, handoff=handoff, problem=problem)


def _about_the_chat(chat: Chat, said: Commands) -> str | None:
    flow, kinds = chat.flow, {each.kind for each in said.all(c.Chat)}
    step, escalated = (
        chat.asked_step.kind if chat.asked_step else None,
        chat.conversation.status == "escalated",
    )
    is_alone = not said.has(c.Ask, c.Affirm, c.Handoff)
    lines = {
        "about_the_assistant": "bot" in kinds,
        "why_contact": "why_details" in kinds and chat.case_is_asking,
        "why_details": "why_details" in kinds and flow.running,
        "phone_is_enough": "no_details" in kinds
        and step == "contact"
        and escalated
        and flow.state.contact.phone,
        "details_needed": "no_details" in kinds and step == "contact",
        "how_to_photo": "how_photo" in kinds and step == "photo",
        "for_the_team": chat.memory.asked == LINK_EMAIL and (said.has(c.Skip) or "no_details" in kinds),
        "no_time_for_a_reply": "when_reply" in kinds and escalated,
        "no_time_for_approval": "when_reply" in kinds and flow.state.requests,
        "too_dear": "too_dear" in kinds and is_alone,
        "glad": "praise" in kinds and is_alone,
        "nearly_there": "hurry" in kinds and is_alone and flow.running,
        "summary_booking": "bye" in kinds and is_alone and flow.running and not flow.state.change,
        "goodbye": "bye" in kinds and is_alone and not flow.running and not said.has(c.SetWhen),
    }
    return next((line for line, applies in lines.items() if applies), None)
