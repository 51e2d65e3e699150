"""The tools in a line each, for a model. Their JSON schemas would be several times as long."""

from functools import cache

from msgspec import inspect

from deskbell.copilot.commands import is_write
from deskbell.copilot.slimming import CARD_ONLY
from deskbell.copilot.toolbox import TOOLS
from deskbell.tools.registry import Tool

_WORDS: dict[type[inspect.Type], str] = {
    inspect.IntType: "int",
    inspect.BoolType: "bool",
    inspect.DateType: "date",
    inspect.UUIDType: "id",
}


def bare(kind: inspect.Type) -> inspect.Type:
    """Without its annotations, and without None as a choice."""
    if isinstance(kind, inspect.Metadata):
        return bare(kind.type)
    if isinstance(kind, inspect.UnionType):
        kinds = [bare(each) for each in kind.types if not isinstance(each, inspect.NoneType)]
        if all(isinstance(each, inspect.LiteralType) for each in kinds):
            return inspect.LiteralType(
                tuple(value for each in kinds for value in getattr(each, "values", ()))
            )
        return kinds[0]
    return kind


def fields_of(struct: object) -> tuple[inspect.Field, ...]:
    kind = bare(inspect.type_info(struct))
    return kind.fields if isinstance(kind, inspect.StructType) else ()


def _written(kind: inspect.Type) -> str:
    match kind := bare(kind):
        case inspect.LiteralType():
            return "|".join(map(str, kind.values))
        case inspect.CollectionType():
            return f"[{_written(kind.item_type) or 'text'}]"
        case inspect.StructType():
            return f"{{{', '.join(map(_field, kind.fields))}}}"
    return _WORDS.get(type(kind), "")


def _field(field: inspect.Field) -> str:
    kind = _written(field.type)
    return f"{field.encode_name}{'' if field.required else '?'}{f': {kind}' if kind else ''}"


def _line(tool: Tool) -> str:
    takes = ", ".join(map(_field, fields_of(tool.takes)))
    gives = " ".join(each.encode_name for each in fields_of(tool.gives) if each.name != CARD_ONLY)
    return f"{'*' * is_write(tool)}{tool.name}({takes}) -> {gives}. {' '.join(tool.description.split())}"


@cache
def catalogue() -> str:
    """All of them, whatever the person's role: it is the policy that says no, and why."""
    return "\n".join(map(_line, TOOLS))
