"""The exact syntax of the ticket commands. Patterns match whole messages, so no part is ignored."""

import re
from collections.abc import Callable

from deskbell.copilot.schemas import ExactCommand, PlanStep
from deskbell.understanding.copilot_reader import (
    ASSIGNEE_WORDS,
    STATUS_FILTER_WORDS,
    TICKET_PATTERN,
    extract_ticket_references,
)

_POLITENESS = re.compile(
    r"^(?:(?:please|pls|(?:can|could|would) you)[, ]+)+|(?:[, ]+(?:please|pls))?[?.! ]*\Z", re.IGNORECASE
)

_TICKET_NUMBER = TICKET_PATTERN.replace(r"(\d", r"(?P<ticket>\d")
_OTHER_TICKET = TICKET_PATTERN.replace(r"(\d", r"(?P<other>\d")
_SEVERAL_TICKETS = rf"(?P<tickets>{TICKET_PATTERN}(?:(?:,|,? and) {TICKET_PATTERN})+)"
_A_TICKET = rf"(?:{_TICKET_NUMBER}|a ticket)"
_LIST = r"(?:(?:show|list|find)(?: me)? |are there )?(?:any |all )?(?:the )?"
_PRIORITY = r"(?P<priority>p[1-4])"
_STATUS = r"(?P<status>open|in[ _]progress|resolved|closed)"
_STATUS_FILTER = r"(?P<status>open|in[ _]progress|resolved|closed|escalated|unfinished|overdue)"
_WIKI = r"(?:the )?(?:wiki|knowledge(?: base)?|kb|faq)"
_NO_CLAUSE = r"(?!.*\b(?:and|then|if|who\w*|some\w+|any\w+)\b)"
_NAME = rf"(?P<assignee>[^\s,;]+@[^\s,;]+|{_NO_CLAUSE}[\w'-]+(?: [\w'-]+)?)"

SYNTAX = {
    "view_ticket": (rf"(?:(?:show|open|view)(?: me)? )?{_TICKET_NUMBER}", r"(?:show|view) a ticket"),
    "list_tickets": (
        rf"{_LIST}(?:(?P<assignee>my|unassigned) )?(?:{_STATUS_FILTER} )?(?:{_PRIORITY} )?tickets",
        rf"{_LIST}(?:{_STATUS_FILTER} )?tickets assigned to {_NAME}",
    ),
    "list_milestones": (rf"{_LIST}(?:milestones|sprints)",),
    "update_ticket": (
        rf"(?:set|make|change|mark) {_TICKET_NUMBER}(?:(?:'s)? (?:priority|status))? (?:to |as |an? )?"
        rf"(?:{_PRIORITY}|{_STATUS})",
        rf"(?P<status>close|resolve|re-?open) {_TICKET_NUMBER}",
    ),
    "bulk_update_tickets": (
        rf"(?P<status>close|resolve|re-?open) {_SEVERAL_TICKETS}",
        rf"(?:set|make|mark) {_SEVERAL_TICKETS} (?:to |as )?(?:{_PRIORITY}|{_STATUS})",
        rf"(?:re)?assign {_SEVERAL_TICKETS} to {_NAME}",
    ),
    "assign_ticket": (
        rf"(?:re)?assign {_A_TICKET}(?: to {_NAME})?",
        rf"(?P<assignee>unassign) {_TICKET_NUMBER}",
    ),
    "link_tickets": (
        rf"link {_TICKET_NUMBER} (?:to|with|and) {_OTHER_TICKET}",
        rf"mark {_TICKET_NUMBER} as a (?P<kind>duplicate) of {_OTHER_TICKET}",
    ),
    "comment_on_ticket": (rf"(?:add a )?(?:comment|note) (?:on|to) {_A_TICKET}(?: ?: ?(?P<text>.+))?",),
    "clone_ticket": (rf"(?:clone|copy) {_A_TICKET}",),
    "create_ticket": (r"(?:create a(?: new)?|new) ticket(?: ?: ?(?P<title>.+))?",),
    "find_duplicates": (
        rf"{_LIST}duplicates?(?: (?:of|for) {_TICKET_NUMBER})?",
        rf"is {_TICKET_NUMBER} a duplicate",
    ),
    "summarize_ticket": (rf"(?:summari[sz]e|sum up) {_A_TICKET}",),
    "analyse_design": (rf"analy[sz]e (?:the design of )?{_TICKET_NUMBER}",),
    "suggest_stories": (rf"suggest (?:some )?stories(?: from {_WIKI})?",),
    "split_ticket": (rf"(?:split|break down) {_A_TICKET}(?: into stories)?",),
    "write_criteria": (rf"(?:write|draft) (?:the )?(?:acceptance )?criteria for {_A_TICKET}",),
    "suggest_priority": (rf"suggest (?:a |the )?priority for {_A_TICKET}",),
    "search_knowledge": (rf"search {_WIKI}(?: for {_NO_CLAUSE}(?P<query>.+))?",),
    "search_tickets": (rf"search (?:the )?tickets(?: for {_NO_CLAUSE}(?P<query>\S+(?: \S+)?))?",),
}
"""The patterns of each tool. A group's name is a field of the tool."""

_FIELD_PARSERS: dict[str, Callable[[str], object]] = {
    "ticket": lambda number: f"T-{int(number)}",
    "other": lambda number: f"T-{int(number)}",
    "tickets": lambda value: list(extract_ticket_references(value)),
    "assignee": lambda value: ASSIGNEE_WORDS.get(value.lower(), value),
    "kind": str.lower,
    "priority": str.upper,
    "status": lambda value: STATUS_FILTER_WORDS.get(value.lower(), value),
}


def is_help(message: str) -> bool:
    return _strip_politeness(message).lower() in ("help", "")


def parse_exact_command(message: str) -> ExactCommand | None:
    text = _strip_politeness(message)
    for tool, patterns in SYNTAX.items():
        for pattern in patterns:
            if found := re.fullmatch(pattern, text, re.IGNORECASE):
                groups = {name: value for name, value in found.groupdict().items() if value}
                return _build_command(tool, groups, message)
    return None


def _strip_politeness(message: str) -> str:
    return _POLITENESS.sub("", " ".join(message.replace("’", "'").split()))


def _build_command(tool: str, groups: dict[str, str], message: str) -> ExactCommand:
    # A new ticket is worth a second look, and "close T-4?" may be a question.
    is_question = message.endswith("?") and "text" not in groups and " you " not in message
    # What is to be saved is taken as it was typed, with its lines and its full stop.
    groups |= dict.fromkeys(groups.keys() & {"text", "title"}, message.partition(":")[2].strip())
    fields = {name: _FIELD_PARSERS.get(name, str)(value) for name, value in groups.items()}
    return ExactCommand(PlanStep(tool, fields), spelled_out=not is_question and tool != "create_ticket")
