"""A Create a ticket case: at most three questions, then a draft that only File it files."""

import re

from deskbell.conversations.messages import LONGEST_DESCRIPTION, LONGEST_TITLE, Card, Draft, Row
from deskbell.helpdesk.case import Issue, Stage
from deskbell.helpdesk.casework import Casework
from deskbell.helpdesk.diagnosis import diagnose, says_enough
from deskbell.helpdesk.products import product_named
from deskbell.helpdesk.tools import SearchExistingIssues
from deskbell.infra.errors import BadInput
from deskbell.infra.text import one_line, printable, shortened

MOST_QUESTIONS = 3
_QUESTIONS: set[Stage] = {"problem", "link", "details", "contact"}


async def draft_or_ask(work: Casework) -> None:
    case, conversation = work.case, work.agent.conversation
    left = MOST_QUESTIONS - sum(stage in _QUESTIONS for stage in case.asked)
    needs_contact = not (conversation.email or conversation.phone) and "contact" not in case.asked
    # One vague reply gets a second chance.
    if not says_enough(case.problem) and ("problem" not in case.asked or case.asked == ["problem"]):
        return work.reach("problem")
    if left > 0 and work.agent.helpdesk.enabled and not {"link", "details", "contact"} & {*case.asked}:
        case.issues = await work.agent.use(SearchExistingIssues(case.problem))
        if case.issues:
            return work.reach("link")
    if left > needs_contact and not {"details", "contact"} & {*case.asked}:
        return work.reach("details")
    if left > 0 and needs_contact:
        return work.reach("contact")
    sentences = re.split(r"(?<=[.!?])\s|\n", case.problem)
    title = shortened(next(filter(says_enough, sentences), case.problem), 100).rstrip(".")
    description = "\n\n".join(case.said)[:LONGEST_DESCRIPTION]
    return show(work, Draft(title[:1].upper() + title[1:] or work.words("ticket_untitled"), description))


def show(work: Casework, draft: Draft) -> None:
    case, helpdesk = work.case, work.agent.helpdesk
    title, description = one_line(draft.title)[:LONGEST_TITLE], printable(draft.description)
    if not title:
        raise BadInput("A ticket needs a title.")
    if len(description) > LONGEST_DESCRIPTION:
        raise BadInput(f"A ticket's description can be at most {LONGEST_DESCRIPTION:,} characters long.")
    case.draft = Draft(title, description)
    causes = case.diagnosis.causes if case.diagnosis else ()
    case.diagnosis = diagnose(
        helpdesk, description, case.product or product_named(helpdesk, description), causes
    )
    work.reach("review")


def link(work: Casework, issue: Issue) -> None:
    work.case.ticket_id = issue.id
    work.say(work.words("linked", reference=issue.reference), ticket_card(work, issue))
    work.end("linked")


def ticket_card(work: Casework, issue: Issue) -> Card:
    return Card("ticket", issue.reference, (Row(work.words("row_title"), issue.title),))
