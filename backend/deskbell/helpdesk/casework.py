"""The working state of one turn of a case, and the agent that runs its tools, with no transaction."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from deskbell.conversations.schemas import (
    AnswerSource,
    Attachments,
    Card,
    Conversation,
    ModeChange,
    NewMessage,
)
from deskbell.conversations.wording import Wording
from deskbell.escalation.schemas import EscalationReason
from deskbell.helpdesk.schemas import Case, CaseOutcome, CaseStage, FixEvidence, WebAnswer
from deskbell.helpdesk.settings import Helpdesk
from deskbell.jobs.queue import Signal
from deskbell.knowledge.schemas import ANY_SCOPE, KnowledgeScope
from deskbell.llm.client import LLM
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tickets.schemas import FixAttempt
from deskbell.tools.policy import CallerRights, Permission, ToolCallRecord
from deskbell.tools.queries import record_tool_run
from deskbell.tools.registry import ToolCall, ToolRegistry
from deskbell.tools.tables import ToolRun

CASE_CHANGED = Signal("helpdesk.news")
"""Something that a conversation's case waits for may have happened. Its subject is the conversation."""

CHOICE_TIMEOUT = timedelta(minutes=10)


@dataclass(kw_only=True)
class HelpdeskAgent:
    runtime: Runtime
    business: Business
    helpdesk: Helpdesk
    tools: ToolRegistry
    conversation: Conversation
    case: Case | None
    page: KnowledgeScope = ANY_SCOPE
    search_web: Callable[[str], Awaitable[WebAnswer]] | None = None
    run: ToolRun | None = None
    """The waiting call that a job is carrying out."""

    @property
    def rights(self) -> CallerRights:
        case = self.case
        permissions: list[Permission] = []
        if self.conversation.mode != "ask" and self.helpdesk.enabled:
            permissions = ["helpdesk", "account"] if self.conversation.customer_id else ["helpdesk"]
        return CallerRights(
            frozenset(permissions),
            product=case.diagnosis.product if case and case.diagnosis else None,
            consented=bool(self.run and case and case.consented),
            approved=bool(self.run and self.run.decided_by),
        )

    async def call_tool(self, call: ToolCall) -> Any:
        return await self.tools.run(self, call)

    async def audit(self, use: ToolCallRecord) -> None:
        run_id = self.run.id if self.run else None
        async with self.runtime.database.transaction(self.business.id) as tx:
            await record_tool_run(tx, use, self.conversation.id, run_id)
            if not self.conversation.rehearses:
                tx.count("tool_calls", use.tool)
            if run_id:
                await CASE_CHANGED.enqueue(tx, self.conversation.id)


@dataclass(kw_only=True)
class Casework:
    agent: HelpdeskAgent
    case: Case
    words: Wording
    now: datetime
    llm: LLM | None = None
    show_progress: Callable[[str], None] | None = None

    reached: list[CaseStage] = field(default_factory=list)
    changes: list[ModeChange] = field(default_factory=list)
    replies: list[NewMessage] = field(default_factory=list)
    escalation_reasons: set[EscalationReason] = field(default_factory=set)
    """For the escalation policy, which alone decides."""
    recommends_person: bool = False
    run: ToolRun | None = None
    run_delay: timedelta | None = None
    should_file_ticket: bool = False
    reopened: bool = False

    def say(self, text: str, card: Card | None = None, sources: tuple[AnswerSource, ...] = ()) -> None:
        attachments = Attachments(card=card, sources=sources)
        self.replies.append(NewMessage(role="assistant", text=text, attachments=attachments))

    def report_progress(self, key: str, /, **values: object) -> None:
        self.say(self.words(key, **values), Card("progress"))

    def record_attempt(self, step: str, result: str) -> None:
        self.case.tried.append(FixAttempt(step, result))

    def enter_stage(self, stage: CaseStage) -> None:
        if self.case.stage == "review":
            self.changes.append("revise_draft")
        if stage == "review":
            self.changes.append("show_draft")
        self.case.stage, self.case.asked_outright = stage, False
        self.case.asked.append(stage)
        self.reached.append(stage)

    def end(self, outcome: CaseOutcome, change: ModeChange = "end_case") -> None:
        self.case.outcome = outcome
        self.changes.append(change)

    def give_up(self, reason: EscalationReason) -> None:
        """Offers a ticket draft or a person. A visitor who chooses neither in time is handed over."""
        self.case.gave_up_because, self.case.until = reason, self.now + CHOICE_TIMEOUT
        self.enter_stage("exhausted")

    def accept_success(self, *, unconfirmed: bool = False) -> None:
        """Resolves the case on the visitor's word, unless the product says otherwise."""
        if self.case.check_is_failing:
            self.case.asked_outright = False
            self.say(self.words("check_still_fails"))
        else:
            self.resolve("said_so", unconfirmed=unconfirmed or bool(self.case.failed_check))

    def resolve(self, evidence: FixEvidence, *, unconfirmed: bool = False) -> None:
        self.case.evidence = evidence
        self.say(self.words("fixed_unconfirmed" if unconfirmed else f"fixed_{evidence}"))
        self.end("resolved_by_agent")
