"""Works out what typed text calls for. It may be slow, so it runs in no transaction and changes nothing."""

import dataclasses
import re

from msgspec.structs import replace

from deskbell.chat.answer import Answer
from deskbell.chat.answering import tell_more
from deskbell.chat.helping import offer_of_help, plan_to_switch_on
from deskbell.chat.memory import CALLBACK, LINK_EMAIL, OFFER_AGENT, Chat
from deskbell.chat.plan import Plan
from deskbell.chat.questioning import (
    any_answer,
    instead_of_booking,
    only_mentions_a_service,
    services_in_question,
)
from deskbell.chat.remarks import with_a_remark
from deskbell.chat.replies import in_its_place, reply_to_the_chat, was_not_understood
from deskbell.chat.routing import plan_for_reply, plan_for_route, route_of, with_the_web
from deskbell.chat.thinking import Thinking
from deskbell.flows import calls
from deskbell.flows.alarms import alarm_in
from deskbell.flows.describing import state_bookings
from deskbell.flows.listening import context_for
from deskbell.flows.phrases import danger_in
from deskbell.flows.proposing import propose_calls
from deskbell.flows.proposing_changes import change_asked_for, changes_seats
from deskbell.flows.steps import open_step
from deskbell.tools.registry import Call
from deskbell.understanding.model_reader import read_again
from deskbell.understanding.reader import read
from deskbell.understanding.reading import Context, Reading
from deskbell.understanding.remarks import Remark
from deskbell.understanding.spotting import is_a_pause
from deskbell.understanding.untranslated import taken_as_typed


async def plan_for_text(thinking: Thinking, text: str) -> Plan:
    """Safety comes first, so that nothing can return before it."""
    chat = thinking.chat
    if not (danger := danger_in(text, chat.flow.template)):
        return await _plan_for_text(thinking, text)
    reading = await read(text, context_for(chat.flow, None, thinking.now), thinking.runtime.embedder)
    contact = calls.UpdateLeadStatus(reading.name, reading.email, reading.phone)
    given = bool(reading.email or reading.phone) and not chat.conversation.staffed_by
    return Plan(said=text, danger=danger, calls=[contact] if given else [], read_by="local")


async def _plan_for_text(thinking: Thinking, text: str) -> Plan:
    chat = thinking.chat
    if chat.case and chat.case_is_asking and (reply := await plan_for_reply(thinking, chat.case, text)):
        return replace(reply, said=text, read_by="model" if reply.read_by == "model" else "local")
    if chat.memory.asked == CALLBACK and _may_answer_the_step(chat, text):
        chat = replace(chat, memory=replace(chat.memory, asked=None))
        thinking = dataclasses.replace(thinking, chat=chat)
    context = context_for(chat.flow, chat.asked_step, thinking.now)
    if chat.memory.asked == LINK_EMAIL:
        context = replace(context, expecting="email")
    if chat.memory.asked == CALLBACK:
        context = replace(context, expecting="email" if chat.flow.state.contact.name else "name")
    reading = await read(text, context, thinking.runtime.embedder)
    if chat.flow.language != "en":
        reading = taken_as_typed(reading, text, context)
    if chat.conversation.staffed_by:
        first_address = reading.email and not chat.conversation.email
        given = calls.UpdateLeadStatus(reading.name, reading.email, email_checked=True)
        return Plan(said=text, calls=[given] if first_address else [], read_by="local")
    if is_a_pause(text) and chat.memory.asked and reading.intent not in ("yes", "thanks"):
        return Plan(said=text, pauses=True, read_by="local")
    if chat.flow.running and not chat.flow.state.change and _puts_it_off(reading, text, context):
        return Plan(said=text, remark="come_back_to_book", read_by="local")
    needs_model = chat.flow.running and not reading.sure and reading.intent != "human"
    if (
        needs_model
        and thinking.model
        and (second := await read_again(thinking.model, text, context, reading))
    ):
        recommends = second.intent if second.intent in ("human", "cancel") else None
        second = replace(second, intent=reading.intent) if recommends else second
        return replace(await _plan(thinking, second, text), read_by="model", recommends=recommends)
    return await _plan(thinking, reading, text)


def _puts_it_off(reading: Reading, text: str, context: Context) -> bool:
    """ "I'll think about it and ring on Monday" chooses no Monday."""
    gives_more = reading.name or reading.email or reading.phone or reading.question
    is_plain = reading.intent == "other" and not gives_more and context.expecting not in ("text", "address")
    return is_plain and Remark(text).says("goes_away")


def _may_answer_the_step(chat: Chat, text: str) -> bool:
    """After a hand-over, "no rush" answers the question before it, and is nobody's name."""
    step = open_step(chat.flow)
    return bool(step and not step.wants_a_yes and not re.search(r"@|\d[\d ()-]{6}", text))


async def _plan(thinking: Thinking, reading: Reading, text: str) -> Plan:
    chat = thinking.chat
    if chat.memory.asked == OFFER_AGENT and reading.intent == "yes" and not reading.question:
        return replace(await plan_to_switch_on(thinking, chat.memory.wanted), said=text, read_by="local")
    reading = in_its_place(chat, reading, text)
    proposed = reply_to_the_chat(chat, reading, text) or propose_calls(
        chat.flow, chat.asked_step, reading, text
    )
    starts = not chat.flow.running and any(isinstance(call, calls.StartBooking) for call in proposed)
    if starts and await only_mentions_a_service(thinking, reading, text):
        proposed, reading = [], replace(reading, intent="other")
    plan = _what_to_do(chat, reading, text, proposed)
    return plan if reading.intent == "human" else await _with_a_reply(thinking, reading, plan)


def _what_to_do(chat: Chat, reading: Reading, text: str, proposed: list[Call]) -> Plan:
    flow = chat.flow
    if chat.case and not reading.own_booking:  # "Cancel" is about the case.
        proposed = [call for call in proposed if not isinstance(call, calls.StartChange)]
    alarm = alarm_in(text.replace(reading.address or "\0", ""), flow.template)
    about_a_booking = change_asked_for(flow, reading) or (reading.asks_when and not flow.running)
    gives_news = reading.when or reading.wrong or reading.email or reading.phone
    return Plan(
        said=text,
        calls=proposed,
        intent=reading.intent,
        alarm=alarm,
        wants_link=bool(about_a_booking) and not flow.bookings,
        changes_visit=bool(reading.services or reading.staff or reading.not_staff or reading.party),
        changes_booking=bool(gives_news) and reading.intent not in ("yes", "no", "thanks"),
        insists=not reading.question and not flow.template.help_first,
        hesitates=reading.hesitates,
        guessed=reading.guessed,
        frustrated=reading.frustrated,
        missed=not proposed and not alarm and was_not_understood(chat, reading),
        read_by="local",
    )


async def _with_a_reply(thinking: Thinking, reading: Reading, plan: Plan) -> Plan:
    """From the chat's own bookings, the helpdesk, the knowledge, or else a stock remark."""
    chat, text = thinking.chat, plan.said
    if reading.asks_when and (chat.flow.bookings or plan.wants_link):
        stated = Answer(outcome="fact", text=state_bookings(chat.flow, chat.words))
        kept = [call for call in plan.calls if not isinstance(call, calls.StartChange)]
        return replace(plan, calls=kept, missed=False, answer=stated if chat.flow.bookings else None)
    if changes_seats(chat.flow, reading):
        return replace(plan, missed=False, changes_booking=True)
    if plan.alarm:
        answer = await any_answer(thinking, reading, plan) if reading.question else None
        return replace(plan, answer=answer if answer and answer.outcome == "answer" else None)
    if answer := await instead_of_booking(thinking, reading, plan):
        return Plan(said=text, answer=answer, read_by="local")
    if not plan.calls and not chat.flow.running and not reading.frustrated:
        if chat.memory.questions and not chat.case and Remark(text).says("wants_more"):
            more = await tell_more(thinking, chat.memory.questions[-1])
            return Plan(said=text, answer=more, remark=None if more else "nothing_more", read_by="local")
        plan = replace(plan, route=await route_of(thinking, text))
    routed = plan.route and await plan_for_route(thinking, plan.route, text)
    # "I need help with parking" is better answered than troubleshot.
    may_answer = not routed or routed.offers_agent == "help"
    answer = await any_answer(thinking, reading, plan) if may_answer else None
    if routed and not (answer and answer.outcome in ("answer", "fact")):
        return replace(routed, said=text, route=plan.route, read_by="local")
    if answer and chat.conversation.mode == "agent":
        answer = await with_the_web(thinking, answer, text)
    if answer:
        services = services_in_question(thinking, reading, answer)
        plan = replace(plan, answer=answer, missed=False, services=services)
    return await offer_of_help(thinking, plan) or await with_a_remark(thinking, plan, reading)
