"""A plan as it is stored and shown. A draft is a plan of one write, which can be edited."""

from typing import Any, Literal
from uuid import UUID

from msgspec import Struct, ValidationError, field
from msgspec.structs import replace

from deskbell.copilot.commands import command_of, is_write
from deskbell.copilot.results import Change, Result
from deskbell.copilot.toolbox import tool_named
from deskbell.infra.codec import from_plain, to_plain
from deskbell.infra.errors import BadInput
from deskbell.infra.ids import new_id

MOST_STEPS = 10

StepStatus = Literal["waiting", "done", "void", "failed"]
PlanStatus = Literal[
    "proposed", "approved", "running", "revising", "checking", "done", "stopped", "rejected", "replaced"
]
UNDER_WAY: tuple[PlanStatus, ...] = ("approved", "running", "revising", "checking")


class Outcome(Struct, frozen=True):
    """A result, as it is kept."""

    tool: str
    text: str
    data: Any
    card: str | None
    changes: tuple[Change, ...]
    made: tuple[str, ...]

    @classmethod
    def of(cls, tool: str, result: Result) -> "Outcome":
        return cls(tool, result.text, to_plain(result.data), result.card, result.changes, result.made)

    @property
    def typed_data(self) -> Any:
        """None if an upgrade has changed its shape, which must not break the page of an old thread."""
        try:
            return from_plain(self.data, tool_named(self.tool).gives)
        except (ValidationError, BadInput):
            return None


class Step(Struct, frozen=True):
    tool: str
    input: dict[str, Any]
    """As it was planned, with its references."""
    status: StepStatus = "waiting"
    pinned: dict[str, Any] | None = None
    """What really runs: its references were resolved for the preview, and are never resolved again."""
    fingerprint: str | None = None
    outcome: Outcome | None = None
    """A preview, while the step is waiting."""
    drafted_from: Outcome | None = None
    """The result of the reading tool that was planned here, and that proposed this write."""
    note: str = ""

    @property
    def writes(self) -> bool:
        return is_write(tool_named(self.tool))

    @property
    def planned_tool(self) -> str:
        return (self.drafted_from or self).tool

    @property
    def label(self) -> str:
        return command_of(tool_named(self.planned_tool)).label

    @property
    def will_write(self) -> bool:
        return self.writes and self.status == "waiting"


class Verdict(Struct, frozen=True):
    met: bool | None
    """None when it could not be checked."""
    text: str
    remaining: Outcome | None = None


class Plan(Struct, frozen=True, kw_only=True):
    id: UUID = field(default_factory=new_id)
    kind: Literal["plan", "draft"] = "plan"
    version: int = 1
    """Goes up with every change. An approval is for one version."""
    status: PlanStatus = "proposed"
    goal: str
    steps: tuple[Step, ...]
    note: str = ""
    until_empty: int | None = None
    """The number of a reading step that finds nothing once the goal is met. Without it, a model judges."""
    verdict: Verdict | None = None

    @property
    def ready_made(self) -> bool:
        return self.until_empty is not None

    @property
    def under_way(self) -> bool:
        return self.status in UNDER_WAY

    @property
    def will_write(self) -> bool:
        return any(step.will_write for step in self.steps)

    @property
    def next_index(self) -> int | None:
        return next((index for index, step in enumerate(self.steps) if step.status == "waiting"), None)

    def with_step(self, index: int, **changes: Any) -> "Plan":
        steps = (*self.steps[:index], replace(self.steps[index], **changes), *self.steps[index + 1 :])
        return replace(self, steps=steps)
