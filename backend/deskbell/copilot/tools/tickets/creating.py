"""Tools that make tickets."""

from typing import Annotated

from msgspec import Meta, field

from deskbell.conversations.messages import LONGEST_DESCRIPTION, LONGEST_TITLE
from deskbell.copilot.caller import Caller
from deskbell.copilot.commands import Command, editable, writes
from deskbell.copilot.results import Change, Result
from deskbell.copilot.tools.tickets.changes import change, make
from deskbell.copilot.tools.tickets.data import (
    Done,
    TicketName,
    TicketNames,
    Tickets,
    done_to,
    ticket_named,
    tickets_of,
)
from deskbell.infra.errors import Conflict
from deskbell.infra.forms import read_fields
from deskbell.infra.text import counted
from deskbell.tickets.editing import (
    LONGEST_CRITERION,
    MOST_CRITERIA,
    Assignee,
    Labels,
    MilestoneName,
    NewTicket,
    TicketChanges,
)
from deskbell.tickets.github.mirroring import find_repository, goes_by_itself
from deskbell.tickets.redacting import contact_behind, without_contact
from deskbell.tickets.tables import TicketPriority

MOST_STORIES, LONGEST_STORY = 12, 1000

Title = Annotated[str, editable("Title", LONGEST_TITLE, shortest=1)]
Description = Annotated[str, editable("Description", LONGEST_DESCRIPTION, lines=5)]
Criteria = Annotated[
    list[Annotated[str, Meta(max_length=LONGEST_CRITERION)]], editable("Done when", MOST_CRITERIA, lines=5)
]


class CreateTicket(Command, frozen=True, tag="create_ticket"):
    """children are existing tickets to put under it."""

    label = "Create a ticket"
    title: Title
    description: Description = ""
    priority: TicketPriority = "P3"
    assignee: Assignee | None = None
    labels: Labels = ()
    milestone: MilestoneName | None = None
    criteria: Criteria | None = None
    parent: TicketName | None = None
    children: TicketNames = field(default_factory=list)


@writes(CreateTicket, Done)
async def create_ticket(caller: Caller, call: CreateTicket) -> Result:
    given = {name: value for name in NewTicket.__struct_fields__ if (value := getattr(call, name, None))}
    ticket, changes = await make(caller, read_fields(given, NewTicket))
    for child in call.children:
        changes += (await change(caller, child, TicketChanges(parent=ticket.reference)))[1]
    done = await done_to(caller, ticket)
    under = f", with {counted(len(done.shown.children), 'ticket')} under it" if call.children else ""
    return Result(f"Created {done.id}{under}.", done, "saved_ticket", tuple(changes), made=(done.id,))


class CloneTicket(Command, frozen=True, tag="clone_ticket"):
    """An open, unassigned copy."""

    label = "Clone a ticket"
    ticket: TicketName
    title: Title | None = None


@writes(CloneTicket, Done)
async def clone_ticket(caller: Caller, call: CloneTicket) -> Result:
    original = await ticket_named(caller.tx, call.ticket)
    if (repository := await find_repository(caller.tx)) and not goes_by_itself(original, repository):
        raise Conflict(
            f"{original.reference} quotes a visitor, and its copy would go to GitHub. "
            "Write a new ticket instead."
        )
    copied = ("title", "description", "priority", "parent", "milestone", "labels", "criteria")
    given = {name: getattr(original, name) for name in copied} | ({"title": call.title} if call.title else {})
    if (
        original.conversation_id
    ):  # The copy has no chat, by which the visitor's name could be taken out later.
        contact = await contact_behind(caller.tx, original)
        given["title"] = without_contact(given["title"], contact)[:LONGEST_TITLE]
        given["description"] = without_contact(given["description"], contact)[:LONGEST_DESCRIPTION]
    ticket, changes = await make(caller, read_fields(given, NewTicket))
    text = f"Copied {original.reference} as {ticket.reference}."
    return Result(text, await done_to(caller, ticket), "saved_ticket", tuple(changes), (ticket.reference,))


class CreateStories(Command, frozen=True, tag="create_stories"):
    """A ticket for each "title: description"."""

    label = "Create stories"
    stories: Annotated[
        list[Annotated[str, Meta(min_length=1, max_length=LONGEST_STORY)]],
        editable("Stories", MOST_STORIES, lines=8, shortest=1),
    ]
    parent: TicketName | None = None


@writes(CreateStories, Tickets)
async def create_stories(caller: Caller, call: CreateStories) -> Result:
    inherited: dict[str, object] = {}
    if call.parent:
        parent = await ticket_named(caller.tx, call.parent)
        inherited = {"parent": parent.reference, "priority": parent.priority, "milestone": parent.milestone}
    tickets = []
    changes: list[Change] = []
    for story in call.stories:
        title, _, description = story.partition(": ")
        new = read_fields({"title": title, "description": description} | inherited, NewTicket)
        ticket, its_changes = await make(caller, new)
        tickets.append(ticket)
        changes += its_changes
    made = tickets_of(caller, tickets)
    return Result(
        f"Created {counted(len(tickets), 'ticket')}.", made, "tickets", tuple(changes), tuple(made.ids)
    )


TOOLS = (create_ticket, clone_ticket, create_stories)
