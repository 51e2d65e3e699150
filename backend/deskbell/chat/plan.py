"""What a message calls for, worked out and not yet done."""

from typing import Literal

from msgspec import Struct

from deskbell.chat.answer import Answer
from deskbell.conversations.modes import Change
from deskbell.flows.template import Danger, Option
from deskbell.helpdesk.case import Goal
from deskbell.helpdesk.casework import Casework
from deskbell.helpdesk.routing import Route
from deskbell.tools.registry import Call
from deskbell.understanding.reading import Intent

FOR_THE_TEAM = ("sorry_complaint", "for_the_team")


class Plan(Struct, frozen=True, kw_only=True):
    said: str = ""
    """The visitor's message, as the transcript will show it."""
    calls: list[Call] = []
    answer: Answer | None = None
    intent: Intent = "other"
    danger: Danger | None = None
    alarm: Option | None = None
    """An urgent answer, given whether or not its step had asked."""
    frustrated: bool = False
    changes_booking: bool = False
    """Reads like a correction, which after booking needs a person."""
    changes_visit: bool = False
    """Names a service or a person, which moving a booking cannot change."""
    wants_link: bool = False
    """About a booking that this chat did not make."""
    insists: bool = False
    """Says to move or cancel it, rather than asking how, so the rules for doing so are not enough."""
    hesitates: bool = False
    needs_judgement: bool = False
    """Wants what only a person can give, such as a refund."""
    services: tuple[str, ...] = ()
    """Those that the message or its answer was about."""
    guessed: bool = False
    """The service was described, not named."""
    missed: bool = False
    """Nothing could be made of it."""
    remark: str | None = None
    """The line that replies to what was no question for the knowledge."""
    recommends: str | None = None
    """A chip that the model thinks is wanted. Only the visitor can press it."""
    pauses: bool = False
    mode_changes: tuple[Change, ...] = ()
    offers_agent: Goal | None = None
    route: Route | None = None
    work: Casework | None = None
    read_by: Literal["chip", "local", "model"] = "chip"

    @property
    def is_for_the_team(self) -> bool:
        return self.remark in FOR_THE_TEAM

    @property
    def gist(self) -> str | None:
        """What a message that got no answer was taken for."""
        if self.danger or self.alarm or self.frustrated or self.needs_judgement or self.intent == "human":
            return "a request for a person"
        if self.is_for_the_team:
            return "a matter for the team"
        if self.offers_agent:
            return "a request for help or a ticket"
        if self.calls or self.wants_link or self.intent in ("cancel", "reschedule"):
            return "a booking"
        return None if self.missed else "small talk"
