"""What to ask, if anything, when no flow is running."""

from deskbell.chat.decision import NEED_A_PERSON, Decision
from deskbell.chat.memory import LINK_EMAIL, LINK_OR_PERSON, OFFER_BOOKING, OFFER_NEXT, OFFER_PERSON, Memory
from deskbell.conversations.messages import Chip, Question
from deskbell.flows.calls import SendLinks
from deskbell.flows.chips import fixed_chip, next_chip
from deskbell.flows.describing import state_bookings
from deskbell.flows.desk import Desk
from deskbell.flows.paying import ask_to_pay, unpaid, ways_to_settle
from deskbell.mail.outbox import can_send


def outside_a_flow(desk: Desk, memory: Memory, decision: Decision) -> Question:
    words, flow, answer, usual = desk.words, desk.flow, decision.answer, usual_chips(desk)
    if booking := unpaid(flow):
        return ask_to_pay(desk, booking, again=memory.flow.paying == booking.id)
    if question := _about_a_change(desk, memory, decision):
        return question
    if flow.state.finished and not memory.flow.finished and not flow.state.change and flow.next_attendees:
        name = flow.next_attendees[0]
        return Question(OFFER_NEXT, words("ask_next_named" if name else "ask_next", name=name), usual)
    if answer and answer.about_service and not flow.bookings:
        name = desk.business.services[answer.about_service].name
        chip = Chip(f"service:{answer.about_service}", words("chip_book_service", service=name), primary=True)
        return Question(OFFER_BOOKING, "", (chip,))
    if decision.remark in NEED_A_PERSON:
        rest = usual if flow.bookings or not decision.is_for_the_team else ()
        return Question(OFFER_PERSON, "", (fixed_chip(words, "human", primary=True), *rest))
    if answer:
        return Question(
            OFFER_PERSON if answer.outcome == "unknown" else None,
            "",
            () if answer.outcome == "suggest" else usual,
        )
    if desk.remarks or desk.replies:
        return Question(None, "", usual)
    if desk.conversation.status == "escalated" and decision.gist == "other":
        return Question(None, words("noted_for_team"))
    if desk.conversation.status == "escalated" and decision.gist in ("greeting", "yes") and not flow.bookings:
        return Question(None, words("summary_escalated"))
    if decision.missed:
        return Question(None, words("miss_outside_flow"), (*usual, fixed_chip(words, "human")))
    if decision.gist == "yes" and flow.bookings:
        return Question(None, state_bookings(flow, words), usual)
    if decision.gist == "yes" or flow.state.contact != memory.flow.contact:
        line = "anything_else" if decision.gist == "yes" else "how_can_i_help"
        return Question(None, words(line), (*usual, fixed_chip(words, "human")))
    opening = {"greeting": "hello", "thanks": "youre_welcome", "no": "okay"}.get(decision.gist)
    if opening:
        desk.remark(opening)
    return Question(None, "" if decision.gist in ("thanks", "no") else words("how_can_i_help"), usual)


def usual_chips(desk: Desk) -> tuple[Chip, ...]:
    flow, words = desk.flow, desk.words
    if not flow.bookings:
        return (fixed_chip(words, "book"),)
    if booking := unpaid(flow):
        return ways_to_settle(desk, booking)
    for_others = flow.state.finished and not flow.state.change and (flow.attendee or flow.next_attendees)
    return (
        *[next_chip(flow, words)] * bool(for_others),
        fixed_chip(words, "book", "book_another"),
        fixed_chip(words, "move:booking"),
        fixed_chip(words, "cancel:booking"),
        fixed_chip(words, "amend:booking"),
    )


def _about_a_change(desk: Desk, memory: Memory, decision: Decision) -> Question | None:
    """For one that the chat cannot make itself."""
    words, person = desk.words, fixed_chip(desk.words, "human", primary=True)
    if desk.needs_person_to_change:
        return Question(OFFER_PERSON, words("change_needs_person"), (person,))
    sent = any(isinstance(call, SendLinks) for call in decision.calls)
    lacks_email = (
        desk.refused
        if sent
        else decision.wants_link and not (decision.answer and desk.flow.template.help_first)
    )
    if lacks_email and can_send(desk.settings):
        return Question(LINK_EMAIL, words("ask_link_email"), (fixed_chip(words, "human"),), input="email")
    if lacks_email:
        return Question(LINK_OR_PERSON, words("change_needs_person"), (person,))
    if decision.needs_person_to_change and not decision.answer:
        desk.remarks.append(state_bookings(desk.flow, words))
        return Question(OFFER_PERSON, words("correction_needs_person"), (*usual_chips(desk), person))
    return None
