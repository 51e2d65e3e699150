"""What to ask once a turn's work is done: the case's question, the booking's, or none."""

from datetime import date

from msgspec.structs import replace

from deskbell.chat.decision import NEED_A_PERSON, PUT_THE_BOOKING_OFF, Decision
from deskbell.chat.memory import CALLBACK, OFFER_AGENT, OFFER_BOOKING, Chat, Memory
from deskbell.chat.resting import outside_a_flow
from deskbell.conversations.messages import Question
from deskbell.flows import wishes
from deskbell.flows.chips import fixed_chip
from deskbell.flows.desk import Desk
from deskbell.flows.questions import ask, ask_about_email
from deskbell.flows.state import FlowState
from deskbell.flows.steps import open_step
from deskbell.helpdesk.casework import Casework
from deskbell.helpdesk.questions import ask_about
from deskbell.infra.text import shortened


def next_question(desk: Desk, chat: Chat, decision: Decision, misses: int, typed: bool) -> Question:
    work, words = decision.work, desk.words
    if decision.pauses:
        desk.remark("take_your_time")
    if decision.remark:
        _remark(desk, decision, decision.remark)
    if decision.offers_agent:
        book = [fixed_chip(words, "book")] * (not desk.flow.template.help_first and not desk.flow.running)
        chips = (fixed_chip(words, "agent", primary=True), *book, fixed_chip(words, "human"))
        return Question(OFFER_AGENT, words(f"offer_agent_{decision.offers_agent}"), chips)
    if work and work.case.outcome:
        return offer_to_carry_on(desk)
    is_booking = desk.flow.running and bool(decision.calls)
    if (
        work
        and not (is_booking and not work.reached)
        and (work.reached or decision.case_move or chat.case_is_asking or not desk.flow.running)
    ):
        return _about_the_case(desk, chat, work, decision)
    if "switch_on" in decision.mode_changes and not desk.flow.running:
        return Question(
            None, words("agent_on"), (fixed_chip(words, "get_help"), fixed_chip(words, "create_ticket"))
        )
    return _about_the_booking(desk, chat.memory, decision, misses, typed)


def _remark(desk: Desk, decision: Decision, line: str) -> None:
    suggests = decision.is_for_the_team and decision.answer and decision.answer.chips
    if not (suggests and line == "for_the_team"):
        desk.remark(line, words=shortened(decision.about, 60))
    desk.offer_person |= line in (*NEED_A_PERSON, "details_needed", "use_the_buttons")
    # Before a summary the offer is only a chip: a yes to it would be taken for a yes to the summary.
    if line in NEED_A_PERSON and not ((step := open_step(desk.flow)) and step.wants_a_yes):
        desk.remark("suggest_or_team" if suggests else "can_pass_on")
    elif suggests:
        desk.remark("suggest_one")


def offer_to_carry_on(desk: Desk) -> Question:
    if not desk.flow.running:
        return Question(None, "")
    return Question(OFFER_BOOKING, desk.words("ask_carry_on"), (fixed_chip(desk.words, "book", "carry_on"),))


def _about_the_case(desk: Desk, chat: Chat, work: Casework, decision: Decision) -> Question:
    question = ask_about(work.case, chat.helpdesk, desk.conversation, desk.words)
    if not question.key:
        return question if desk.replies or desk.remarks else replace(question, text=desk.words("still_on_it"))
    if decision.missed:
        desk.remark("miss_once")
    if decision.pauses:
        return replace(question, text="", card=None)
    return question


def _about_the_booking(desk: Desk, memory: Memory, decision: Decision, misses: int, typed: bool) -> Question:
    state, before = desk.flow.state, memory.flow
    if state.email_meant and state.email_meant != before.email_meant:
        return ask_about_email(desk)
    awaits_the_team = desk.conversation.status == "escalated" and not desk.flow.running and not desk.remarks
    is_new = state.contact != before.contact
    if (memory.asked == CALLBACK and (is_new or desk.refused)) or (
        awaits_the_team and is_new and not desk.replies
    ):
        if not (way := state.contact.email or state.contact.phone):
            return Question(CALLBACK, desk.words("ask_callback_again"), input="email")
        desk.remark("callback_noted", contact=way)
    if not (step := open_step(desk.flow)):
        return outside_a_flow(desk, memory, decision)
    if decision.remark in PUT_THE_BOOKING_OFF:
        return replace(offer_to_carry_on(desk), text="")  # An "OK" to this must not confirm a summary.
    if decision.remark and not decision.calls:
        return ask(desk, step, again=step.kind == "confirm")
    if decision.missed and decision.gist == "yes" and misses == 1 and not step.wants_a_yes:
        return ask(desk, step, again=True)  # An "OK" was understood, and only answers nothing.
    if decision.missed:
        at_the_summary = step.kind == "confirm" and misses == 1
        desk.remark("miss_at_summary" if at_the_summary else "miss_once" if misses == 1 else "miss_twice")
    elif typed and step.kind not in ("slots", "confirm"):
        _acknowledge(desk, before, decision)
    elif step.kind == "slots" and before.services and not state.change and state.services != before.services:
        desk.remark("service_noted", service=desk.flow.service_names)
    return ask(desk, step, again=decision.missed or decision.asks_again)


def _acknowledge(desk: Desk, before: FlowState, decision: Decision) -> None:
    """Says back what was picked up early, so that a misreading shows at once."""
    flow, state = desk.flow, desk.flow.state
    if decision.gist == "greeting":
        desk.remark("hello")
    if state.change:
        return
    if decision.gist == "book" and state == before and not decision.answer:
        desk.remark("times_to_come")
    if flow.services and state.services != before.services and len(desk.business.services) > 1:
        desk.remark("service_guessed" if decision.guessed else "service_noted", service=flow.service_names)
    if flow.seats > 1 and state.people != before.people:
        desk.remark("seats_noted", seats=flow.seats)
    if flow.attendee and state.attendees != before.attendees:
        desk.remark("attendee_noted", name=flow.attendee)
    if state.staff and (state.staff, state.staff_for) != (before.staff, before.staff_for):
        named = dict.fromkeys([*map(flow.named_for, flow.services)] or [state.staff])
        names = [str(each.name) for key in named for each in flow.able if each.key == key]
        desk.remark("staff_noted", staff=desk.words.listed(names))
    day = wishes.one_day(state.wish)
    if day and state.start is None and (day, state.staff) != (wishes.one_day(before.wish), before.staff):
        _note_day(desk, day, is_new=day != wishes.one_day(before.wish))


def _note_day(desk: Desk, day: date, *, is_new: bool) -> None:
    """Nobody should give their details before hearing that the day is a closed one."""
    flow = desk.flow
    said = flow.labels.relative_day(day, desk.now.astimezone(flow.zone).date())
    named = [each for each in desk.business.calendars if each.key and each.key == flow.state.staff]
    if flow.is_closed_on(day):
        line = "day_closed" if is_new else None
    elif named and flow.is_closed_on(day, named):
        line = "day_off"
    else:
        line = "day_noted" if is_new else None
    if line:
        desk.remark(line, day=said, staff=named[0].name if named else "")


def with_ways_out(desk: Desk, chat: Chat, question: Question, decision: Decision, misses: int) -> Question:
    """Adds the answer's own chips and, where the visitor may be stuck, the ways out."""
    outcome, conversation = decision.answer.outcome if decision.answer else None, desk.conversation
    is_free = (
        not desk.flow.running and not conversation.case_id and bool(decision.answer and decision.answer.text)
    )
    is_stuck = outcome in ("unknown", "suggest")
    is_free &= not (is_stuck and bool(decision.answer and decision.answer.about_service))
    can_help = is_free and chat.helpdesk.enabled and outcome not in ("fact", "summary")
    is_adrift = not question.key and not decision.work and (decision.missed or decision.gist == "greeting")
    offers_help = conversation.mode == "agent" and (can_help or (is_adrift and chat.helpdesk.enabled))
    quotes_a_code = bool(
        decision.answer and decision.answer.found and decision.answer.found.tier == "error_code"
    )
    may_need_a_fix = quotes_a_code or (desk.flow.template.help_first and bool(decision.problem))
    ways = {
        "get_help": offers_help,
        "create_ticket": offers_help,
        "agent": can_help and conversation.mode == "ask" and (outcome == "unknown" or may_need_a_fix),
        "human": desk.offer_person
        or misses >= 2
        or (is_stuck and conversation.status != "escalated")
        or bool(decision.work and decision.work.recommends_person),
        "summarize": is_free and outcome == "unknown",
        "cancel": False,
    }
    offered = [
        fixed_chip(desk.words, id_) for id_, wanted in ways.items() if wanted or id_ == decision.recommends
    ]
    answers_own = decision.answer.chips if decision.answer else ()
    chips = {chip.id: chip for chip in (*desk.chips, *answers_own, *offered)}
    own = {chip.id: chip for chip in question.chips if chip.id != "book" or not ways["get_help"]}
    return replace(question, chips=tuple((chips | own if is_free else own | chips | own).values()))
