"""Exchanges, answers, plans and their steps, as they are stored and shown. A draft is a plan of one write."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from msgspec import Struct, ValidationError, field
from msgspec.structs import replace

from deskbell.copilot.tools.base import ChangeLine, ToolResult, input_class, is_write
from deskbell.copilot.tools.registry import get_tool
from deskbell.infra.codec import from_plain, to_plain
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.ids import new_id

MAX_PLAN_STEPS = 10

StepStatus = Literal["waiting", "done", "void", "failed"]
PlanStatus = Literal[
    "proposed", "approved", "running", "revising", "checking", "done", "stopped", "rejected", "replaced"
]
IN_PROGRESS_STATUSES: tuple[PlanStatus, ...] = ("approved", "running", "revising", "checking")

AnswerPath = Literal["step", "plan", "conversation", "none"]


class StepOutcome(Struct, frozen=True):
    """A tool's result, as it is stored."""

    tool: str
    text: str
    data: Any
    card: str | None
    changes: tuple[ChangeLine, ...]
    made: tuple[str, ...]

    @classmethod
    def from_result(cls, tool: str, result: ToolResult) -> "StepOutcome":
        return cls(tool, result.text, to_plain(result.data), result.card, result.changes, result.made)

    @property
    def typed_data(self) -> Any:
        """None if an upgrade has changed its shape, which must not break the page of an old thread."""
        try:
            return from_plain(self.data, get_tool(self.tool).output_type)
        except (ValidationError, BadInput):
            return None


class PlanStep(Struct, frozen=True):
    tool: str
    input: dict[str, Any]
    """The input as it was planned, with its references."""
    status: StepStatus = "waiting"
    pinned: dict[str, Any] | None = None
    """What really runs: its references were resolved for the preview, and are never resolved again."""
    fingerprint: str | None = None
    outcome: StepOutcome | None = None
    """A preview, while the step is waiting."""
    drafted_from: StepOutcome | None = None
    """The result of the reading tool that was planned here, and that proposed this write."""
    note: str = ""

    @property
    def writes(self) -> bool:
        return is_write(get_tool(self.tool))

    @property
    def planned_tool(self) -> str:
        return (self.drafted_from or self).tool

    @property
    def label(self) -> str:
        return input_class(get_tool(self.planned_tool)).label

    @property
    def needs_llm(self) -> bool:
        return input_class(get_tool(self.tool)).needs_llm

    @property
    def will_write(self) -> bool:
        return self.writes and self.status == "waiting"


class PlanVerdict(Struct, frozen=True):
    met: bool | None
    """None when it could not be checked."""
    text: str
    remaining: StepOutcome | None = None


class CopilotPlan(Struct, frozen=True, kw_only=True):
    id: UUID = field(default_factory=new_id)
    kind: Literal["plan", "draft"] = "plan"
    version: int = 1
    """Goes up with every change. An approval is for one version."""
    status: PlanStatus = "proposed"
    goal: str
    steps: tuple[PlanStep, ...]
    note: str = ""
    until_empty: int | None = None
    """The number of a reading step that finds nothing once the goal is met. Without it, the LLM judges."""
    verdict: PlanVerdict | None = None

    @property
    def is_built_in(self) -> bool:
        return self.until_empty is not None

    @property
    def under_way(self) -> bool:
        return self.status in IN_PROGRESS_STATUSES

    @property
    def will_write(self) -> bool:
        return any(step.will_write for step in self.steps)

    @property
    def next_index(self) -> int | None:
        return next((index for index, step in enumerate(self.steps) if step.status == "waiting"), None)

    def with_step(self, index: int, **changes: Any) -> "CopilotPlan":
        steps = (*self.steps[:index], replace(self.steps[index], **changes), *self.steps[index + 1 :])
        return replace(self, steps=steps)


class CopilotQuestion(Struct, frozen=True):
    """A command that lacks a field, which the next message may give."""

    tool: str
    given: dict[str, Any]
    field: str
    choices: dict[str, PlanStep] = {}
    """When several bookings fit: what to do with each, by its id."""


class CopilotAnswer(Struct, frozen=True):
    path: AnswerPath
    text: str = ""
    results: tuple[StepOutcome, ...] = ()
    plans: tuple[CopilotPlan, ...] = ()
    question: CopilotQuestion | None = None


class CopilotExchange(CopilotAnswer, frozen=True, kw_only=True):
    id: UUID
    created_at: datetime
    message: str


class PlanOutdated(Conflict):
    def __init__(self) -> None:
        super().__init__("This has changed since you saw it, so nothing was done. Please look at it again.")


class ExactCommand(Struct, frozen=True):
    step: PlanStep
    spelled_out: bool
    """Typing it was the person's consent, so a write needs no draft."""
