"""Tools that create, update, assign, link and comment on tickets."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from deskbell.chat.events.staff import change_ticket_in_transaction
from deskbell.conversations.schemas import MAX_TICKET_DESCRIPTION_LENGTH, MAX_TICKET_TITLE_LENGTH
from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.tools.base import ChangeLine, ToolInput, ToolResult, editable, write_tool
from deskbell.copilot.tools.tickets.common import (
    TicketBriefList,
    TicketName,
    TicketNames,
    TicketView,
    load_ticket_view,
    resolve_me,
    resolve_ticket,
    to_ticket_brief_list,
)
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.text import pluralize
from deskbell.infra.validation import parse_fields
from deskbell.mail.service import can_send_email
from deskbell.tickets import service
from deskbell.tickets.comments import MAX_COMMENT_LENGTH, add_comment
from deskbell.tickets.github.mirror import is_mirrored_automatically
from deskbell.tickets.queries import find_repository, list_links, list_untold_emails, lock_tickets
from deskbell.tickets.redaction import get_ticket_contact, redact
from deskbell.tickets.schemas import (
    MAX_CRITERIA,
    MAX_CRITERION_LENGTH,
    MAX_RESOLUTION_LENGTH,
    NOBODY,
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
from deskbell.tickets.tables import Ticket

MAX_LISTED_EMAILS = 10
MAX_STORIES = 12
MAX_STORY_LENGTH = 1000

EditableTitle = Annotated[str, editable("Title", MAX_TICKET_TITLE_LENGTH, min_length=1)]
EditableDescription = Annotated[str, editable("Description", MAX_TICKET_DESCRIPTION_LENGTH, lines=5)]
EditableCriteria = Annotated[
    list[Annotated[str, Meta(max_length=MAX_CRITERION_LENGTH)]], editable("Done when", MAX_CRITERIA, lines=5)
]


_FIELD_LABELS = {
    "title": "Title",
    "description": "Description",
    "status": "Status",
    "priority": "Priority",
    "assignee": "Assigned to",
    "parent": "Part of",
    "milestone": "Milestone",
    "labels": "Labels",
    "criteria": "Done when",
    "resolution": "Resolution",
}


class SavedTicket(Struct, frozen=True):
    """A write's output. The ticket's whole text is only for its card."""

    id: str
    shown: TicketView


def _describe_ticket(ticket: Ticket) -> str:
    return f"{ticket.reference} {ticket.title}"


async def _load_saved_ticket(caller: CopilotCaller, ticket: Ticket) -> SavedTicket:
    return SavedTicket(ticket.reference, await load_ticket_view(caller, caller.tx, ticket))


def _format_fields(ticket: Ticket) -> dict[str, str]:
    return {name: getattr(ticket, name) or "" for name in _FIELD_LABELS} | {
        "status": ticket.status.replace("_", " "),
        "labels": ", ".join(ticket.labels),
        "criteria": "\n".join(ticket.criteria),
    }


def _resolve_assignee(caller: CopilotCaller, name: str) -> str:
    return "" if name.strip().casefold() == NOBODY else resolve_me(caller, name)


async def _create_and_describe(caller: CopilotCaller, new: NewTicket) -> tuple[Ticket, list[ChangeLine]]:
    new = replace(new, assignee=_resolve_assignee(caller, new.assignee or ""))
    ticket = await service.create_ticket(caller.tx, new, caller.person)
    subject = _describe_ticket(ticket)
    changes = [ChangeLine(subject, "Created")] + [
        ChangeLine(subject, _FIELD_LABELS[name], after=value)
        for name, value in _format_fields(ticket).items()
        if value and name not in ("title", "status")
    ]
    if ticket.assignee_untold:
        changes.append(ChangeLine(subject, f"Email to {ticket.assignee}"))
    if repository := await find_repository(caller.tx):
        changes.append(ChangeLine(subject, "Sent to GitHub", after=repository.name))
        if repository.public:
            changes.append(ChangeLine(subject, "Anyone can read it there", warns=True))
    return ticket, changes


async def _describe_notifications(caller: CopilotCaller, ticket: Ticket) -> list[str]:
    """What finishing or reopening the ticket sends to those who reported it."""
    lines = ["Those who reported it are told in their chats"]
    if ticket.finished and can_send_email(caller.runtime.settings):
        addresses = await list_untold_emails(caller.tx, ticket.id)
        lines += [f"Email to {each}" for each in addresses[:MAX_LISTED_EMAILS]]
        if others := addresses[MAX_LISTED_EMAILS:]:
            lines.append(f"Email to {len(others)} more")
    return lines


async def _update_and_describe(
    caller: CopilotCaller, name: str, update: TicketChanges
) -> tuple[Ticket, list[ChangeLine]]:
    if isinstance(update.assignee, str):
        update = replace(update, assignee=_resolve_assignee(caller, update.assignee))
    ticket = await resolve_ticket(caller.tx, name)
    subject, before = _describe_ticket(ticket), _format_fields(ticket)
    was_finished = ticket.finished
    # With its revision, so that what is reported as the old value is the one that was replaced.
    update = replace(update, revision=service.ticket_revision(ticket))
    ticket, ends_chat = await change_ticket_in_transaction(
        caller.runtime, caller.business, caller.tx, ticket.id, update, caller.person
    )
    changes = [
        ChangeLine(subject, _FIELD_LABELS[field], before[field] or None, value or "none")
        for field, value in _format_fields(ticket).items()
        if value != before[field]
    ]
    if ticket.assignee_untold and ticket.assignee != before["assignee"]:
        changes.append(ChangeLine(subject, f"Email to {ticket.assignee}"))
    if ticket.public and ticket.title != before["title"]:
        changes.append(ChangeLine(subject, "Visitors can see the new title"))
    if ticket.affected and ticket.finished != was_finished:
        changes += [ChangeLine(subject, line) for line in await _describe_notifications(caller, ticket)]
    if ends_chat:
        changes.append(ChangeLine(subject, "Its chat is resolved, and goes back to the assistant"))
    return ticket, changes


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
    fields = {name: value for name in NewTicket.__struct_fields__ if (value := getattr(call, name, None))}
    ticket, changes = await _create_and_describe(caller, parse_fields(fields, NewTicket))
    for child in call.children:
        changes += (await _update_and_describe(caller, child, TicketChanges(parent=ticket.reference)))[1]
    saved = await _load_saved_ticket(caller, ticket)
    under = f", with {pluralize(len(saved.shown.children), 'ticket')} under it" if call.children else ""
    return ToolResult(f"Created {saved.id}{under}.", saved, "saved_ticket", tuple(changes), made=(saved.id,))


class CloneTicketInput(ToolInput, frozen=True, tag="clone_ticket"):
    """An open, unassigned copy."""

    label = "Clone a ticket"
    ticket: TicketName
    title: EditableTitle | None = None


@write_tool(CloneTicketInput, SavedTicket)
async def clone_ticket(caller: CopilotCaller, call: CloneTicketInput) -> ToolResult:
    original = await resolve_ticket(caller.tx, call.ticket)
    repository = await find_repository(caller.tx)
    if repository and not is_mirrored_automatically(original, repository):
        raise Conflict(
            f"{original.reference} quotes a visitor, and its copy would go to GitHub. "
            "Write a new ticket instead."
        )
    copied = ("title", "description", "priority", "parent", "milestone", "labels", "criteria")
    fields = {name: getattr(original, name) for name in copied} | (
        {"title": call.title} if call.title else {}
    )
    # The copy has no conversation, by which the visitor's name could be removed later.
    if original.conversation_id:
        contact = await get_ticket_contact(caller.tx, original)
        fields["title"] = redact(fields["title"], contact)[:MAX_TICKET_TITLE_LENGTH]
        fields["description"] = redact(fields["description"], contact)[:MAX_TICKET_DESCRIPTION_LENGTH]
    ticket, changes = await _create_and_describe(caller, parse_fields(fields, NewTicket))
    text = f"Copied {original.reference} as {ticket.reference}."
    saved = await _load_saved_ticket(caller, ticket)
    return ToolResult(text, saved, "saved_ticket", tuple(changes), made=(saved.id,))


class CreateStoriesInput(ToolInput, frozen=True, tag="create_stories"):
    """A ticket for each "title: description"."""

    label = "Create stories"
    stories: Annotated[
        list[Annotated[str, Meta(min_length=1, max_length=MAX_STORY_LENGTH)]],
        editable("Stories", MAX_STORIES, lines=8, min_length=1),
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
        ticket, its_changes = await _create_and_describe(caller, new)
        tickets.append(ticket)
        changes += its_changes
    created = to_ticket_brief_list(caller, tickets)
    text = f"Created {pluralize(len(tickets), 'ticket')}."
    return ToolResult(text, created, "tickets", tuple(changes), tuple(created.ids))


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
        fields = {name: value for name in names if (value := getattr(self, name, None)) is not None}
        if self.add_labels or self.remove_labels:
            unwanted = service.normalize_labels(self.remove_labels)
            kept = [label for label in ticket.labels if label not in unwanted]
            fields["labels"] = service.normalize_labels([*kept, *self.add_labels])
        if not fields:
            raise BadInput("Say what to change.")
        return parse_fields(fields, TicketChanges)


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
    return ToolResult(text, await _load_saved_ticket(caller, ticket), "saved_ticket", tuple(changes))


@write_tool(UpdateTicketInput, SavedTicket)
async def update_ticket(caller: CopilotCaller, call: UpdateTicketInput) -> ToolResult:
    update = call.build_changes(await resolve_ticket(caller.tx, call.ticket))
    ticket, changes = await _update_and_describe(caller, call.ticket, update)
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
        (await _update_and_describe(caller, each.reference, call.build_changes(each)))[1] for each in tickets
    ]
    text = f"Changed {pluralize(sum(map(bool, changes)), 'ticket')}."
    lines = tuple(line for each in changes for line in each)
    return ToolResult(text, to_ticket_brief_list(caller, tickets), "tickets", lines)


class AssignTicketInput(ToolInput, frozen=True, tag="assign_ticket"):
    """To a name, me or nobody."""

    label = "Assign a ticket"
    ticket: TicketName
    assignee: Annotated[str, Meta(title="Person", max_length=254)]


@write_tool(AssignTicketInput, SavedTicket)
async def assign_ticket(caller: CopilotCaller, call: AssignTicketInput) -> ToolResult:
    ticket, changes = await _update_and_describe(caller, call.ticket, TicketChanges(assignee=call.assignee))
    text = f"Assigned {ticket.reference} to {ticket.assignee or 'nobody'}."
    return await _update_result(caller, ticket, changes, text)


class CommentOnTicketInput(ToolInput, frozen=True, tag="comment_on_ticket"):
    """Customers never see it."""

    label = "Comment on a ticket"
    ticket: TicketName
    text: Annotated[str, editable("Comment", MAX_COMMENT_LENGTH, lines=4, min_length=1)]


@write_tool(CommentOnTicketInput, SavedTicket)
async def comment_on_ticket(caller: CopilotCaller, call: CommentOnTicketInput) -> ToolResult:
    ticket = await resolve_ticket(caller.tx, call.ticket)
    comment = await add_comment(caller.tx, ticket, caller.person, call.text)
    added = ChangeLine(_describe_ticket(ticket), "Comment", after=comment.text)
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
    kinds = {each.ticket.id: each.kind for each in await list_links(caller.tx, ticket)}
    before, after = kinds.get(other.id), None if call.kind == "none" else call.kind
    await service.link_tickets(caller.tx, ticket, other.reference, after)
    what = f"Link to {_describe_ticket(other)}"
    line = ChangeLine(_describe_ticket(ticket), what, before and before.replace("_", " "), call.kind)
    text = f"{'Linked' if after else 'Unlinked'} {ticket.reference} and {other.reference}."
    return await _update_result(caller, ticket, [line] if before != after else [], text)


TICKET_EDIT_TOOLS = (
    create_ticket,
    clone_ticket,
    create_stories,
    update_ticket,
    bulk_update_tickets,
    assign_ticket,
    comment_on_ticket,
    link_tickets,
)
