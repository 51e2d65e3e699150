"""The question and chips that a case shows at each stage. It accepts no other chips."""

import re

from deskbell.conversations.schemas import Card, CardRow, ChatQuestion, Chip, Conversation
from deskbell.conversations.wording import Wording
from deskbell.helpdesk.runbook import Runbook, RunbookStep, fill_placeholders
from deskbell.helpdesk.schemas import Case
from deskbell.helpdesk.settings import Helpdesk
from deskbell.infra.text import truncate
from deskbell.knowledge.causes import VisibleCause
from deskbell.knowledge.ranking.passages import split_sentences

MAX_CHIP_LABEL_LENGTH = 90
_LIST_ITEM = re.compile(r"(?:\d+\.|•) (.+)")
_LEADING_YES = re.compile(r"\AYes[.!]\s+")


def build_case_question(
    case: Case, helpdesk: Helpdesk, conversation: Conversation, words: Wording
) -> ChatQuestion:
    def chips(*names: str) -> tuple[Chip, ...]:
        return tuple(Chip(f"case:{name}", words(f"chip_{name}")) for name in names)

    def choices(labels: list[str]) -> tuple[Chip, ...]:
        short = (truncate(label, MAX_CHIP_LABEL_LENGTH) for label in labels)
        return tuple(Chip(f"case:{index}", label) for index, label in enumerate(short))

    key, step, skip = case.question_key, case.step, Chip("skip", words("chip_skip"))
    cancel = Chip("cancel", words("chip_cancel_case"))
    verdicts = chips("solved", "not_it", "failed")
    match case.stage:
        case "problem":
            is_again = case.said or case.asked.count("problem") > 1
            return ChatQuestion(key, words("ask_problem_more" if is_again else "ask_problem"))
        case "product":
            names = [each.name for each in case.products]
            return ChatQuestion(key, words("ask_product"), (*choices(names), skip))
        case "clarify" if case.diagnosis and (shown := case.diagnosis.visible_causes):
            line = "ask_cause" if len(shown) > 1 else "ask_one_cause"
            titles = [each.told.title for each in shown]
            return ChatQuestion(key, words(line), (*choices(titles), *chips("other")))
        case "clarify":
            return ChatQuestion(key, words("ask_problem_more"))
        case "fix" | "instruct" if case.asked_outright:
            return ChatQuestion(key, words("ask_solved"), verdicts)
        case "verify" | "exhausted" if case.asked_outright:
            return ChatQuestion(key, words("ask_solved"), chips("solved", "failed"))
        case "fix" if case.diagnosis:
            card = _entry_card(case, case.diagnosis.causes[0].told, words)
            return ChatQuestion(key, words("try_this"), verdicts, card)
        case "ask" if step:
            offered = chips("unknown") if step.like else choices([each.label for each in step.options])
            return ChatQuestion(key, fill_placeholders(step.text, case.values), offered)
        case "instruct" if step and case.runbook:
            card = _step_card(case, case.runbook, step, step.text, words)
            return ChatQuestion(key, words("try_this"), verdicts, card)
        case "consent" if step and case.runbook:
            name = tool.name if (tool := helpdesk.tool(step.tool)) else step.text
            card = _step_card(case, case.runbook, step, name, words)
            return ChatQuestion(key, words("ask_go_ahead"), chips("go", "decline"), card)
        case "verify" if step:
            check = fill_placeholders(step.text, case.values)
            return ChatQuestion(key, words("verifying", check=check), chips("solved", "failed"))
        case "exhausted":
            ways = (words.chip("create_ticket", primary=True), words.chip("human"))
            return ChatQuestion(key, words("ask_ticket_or_person"), (*ways, cancel))
        case "link":
            titles = [f"{issue.reference}: {issue.title}" for issue in case.issues]
            return ChatQuestion(key, words("ask_link"), (*choices(titles), *chips("other")))
        case "details" | "contact" | "edit" | "context":
            return ChatQuestion(key, words(f"ask_ticket_{case.stage}"), (skip,))
        case "review":
            return _review_question(case, conversation, words)
    return ChatQuestion(None, "")


def _fix_card(words: Wording, problem: str, cause: str, action: str, check: str, steps: list[str]) -> Card:
    rows = {"problem": problem, "cause": cause, "action": action, "check": check or words("check_by_trying")}
    shown = tuple(CardRow(words(f"row_{name}"), value) for name, value in rows.items() if value)
    return Card("fix", words("fix_title"), shown, steps=tuple(steps))


def _entry_card(case: Case, cause: VisibleCause, words: Wording) -> Card:
    remedy = _LEADING_YES.sub("", cause.remedy)
    lines = remedy.splitlines()
    steps = [item[1] for line in lines if (item := _LIST_ITEM.fullmatch(line))]
    action = " ".join(line for line in lines if not _LIST_ITEM.fullmatch(line))
    if not steps and len(sentences := split_sentences(remedy)) > 1:
        steps, action = sentences, ""
    problem = cause.title or truncate(case.problem, 140)
    action = action or words("follow_the_steps")
    return _fix_card(words, problem, cause.cause, action, cause.verification, steps)


def _step_card(case: Case, runbook: Runbook, step: RunbookStep, action: str, words: Wording) -> Card:
    check = runbook.verify_step_after(step)
    action, verified, *steps = (
        fill_placeholders(text, case.values) for text in (action, check.text if check else "", *step.steps)
    )
    return _fix_card(words, runbook.name, runbook.cause or "", action, verified, steps)


def _review_question(case: Case, conversation: Conversation, words: Wording) -> ChatQuestion:
    contact = {"name": conversation.name, "email": conversation.email, "phone": conversation.phone}
    rows = tuple(CardRow(words(f"row_{name}"), value) for name, value in contact.items() if value)
    chips = (
        Chip("file_ticket", words("chip_file_ticket"), primary=True),
        Chip("edit_draft", words("chip_edit_draft")),
        Chip("add_context", words("chip_add_context")),
        Chip("cancel", words("chip_cancel_case")),
    )
    card = Card("draft", words("draft_title"), rows, draft=case.draft)
    return ChatQuestion(case.question_key, words("review_draft"), chips, card)
