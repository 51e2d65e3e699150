"""Carries out a decision in the turn's transaction: tool calls, escalation, replies and the new memory."""

from msgspec.structs import replace

from deskbell.chat.decision import ChatAnswer, Decision
from deskbell.chat.next_question import add_fallback_chips, next_question, offer_to_continue
from deskbell.chat.state import CALLBACK, MAX_PAST_QUESTIONS, ChatMemory, ChatState, PastQuestion
from deskbell.conversations.schemas import Attachments, ChatQuestion, NewMessage, next_mode
from deskbell.escalation.policy import decide_escalation
from deskbell.escalation.schemas import EscalateToHuman, EscalationSigns
from deskbell.flows.context import TurnContext
from deskbell.flows.deposits import payment_chips, unpaid_booking
from deskbell.flows.engine import run_call, run_calls
from deskbell.flows.questions import ask_step
from deskbell.flows.steps import open_step
from deskbell.flows.tools.answers import raise_alarm
from deskbell.helpdesk.diagnosis import is_specific
from deskbell.helpdesk.service import file_draft, save_casework
from deskbell.helpdesk.tickets import follow_tickets_by_email
from deskbell.knowledge.queries import record_unanswered

MAX_PROBLEM_LENGTH = 4000


async def respond(
    context: TurnContext, chat: ChatState, decision: Decision, *, typed: bool = False
) -> tuple[ChatMemory, ChatQuestion]:
    memory, work, conversation = chat.memory, decision.work, context.conversation
    if decision.advice:
        context.warn(context.words("safety_title"), decision.advice)
    elif decision.caution:
        context.warn(context.words("safety_title"), context.words(decision.caution))
    for change in decision.mode_changes:
        conversation.mode = next_mode(conversation.mode, change)
    await run_calls(context, decision.calls)
    has_new_email = (conversation.email or "").lower() != (chat.conversation.email or "").lower()
    if has_new_email and not context.flow.running:
        await follow_tickets_by_email(context)
    if decision.urgent_option and context.needs_person != "urgent":
        raise_alarm(context, decision.urgent_option)
    if conversation.staffed_by:
        # Staff may have stepped away, so safety advice is still given.
        context.replies = context.replies[:1] if decision.advice else []
        if decision.may_be_danger:
            context.reply(context.words("in_an_emergency"))
        return replace(memory, flow=context.state), ChatQuestion(None, "")
    if decision.may_be_danger:
        context.remark("in_an_emergency")
    if work and work.should_file_ticket:
        await file_draft(context, work)
    if decision.answer:
        await _add_answer(context, decision.answer)
    if work:
        context.replies += work.replies

    waiting_for_staff = conversation.status == "escalated" and not context.flow.running and not work
    misses = (
        memory.misses + 1 if (decision.not_understood or context.refused) and not waiting_for_staff else 0
    )
    if escalation := await _escalate_if_needed(context, decision, misses):
        misses = 0
    if work:
        await save_casework(context, work, chat.case)
    if escalation:
        question = _question_after_escalation(context, escalation)
        if not question.chips and (booking := unpaid_booking(context.flow)):
            question = replace(question, chips=payment_chips(context, booking))
    else:
        question = next_question(context, chat, decision, misses, typed)
    question = add_fallback_chips(context, chat, question, decision, misses)
    context.reply(question.text, question.chips, question.card)
    return _next_memory(context, memory, decision, question, misses), question


async def _escalate_if_needed(
    context: TurnContext, decision: Decision, misses: int
) -> EscalateToHuman | None:
    work = decision.work
    found = set(work.escalation_reasons if work else ())
    if decision.handoff == "judgement":
        found.add("cannot_do")
    if context.handed_over:
        found.add("past_cap")
    asked = decision.handoff == "asked"
    if asked and work and work.case.pending_escalation:  # They take the person that the case offered.
        found.add(work.case.pending_escalation)
        asked = False
    signs = EscalationSigns(
        danger=decision.advice is not None,
        asked=asked,
        frustrated=decision.handoff == "frustrated",
        template_priority=context.needs_person,
        misses=misses,
        reported_reasons=frozenset(found),
        in_help_case=bool(work and work.case.goal == "help"),
    )
    if not (escalation := decide_escalation(signs)):
        return None
    if decision.remark == "sorry_complaint" and escalation.reason != "frustrated":
        context.remark(decision.remark)
    await run_call(context, replace(escalation, findings=work.case.findings if work else context.handed_over))
    context.reply()
    if work and not work.case.outcome:
        work.end("escalated")
    return escalation


def _next_memory(
    context: TurnContext, memory: ChatMemory, decision: Decision, question: ChatQuestion, misses: int
) -> ChatMemory:
    answer = decision.answer
    questions = (*memory.questions, answer.asked) if answer and answer.asked else memory.questions
    if (work := decision.work) and work.case.outcome and work.case.said:
        questions += (PastQuestion.of(work.case.said[0], work.replies[-1].text if work.replies else ""),)
    is_answered_for_good = answer and answer.outcome in ("fact", "summary", "web")
    could_be_a_problem = is_specific(decision.problem) and not is_answered_for_good
    problem = decision.problem[:MAX_PROBLEM_LENGTH] if could_be_a_problem else memory.problem
    forgets_services = context.flow.running or decision.is_for_the_team
    return ChatMemory(
        flow=context.state,
        asked=question.key,
        misses=misses,
        about_service=answer.about_service if answer else None,
        last_services=() if forgets_services else decision.services or memory.last_services,
        last_together=decision.together if decision.services else memory.last_together,
        kept=None if context.flow.running else decision.early_details or memory.kept,
        closed_case=work.case.id if work and work.case.evidence == "said_so" else None,
        pressing=decision.is_for_the_team and not decision.handoff,
        questions=questions[-MAX_PAST_QUESTIONS:],
        just_answered=answer is not None,
        problem="" if decision.work else problem,
        wanted=decision.offers_agent,
    )


async def _add_answer(context: TurnContext, answer: ChatAnswer) -> None:
    if answer.outcome != "summary":
        context.tx.count("questions", answer.outcome)
    if answer.text:
        attachments = Attachments(sources=answer.sources)
        message = NewMessage(role="assistant", text=answer.text, attachments=attachments)
        context.replies.append(replace(message, feedback="open") if answer.sources else message)
    if answer.is_gap and answer.asked:
        await record_unanswered(context.tx, context.conversation.id, answer.asked.question)


def _question_after_escalation(context: TurnContext, escalation: EscalateToHuman) -> ChatQuestion:
    step = open_step(context.flow)
    contact = context.state.contact
    if step and not step.needs_consent and context.needs_person and escalation.reason != "safety":
        return ask_step(context, step)
    if not contact.email and not contact.phone:
        return ChatQuestion(CALLBACK, context.words("ask_callback"))
    # The step's own question waits: an "ok" to the hand-over must not be taken for a yes to a summary.
    return offer_to_continue(context)
