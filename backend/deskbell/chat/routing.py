"""Plans for typed messages that are neither a booking nor a request for a person."""

import re
from contextlib import suppress

from msgspec.structs import replace

from deskbell.chat.answer import Answer
from deskbell.chat.answering import answer_question
from deskbell.chat.follow_ups import followed
from deskbell.chat.helping import GOALS, agent_for, plan_to_cancel, plan_to_pursue, question_of, work_on
from deskbell.chat.plan import Plan
from deskbell.chat.summarizing import summarize
from deskbell.chat.thinking import Thinking
from deskbell.flows.alarms import alarm_in
from deskbell.flows.calls import UpdateLeadStatus
from deskbell.flows.listening import context_for
from deskbell.helpdesk import engine
from deskbell.helpdesk.case import Case
from deskbell.helpdesk.casework import Casework
from deskbell.helpdesk.classifier import classify
from deskbell.helpdesk.diagnosis import says_enough
from deskbell.helpdesk.listening import chip_meant, listening_for, verdict_on
from deskbell.helpdesk.routing import Route, route_text, wish_in
from deskbell.helpdesk.tools import WebSearch
from deskbell.infra.errors import Refusal
from deskbell.tools.registry import Call
from deskbell.understanding.model_reader import read_again
from deskbell.understanding.reader import read
from deskbell.understanding.reading import Reading
from deskbell.understanding.remarks import Remark
from deskbell.understanding.spotting import is_a_pause

WORDS_OF_AN_ASIDE, WORDS_OF_A_REQUEST = 10, 25

_TROUBLE = re.compile(
    r"n['’]t\b|\b(?:(?:ca|wo|do|does|did|is)nt|not|cannot|unable|fail\w*|error|tried|trying|but|broken"
    r"|crash\w*|(?<=\w )when)\b",
    re.IGNORECASE,
)
_BOOKING = re.compile(r"\b(?:book|appointment|schedule|arrange|set up)\b", re.IGNORECASE)
_PLAINLY_BOOKING = re.compile(r"\b(?:book|appointment)\b", re.IGNORECASE)
_A_CODE = re.compile(r"[^\W\d]-?\d|\d{3}")
_FILE_IT = re.compile(
    r"(?:(?:yes|ok|okay|please|just|go ahead|and|looks good)\W+){0,4}(?:file|send|submit)"
    r"(?: (?:it|that|this|the ticket))?(?:\W+(?:please|now|thanks))?\W*",
    re.IGNORECASE,
)
_MY_ADDRESS = re.compile(r"(?:\w+\W+)?my (?:e-?mail|phone|number)(?: \w+)? is\b", re.IGNORECASE)
_ABOUT_THE_BUSINESS = re.compile(r"\b(?:you|your|u|my|our)\b", re.IGNORECASE)


async def route_of(thinking: Thinking, text: str) -> Route | None:
    """In Ask mode only the set phrases count, and no model works out intent."""
    if thinking.chat.conversation.mode != "ask":
        return route_text(text, pending=False) or await classify(
            text, thinking.runtime.embedder, thinking.model
        )
    wish = wish_in(text)
    return (
        Route(wish, "phrase")
        if wish == "summarize" or (wish in GOALS and thinking.chat.helpdesk.enabled)
        else None
    )


async def plan_for_route(thinking: Thinking, route: Route, text: str) -> Plan | None:
    """None for a question."""
    chat = thinking.chat
    if route.intent == "summarize":
        return Plan(answer=summarize(chat))
    if chat.case and chat.case.stage == "approval" and verdict_on(chat.case, text) == "solved":
        (work := work_on(thinking, chat.case)).resolve("said_so")
        return Plan(work=work)
    if route.intent == "cancel":
        return plan_to_cancel(thinking, chat.case) if chat.case else Plan(intent="no")
    return await plan_to_pursue(thinking, GOALS[route.intent], text) if route.intent in GOALS else None


async def with_the_web(thinking: Thinking, answer: Answer, question: str) -> Answer:
    """In Agent mode the web is tried for what the knowledge lacks, unless only the business could know."""
    agent = agent_for(thinking, None)
    if answer.outcome == "unknown" and agent.search_web and not _ABOUT_THE_BUSINESS.search(question):
        with suppress(Refusal):
            if (found := await agent.use(WebSearch(question))).sources:
                marked = thinking.chat.words("web_answer", answer=found.text)
                return replace(answer, outcome="web", text=marked, sources=found.sources)
    return answer


async def plan_for_reply(thinking: Thinking, case: Case, text: str) -> Plan | None:
    """To the question that a case has asked. None for a plain request to book."""
    chat, route, chips = thinking.chat, route_text(text, pending=True), question_of(thinking, case).chips
    if route and route.intent == "cancel" and verdict_on(case, text) != "solved":
        return replace(plan_to_cancel(thinking, case), route=route)
    context = listening_for(case, chips, context_for(chat.flow, None, thinking.now))
    reading, work = await read(text, context, thinking.runtime.embedder), work_on(thinking, case)
    chip = chip_meant(case, chips, reading, text)
    plan = Plan(
        route=route,
        work=work,
        calls=_contact(case, reading, text),
        alarm=alarm_in(text, chat.flow.template),
    )
    if plan.alarm or reading.intent == "human" or (reading.frustrated and not chip and case.goal == "help"):
        return replace(plan, intent=reading.intent, frustrated=reading.frustrated)
    if case.stage != "review" and await _wants_to_book(thinking, text):
        return None
    if not chip and context.options and thinking.model:
        second = await read_again(thinking.model, text, context, reading)
        chip, plan = second.option if second else None, replace(plan, read_by="model")
    if not chip:
        return await _in_own_words(thinking, plan, work, reading, text)
    if chip == "case:failed" and case.stage == "fix" and _A_CODE.search(text):
        work.case.said.append(text)  # "Now I get E-12" is a lead.
    await engine.take_chip(work, chip)
    return plan


async def _in_own_words(thinking: Thinking, plan: Plan, work: Casework, reading: Reading, text: str) -> Plan:
    """For a reply that is none of the chips."""
    case, verdict = work.case, verdict_on(work.case, text)
    if case.stage == "review" and plan.calls:
        work.reach("review")
    elif case.stage == "review" and (reading.intent in ("yes", "no", "thanks") or _FILE_IT.fullmatch(text)):
        pass
    elif wish_in(text) == "create_ticket" and case.goal == "help":
        await engine.pursue(work, "ticket")
    elif is_a_pause(text) or (verdict == "trying" and not reading.question):
        return replace(plan, pauses=case.stage != "review")
    elif case.stage == "contact" and Remark(text).says("why_details"):
        return replace(plan, remark="why_contact")
    elif not plan.calls and (answer := await _aside(thinking, case, reading, text)):
        return replace(plan, answer=answer)
    elif not await engine.take_text(work, text):
        case.asked_outright = case.stage in ("fix", "instruct", "verify")
        return replace(plan, missed=verdict != "done" and reading.intent != "thanks")
    return plan


async def _aside(thinking: Thinking, case: Case, reading: Reading, text: str) -> Answer | None:
    """The answer to a question of the visitor's own, unless it may be their way of telling the problem."""
    if not engine.takes_any_words(case):
        asks = reading.question or ("?" in text and followed(thinking.chat.memory, text))
        return await answer_question(thinking, reading, text) if asks else None
    if not reading.question or len(text.split()) > WORDS_OF_AN_ASIDE or _TROUBLE.search(text):
        return None
    is_diagnosing = case.goal == "help" or case.stage == "problem"
    answer = await answer_question(thinking, reading, text)
    is_only_asking = case.stage in ("contact", "review") or not says_enough(text)
    is_known = answer.outcome == "fact" or (answer.outcome == "answer" and not is_diagnosing)
    return answer if is_known or is_only_asking else None


async def _wants_to_book(thinking: Thinking, text: str) -> bool:
    """Whereas "I can't book a room" describes a problem. As a reply, it would be read as mere words."""
    if len(text.split()) > WORDS_OF_A_REQUEST or _TROUBLE.search(text) or not _BOOKING.search(text):
        return False
    context = context_for(thinking.chat.flow, None, thinking.now)
    reading = await read(text, context, thinking.runtime.embedder)
    return reading.intent == "book" and bool(reading.services or _PLAINLY_BOOKING.search(text))


def _contact(case: Case, reading: Reading, text: str) -> list[Call]:
    """An address inside the story of a problem may be anyone's."""
    corrects = case.stage == "review" and _MY_ADDRESS.match(text) and len(text.split()) <= WORDS_OF_AN_ASIDE
    corrects = corrects or (case.stage == "review" and text.strip(" .").lower() == reading.email)
    given = (case.stage == "contact" or corrects) and (reading.email or reading.phone)
    given = given or (case.stage == "contact" and reading.name)
    return [UpdateLeadStatus(reading.name, reading.email, reading.phone, email_checked=True)] if given else []
