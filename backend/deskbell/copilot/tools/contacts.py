"""Tools that find and show contacts."""

from uuid import UUID

from msgspec import Struct

from deskbell.contacts.queries import get_contact, list_contacts
from deskbell.contacts.schemas import ContactStatus, ListedContact
from deskbell.contacts.tables import Contact
from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.tools.base import ToolInput, ToolResult, read_tool
from deskbell.copilot.tools.bookings import Name
from deskbell.infra.text import pluralize

MAX_CUSTOMERS = 20


class CustomerCardDetails(Struct, frozen=True):
    email: str
    phone: str | None


class CustomerSummary(Struct, frozen=True):
    id: UUID
    name: str | None
    status: ContactStatus
    shown: CustomerCardDetails


class CustomerList(Struct, frozen=True):
    ids: list[UUID]
    items: list[CustomerSummary]


def _summarize_contact(contact: Contact | ListedContact) -> CustomerSummary:
    details = CustomerCardDetails(contact.email, contact.phone)
    return CustomerSummary(contact.id, contact.name, contact.status, details)


class FindCustomersInput(ToolInput, frozen=True, tag="find_customers"):
    """By name, email or phone."""

    label = "Find a customer"
    query: Name


@read_tool(FindCustomersInput, CustomerList)
async def find_customers(caller: CopilotCaller, call: FindCustomersInput) -> ToolResult:
    async with caller.transaction() as tx:
        page = await list_contacts(tx, search=call.query, limit=MAX_CUSTOMERS)
    found = CustomerList([each.id for each in page.items], [*map(_summarize_contact, page.items)])
    if not found.ids:
        return ToolResult(f"Nobody in your contacts matches “{call.query}”.", found)
    more = " More match: give more of the name." if page.next else ""
    return ToolResult(f"Found {pluralize(len(found.ids), 'contact')}.{more}", found, "customers")


class ViewCustomerInput(ToolInput, frozen=True, tag="view_customer"):
    """Shows their contact details."""

    label = "Show a customer"
    customer: UUID


@read_tool(ViewCustomerInput, CustomerSummary)
async def view_customer(caller: CopilotCaller, call: ViewCustomerInput) -> ToolResult:
    async with caller.transaction() as tx:
        contact = await get_contact(tx, call.customer)
    return ToolResult(f"This is {contact.name or 'the contact'}.", _summarize_contact(contact), "customers")


CONTACT_TOOLS = (find_customers, view_customer)
