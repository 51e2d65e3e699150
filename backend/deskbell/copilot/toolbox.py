"""Every tool of the copilot."""

from deskbell.copilot.tools import bookings
from deskbell.infra.errors import BadInput
from deskbell.infra.text import shortened
from deskbell.tools.registry import Registry, Tool

TOOLS = Registry(
    *bookings.TOOLS,
)


def tool_named(name: str) -> Tool:
    if found := TOOLS.find(name):
        return found
    raise BadInput(f"There is no tool {shortened(name, 40)!r}.")
