"""Tools that change tickets."""

from typing import Annotated, Literal

from msgspec import Meta

from deskbell.copilot.caller import Caller
from deskbell.copilot.commands import Command, editable, writes
from deskbell.copilot.results import Change, Result
from deskbell.copilot.tools.tickets.changes import change
from deskbell.copilot.tools.tickets.creating import Criteria, Description, Title
from deskbell.copilot.tools.tickets.data import (
    Done,
    TicketName,
    TicketNames,
    Tickets,
    done_to,
    subject_of,
    ticket_named,
    tickets_of,
)
from deskbell.infra.errors import BadInput
from deskbell.infra.forms import read_fields
from deskbell.infra.text import counted
from deskbell.tickets import relations
from deskbell.tickets.comments import LONGEST_COMMENT, add_comment
from deskbell.tickets.editing import (
    LONGEST_RESOLUTION,
    Assignee,
    Labels,
    MilestoneName,
    Reference,
    TicketChanges,
    tidy_labels,
)
from deskbell.tickets.tables import LinkKind, Ticket, TicketPriority, TicketStatus
from deskbell.tickets.tickets import lock_tickets


class _Update(Command, frozen=True, kw_only=True):
    status: TicketStatus | None = None
    priority: TicketPriority | None = None
    assignee: Assignee | None = None
    parent: Reference | None = None
    milestone: MilestoneName | None = None
    add_labels: Labels = ()
    remove_labels: Labels = ()

    def changes_to(self, ticket: Ticket) -> TicketChanges:
        names = TicketChanges.__struct_fields__
        given = {name: value for name in names if (value := getattr(self, name, None)) is not None}
        if self.add_labels or self.remove_labels:
            unwanted = tidy_labels(self.remove_labels)
            given["labels"] = tidy_labels(
                [*(x for x in ticket.labels if x not in unwanted), *self.add_labels]
            )
        if not given:
            raise BadInput("Say what to change.")
        return read_fields(given, TicketChanges)


class UpdateTicket(_Update, frozen=True, tag="update_ticket"):
    """Give only what changes. "" clears a field."""

    label = "Change a ticket"
    ticket: TicketName
    title: Title | None = None
    description: Description | None = None
    criteria: Criteria | None = None
    resolution: Annotated[str, editable("Resolution", LONGEST_RESOLUTION, lines=3)] | None = None


async def _changed(caller: Caller, ticket: Ticket, changes: list[Change], text: str) -> Result:
    text = text if changes else f"{ticket.reference} was already like that."
    return Result(text, await done_to(caller, ticket), "saved_ticket", tuple(changes))


@writes(UpdateTicket, Done)
async def update_ticket(caller: Caller, call: UpdateTicket) -> Result:
    wanted = call.changes_to(await ticket_named(caller.tx, call.ticket))
    ticket, changes = await change(caller, call.ticket, wanted)
    return await _changed(caller, ticket, changes, f"Changed {ticket.reference}.")


class BulkUpdateTickets(_Update, frozen=True, tag="bulk_update_tickets"):
    """The same change to each."""

    label = "Change several tickets"
    tickets: TicketNames


@writes(BulkUpdateTickets, Tickets)
async def bulk_update_tickets(caller: Caller, call: BulkUpdateTickets) -> Result:
    await lock_tickets(caller.tx)
    named = [await ticket_named(caller.tx, name) for name in call.tickets]
    tickets = sorted({each.id: each for each in named}.values(), key=lambda each: each.number)
    changes = [(await change(caller, each.reference, call.changes_to(each)))[1] for each in tickets]
    text = f"Changed {counted(sum(map(bool, changes)), 'ticket')}."
    return Result(
        text, tickets_of(caller, tickets), "tickets", tuple(line for each in changes for line in each)
    )


class AssignTicket(Command, frozen=True, tag="assign_ticket"):
    """To a name, me or nobody."""

    label = "Assign a ticket"
    ticket: TicketName
    assignee: Annotated[str, Meta(title="Person", max_length=254)]


@writes(AssignTicket, Done)
async def assign_ticket(caller: Caller, call: AssignTicket) -> Result:
    ticket, changes = await change(caller, call.ticket, TicketChanges(assignee=call.assignee))
    text = f"Assigned {ticket.reference} to {ticket.assignee or 'nobody'}."
    return await _changed(caller, ticket, changes, text)


class CommentOnTicket(Command, frozen=True, tag="comment_on_ticket"):
    """Customers never see it."""

    label = "Comment on a ticket"
    ticket: TicketName
    text: Annotated[str, editable("Comment", LONGEST_COMMENT, lines=4, shortest=1)]


@writes(CommentOnTicket, Done)
async def comment_on_ticket(caller: Caller, call: CommentOnTicket) -> Result:
    ticket = await ticket_named(caller.tx, call.ticket)
    comment = await add_comment(caller.tx, ticket, caller.person, call.text)
    added = Change(subject_of(ticket), "Comment", after=comment.text)
    return await _changed(caller, ticket, [added], f"Commented on {ticket.reference}.")


class LinkTickets(Command, frozen=True, tag="link_tickets"):
    """ticket is related to, a duplicate of, or blocks other."""

    label = "Link two tickets"
    ticket: TicketName
    other: Annotated[str, Meta(title="Other ticket", min_length=1, max_length=36)]
    kind: Literal[LinkKind, "none"] = "related"


@writes(LinkTickets, Done)
async def link_tickets(caller: Caller, call: LinkTickets) -> Result:
    await lock_tickets(caller.tx)
    ticket, other = await ticket_named(caller.tx, call.ticket), await ticket_named(caller.tx, call.other)
    kinds = {each.ticket.id: each.kind for each in await relations.links_of(caller.tx, ticket)}
    before, after = kinds.get(other.id), None if call.kind == "none" else call.kind
    await relations.link_tickets(caller.tx, ticket, other.reference, after)
    line = Change(
        subject_of(ticket), f"Link to {subject_of(other)}", before and before.replace("_", " "), call.kind
    )
    text = f"{'Linked' if after else 'Unlinked'} {ticket.reference} and {other.reference}."
    return await _changed(caller, ticket, [line] if before != after else [], text)


TOOLS = (update_ticket, bulk_update_tickets, assign_ticket, comment_on_ticket, link_tickets)
