"""Today, reports, search and single contacts, for the owner's API."""

from datetime import date
from typing import Annotated
from uuid import UUID

from litestar import get, patch
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter

from deskbell.api.owners import business_of, transaction_for
from deskbell.contacts.editing import ContactChanges
from deskbell.contacts.listing import ListedContact
from deskbell.infra import clock
from deskbell.infra.web import Request, runtime_of
from deskbell.infra.words import MOST_FOUND
from deskbell.overview.dossier import Dossier, dossier_of
from deskbell.overview.periods import period_of
from deskbell.overview.report import Report, make_report
from deskbell.overview.search import KINDS, Found, Kind, search_everything
from deskbell.overview.today import Today, look_at_today
from deskbell.scheduling.readdressing import correct_contact


@get("/today", summary="Today's visits, what needs a person, and new leads")
async def today(request: Request) -> Today:
    async with transaction_for(request) as tx:
        return await look_at_today(tx, business_of(request), clock.now())


@get("/reports", summary="Funnels, questions, escalations, visits and model cost for some days")
async def report(
    request: Request,
    first: Annotated[date | None, QueryParameter(name="from")] = None,
    last: Annotated[date | None, QueryParameter(name="to")] = None,
) -> Report:
    business = business_of(request)
    return await make_report(
        runtime_of(request), business, period_of(business.today(clock.now()), first, last)
    )


@get("/search", summary="Search contacts, chats, bookings, tickets, knowledge and the audit log")
async def find(
    request: Request,
    search: FromQuery[str],
    kind: FromQuery[Kind | None] = None,
    limit: Annotated[int, QueryParameter(ge=1, le=MOST_FOUND)] = 10,
) -> Found:
    async with transaction_for(request) as tx:
        return await search_everything(tx, business_of(request), search, [kind] if kind else KINDS, limit)


@get("/contacts/{contact_id:uuid}", summary="A contact, with their latest bookings and chats")
async def contact(request: Request, contact_id: FromPath[UUID]) -> Dossier:
    async with transaction_for(request) as tx:
        return await dossier_of(tx, business_of(request), contact_id)


@patch("/contacts/{contact_id:uuid}", summary="Change a contact")
async def change_contact(
    request: Request, contact_id: FromPath[UUID], data: JSONBody[ContactChanges]
) -> ListedContact:
    async with transaction_for(request) as tx:
        return await correct_contact(tx, runtime_of(request).settings, contact_id, data)


HANDLERS = [today, report, find, contact, change_contact]
