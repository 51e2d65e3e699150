"""What a case asks at each stage. Its chips are the only ones that the case accepts."""

import re

from deskbell.conversations.conversation import Conversation
from deskbell.conversations.messages import Card, Chip, Question, Row
from deskbell.conversations.wording import Wording
from deskbell.helpdesk.case import Case
from deskbell.helpdesk.runbook import Runbook, Step, filled
from deskbell.helpdesk.settings import Helpdesk
from deskbell.infra.text import shortened
from deskbell.knowledge.causes import Told
from deskbell.knowledge.ranking.passages import split_sentences

LONGEST_LABEL = 90
_LIST_ITEM = re.compile(r"(?:\d+\.|•) (.+)")
_A_BARE_YES = re.compile(r"\AYes[.!]\s+")


def ask_about(case: Case, helpdesk: Helpdesk, conversation: Conversation, words: Wording) -> Question:
    def chips(*names: str) -> tuple[Chip, ...]:
        return tuple(Chip(f"case:{name}", words(f"chip_{name}")) for name in names)

    def choices(labels: list[str]) -> tuple[Chip, ...]:
        return tuple(Chip(f"case:{n}", shortened(label, LONGEST_LABEL)) for n, label in enumerate(labels))

    key, step, skip = case.question_key, case.step, Chip("skip", words("chip_skip"))
    verdicts = chips("solved", "not_it", "failed")
    match case.stage:
        case "problem":
            is_again = case.said or case.asked.count("problem") > 1
            return Question(key, words("ask_problem_more" if is_again else "ask_problem"))
        case "product":
            return Question(
                key, words("ask_product"), (*choices([each.name for each in case.products]), skip)
            )
        case "clarify" if case.diagnosis and (shown := case.diagnosis.shown):
            line = "ask_cause" if len(shown) > 1 else "ask_one_cause"
            return Question(
                key, words(line), (*choices([each.told.title for each in shown]), *chips("other"))
            )
        case "clarify":
            return Question(key, words("ask_problem_more"))
        case "fix" | "instruct" if case.asked_outright:
            return Question(key, words("ask_solved"), verdicts)
        case "verify" if case.asked_outright:
            return Question(key, words("ask_solved"), chips("solved", "failed"))
        case "fix" if case.diagnosis:
            return Question(
                key, words("try_this"), verdicts, _entry_card(case, case.diagnosis.causes[0].told, words)
            )
        case "ask" if step:
            offered = chips("unknown") if step.like else choices([each.label for each in step.options])
            return Question(key, filled(step.text, case.values), offered)
        case "instruct" if step and case.runbook:
            return Question(
                key, words("try_this"), verdicts, _step_card(case, case.runbook, step, step.text, words)
            )
        case "consent" if step and case.runbook:
            name = tool.name if (tool := helpdesk.tool(step.tool)) else step.text
            card = _step_card(case, case.runbook, step, name, words)
            return Question(key, words("ask_go_ahead"), chips("go", "decline"), card)
        case "verify" if step:
            return Question(
                key, words("verifying", check=filled(step.text, case.values)), chips("solved", "failed")
            )
        case "link":
            titles = [f"{issue.reference}: {issue.title}" for issue in case.issues]
            return Question(key, words("ask_link"), (*choices(titles), *chips("other")))
        case "details" | "contact" | "edit" | "context":
            return Question(key, words(f"ask_ticket_{case.stage}"), (skip,))
        case "review":
            return _review(case, conversation, words)
    return Question(None, "")


def _fix_card(words: Wording, problem: str, cause: str, action: str, check: str, steps: list[str]) -> Card:
    rows = {"problem": problem, "cause": cause, "action": action, "check": check or words("check_by_trying")}
    shown = tuple(Row(words(f"row_{name}"), value) for name, value in rows.items() if value)
    return Card("fix", words("fix_title"), shown, steps=tuple(steps))


def _entry_card(case: Case, told: Told, words: Wording) -> Card:
    remedy = _A_BARE_YES.sub("", told.remedy)
    lines = remedy.splitlines()
    steps = [item[1] for line in lines if (item := _LIST_ITEM.fullmatch(line))]
    action = " ".join(line for line in lines if not _LIST_ITEM.fullmatch(line))
    if not steps and len(sentences := split_sentences(remedy)) > 1:
        steps, action = sentences, ""
    problem = told.title or shortened(case.problem, 140)
    return _fix_card(
        words, problem, told.cause, action or words("follow_the_steps"), told.verification, steps
    )


def _step_card(case: Case, runbook: Runbook, step: Step, action: str, words: Wording) -> Card:
    check = runbook.check_of(step)
    action, verified, *steps = (
        filled(text, case.values) for text in (action, check.text if check else "", *step.steps)
    )
    return _fix_card(words, runbook.name, runbook.cause or "", action, verified, steps)


def _review(case: Case, conversation: Conversation, words: Wording) -> Question:
    contact = {"name": conversation.name, "email": conversation.email, "phone": conversation.phone}
    rows = tuple(Row(words(f"row_{name}"), value) for name, value in contact.items() if value)
    chips = (
        Chip("file_ticket", words("chip_file_ticket"), primary=True),
        Chip("edit_draft", words("chip_edit_draft")),
        Chip("add_context", words("chip_add_context")),
        Chip("cancel", words("chip_cancel_case")),
    )
    card = Card("draft", words("draft_title"), rows, draft=case.draft)
    return Question(case.question_key, words("review_draft"), chips, card)
