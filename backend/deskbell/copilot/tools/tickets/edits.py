"""Tools that create, update, assign, link and comment on tickets."""

from typing import Annotated, Literal

from msgspec import Meta, field

from deskbell.conversations.schemas import MAX_TICKET_DESCRIPTION_LENGTH, MAX_TICKET_TITLE_LENGTH
from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.tools.base import ChangeLine, ToolInput, ToolResult, editable, write_tool
from deskbell.copilot.tools.tickets.common import (
    SavedTicket,
    TicketBriefList,
    TicketName,
    TicketNames,
    create_and_describe,
    describe_ticket,
    load_saved_ticket,
    resolve_ticket,
    to_ticket_brief_list,
    update_and_describe,
)
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.text import pluralize
from deskbell.infra.validation import parse_fields
from deskbell.tickets import relations
from deskbell.tickets.comments import MAX_COMMENT_LENGTH, add_comment
from deskbell.tickets.github.mirror import is_mirrored_automatically
from deskbell.tickets.queries import find_repository, lock_tickets
from deskbell.tickets.redaction import get_ticket_contact, redact
from deskbell.tickets.schemas import (
    MAX_CRITERIA,
    MAX_CRITERION_LENGTH,
    MAX_RESOLUTION_LENGTH,
    Assignee,
    Labels,
    LinkKind,
    MilestoneName,
    NewTicket,
    TicketChanges,
    TicketPriority,
    TicketReference,
    TicketStatus,
)
from deskbell.tickets.service import normalize_labels
from deskbell.tickets.tables import Ticket

MAX_STORIES, MAX_STORY_LENGTH = 12, 1000

EditableTitle = Annotated[str, editable("Title", MAX_TICKET_TITLE_LENGTH, shortest=1)]
EditableDescription = Annotated[str, editable("Description", MAX_TICKET_DESCRIPTION_LENGTH, lines=5)]
EditableCriteria = Annotated[
    list[Annotated[str, Meta(max_length=MAX_CRITERION_LENGTH)]], editable("Done when", MAX_CRITERIA, lines=5)
]


class CreateTicketInput(ToolInput, frozen=True, tag="create_ticket"):
    """children are existing tickets to put under it."""

    label = "Create a ticket"
    title: EditableTitle
    description: EditableDescription = ""
    priority: TicketPriority = "P3"
    assignee: Assignee | None = None
    labels: Labels = ()
    milestone: MilestoneName | None = None
    criteria: EditableCriteria | None = None
    parent: TicketName | None = None
    children: TicketNames = field(default_factory=list)


@write_tool(CreateTicketInput, SavedTicket)
async def create_ticket(caller: CopilotCaller, call: CreateTicketInput) -> ToolResult:
    given = {name: value for name in NewTicket.__struct_fields__ if (value := getattr(call, name, None))}
    ticket, changes = await create_and_describe(caller, parse_fields(given, NewTicket))
    for child in call.children:
        changes += (await update_and_describe(caller, child, TicketChanges(parent=ticket.reference)))[1]
    done = await load_saved_ticket(caller, ticket)
    under = f", with {pluralize(len(done.shown.children), 'ticket')} under it" if call.children else ""
    return ToolResult(f"Created {done.id}{under}.", done, "saved_ticket", tuple(changes), made=(done.id,))


class CloneTicketInput(ToolInput, frozen=True, tag="clone_ticket"):
    """An open, unassigned copy."""

    label = "Clone a ticket"
    ticket: TicketName
    title: EditableTitle | None = None


@write_tool(CloneTicketInput, SavedTicket)
async def clone_ticket(caller: CopilotCaller, call: CloneTicketInput) -> ToolResult:
    original = await resolve_ticket(caller.tx, call.ticket)
    if (repository := await find_repository(caller.tx)) and not is_mirrored_automatically(
        original, repository
    ):
        raise Conflict(
            f"{original.reference} quotes a visitor, and its copy would go to GitHub. "
            "Write a new ticket instead."
        )
    copied = ("title", "description", "priority", "parent", "milestone", "labels", "criteria")
    given = {name: getattr(original, name) for name in copied} | ({"title": call.title} if call.title else {})
    if (
        original.conversation_id
    ):  # The copy has no chat, by which the visitor's name could be taken out later.
        contact = await get_ticket_contact(caller.tx, original)
        given["title"] = redact(given["title"], contact)[:MAX_TICKET_TITLE_LENGTH]
        given["description"] = redact(given["description"], contact)[:MAX_TICKET_DESCRIPTION_LENGTH]
    ticket, changes = await create_and_describe(caller, parse_fields(given, NewTicket))
    text = f"Copied {original.reference} as {ticket.reference}."
    return ToolResult(
        text, await load_saved_ticket(caller, ticket), "saved_ticket", tuple(changes), (ticket.reference,)
    )


class CreateStoriesInput(ToolInput, frozen=True, tag="create_stories"):
    """A ticket for each "title: description"."""

    label = "Create stories"
    stories: Annotated[
        list[Annotated[str, Meta(min_length=1, max_length=MAX_STORY_LENGTH)]],
        editable("Stories", MAX_STORIES, lines=8, shortest=1),
    ]
    parent: TicketName | None = None


@write_tool(CreateStoriesInput, TicketBriefList)
async def create_stories(caller: CopilotCaller, call: CreateStoriesInput) -> ToolResult:
    inherited: dict[str, object] = {}
    if call.parent:
        parent = await resolve_ticket(caller.tx, call.parent)
        inherited = {"parent": parent.reference, "priority": parent.priority, "milestone": parent.milestone}
    tickets = []
    changes: list[ChangeLine] = []
    for story in call.stories:
        title, _, description = story.partition(": ")
        new = parse_fields({"title": title, "description": description} | inherited, NewTicket)
        ticket, its_changes = await create_and_describe(caller, new)
        tickets.append(ticket)
        changes += its_changes
    made = to_ticket_brief_list(caller, tickets)
    return ToolResult(
        f"Created {pluralize(len(tickets), 'ticket')}.", made, "tickets", tuple(changes), tuple(made.ids)
    )


TICKET_CREATION_TOOLS = (create_ticket, clone_ticket, create_stories)


class _TicketUpdateInput(ToolInput, frozen=True, kw_only=True):
    status: TicketStatus | None = None
    priority: TicketPriority | None = None
    assignee: Assignee | None = None
    parent: TicketReference | None = None
    milestone: MilestoneName | None = None
    add_labels: Labels = ()
    remove_labels: Labels = ()

    def build_changes(self, ticket: Ticket) -> TicketChanges:
        names = TicketChanges.__struct_fields__
        given = {name: value for name in names if (value := getattr(self, name, None)) is not None}
        if self.add_labels or self.remove_labels:
            unwanted = normalize_labels(self.remove_labels)
            given["labels"] = normalize_labels(
                [*(x for x in ticket.labels if x not in unwanted), *self.add_labels]
            )
        if not given:
            raise BadInput("Say what to change.")
        return parse_fields(given, TicketChanges)


class UpdateTicketInput(_TicketUpdateInput, frozen=True, tag="update_ticket"):
    """Give only what changes. "" clears a field."""

    label = "Change a ticket"
    ticket: TicketName
    title: EditableTitle | None = None
    description: EditableDescription | None = None
    criteria: EditableCriteria | None = None
    resolution: Annotated[str, editable("Resolution", MAX_RESOLUTION_LENGTH, lines=3)] | None = None


async def _update_result(
    caller: CopilotCaller, ticket: Ticket, changes: list[ChangeLine], text: str
) -> ToolResult:
    text = text if changes else f"{ticket.reference} was already like that."
    return ToolResult(text, await load_saved_ticket(caller, ticket), "saved_ticket", tuple(changes))


@write_tool(UpdateTicketInput, SavedTicket)
async def update_ticket(caller: CopilotCaller, call: UpdateTicketInput) -> ToolResult:
    wanted = call.build_changes(await resolve_ticket(caller.tx, call.ticket))
    ticket, changes = await update_and_describe(caller, call.ticket, wanted)
    return await _update_result(caller, ticket, changes, f"Changed {ticket.reference}.")


class BulkUpdateTicketsInput(_TicketUpdateInput, frozen=True, tag="bulk_update_tickets"):
    """The same change to each."""

    label = "Change several tickets"
    tickets: TicketNames


@write_tool(BulkUpdateTicketsInput, TicketBriefList)
async def bulk_update_tickets(caller: CopilotCaller, call: BulkUpdateTicketsInput) -> ToolResult:
    await lock_tickets(caller.tx)
    named = [await resolve_ticket(caller.tx, name) for name in call.tickets]
    tickets = sorted({each.id: each for each in named}.values(), key=lambda each: each.number)
    changes = [
        (await update_and_describe(caller, each.reference, call.build_changes(each)))[1] for each in tickets
    ]
    text = f"Changed {pluralize(sum(map(bool, changes)), 'ticket')}."
    return ToolResult(
        text,
        to_ticket_brief_list(caller, tickets),
        "tickets",
        tuple(line for each in changes for line in each),
    )


class AssignTicketInput(ToolInput, frozen=True, tag="assign_ticket"):
    """To a name, me or nobody."""

    label = "Assign a ticket"
    ticket: TicketName
    assignee: Annotated[str, Meta(title="Person", max_length=254)]


@write_tool(AssignTicketInput, SavedTicket)
async def assign_ticket(caller: CopilotCaller, call: AssignTicketInput) -> ToolResult:
    ticket, changes = await update_and_describe(caller, call.ticket, TicketChanges(assignee=call.assignee))
    text = f"Assigned {ticket.reference} to {ticket.assignee or 'nobody'}."
    return await _update_result(caller, ticket, changes, text)


class CommentOnTicketInput(ToolInput, frozen=True, tag="comment_on_ticket"):
    """Customers never see it."""

    label = "Comment on a ticket"
    ticket: TicketName
    text: Annotated[str, editable("Comment", MAX_COMMENT_LENGTH, lines=4, shortest=1)]


@write_tool(CommentOnTicketInput, SavedTicket)
async def comment_on_ticket(caller: CopilotCaller, call: CommentOnTicketInput) -> ToolResult:
    ticket = await resolve_ticket(caller.tx, call.ticket)
    comment = await add_comment(caller.tx, ticket, caller.person, call.text)
    added = ChangeLine(describe_ticket(ticket), "Comment", after=comment.text)
    return await _update_result(caller, ticket, [added], f"Commented on {ticket.reference}.")


class LinkTicketsInput(ToolInput, frozen=True, tag="link_tickets"):
    """ticket is related to, a duplicate of, or blocks other."""

    label = "Link two tickets"
    ticket: TicketName
    other: Annotated[str, Meta(title="Other ticket", min_length=1, max_length=36)]
    kind: Literal[LinkKind, "none"] = "related"


@write_tool(LinkTicketsInput, SavedTicket)
async def link_tickets(caller: CopilotCaller, call: LinkTicketsInput) -> ToolResult:
    await lock_tickets(caller.tx)
    ticket, other = await resolve_ticket(caller.tx, call.ticket), await resolve_ticket(caller.tx, call.other)
    kinds = {each.ticket.id: each.kind for each in await relations.list_links(caller.tx, ticket)}
    before, after = kinds.get(other.id), None if call.kind == "none" else call.kind
    await relations.link_tickets(caller.tx, ticket, other.reference, after)
    line = ChangeLine(
        describe_ticket(ticket),
        f"Link to {describe_ticket(other)}",
        before and before.replace("_", " "),
        call.kind,
    )
    text = f"{'Linked' if after else 'Unlinked'} {ticket.reference} and {other.reference}."
    return await _update_result(caller, ticket, [line] if before != after else [], text)


TICKET_UPDATE_TOOLS = (update_ticket, bulk_update_tickets, assign_ticket, comment_on_ticket, link_tickets)
