"""How a tool of the copilot is declared."""

from collections.abc import Callable
from typing import Any, ClassVar

from msgspec import Meta

from deskbell.tenants.roles import Role
from deskbell.tools.registry import Call, Run, Tool, tool


class Command(Call, frozen=True, forbid_unknown_fields=True):
    """A tool's input. A model reads the subclass's docstring, so keep it short."""

    label: ClassVar[str]
    """For people, on cards and in the audit log: "Cancel a booking"."""
    needs_model: ClassVar[bool] = False
    needs_one_of: ClassVar[tuple[str, ...]] = ()
    """If none of these optional fields is given, the first is asked for."""


def editable(title: str, longest: int, *, lines: int = 1, shortest: int = 0) -> Meta:
    """Marks a text, or a list of texts, that a person may edit on a draft card and have the model refine.

    For a list, `longest` counts its items, and the card shows one on each line.
    """
    return Meta(title=title, min_length=shortest, max_length=longest, extra={"lines": lines})


def reads(takes: type[Command], gives: Any, *, role: Role = "staff") -> Callable[[Run], Tool]:
    return tool(takes, gives, permission=role, risk="low")


def writes(takes: type[Command], gives: Any, *, role: Role = "staff") -> Callable[[Run], Tool]:
    """It is previewed by running it and undoing it, so it must touch nothing but `caller.tx`."""
    return tool(takes, gives, permission=role, risk="medium", audited=True)


def is_write(tool: Tool) -> bool:
    return tool.terms.risk != "low"


def command_of(tool: Tool) -> type[Command]:
    assert issubclass(tool.takes, Command)
    return tool.takes
