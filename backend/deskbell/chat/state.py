"""A chat's state at the start of a turn, and the memory that it keeps between turns."""

from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from deskbell.conversations.schemas import Chip, Conversation
from deskbell.conversations.wording import Wording
from deskbell.database.transaction import Transaction
from deskbell.flows.context import list_upcoming_bookings
from deskbell.flows.questions import MENTION, NOTE
from deskbell.flows.state import Flow, FlowState
from deskbell.flows.steps import open_step
from deskbell.flows.template import FlowStep, FlowTemplate
from deskbell.flows.versions import load_template
from deskbell.helpdesk.queries import load_case
from deskbell.helpdesk.questions import build_case_question
from deskbell.helpdesk.schemas import Case, CaseGoal
from deskbell.helpdesk.settings import Helpdesk
from deskbell.helpdesk.settings_store import get_cached_helpdesk
from deskbell.infra import clock
from deskbell.infra.codec import from_json
from deskbell.infra.text import truncate
from deskbell.tenants.business import Business
from deskbell.understanding.context import Topic, When

# The chat's own questions, which interrupt a flow's. A step's name cannot hold a space.
CALLBACK = "how to reach you"
OFFER_PERSON = "fetch a person"
OFFER_BOOKING = "book it"
OFFER_AGENT = "switch to agent"
OFFER_NEXT = "book the next"
OFFER_REOPEN = "reopen the ticket"
LINK_EMAIL = "where to send the link"
LINK_OR_PERSON = "a person, as no link can be sent"

MAX_PAST_QUESTIONS = 6


class PastQuestion(Struct, frozen=True, omit_defaults=True):
    """A question of the visitor's, condensed."""

    question: str
    answer: str = ""
    topics: tuple[Topic, ...] = ()
    """Set if it was answered from the settings."""
    entry: UUID | None = None
    passage: str = ""
    """The start of the part of that entry that was told."""

    @classmethod
    def of(cls, question: str, answer: str = "", topics: tuple[Topic, ...] = ()) -> "PastQuestion":
        return cls(truncate(question, 200), truncate(answer, 140), topics)

    def with_passage(self, entry: UUID, passage: str) -> "PastQuestion":
        return replace(self, entry=entry, passage=passage[:80])


class EarlyDetails(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What was said before a booking began, for when one does."""

    when: When | None = None
    staff: str | None = None
    note: str = ""


class ChatMemory(Struct, frozen=True, kw_only=True, omit_defaults=True):
    flow: FlowState = FlowState()
    asked: str | None = None
    """The key of the question that awaits an answer."""
    misses: int = 0
    about_service: str | None = None
    """What "it" means in "how long does it take?"."""
    last_services: tuple[str, ...] = ()
    """What "book me in" means, some questions after they came up."""
    last_together: bool = False
    """`last_services` were for one visit, and not alternatives."""
    kept: EarlyDetails | None = None
    closed_case: UUID | None = None
    """The case that the last turn ended on the visitor's word, which they may yet take back."""
    pressing: bool = False
    """The last message was a matter for the team, and a person was offered."""
    questions: tuple[PastQuestion, ...] = ()
    just_answered: bool = False
    problem: str = ""
    """The last thing that the visitor said which could describe a problem."""
    wanted: CaseGoal | None = None
    """What switching to Agent is being offered for."""


class ChatState(Struct, frozen=True):
    """A conversation as it stood when a message arrived."""

    conversation: Conversation
    memory: ChatMemory
    flow: Flow
    helpdesk: Helpdesk
    case: Case | None = None
    closed_case: Case | None = None

    @property
    def decision_inputs(self) -> object:
        """What a decision depends on. If it changes, the message must be decided again."""
        return self.memory, self.case, self.conversation.mode, self.conversation.staffed_by

    @property
    def last_services(self) -> tuple[str, ...]:
        """The services last talked about, less any that the business has since withdrawn."""
        return tuple(key for key in self.memory.last_services if key in self.flow.business.services)

    @property
    def case_is_asking(self) -> bool:
        return bool(self.case and self.memory.asked and self.memory.asked == self.case.question_key)

    @property
    def case_chips(self) -> tuple[Chip, ...]:
        if not self.case:
            return ()
        return build_case_question(self.case, self.helpdesk, self.conversation, self.words).chips

    @property
    def words(self) -> Wording:
        return self.flow.words

    @property
    def asked_step(self) -> FlowStep | None:
        """The step whose question was the last thing said."""
        interrupted = self.memory.asked in (OFFER_PERSON, OFFER_BOOKING, OFFER_AGENT, MENTION, NOTE)
        step = None if interrupted or self.case_is_asking else open_step(self.flow)
        # After a hand-over, "no rush" still answers the question before it, but an "OK" books nothing.
        return None if step and step.needs_consent and self.memory.asked == CALLBACK else step


async def load_chat(tx: Transaction, business: Business, conversation: Conversation) -> ChatState:
    memory = from_json(conversation.state, ChatMemory)
    draft = conversation.rehearses
    if draft:
        template = from_json(draft, FlowTemplate)
    else:
        template = await load_template(tx, conversation.flow_version, conversation.chat_language)
    has_booked = memory.flow.has_booked
    bookings = await list_upcoming_bookings(tx, business, conversation.id, clock.now()) if has_booked else ()
    flow = Flow(template, business, memory.flow, conversation.timezone, bookings, conversation.chat_language)
    case = await load_case(tx, conversation.case_id) if conversation.case_id else None
    # A case is a row that outlives its turn, which nothing in a preview does.
    helpdesk = Helpdesk(enabled=False) if draft else await get_cached_helpdesk(tx, business)
    closed = await load_case(tx, memory.closed_case) if memory.closed_case else None
    return ChatState(conversation, memory, flow, helpdesk, case, closed)
