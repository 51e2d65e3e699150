"""A case (one problem, and all that was learnt and tried), its diagnosis, approvals and fix counts."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from msgspec import Struct, field

from deskbell.conversations.schemas import AnswerSource, CaseWait, TicketDraft
from deskbell.escalation.schemas import EscalationReason
from deskbell.helpdesk.runbook import Runbook, RunbookStep
from deskbell.helpdesk.settings import Product
from deskbell.knowledge.causes import Cause
from deskbell.tickets.schemas import FixAttempt, TicketFindings
from deskbell.tools.policy import Risk

CaseGoal = Literal["help", "ticket"]
CaseOutcome = Literal["resolved_by_agent", "linked", "filed", "escalated", "aborted"]
FixEvidence = Literal["verified", "said_so", "staff"]
CaseStage = Literal[
    "problem", "product", "clarify", "fix",
    "ask", "instruct", "consent", "tool", "approval", "verify",
    "exhausted",
    "link", "details", "contact", "review", "edit", "context",
]  # fmt: skip

_WAIT_BY_STAGE: dict[CaseStage, CaseWait] = {"tool": "tool", "approval": "approval", "verify": "evidence"}

ProblemType = Literal["defect", "access", "billing", "performance", "how_to", "error", "other"]
Severity = Literal["critical", "low", "high", "normal"]
ConfidenceLevel = Literal["high", "medium", "low"]


class PublicTicket(Struct, frozen=True):
    """What a visitor may know of a public ticket."""

    id: UUID
    reference: str
    title: str


class Diagnosis(Struct, frozen=True, kw_only=True):
    product: str | None
    feature: str
    category: str
    problem_type: ProblemType
    severity: Severity
    confidence: float
    level: ConfidenceLevel
    causes: tuple[Cause, ...]
    runbook: str | None
    """The key of the runbook that fits."""

    @property
    def visible_causes(self) -> list[Cause]:
        """The causes that may be shown to the visitor."""
        return [cause for cause in self.causes if cause.told.title]

    @property
    def staff_summary(self) -> str:
        about = [self.product, self.feature, self.problem_type.replace("_", " "), f"{self.severity} severity"]
        causes = ", ".join(f"{cause.title} ({cause.confidence:.0%})" for cause in self.causes)
        return " · ".join(filter(None, about)) + (f". Possible causes: {causes}" if causes else "")

    @property
    def recommendation(self) -> str:
        if not self.causes:
            return "Find out more from the visitor, and add what you learn to the knowledge."
        return self.causes[0].escalate_when or f"Check whether it is “{self.causes[0].title}”."


class Case(Struct, kw_only=True, omit_defaults=True):
    id: UUID
    goal: CaseGoal
    stage: CaseStage = "problem"
    asked: list[CaseStage] = field(default_factory=list)
    """Every stage reached, in order."""
    said: list[str] = field(default_factory=list)
    """The problem in the visitor's words, and what they have added."""
    product: str | None = None
    products: tuple[Product, ...] = ()
    """The products as they were offered, whatever has become of the settings since."""
    diagnosis: Diagnosis | None = None
    ruled_out: list[UUID] = field(default_factory=list)
    tried: list[FixAttempt] = field(default_factory=list)
    fixes_tried: list[str] = field(default_factory=list)
    """As the visitor was shown them. `tried` is for staff, and may name internal entries."""
    gave_up_because: EscalationReason | None = None
    recommendation: str = ""
    asked_outright: bool = False
    """The visitor has been asked directly whether the present fix worked."""

    runbook: Runbook | None = None
    step_key: str | None = None
    values: dict[str, str] = field(default_factory=dict)
    run_id: UUID | None = None
    consented: bool = False
    """The visitor has agreed to the tool of the present step."""
    acted_at: datetime | None = None
    """When the latest fix began. What happened before is no evidence for it."""
    until: datetime | None = None
    said_it_works: bool = False
    failed_check: str | None = None
    """The latest verify step in which the product reported that the problem was still there."""

    issues: list[PublicTicket] = field(default_factory=list)
    draft: TicketDraft | None = None

    outcome: CaseOutcome | None = None
    evidence: FixEvidence | None = None
    ticket_id: UUID | None = None

    @property
    def problem(self) -> str:
        return "\n".join(self.said)

    @property
    def step(self) -> RunbookStep | None:
        return self.runbook.step(self.step_key) if self.runbook else None

    @property
    def check_is_failing(self) -> bool:
        return bool(self.failed_check and self.failed_check == self.step_key)

    @property
    def pending_escalation(self) -> EscalationReason | None:
        """The reason to escalate with, while the visitor chooses between a ticket and a person."""
        return self.gave_up_because if self.stage == "exhausted" else None

    @property
    def waits_for(self) -> CaseWait:
        return _WAIT_BY_STAGE.get(self.stage, "visitor")

    @property
    def question_key(self) -> str | None:
        """The same for as long as an answer would mean the same. None while nothing is asked."""
        is_asking = self.stage not in ("tool", "approval")
        return f"case {self.id.hex} {self.goal} {len(self.asked)}" if is_asking else None

    @property
    def findings(self) -> TicketFindings:
        diagnosis = self.diagnosis
        followed = f"{self.runbook.name}: " if self.runbook else ""
        return TicketFindings(
            problem=self.problem,
            diagnosis=followed + (diagnosis.staff_summary if diagnosis else ""),
            confidence=diagnosis.confidence if diagnosis else None,
            tried=tuple(self.tried),
            recommendation=self.recommendation or (diagnosis.recommendation if diagnosis else ""),
            details=tuple(self.values.items()),
        )


class WebAnswer(Struct, frozen=True):
    text: str
    sources: tuple[AnswerSource, ...]


class PendingApproval(Struct, frozen=True):
    id: UUID
    conversation_id: UUID
    tool: str
    action: str
    """The tool's name, as the visitor was told it."""
    risk: Risk
    input: dict[str, Any]
    customer_id: str | None
    """From the signed identity. A name or an email may only have been typed."""
    name: str | None
    email: str | None
    problem: str | None
    created_at: datetime


class FixCounts(Struct, frozen=True):
    """Cases, by how their fix is known. These are never added up, and silence is none of them."""

    verified: int = 0
    said_so: int = 0
    staff: int = 0
