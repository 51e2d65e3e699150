"""`Decision`, the result of `decide`, with the lookup, case action and answer that it can carry."""

from typing import Literal, get_args
from uuid import UUID

from msgspec import Struct

from deskbell.chat.state import EarlyDetails, PastQuestion
from deskbell.conversations.schemas import AnswerSource, Chip, ModeChange, TicketDraft
from deskbell.flows.template import StepOption
from deskbell.helpdesk.casework import Casework
from deskbell.helpdesk.schemas import CaseGoal
from deskbell.knowledge.search import KnowledgeResult
from deskbell.tools.registry import ToolCall
from deskbell.understanding.commands import Ask

AnswerOutcome = Literal["fact", "answer", "suggest", "unknown", "web", "summary"]

TEAM_REMARKS = ("sorry_complaint", "for_the_team")
HANDOFF_REMARKS = (*TEAM_REMARKS, "nothing_more", "no_medical_advice", "too_dear", "because_no_knowledge")
"""These remarks are followed by the offer of a person."""
POSTPONE_REMARKS = ("come_back_to_book", "phone_is_enough")

ANY_OUTCOME: tuple[AnswerOutcome, ...] = get_args(AnswerOutcome)
ANSWERED: tuple[AnswerOutcome, ...] = ("answer", "fact", "web")
ANSWERED_OR_SUGGESTED: tuple[AnswerOutcome, ...] = (*ANSWERED, "suggest")


class ChatAnswer(Struct, frozen=True, kw_only=True):
    outcome: AnswerOutcome
    text: str
    chips: tuple[Chip, ...] = ()
    sources: tuple[AnswerSource, ...] = ()
    found: KnowledgeResult | None = None
    """What the knowledge had, whether or not it was used."""
    asked: PastQuestion | None = None
    """For the chat to remember."""
    about_service: str | None = None
    is_gap: bool = False
    """The business's knowledge should have had this, and the owner is told."""

    @property
    def confidence(self) -> float | None:
        return self.found.confidence if self.found and self.outcome != "fact" else None


class AnswerLookup(Struct, frozen=True):
    """A question to answer from the business's settings and knowledge."""

    question: Ask | UUID | Literal["more"]
    """A question, a suggested entry that was tapped, or more of the last one."""
    shown: tuple[AnswerOutcome, ...] = ANY_OUTCOME
    """The outcomes worth saying beside the rest of the decision."""
    overriding_outcomes: tuple[AnswerOutcome, ...] = ()
    """The outcomes that show the message to have been only a question, and replace the rest."""


class CaseAction(Struct, frozen=True):
    """What the helpdesk's engine is to do. It may search and call tools, so it is not done while deciding."""

    kind: Literal[
        "start", "choose", "add_message", "retitle", "ask_if_solved", "review", "cancel", "reopen", "catch_up"
    ]
    goal: CaseGoal = "help"
    chip: str = ""
    text: str = ""
    draft: TicketDraft | None = None
    unasked: bool = False
    """The visitor only described a fault, so a case that has nothing to try is not opened."""


class Decision(Struct, frozen=True, kw_only=True):
    calls: list[ToolCall] = []
    lookup: AnswerLookup | None = None
    case_action: CaseAction | None = None
    mode_changes: tuple[ModeChange, ...] = ()

    advice: str | None = None
    """Safety advice for a danger. A person is fetched with it."""
    may_be_danger: bool = False
    """The reply gets one line about emergency numbers."""
    caution: str | None = None
    """A line of advice that fetches nobody."""
    urgent_option: StepOption | None = None
    """An urgent answer, given whether or not its step had asked."""
    handoff: Literal["asked", "frustrated", "judgement"] | None = None

    gist: Literal["yes", "no", "book", "greeting", "thanks", "other"] = "other"
    """For the reply to a message that calls for nothing else."""
    remark: str | None = None
    """The key of a line to open the reply with."""
    about: str = ""
    """The visitor's words, for a remark that quotes them."""
    not_understood: bool = False
    """The message was not understood."""
    pauses: bool = False
    asks_again: bool = False
    """The visitor may think that they have said yes."""
    guessed: bool = False
    """The service was described, not named."""
    wants_link: bool = False
    """The message is about a booking that this chat did not make."""
    needs_person_to_change: bool = False
    recommends: str | None = None
    """A chip that is probably wanted. Only the visitor can press it."""
    offers_agent: CaseGoal | None = None

    services: tuple[str, ...] = ()
    """The services that the message or its answer was about."""
    together: bool = False
    early_details: EarlyDetails | None = None
    problem: str = ""
    """What a later case may begin from."""

    answer: ChatAnswer | None = None
    work: Casework | None = None
    """The results of `lookup` and `case_move`, which `prepare` adds."""

    @property
    def is_for_the_team(self) -> bool:
        return self.remark in TEAM_REMARKS

    @property
    def requests_handoff(self) -> bool:
        return self.handoff in ("asked", "frustrated")

    @property
    def taken_as(self) -> str | None:
        """What a message that got no answer was taken for."""
        if self.advice or self.urgent_option or self.handoff:
            return "a request for a person"
        if self.is_for_the_team:
            return "a matter for the team"
        if self.offers_agent:
            return "a request for help or a ticket"
        if self.calls or self.wants_link:
            return "a booking"
        return None if self.not_understood else "small talk"
