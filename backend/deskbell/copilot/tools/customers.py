"""Finding leads and customers."""

from uuid import UUID

from msgspec import Struct

from deskbell.contacts.listing import ListedContact, get_contact, list_contacts
from deskbell.contacts.tables import Contact, ContactStatus
from deskbell.copilot.caller import Caller
from deskbell.copilot.commands import Command, reads
from deskbell.copilot.results import Result
from deskbell.copilot.tools.diary import Name
from deskbell.infra.text import counted

MAX_CUSTOMERS = 20


class ContactDetails(Struct, frozen=True):
    email: str
    phone: str | None


class CustomerRow(Struct, frozen=True):
    id: UUID
    name: str | None
    status: ContactStatus
    shown: ContactDetails


class Customers(Struct, frozen=True):
    ids: list[UUID]
    items: list[CustomerRow]


def _row(contact: Contact | ListedContact) -> CustomerRow:
    return CustomerRow(contact.id, contact.name, contact.status, ContactDetails(contact.email, contact.phone))


class FindCustomers(Command, frozen=True, tag="find_customers"):
    """By name, email or phone."""

    label = "Find a customer"
    query: Name


@reads(FindCustomers, Customers)
async def find_customers(caller: Caller, call: FindCustomers) -> Result:
    async with caller.transaction() as tx:
        page = await list_contacts(tx, search=call.query, limit=MAX_CUSTOMERS)
    found = Customers([each.id for each in page.items], [*map(_row, page.items)])
    if not found.ids:
        return Result(f"Nobody in your contacts matches “{call.query}”.", found)
    more = " More match: give more of the name." if page.next else ""
    return Result(f"Found {counted(len(found.ids), 'contact')}.{more}", found, "customers")


class ViewCustomer(Command, frozen=True, tag="view_customer"):
    """Shows their contact details."""

    label = "Show a customer"
    customer: UUID


@reads(ViewCustomer, CustomerRow)
async def view_customer(caller: Caller, call: ViewCustomer) -> Result:
    async with caller.transaction() as tx:
        contact = await get_contact(tx, call.customer)
    return Result(f"This is {contact.name or 'the contact'}.", _row(contact), "customers")


TOOLS = (find_customers, view_customer)
