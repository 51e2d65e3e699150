"""Chooses the question and the chips that end a turn."""

from datetime import date

from msgspec.structs import replace

from deskbell.chat.decision import HANDOFF_REMARKS, POSTPONE_REMARKS, Decision
from deskbell.chat.state import (
    CALLBACK,
    LINK_EMAIL,
    LINK_OR_PERSON,
    OFFER_AGENT,
    OFFER_BOOKING,
    OFFER_NEXT,
    OFFER_PERSON,
    ChatMemory,
    ChatState,
)
from deskbell.conversations.schemas import ChatQuestion, Chip
from deskbell.flows import wishes
from deskbell.flows.calls import SendLinks
from deskbell.flows.chips import next_attendee_chip
from deskbell.flows.context import TurnContext
from deskbell.flows.deposits import ask_to_pay, payment_chips, unpaid_booking
from deskbell.flows.descriptions import describe_bookings
from deskbell.flows.questions import ask_about_email, ask_step
from deskbell.flows.state import FlowState
from deskbell.flows.steps import open_step
from deskbell.helpdesk.casework import Casework
from deskbell.helpdesk.questions import build_case_question
from deskbell.infra.text import truncate
from deskbell.mail.service import can_send_email


def next_question(
    context: TurnContext, chat: ChatState, decision: Decision, misses: int, typed: bool
) -> ChatQuestion:
    work, words = decision.work, context.words
    if decision.pauses:
        context.remark("take_your_time")
    if decision.remark:
        _add_remark(context, decision, decision.remark)
    if decision.offers_agent:
        book = [] if context.flow.template.help_first or context.flow.running else [words.chip("book")]
        chips = (words.chip("agent", primary=True), *book, words.chip("human"))
        return ChatQuestion(OFFER_AGENT, words(f"offer_agent_{decision.offers_agent}"), chips)
    if work and work.case.outcome:
        return _ask_email_for_news(context, work) or offer_to_continue(context)
    is_booking = context.flow.running and bool(decision.calls)
    is_about_case = decision.case_action or chat.case_is_asking or not context.flow.running
    if work and (work.reached or (is_about_case and not is_booking)):
        return _case_question(context, chat, work, decision)
    if "switch_on" in decision.mode_changes and not context.flow.running:
        return ChatQuestion(None, words("agent_on"), (words.chip("get_help"), words.chip("create_ticket")))
    return _booking_question(context, chat.memory, decision, misses, typed)


def _add_remark(context: TurnContext, decision: Decision, line: str) -> None:
    suggests = decision.is_for_the_team and decision.answer and decision.answer.chips
    if not (suggests and line == "for_the_team"):
        context.remark(line, words=truncate(decision.about, 60))
    context.offer_person |= line in (*HANDOFF_REMARKS, "details_needed", "use_the_buttons")
    # Before a summary the offer is only a chip: a yes to it would be taken for a yes to the summary.
    if line in HANDOFF_REMARKS and not ((step := open_step(context.flow)) and step.needs_consent):
        context.remark("suggest_or_team" if suggests else "can_pass_on")
    elif suggests:
        context.remark("suggest_one")


def offer_to_continue(context: TurnContext) -> ChatQuestion:
    if not context.flow.running:
        return ChatQuestion(None, "")
    return ChatQuestion(
        OFFER_BOOKING, context.words("ask_carry_on"), (context.words.chip("book", "carry_on"),)
    )


def _ask_email_for_news(context: TurnContext, work: Casework) -> ChatQuestion | None:
    """Joining a public ticket takes no contact details, so they are asked for afterwards."""
    is_unreachable = work.case.outcome == "linked" and not context.conversation.email
    if is_unreachable and can_send_email(context.settings) and not context.flow.running:
        return ChatQuestion(CALLBACK, context.words("ask_email_for_news"))
    return None


def _case_question(context: TurnContext, chat: ChatState, work: Casework, decision: Decision) -> ChatQuestion:
    question = build_case_question(work.case, chat.helpdesk, context.conversation, context.words)
    if not question.key:
        has_replied = context.replies or context.remarks
        return question if has_replied else replace(question, text=context.words("still_on_it"))
    if decision.not_understood:
        context.remark("miss_once")
    if decision.pauses:
        return replace(question, text="", card=None)
    return question


def _booking_question(
    context: TurnContext, memory: ChatMemory, decision: Decision, misses: int, typed: bool
) -> ChatQuestion:
    state, before = context.state, memory.flow
    if state.email_meant and state.email_meant != before.email_meant:
        return ask_about_email(context)
    is_new = state.contact != before.contact
    is_idle = not (context.flow.running or context.remarks or context.replies)
    is_for_the_team = is_new and is_idle and context.conversation.status == "escalated"
    if is_for_the_team or (memory.asked == CALLBACK and (is_new or context.refused)):
        if not (way := state.contact.email or state.contact.phone):
            return ChatQuestion(CALLBACK, context.words("ask_callback_again"), input="email")
        context.remark("callback_noted", contact=way)
    if not (step := open_step(context.flow)):
        return _idle_question(context, memory, decision)
    if decision.remark in POSTPONE_REMARKS:
        return replace(offer_to_continue(context), text="")  # An "OK" to this must not confirm a summary.
    if decision.remark and not decision.calls:
        return ask_step(context, step, again=step.kind == "confirm")
    if decision.not_understood and decision.gist == "yes" and misses == 1 and not step.needs_consent:
        return ask_step(context, step, again=True)  # An "OK" was understood, and only answers nothing.
    if decision.not_understood:
        at_the_summary = step.kind == "confirm" and misses == 1
        context.remark("miss_at_summary" if at_the_summary else "miss_once" if misses == 1 else "miss_twice")
    elif typed and step.kind not in ("slots", "confirm"):
        _acknowledge_details(context, before, decision)
    elif step.kind == "slots" and before.services and not state.change and state.services != before.services:
        context.remark("service_noted", service=context.flow.service_names)
    return ask_step(context, step, again=decision.not_understood or decision.asks_again)


def _acknowledge_details(context: TurnContext, before: FlowState, decision: Decision) -> None:
    """Says back what was picked up early, so that a misreading shows at once."""
    flow, state = context.flow, context.state
    if decision.gist == "greeting":
        context.remark("hello")
    if state.change:
        return
    if decision.gist == "book" and state == before and not decision.answer:
        context.remark("times_to_come")
    if flow.services and state.services != before.services and len(context.business.services) > 1:
        context.remark("service_guessed" if decision.guessed else "service_noted", service=flow.service_names)
    if flow.seats > 1 and state.people != before.people:
        context.remark("seats_noted", seats=flow.seats)
    if flow.attendee and state.attendees != before.attendees:
        context.remark("attendee_noted", name=flow.attendee)
    if state.staff and (state.staff, state.staff_for) != (before.staff, before.staff_for):
        named = dict.fromkeys([*map(flow.requested_staff, flow.services)] or [state.staff])
        names = [str(each.name) for key in named for each in flow.eligible_calendars if each.key == key]
        context.remark("staff_noted", staff=context.words.format_list(names))
    day = wishes.single_day(state.wish)
    if day and state.start is None and (day, state.staff) != (wishes.single_day(before.wish), before.staff):
        _acknowledge_day(context, day, is_new=day != wishes.single_day(before.wish))


def _acknowledge_day(context: TurnContext, day: date, *, is_new: bool) -> None:
    """Repeats the day, so that nobody gives their details before hearing that it is a closed one."""
    flow = context.flow
    label = flow.labels.relative_day(day, context.now.astimezone(flow.zone).date())
    named = [each for each in context.business.calendars if each.key and each.key == flow.state.staff]
    if flow.is_closed_on(day):
        line = "day_closed" if is_new else None
    elif named and flow.is_closed_on(day, named):
        line = "day_off"
    else:
        line = "day_noted" if is_new else None
    if line:
        context.remark(line, day=label, staff=named[0].name if named else "")


def add_fallback_chips(
    context: TurnContext, chat: ChatState, question: ChatQuestion, decision: Decision, misses: int
) -> ChatQuestion:
    """Adds the answer's own chips and, where the visitor may be stuck, chips for help or a person."""
    answer, work, conversation = decision.answer, decision.work, context.conversation
    outcome = answer.outcome if answer else None
    is_stuck = outcome in ("unknown", "suggest")
    is_answered = bool(answer and answer.text and not (is_stuck and answer.about_service))
    is_free = is_answered and not context.flow.running and not conversation.case_id
    can_help = is_free and chat.helpdesk.enabled and outcome not in ("fact", "summary")
    is_adrift = not question.key and not work and (decision.not_understood or decision.gist == "greeting")
    offers_help = conversation.mode == "agent" and (can_help or (is_adrift and chat.helpdesk.enabled))
    quotes_a_code = answer and answer.found and answer.found.tier == "error_code"
    may_need_a_fix = quotes_a_code or (context.flow.template.help_first and decision.problem)
    needs_person = (is_stuck and conversation.status != "escalated") or (work and work.recommends_person)
    wanted = {
        "get_help": offers_help,
        "create_ticket": offers_help,
        "agent": can_help and conversation.mode == "ask" and (outcome == "unknown" or may_need_a_fix),
        "human": context.offer_person or misses >= 2 or needs_person,
        "summarize": is_free and outcome == "unknown",
        "cancel": False,
    }
    fallbacks = [context.words.chip(id_) for id_ in wanted if wanted[id_] or id_ == decision.recommends]
    chips = {chip.id: chip for chip in (*context.chips, *(answer.chips if answer else ()), *fallbacks)}
    own = {chip.id: chip for chip in question.chips if chip.id != "book" or not offers_help}
    return replace(question, chips=tuple((chips | own if is_free else own | chips | own).values()))


def _idle_question(context: TurnContext, memory: ChatMemory, decision: Decision) -> ChatQuestion:
    words, flow, answer = context.words, context.flow, decision.answer
    usual = default_chips(context)
    if booking := unpaid_booking(flow):
        return ask_to_pay(context, booking, again=memory.flow.paying == booking.id)
    if question := _unavailable_change_question(context, decision):
        return question
    if flow.state.finished and not memory.flow.finished and not flow.state.change and flow.next_attendees:
        name = flow.next_attendees[0]
        return ChatQuestion(OFFER_NEXT, words("ask_next_named" if name else "ask_next", name=name), usual)
    if answer and answer.about_service and not flow.bookings:
        name = context.business.services[answer.about_service].name
        chip = Chip(f"service:{answer.about_service}", words("chip_book_service", service=name), primary=True)
        return ChatQuestion(OFFER_BOOKING, "", (chip,))
    if decision.remark in HANDOFF_REMARKS:
        rest = usual if flow.bookings or not decision.is_for_the_team else ()
        return ChatQuestion(OFFER_PERSON, "", (words.chip("human", primary=True), *rest))
    if answer:
        key = OFFER_PERSON if answer.outcome == "unknown" else None
        return ChatQuestion(key, "", () if answer.outcome == "suggest" else usual)
    if context.remarks or context.replies:
        return ChatQuestion(None, "", usual)
    is_escalated = context.conversation.status == "escalated"
    if is_escalated and decision.gist == "other":
        return ChatQuestion(None, words("noted_for_team"))
    if is_escalated and decision.gist in ("greeting", "yes") and not flow.bookings:
        return ChatQuestion(None, words("summary_escalated"))
    if decision.not_understood:
        return ChatQuestion(None, words("miss_outside_flow"), (*usual, words.chip("human")))
    if decision.gist == "yes" and flow.bookings:
        return ChatQuestion(None, describe_bookings(flow), usual)
    if decision.gist == "yes" or flow.state.contact != memory.flow.contact:
        line = "anything_else" if decision.gist == "yes" else "how_can_i_help"
        return ChatQuestion(None, words(line), (*usual, words.chip("human")))
    opening = {"greeting": "hello", "thanks": "youre_welcome", "no": "okay"}.get(decision.gist)
    if opening:
        context.remark(opening)
    return ChatQuestion(None, "" if decision.gist in ("thanks", "no") else words("how_can_i_help"), usual)


def default_chips(context: TurnContext) -> tuple[Chip, ...]:
    flow, words = context.flow, context.words
    if not flow.bookings:
        return (words.chip("book"),)
    if booking := unpaid_booking(flow):
        return payment_chips(context, booking)
    for_others = flow.state.finished and not flow.state.change and (flow.attendee or flow.next_attendees)
    return (
        *([next_attendee_chip(flow)] if for_others else []),
        words.chip("book", "book_another"),
        words.chip("move:booking"),
        words.chip("cancel:booking"),
        words.chip("amend:booking"),
    )


def _unavailable_change_question(context: TurnContext, decision: Decision) -> ChatQuestion | None:
    """The question to ask about a change to a booking that the chat cannot make itself."""
    words = context.words
    person = context.words.chip("human", primary=True)
    if context.needs_person_to_change:
        return ChatQuestion(OFFER_PERSON, words("change_needs_person"), (person,))
    sent = any(isinstance(call, SendLinks) for call in decision.calls)
    wants_link = decision.wants_link and not (decision.answer and context.flow.template.help_first)
    lacks_email = context.refused if sent else wants_link
    if lacks_email and can_send_email(context.settings):
        return ChatQuestion(LINK_EMAIL, words("ask_link_email"), (words.chip("human"),), input="email")
    if lacks_email:
        return ChatQuestion(LINK_OR_PERSON, words("change_needs_person"), (person,))
    if decision.needs_person_to_change and not decision.answer:
        context.remarks.append(describe_bookings(context.flow))
        return ChatQuestion(OFFER_PERSON, words("correction_needs_person"), (*default_chips(context), person))
    return None
