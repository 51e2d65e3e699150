"""The tool that records the visitor's name, email and phone, and creates a lead."""

from msgspec.structs import replace

from deskbell.contacts.queries import has_booked_or_joined_waitlist
from deskbell.contacts.schemas import ContactDetails
from deskbell.contacts.service import normalize_phone, suggest_email_correction, upsert_contact
from deskbell.flows.calls import UpdateLeadStatus
from deskbell.flows.context import TurnContext
from deskbell.infra.text import normalize_email, truncate
from deskbell.tools.registry import tool

MAX_NAME_LENGTH = 120


@tool(UpdateLeadStatus, risk="minor")
async def update_lead_status(context: TurnContext, call: UpdateLeadStatus) -> None:
    if context.flow.is_amending:
        _amend_contact(context, call)
        return
    old, tx, conversation = context.state.contact, context.tx, context.conversation
    name = truncate(call.name or "", MAX_NAME_LENGTH) or old.name
    email, phone = old.email, old.phone
    # A detail that was meant to be replaced must not stay just because its replacement was mistyped.
    if call.email:
        if not (email := normalize_email(call.email)):
            context.refuse("email_malformed", email=truncate(call.email, 60))
        insisted = call.email_checked or email == old.email
        context.update_state(email_meant=suggest_email_correction(email) if email and not insisted else None)
    if call.phone and not (phone := normalize_phone(call.phone, context.business.profile.locale)):
        context.refuse("phone_malformed", phone=truncate(call.phone, 40))
    context.set_contact(ContactDetails(name, email, phone))
    if context.state.attendees == (name,):  # "It's for Mia Roy", from Mia Roy.
        context.update_state(for_others=False, attendees=())
    is_incomplete = context.flow.running and context.flow.missing_contact
    if name and not old.name and is_incomplete and not context.refused:
        context.remark("thanks_name", name=_first_name(name))
    if email and not await has_booked_or_joined_waitlist(tx, conversation.id, conversation.contact_id):
        conversation.contact_id = await upsert_contact(tx, context.state.contact, "lead", conversation.id)


def _amend_contact(context: TurnContext, call: UpdateLeadStatus) -> None:
    """Keeps the details apart from the chat's own until the yes. A mistyped one is asked for again."""
    usable = {
        "name": truncate(call.name or "", MAX_NAME_LENGTH),
        "email": call.email and normalize_email(call.email),
        "phone": call.phone and normalize_phone(call.phone, context.business.profile.locale),
    }
    for part, value in usable.items():
        if getattr(call, part):
            contact = replace(context.state.amendment.contact, **{part: value or None})
            context.update_amendment(contact=contact)
            context.await_correction(part, awaited=not value)
    if call.email and not usable["email"]:
        context.refuse("email_malformed", email=truncate(call.email, 60))
    if call.phone and not usable["phone"]:
        context.refuse("phone_malformed", phone=truncate(call.phone, 60))


def _first_name(name: str) -> str:
    first = name.rpartition(", ")[2].split()[0]
    return first.title() if first.islower() else first
