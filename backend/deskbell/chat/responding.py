"""Carries out a decision inside the turn's transaction, and decides what to ask next."""

from msgspec.structs import replace

from deskbell.chat.answer import Answer
from deskbell.chat.asking import next_question, offer_to_carry_on, with_ways_out
from deskbell.chat.decision import Decision
from deskbell.chat.memory import CALLBACK, MOST_QUESTIONS, Asked, Chat, Memory
from deskbell.conversations.conversation import NewMessage
from deskbell.conversations.messages import Attachments, Question
from deskbell.conversations.modes import mode_after
from deskbell.escalation.policy import EscalateToHuman, Signs, escalation_for
from deskbell.flows.desk import Desk
from deskbell.flows.engine import run_call, run_calls
from deskbell.flows.paying import unpaid, ways_to_settle
from deskbell.flows.questions import ask
from deskbell.flows.steps import open_step
from deskbell.flows.tools.answering import raise_alarm
from deskbell.helpdesk.diagnosis import says_enough
from deskbell.helpdesk.storing import file_draft, store_work
from deskbell.knowledge.unanswered import record_unanswered

LONGEST_PROBLEM = 4000


async def respond(
    desk: Desk, chat: Chat, decision: Decision, *, typed: bool = False
) -> tuple[Memory, Question]:
    memory, work, conversation = chat.memory, decision.work, desk.conversation
    if decision.advice:
        desk.warn(desk.words("safety_title"), decision.advice)
    elif decision.caution:
        desk.warn(desk.words("safety_title"), desk.words(decision.caution))
    for change in decision.mode_changes:
        conversation.mode = mode_after(conversation.mode, change)
    await run_calls(desk, decision.calls)
    if decision.alarm and desk.needs_person != "urgent":
        raise_alarm(desk, decision.alarm)
    if conversation.staffed_by:
        del desk.replies[
            bool(decision.advice) :
        ]  # Staff may have stepped away, so safety advice is still given.
        if decision.may_be_danger:
            desk.reply(desk.words("in_an_emergency"))
        return replace(memory, flow=desk.flow.state), Question(None, "")
    if decision.may_be_danger:
        desk.remark("in_an_emergency")
    if work and work.files:
        await file_draft(desk, work)
    if decision.answer:
        await _give(desk, decision.answer)
    desk.replies += work.replies if work else ()

    waiting_for_staff = conversation.status == "escalated" and not desk.flow.running and not work
    misses = memory.misses + 1 if (decision.missed or desk.refused) and not waiting_for_staff else 0
    if escalation := await _escalate_if_needed(desk, decision, misses):
        misses = 0
    if work:
        await store_work(desk, work, chat.case)
    question = (
        _after_escalating(desk, escalation)
        if escalation
        else next_question(desk, chat, decision, misses, typed)
    )
    if escalation and not question.chips and (booking := unpaid(desk.flow)):
        question = replace(question, chips=ways_to_settle(desk, booking))
    question = with_ways_out(desk, chat, question, decision, misses)
    desk.reply(question.text, question.chips, question.card)
    return _remembered(desk, memory, decision, question, misses), question


async def _escalate_if_needed(desk: Desk, decision: Decision, misses: int) -> EscalateToHuman | None:
    work = decision.work
    found = set(work.signs if work else ())
    if decision.handoff == "judgement":
        found.add("cannot_do")
    if desk.handed_over:
        found.add("past_cap")
    signs = Signs(
        danger=decision.advice is not None,
        asked=decision.handoff == "asked",
        frustrated=decision.handoff == "frustrated",
        required=desk.needs_person,
        misses=misses,
        found=frozenset(found),
        helping=bool(work and work.case.goal == "help"),
    )
    if not (escalation := escalation_for(signs)):
        return None
    if decision.remark == "sorry_complaint" and escalation.reason != "frustrated":
        desk.remark(decision.remark)
    await run_call(desk, replace(escalation, findings=work.case.findings if work else desk.handed_over))
    desk.reply()
    if work and not work.case.outcome:
        work.end("escalated")
    return escalation


def _remembered(desk: Desk, memory: Memory, decision: Decision, question: Question, misses: int) -> Memory:
    answer = decision.answer
    questions = (*memory.questions, answer.asked) if answer and answer.asked else memory.questions
    if (work := decision.work) and work.case.outcome and work.case.said:
        questions += (Asked.of(work.case.said[0], work.replies[-1].text if work.replies else ""),)
    is_answered_for_good = answer and answer.outcome in ("fact", "summary", "web")
    could_be_a_problem = says_enough(decision.problem) and not is_answered_for_good
    problem = decision.problem[:LONGEST_PROBLEM] if could_be_a_problem else memory.problem
    is_past_them = desk.flow.running or decision.is_for_the_team
    return Memory(
        flow=desk.flow.state,
        asked=question.key,
        misses=misses,
        about_service=answer.about_service if answer else None,
        last_services=() if is_past_them else decision.services or memory.last_services,
        last_together=decision.together if decision.services else memory.last_together,
        kept=None if desk.flow.running else decision.kept or memory.kept,
        closed_case=work.case.id if work and work.case.evidence == "said_so" else None,
        pressing=decision.is_for_the_team and not decision.handoff,
        questions=questions[-MOST_QUESTIONS:],
        just_answered=answer is not None,
        problem="" if decision.work else problem,
        wanted=decision.offers_agent,
    )


async def _give(desk: Desk, answer: Answer) -> None:
    if answer.outcome != "summary":
        desk.tx.count("questions", answer.outcome)
    shown = Attachments(sources=answer.sources)
    message = NewMessage(role="assistant", text=answer.text, attachments=shown)
    if answer.text:
        desk.replies.append(replace(message, feedback="open") if answer.sources else message)
    if answer.is_gap and answer.asked:
        await record_unanswered(desk.tx, desk.conversation.id, answer.asked.question)


def _after_escalating(desk: Desk, escalation: EscalateToHuman) -> Question:
    step, contact = open_step(desk.flow), desk.flow.state.contact
    if step and not step.wants_a_yes and desk.needs_person and escalation.reason != "safety":
        return ask(desk, step)
    if not contact.email and not contact.phone:
        return Question(CALLBACK, desk.words("ask_callback"))
    # The step's own question waits: an "ok" to the hand-over must not be taken for a yes to a summary.
    return offer_to_carry_on(desk)
