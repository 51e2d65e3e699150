"""The registry of the copilot's tools, and introspection of their inputs."""

from msgspec import inspect, structs

from deskbell.copilot.tools import bookings, contacts, knowledge
from deskbell.copilot.tools.base import input_class
from deskbell.copilot.tools.tickets import edits, search, suggestions
from deskbell.infra.errors import BadInput
from deskbell.infra.text import truncate
from deskbell.tools.registry import Tool, ToolRegistry

COPILOT_TOOLS = ToolRegistry(
    *bookings.BOOKING_TOOLS,
    *contacts.CONTACT_TOOLS,
    *search.TICKET_SEARCH_TOOLS,
    *edits.TICKET_EDIT_TOOLS,
    *suggestions.SUGGESTION_TOOLS,
    *knowledge.KNOWLEDGE_TOOLS,
)


def get_tool(name: str) -> Tool:
    if found := COPILOT_TOOLS.find(name):
        return found
    raise BadInput(f"There is no tool {truncate(name, 40)!r}.")


def unwrap_type(kind: inspect.Type) -> inspect.Type:
    """Strips a type of its annotations, and of None as a choice."""
    if isinstance(kind, inspect.Metadata):
        return unwrap_type(kind.type)
    if isinstance(kind, inspect.UnionType):
        kinds = [unwrap_type(each) for each in kind.types if not isinstance(each, inspect.NoneType)]
        if all(isinstance(each, inspect.LiteralType) for each in kinds):
            values = [value for each in kinds for value in getattr(each, "values", ())]
            return inspect.LiteralType(tuple(values))
        return kinds[0]
    return kind


def struct_fields(struct: object) -> tuple[inspect.Field, ...]:
    kind = unwrap_type(inspect.type_info(struct))
    return kind.fields if isinstance(kind, inspect.StructType) else ()


def missing_fields(tool: Tool, fields: dict[str, object]) -> list[str]:
    required = [each.encode_name for each in structs.fields(tool.input_type) if each.required]
    if not any(map(fields.get, choices := input_class(tool).needs_one_of)):
        required += choices[:1]
    return [name for name in required if fields.get(name) in (None, "")]
