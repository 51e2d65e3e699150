"""Declares tools, and checks and runs every call to one, whoever proposed it."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from inspect import cleandoc
from typing import Any, Protocol

import msgspec
from msgspec import Struct

from deskbell.infra.codec import to_plain
from deskbell.infra.errors import AppError, Conflict
from deskbell.tools.policy import (
    CallerRights,
    Permission,
    Risk,
    ToolCallRecord,
    ToolPolicy,
    ToolRunStatus,
    get_denial,
    get_permission_denial,
)


class ToolCall(Struct, frozen=True, tag_field="tool"):
    """A tool's typed input. The subclass's tag is the tool's name, and its docstring the description."""

    @property
    def tool(self) -> str:
        return str(self.__struct_config__.tag)


def built_in_tool_names() -> set[str]:
    """The names of the tools that are written in Python, as opposed to those that businesses declare."""
    built_in = (each for each in ToolCall.__subclasses__() if each.__module__.startswith("deskbell."))
    return {str(each.__struct_config__.tag) for each in built_in}


class ToolNotAllowed(Conflict):
    def __init__(self, call: ToolCall, reason: str = "now") -> None:
        super().__init__(f"{call.tool} is not allowed {reason}.")


class ToolCaller(Protocol):
    @property
    def rights(self) -> CallerRights: ...

    async def audit(self, record: ToolCallRecord) -> None: ...


ToolHandler = Callable[[Any, Any], Awaitable[Any]]


@dataclass(frozen=True)
class Tool:
    input_type: type[ToolCall]
    output_type: Any
    run: ToolHandler
    policy: ToolPolicy
    audited: bool

    @property
    def name(self) -> str:
        return str(self.input_type.__struct_config__.tag)

    @property
    def description(self) -> str:
        return cleandoc(self.input_type.__doc__ or "")

    @property
    def schemas(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The JSON schemas of its input and its output."""
        return msgspec.json.schema(self.input_type), msgspec.json.schema(self.output_type)

    def build_record(
        self, call: ToolCall, status: ToolRunStatus, output: object = None, error: str | None = None
    ) -> ToolCallRecord:
        arguments = {name: value for name, value in to_plain(call).items() if name != "tool"}
        return ToolCallRecord(self.name, self.policy.risk, status, arguments, to_plain(output), error)


def tool(
    input_type: type[ToolCall],
    output_type: Any = None,
    *,
    permission: Permission = "chat",
    risk: Risk,
    audited: bool = False,
) -> Callable[[ToolHandler], Tool]:
    return lambda run: Tool(input_type, output_type, run, ToolPolicy(permission, risk), audited)


class ToolRegistry:
    """Tools by name. It runs a call only if the tool's policy allows it."""

    def __init__(self, *tools: Tool) -> None:
        self._tools = {tool.name: tool for tool in tools}

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    def find(self, name: str) -> Tool | None:
        return self._tools.get(name)

    def list_permitted(self, rights: CallerRights) -> list[Tool]:
        return [tool for tool in self if not get_denial(tool.policy, rights)]

    async def dry_run(self, caller: ToolCaller, call: ToolCall) -> Any:
        """Runs a preview, in a transaction that is then rolled back. It needs permission but no consent."""
        if not (tool := self.find(call.tool)):
            raise ToolNotAllowed(call, "here")
        if denial := get_permission_denial(tool.policy, caller.rights):
            raise ToolNotAllowed(call, denial)
        return await tool.run(caller, call)

    async def run(self, caller: ToolCaller, call: ToolCall) -> Any:
        if not (tool := self.find(call.tool)):
            raise ToolNotAllowed(call, "here")
        try:
            if denial := get_denial(tool.policy, caller.rights):
                raise ToolNotAllowed(call, denial)
            output = await tool.run(caller, call)
        except AppError as error:
            if tool.audited:
                status: ToolRunStatus = "refused" if isinstance(error, ToolNotAllowed) else "failed"
                await caller.audit(tool.build_record(call, status, error=str(error)))
            raise
        if tool.audited:
            await caller.audit(tool.build_record(call, "done", output))
        return output
