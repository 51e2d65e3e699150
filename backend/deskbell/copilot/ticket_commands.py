"""The steps for ticket commands that the reader read. Their writes are only drafted."""

from collections.abc import Sequence

from deskbell.copilot.caller import Caller
from deskbell.copilot.exchanges import Answer, Exchange
from deskbell.copilot.plans import Step
from deskbell.copilot.screen import just_shown, latest_listing
from deskbell.copilot.stepping import take_step
from deskbell.understanding import copilot_commands as cc

WHAT_TO_CHANGE = "Say what to change, such as “set T-4 to P2” or “close T-4”."


def _step(tool: str, **given: object) -> Step:
    return Step(tool, {name: value for name, value in given.items() if value})


def _tickets_meant(clues: cc.TicketClues, thread: Sequence[Exchange]) -> list[str]:
    if clues.references:
        return list(clues.references)
    if clues.pick is not None:
        listing = latest_listing(thread, "ticket")
        return [listing.at(clues.pick)] if listing else []
    shown = just_shown(thread, "ticket")
    return shown if len(shown) == 1 else []


async def run_ticket_command(caller: Caller, command: cc.TicketCommand, thread: Sequence[Exchange]) -> Answer:
    tickets = _tickets_meant(command.which, thread)
    # Of several, none is chosen: which one is asked.
    ticket = tickets[0] if len(tickets) == 1 else None
    match command:
        case cc.UpdateTicket(status=None, priority=None):
            return Answer("none", WHAT_TO_CHANGE)
        case cc.UpdateTicket(_, status, priority) if len(tickets) > 1:
            step = _step("bulk_update_tickets", tickets=tickets, status=status, priority=priority)
        case cc.UpdateTicket(_, status, priority):
            step = _step("update_ticket", ticket=ticket, status=status, priority=priority)
        case cc.AssignTicket(_, assignee) if assignee and len(tickets) > 1:
            step = _step("bulk_update_tickets", tickets=tickets, assignee=assignee)
        case cc.AssignTicket(_, assignee):
            step = _step("assign_ticket", ticket=ticket, assignee=assignee)
        case cc.CommentOnTicket(_, text):
            step = _step("comment_on_ticket", ticket=ticket, text=text)
        case _:
            step = _step("view_ticket", ticket=ticket)
    return await take_step(caller, step)


def listing_step(command: cc.ListTickets | cc.SearchTickets) -> Step:
    since, until = (day and day.isoformat() for day in (command.period.first, command.period.last))
    if isinstance(command, cc.SearchTickets):
        return _step("search_tickets", query=command.query, since=since, until=until)
    status, priority, assignee = command.status, command.priority, command.assignee
    return _step(
        "list_tickets", status=status, priority=priority, assignee=assignee, since=since, until=until
    )
