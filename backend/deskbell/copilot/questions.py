"""Asking for a field that a command lacks, and reading the reply with no model."""

import re

from msgspec import inspect

from deskbell.copilot.caller import Caller
from deskbell.copilot.catalogue import bare, fields_of
from deskbell.copilot.dates import days_in, moment_in
from deskbell.copilot.exchanges import Question
from deskbell.copilot.plans import Step
from deskbell.copilot.toolbox import tool_named
from deskbell.infra.text import listed

TICKET = r"(?:ticket\s+(?:t-?|#)?|t-?|#)(\d{1,9})"

_WORDING = {
    "ticket": "Which ticket? Give its number, such as T-12.",
    "other": "Which other ticket?",
    "tickets": "Which tickets? Give their numbers, such as T-12 and T-14.",
    "assignee": "Who should have it?",
    "text": "What should it say?",
    "query": "What should I look for?",
    "day": "Which day?",
    "time": "At what time? For example 14:30.",
    "staff": "Whose?",
    "service": "Which service?",
    "booking": "Which booking? Give the customer’s name and the day.",
    "bookings": "Which bookings? Give the day, and whose they are.",
}


def _kind_of(question: Question) -> inspect.Type:
    fields = fields_of(tool_named(question.tool).takes)
    return next(bare(each.type) for each in fields if each.encode_name == question.field)


def wording_of(question: Question) -> str:
    name = question.field.replace("_", " ")
    if isinstance(kind := _kind_of(question), inspect.LiteralType):
        return f"Which {name}: {listed([*map(str, kind.values)], 'or')}?"
    return _WORDING.get(question.field, f"What should the {name} be?")


def answered(caller: Caller, question: Question, message: str) -> Step | None:
    """None if the message is not such a value."""
    value = _value(caller, question, message)
    return Step(question.tool, question.given | {question.field: value}) if value else None


def _value(caller: Caller, question: Question, message: str) -> object:
    kind = _kind_of(question)
    if question.field in ("ticket", "other", "tickets"):
        if re.sub(rf"(?i){TICKET}|\d+|\band\b|\W", "", message):
            return None
        tickets = [f"T-{number}" for number in re.findall(r"\d{1,9}", message)]
        return tickets if question.field == "tickets" else len(tickets) == 1 and tickets[0]
    if question.field == "time":
        moment = moment_in(caller, f"at {message}")
        return moment and not moment.day and moment.rest in ("", "at") and moment.time
    match kind:
        case inspect.DateType():
            days = days_in(caller, message) or days_in(caller, message, looks_back=True)
            return days and not days.rest and days.first.isoformat()
        case inspect.LiteralType():
            return next((each for each in kind.values if str(each).lower() == message.lower()), None)
        case inspect.StrType() if re.search(kind.pattern or "", message):
            return message
    return None
