"""The email to someone who has been assigned tickets."""

from urllib.parse import urlencode

from deskbell.infra.text import pluralize
from deskbell.mail.schemas import Email
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business, dashboard_url

MAX_LISTED_TICKETS = 20


def assignment_email(runtime: Runtime, business: Business, to: str, tickets: list[tuple[int, str]]) -> Email:
    """Lists no titles, because they may quote a customer."""
    what = f"T-{tickets[0][0]}" if len(tickets) == 1 else pluralize(len(tickets), "ticket")
    query = urlencode({"status": "unfinished", "assignee": to})
    return Email(
        kind="assigned",
        sender_name=business.profile.name,
        to=to,
        subject=f"Assigned to you: {what}",
        heading="Assigned to you",
        opening=f"You have been given {what} at {business.profile.name}.",
        rows=tuple((f"T-{number}", priority) for number, priority in tickets[:MAX_LISTED_TICKETS]),
        button=("Open your tickets", dashboard_url(runtime.settings, business, f"tickets?{query}")),
    )
