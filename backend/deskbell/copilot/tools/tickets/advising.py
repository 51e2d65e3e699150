"""What a model makes of one ticket. These only propose: another tool writes, once a person agrees."""

from msgspec import Struct

from deskbell.conversations.messages import LONGEST_TITLE
from deskbell.copilot.caller import Caller
from deskbell.copilot.commands import Command, reads
from deskbell.copilot.results import Result
from deskbell.copilot.tools.tickets.consulting import Form, cleaned, cleaned_lines, consult, quoted_ticket
from deskbell.copilot.tools.tickets.creating import LONGEST_STORY, CreateStories
from deskbell.copilot.tools.tickets.data import TicketName
from deskbell.copilot.tools.tickets.updating import UpdateTicket
from deskbell.infra.model import ModelUnavailable
from deskbell.infra.text import shortened
from deskbell.tickets.editing import LONGEST_CRITERION
from deskbell.tickets.tables import TicketPriority

MOST_DRAFTED = 8
LONGEST_SUMMARY, LONGEST_REASON = 800, 300


class _AboutATicket(Command, frozen=True):
    needs_model = True
    ticket: TicketName


class Advice(Struct, frozen=True):
    id: str
    text: str


class SummarizeTicket(_AboutATicket, frozen=True, tag="summarize_ticket"):
    """In a few sentences."""

    label = "Summarize a ticket"


class _Summary(Form, frozen=True):
    summary: str


@reads(SummarizeTicket, Advice)
async def summarize_ticket(caller: Caller, call: SummarizeTicket) -> Result:
    ticket, quoted = await quoted_ticket(caller, call.ticket)
    task = "Summarize this ticket in up to four sentences: what is wanted, what was done, and what is left."
    summary = cleaned((await consult(caller, task, _Summary, ticket=quoted)).summary, LONGEST_SUMMARY)
    return Result(f"{ticket.reference} in short:", Advice(ticket.reference, summary), "advice")


class SuggestPriority(_AboutATicket, frozen=True, tag="suggest_priority"):
    """Chooses one with a reason, and sets it."""

    label = "Suggest a priority"


class _Priority(Form, frozen=True):
    reason: str
    priority: TicketPriority


@reads(SuggestPriority, Advice)
async def suggest_priority(caller: Caller, call: SuggestPriority) -> Result:
    ticket, quoted = await quoted_ticket(caller, call.ticket)
    task = (
        "Choose this ticket's priority, with one sentence of reason. P1: danger, lost data, or nobody can "
        "work. P2: someone is blocked or out of pocket. P3: it can be worked around. P4: cosmetic, or a wish."
    )
    chosen = await consult(caller, task, _Priority, ticket=quoted)
    advice = Advice(ticket.reference, cleaned(chosen.reason, LONGEST_REASON))
    if chosen.priority == ticket.priority:
        return Result(f"{ticket.priority} looks right for {ticket.reference}.", advice, "advice")
    proposal = UpdateTicket(ticket.reference, priority=chosen.priority)
    return Result(f"I suggest {chosen.priority} for {ticket.reference}.", advice, "advice", proposal=proposal)


class Drafted(Struct, frozen=True):
    id: str
    items: list[str]


class WriteCriteria(_AboutATicket, frozen=True, tag="write_criteria"):
    """Writes and saves what done looks like, from the ticket and its children."""

    label = "Write acceptance criteria"


class _Criteria(Form, frozen=True):
    criteria: list[str]


@reads(WriteCriteria, Drafted)
async def write_criteria(caller: Caller, call: WriteCriteria) -> Result:
    ticket, quoted = await quoted_ticket(caller, call.ticket)
    task = (
        "Write two to six acceptance criteria for this ticket, each one short sentence that can be checked. "
        "Keep those it has that still hold."
    )
    written = await consult(caller, task, _Criteria, ticket=quoted)
    if not (criteria := cleaned_lines(written.criteria, MOST_DRAFTED, LONGEST_CRITERION)):
        raise ModelUnavailable("it wrote no criteria")
    return Result(
        f"Drafted what done looks like for {ticket.reference}.",
        Drafted(ticket.reference, criteria),
        proposal=UpdateTicket(ticket.reference, criteria=criteria),
    )


class Story(Form, frozen=True):
    title: str
    description: str

    @property
    def line(self) -> str:
        """As `create_stories` takes it. Empty if it has no title."""
        title = shortened(self.title.replace(":", " –"), LONGEST_TITLE)
        return title and shortened(f"{title}: {self.description}", LONGEST_STORY).removesuffix(":")


class SplitTicket(_AboutATicket, frozen=True, tag="split_ticket"):
    """Drafts and creates stories under it."""

    label = "Split a ticket into stories"


class _Stories(Form, frozen=True):
    stories: list[Story]


@reads(SplitTicket, Drafted)
async def split_ticket(caller: Caller, call: SplitTicket) -> Result:
    ticket, quoted = await quoted_ticket(caller, call.ticket)
    task = (
        "Split this ticket into two to six stories that can each be finished alone, with a sentence of "
        "description. Leave out what its children already cover."
    )
    written = await consult(caller, task, _Stories, ticket=quoted)
    stories = cleaned_lines((story.line for story in written.stories), MOST_DRAFTED, LONGEST_STORY)
    drafted = Drafted(ticket.reference, stories)
    if not stories:
        return Result(f"I found nothing to split off {ticket.reference}.", drafted)
    proposal = CreateStories(stories, ticket.reference)
    return Result(f"Drafted stories for {ticket.reference}.", drafted, proposal=proposal)


TOOLS = (summarize_ticket, suggest_priority, write_criteria, split_ticket)
