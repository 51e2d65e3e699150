"""The registry of the copilot's tools, and introspection of their inputs."""

from msgspec import inspect, structs

from deskbell.copilot.tools import bookings, calendar, contacts, knowledge
from deskbell.copilot.tools.base import input_class
from deskbell.copilot.tools.tickets import edits, search, suggestions
from deskbell.infra.errors import BadInput
from deskbell.infra.text import truncate
from deskbell.tools.registry import Tool, ToolRegistry

COPILOT_TOOLS = ToolRegistry(
    *calendar.CALENDAR_TOOLS,
    *bookings.BOOKING_TOOLS,
    *bookings.CLASS_TOOLS,
    *contacts.CONTACT_TOOLS,
    *search.TICKET_SEARCH_TOOLS,
    *edits.TICKET_CREATION_TOOLS,
    *edits.TICKET_UPDATE_TOOLS,
    *suggestions.ADVICE_TOOLS,
    *suggestions.DESIGN_TOOLS,
    *knowledge.KNOWLEDGE_TOOLS,
)


def get_tool(name: str) -> Tool:
    if found := COPILOT_TOOLS.find(name):
        return found
    raise BadInput(f"There is no tool {truncate(name, 40)!r}.")


def unwrap_type(kind: inspect.Type) -> inspect.Type:
    """Without its annotations, and without None as a choice."""
    if isinstance(kind, inspect.Metadata):
        return unwrap_type(kind.type)
    if isinstance(kind, inspect.UnionType):
        kinds = [unwrap_type(each) for each in kind.types if not isinstance(each, inspect.NoneType)]
        if all(isinstance(each, inspect.LiteralType) for each in kinds):
            return inspect.LiteralType(
                tuple(value for each in kinds for value in getattr(each, "values", ()))
            )
        return kinds[0]
    return kind


def struct_fields(struct: object) -> tuple[inspect.Field, ...]:
    kind = unwrap_type(inspect.type_info(struct))
    return kind.fields if isinstance(kind, inspect.StructType) else ()


def missing_fields(tool: Tool, given: dict[str, object]) -> list[str]:
    required = [each.encode_name for each in structs.fields(tool.input_type) if each.required]
    if not any(map(given.get, choices := input_class(tool).needs_one_of)):
        required += choices[:1]
    return [name for name in required if given.get(name) in (None, "")]
