"""One move in a case. It is worked out with no transaction open, and counts only once it is stored."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from deskbell.conversations.conversation import NewMessage
from deskbell.conversations.messages import Attachments, Card, Source
from deskbell.conversations.modes import Change
from deskbell.conversations.wording import Wording
from deskbell.escalation.tables import Reason
from deskbell.helpdesk.agent import Agent
from deskbell.helpdesk.case import Case, Evidence, Outcome, Stage
from deskbell.infra.model import Model
from deskbell.tickets.tables import Attempt
from deskbell.tools.tables import ToolRun


@dataclass(kw_only=True)
class Casework:
    agent: Agent
    case: Case
    words: Wording
    now: datetime
    model: Model | None = None
    show_progress: Callable[[str], None] | None = None

    reached: list[Stage] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    replies: list[NewMessage] = field(default_factory=list)
    signs: set[Reason] = field(default_factory=set)
    """For the escalation policy, which alone decides."""
    recommends_person: bool = False
    run: ToolRun | None = None
    run_delay: timedelta | None = None
    files: bool = False
    reopened: bool = False

    def say(self, text: str, card: Card | None = None, sources: tuple[Source, ...] = ()) -> None:
        shown = Attachments(card=card, sources=sources)
        self.replies.append(NewMessage(role="assistant", text=text, attachments=shown))

    def report(self, key: str, /, **values: object) -> None:
        self.say(self.words(key, **values), Card("progress"))

    def note(self, step: str, result: str) -> None:
        self.case.tried.append(Attempt(step, result))

    def reach(self, stage: Stage) -> None:
        if self.case.stage == "review":
            self.changes.append("revise_draft")
        if stage == "review":
            self.changes.append("show_draft")
        self.case.stage, self.case.asked_outright = stage, False
        self.case.asked.append(stage)
        self.reached.append(stage)

    def end(self, outcome: Outcome, change: Change = "end_case") -> None:
        self.case.outcome = outcome
        self.changes.append(change)

    def resolve(self, evidence: Evidence) -> None:
        self.case.evidence = evidence
        self.say(self.words(f"fixed_{evidence}"))
        self.end("resolved_by_agent")
