"""Builds a ticket's GitHub issue from its title, description, reference and priority, and nothing else."""

import re

from msgspec import Struct

from deskbell.database.transaction import Transaction
from deskbell.infra.text import truncate
from deskbell.tickets.redaction import get_ticket_contact, redact
from deskbell.tickets.tables import Ticket

MAX_ISSUE_TITLE_LENGTH = 256
MAX_ISSUE_TEXT_LENGTH = 60_000
"""GitHub refuses a body over 65,536 characters."""
_ZERO_WIDTH_SPACE = "\N{ZERO WIDTH SPACE}"


class NewIssue(Struct, frozen=True):
    title: str
    body: str


def issue_marker(ticket: Ticket) -> str:
    return f"<!-- deskbell-ticket:{ticket.id} -->"


async def build_issue(tx: Transaction, ticket: Ticket) -> NewIssue:
    contact = await get_ticket_contact(tx, ticket)
    title = re.sub(r"([@#])", rf"\1{_ZERO_WIDTH_SPACE}", redact(ticket.title, contact))
    parts = [
        issue_marker(ticket),
        f"Deskbell ticket {ticket.reference}, priority {ticket.priority}.",
        format_code_block(redact(ticket.description, contact)) if ticket.description else "",
    ]
    return NewIssue(truncate(title, MAX_ISSUE_TITLE_LENGTH), "\n\n".join(filter(None, parts)))


def format_code_block(text: str) -> str:
    """Wraps text in a code block that it cannot end, so that it mentions nobody and links nothing."""
    inert = re.sub(r"(``(?=`)|<(?=!--))", rf"\1{_ZERO_WIDTH_SPACE}", text)
    return f"```text\n{inert[:MAX_ISSUE_TEXT_LENGTH]}\n```"
