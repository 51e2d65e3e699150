"""Making and changing a ticket for a tool, and saying all that this did."""

from msgspec.structs import replace

from deskbell.chat.finishing import change_ticket_in
from deskbell.copilot.caller import Caller
from deskbell.copilot.results import Change
from deskbell.copilot.tools.tickets.data import person_meant, subject_of, ticket_named
from deskbell.tickets.editing import NewTicket, TicketChanges, create_ticket, ticket_revision
from deskbell.tickets.github.mirroring import find_repository
from deskbell.tickets.listing import NOBODY
from deskbell.tickets.tables import Ticket

_CALLED = {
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


def _in_words(ticket: Ticket) -> dict[str, str]:
    return {name: getattr(ticket, name) or "" for name in _CALLED} | {
        "status": ticket.status.replace("_", " "),
        "labels": ", ".join(ticket.labels),
        "criteria": "\n".join(ticket.criteria),
    }


def _assignee(caller: Caller, said: str) -> str:
    return "" if said.strip().casefold() == NOBODY else person_meant(caller, said)


async def make(caller: Caller, new: NewTicket) -> tuple[Ticket, list[Change]]:
    new = replace(new, assignee=_assignee(caller, new.assignee or ""))
    ticket = await create_ticket(caller.tx, new, caller.person)
    subject = subject_of(ticket)
    changes = [Change(subject, "Created")] + [
        Change(subject, _CALLED[name], after=value)
        for name, value in _in_words(ticket).items()
        if value and name not in ("title", "status")
    ]
    if ticket.assignee_untold:
        changes.append(Change(subject, f"Email to {ticket.assignee}"))
    if repository := await find_repository(caller.tx):
        changes.append(Change(subject, "Sent to GitHub", after=repository.name))
        if repository.public:
            changes.append(Change(subject, "Anyone can read it there", warns=True))
    return ticket, changes


async def change(caller: Caller, name: str, wanted: TicketChanges) -> tuple[Ticket, list[Change]]:
    if isinstance(wanted.assignee, str):
        wanted = replace(wanted, assignee=_assignee(caller, wanted.assignee))
    ticket = await ticket_named(caller.tx, name)
    subject, before = subject_of(ticket), _in_words(ticket)
    # With its revision, so that what is reported as the old value is the one that was replaced.
    wanted = replace(wanted, revision=ticket_revision(ticket))
    ticket, ends_chat = await change_ticket_in(
        caller.runtime, caller.business, caller.tx, ticket.id, wanted, caller.person
    )
    changes = [
        Change(subject, _CALLED[field], before[field] or None, value or "none")
        for field, value in _in_words(ticket).items()
        if value != before[field]
    ]
    if ticket.assignee_untold and ticket.assignee != before["assignee"]:
        changes.append(Change(subject, f"Email to {ticket.assignee}"))
    if ticket.public and ticket.title != before["title"]:
        changes.append(Change(subject, "Visitors can see the new title"))
    if ends_chat:
        changes.append(Change(subject, "Its chat is resolved, and goes back to the assistant"))
    return ticket, changes
