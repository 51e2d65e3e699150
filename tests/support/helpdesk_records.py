"""Something on each of the helpdesk's pages, for the tests that walk every route."""

from uuid import UUID

from deskbell.tickets.queries import get_ticket
from deskbell.tickets.schemas import FixAttempt, TicketFindings
from deskbell.tickets.tables import MirrorRow, RepositoryRow
from deskbell.tools.tables import ToolRun
from tests.support.helpdesk import helpdesk_at
from tests.support.shop import checked


async def fill_helpdesk(shop, visitor, text):
    """For a visitor whose chat is escalated. It queues no call to a tool or to GitHub."""
    helpdesk = helpdesk_at("http://127.0.0.1:1")
    (runbook,), (tool, _) = helpdesk["runbooks"], helpdesk["tools"]
    runbook["name"] = runbook["steps"][0]["ask"] = tool["name"] = text
    await shop.change(
        helpdesk=helpdesk | {"needs_a_person": [{"phrases": [text]}], "bands": [{"category": text}]}
    )
    checked(await shop.admin("POST", f"conversations/{visitor.id}/notes", {"text": text}))
    checked(await shop.admin("POST", "tickets/T-1/comments", {"text": text}))
    checked(await shop.admin("PATCH", "tickets/T-1", {"title": text, "resolution": text}))
    milestone = checked(await shop.admin("POST", "milestones", {"name": text, "ends_on": "2027-03-01"}))
    planned = {"parent": "T-1", "milestone": text, "labels": [text[-40:]], "criteria": [text]}
    child = checked(await shop.admin("POST", "tickets", {"title": text} | planned))
    checked(await shop.admin("PATCH", "tickets/T-1", planned | {"parent": None}))
    checked(await shop.admin("POST", "tickets/T-1/links", {"ticket": child["reference"]}))
    async with shop.transaction() as tx:
        ticket = await get_ticket(tx, "T-1")
        ticket.findings = TicketFindings(
            problem=text,
            diagnosis=text,
            confidence=0.5,
            tried=(FixAttempt(text, text),),
            details=(("id", text),),
        )
        call = {"tool": "retry_export", "risk": "high", "input": {"export_id": text}}
        run = ToolRun(tenant_id=shop.id, conversation_id=UUID(visitor.id), status="awaiting_approval", **call)
        repository = RepositoryRow(tenant_id=shop.id, name="acme/support", public=True)
        mirror = MirrorRow(
            tenant_id=shop.id, ticket_id=ticket.id, repository=repository.name, state="failed", error=text
        )
        await tx.save(ticket, run, repository, mirror)
    names = {"tool": tool["key"], "runbook": "export", "step": "which", "part": "bands", "secret": "signing"}
    return names | {"ticket_id": ticket.id, "run_id": run.id, "milestone_id": milestone["id"]}
