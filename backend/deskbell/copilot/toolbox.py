"""Every tool of the copilot."""

from deskbell.copilot.tools import bookings, classes, customers, diary, knowledge
from deskbell.copilot.tools.tickets import advising, creating, designing, finding, updating
from deskbell.infra.errors import BadInput
from deskbell.infra.text import shortened
from deskbell.tools.registry import Registry, Tool

TOOLS = Registry(
    *diary.TOOLS,
    *bookings.TOOLS,
    *classes.TOOLS,
    *customers.TOOLS,
    *finding.TOOLS,
    *creating.TOOLS,
    *updating.TOOLS,
    *advising.TOOLS,
    *designing.TOOLS,
    *knowledge.TOOLS,
)


def tool_named(name: str) -> Tool:
    if found := TOOLS.find(name):
        return found
    raise BadInput(f"There is no tool {shortened(name, 40)!r}.")
