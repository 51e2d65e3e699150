"""Asking for a field that a command lacks."""

from msgspec import inspect

from deskbell.copilot.catalogue import bare, fields_of
from deskbell.copilot.exchanges import Question
from deskbell.copilot.toolbox import tool_named
from deskbell.infra.text import listed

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


def kind_of(question: Question) -> inspect.Type:
    fields = fields_of(tool_named(question.tool).takes)
    return next(bare(each.type) for each in fields if each.encode_name == question.field)


def wording_of(question: Question) -> str:
    name = question.field.replace("_", " ")
    if isinstance(kind := kind_of(question), inspect.LiteralType):
        return f"Which {name}: {listed([*map(str, kind.values)], 'or')}?"
    return _WORDING.get(question.field, f"What should the {name} be?")
