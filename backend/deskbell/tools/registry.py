"""Tools are the only way to act. Whoever proposes a call, it is checked and run here."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from inspect import cleandoc
from typing import Any, Protocol

import msgspec
from msgspec import Struct

from deskbell.infra.codec import to_plain
from deskbell.infra.errors import Conflict, Refusal
from deskbell.tools.policy import Permission, Rights, Risk, Terms, lasting_objection_to, objection_to
from deskbell.tools.tables import RunStatus


class Call(Struct, frozen=True, tag_field="tool"):
    """A tool's typed input. The subclass's tag is the tool's name, and its docstring the description."""

    @property
    def tool(self) -> str:
        return str(self.__struct_config__.tag)


def built_in_names() -> set[str]:
    """Of the calls that are written in Python, as opposed to those that businesses declare."""
    written = (each for each in Call.__subclasses__() if each.__module__.startswith("deskbell."))
    return {str(each.__struct_config__.tag) for each in written}


class NotAllowed(Conflict):
    def __init__(self, call: Call, why: str = "now") -> None:
        super().__init__(f"{call.tool} is not allowed {why}.")


class Use(Struct, frozen=True):
    """One call of an audited tool, and what came of it."""

    tool: str
    risk: Risk
    status: RunStatus
    input: dict[str, Any]
    output: Any = None
    error: str | None = None


class Caller(Protocol):
    @property
    def rights(self) -> Rights: ...

    async def audit(self, use: Use) -> None: ...


Run = Callable[[Any, Any], Awaitable[Any]]


@dataclass(frozen=True)
class Tool:
    takes: type[Call]
    gives: Any
    run: Run
    terms: Terms
    audited: bool

    @property
    def name(self) -> str:
        return str(self.takes.__struct_config__.tag)

    @property
    def description(self) -> str:
        return cleandoc(self.takes.__doc__ or "")

    @property
    def schemas(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Of its input and its output."""
        return msgspec.json.schema(self.takes), msgspec.json.schema(self.gives)

    def use(self, call: Call, status: RunStatus, output: object = None, error: str | None = None) -> Use:
        given = {name: value for name, value in to_plain(call).items() if name != "tool"}
        return Use(self.name, self.terms.risk, status, given, to_plain(output), error)


def tool(
    takes: type[Call],
    gives: Any = None,
    *,
    permission: Permission = "chat",
    risk: Risk,
    audited: bool = False,
) -> Callable[[Run], Tool]:
    return lambda run: Tool(takes, gives, run, Terms(permission, risk), audited)


class Registry:
    """Nothing runs unless the policy allows it."""

    def __init__(self, *tools: Tool) -> None:
        self._tools = {tool.name: tool for tool in tools}

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    def find(self, name: str) -> Tool | None:
        return self._tools.get(name)

    def permitted(self, rights: Rights) -> list[Tool]:
        return [tool for tool in self if not objection_to(tool.terms, rights)]

    async def rehearse(self, caller: Caller, call: Call) -> Any:
        """For a preview, in a transaction that is then undone. It needs permission, but no consent yet."""
        if not (tool := self.find(call.tool)):
            raise NotAllowed(call, "here")
        if objection := lasting_objection_to(tool.terms, caller.rights):
            raise NotAllowed(call, objection)
        return await tool.run(caller, call)

    async def run(self, caller: Caller, call: Call) -> Any:
        if not (tool := self.find(call.tool)):
            raise NotAllowed(call, "here")
        try:
            if objection := objection_to(tool.terms, caller.rights):
                raise NotAllowed(call, objection)
            output = await tool.run(caller, call)
        except Refusal as refusal:
            if tool.audited:
                status: RunStatus = "refused" if isinstance(refusal, NotAllowed) else "failed"
                await caller.audit(tool.use(call, status, error=str(refusal)))
            raise
        if tool.audited:
            await caller.audit(tool.use(call, "done", output))
        return output
