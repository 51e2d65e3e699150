"""The visitor's name, email and phone. As soon as there is an email, the owner has a lead."""

from msgspec.structs import replace

from deskbell.contacts.checking import likely_meant, usable_phone
from deskbell.contacts.contacts import ContactDetails, has_acted_in, record_contact
from deskbell.flows.calls import UpdateLeadStatus
from deskbell.flows.desk import Desk
from deskbell.infra.text import shortened, well_formed_email
from deskbell.tools.registry import tool

LONGEST_NAME = 120


@tool(UpdateLeadStatus, risk="minor")
async def update_lead_status(desk: Desk, call: UpdateLeadStatus) -> None:
    if desk.flow.is_amending:
        return _correct(desk, call)
    old, conversation = desk.flow.state.contact, desk.conversation
    name, email, phone = shortened(call.name or "", LONGEST_NAME) or old.name, old.email, old.phone
    # A detail that was meant to be replaced must not stay just because its replacement was mistyped.
    if call.email:
        if not (email := well_formed_email(call.email)):
            desk.refuse("email_malformed", email=shortened(call.email, 60))
        insisted = call.email_checked or email == old.email
        desk.change(email_meant=likely_meant(email) if email and not insisted else None)
    if call.phone and not (phone := usable_phone(call.phone, desk.business.profile.locale)):
        desk.refuse("phone_malformed", phone=shortened(call.phone, 40))
    contact = ContactDetails(name, email, phone)
    desk.change(contact=contact)
    if desk.flow.state.attendees == (name,):  # "It's for Mia Roy", from Mia Roy.
        desk.change(for_others=False, attendees=())
    if name and not old.name and desk.flow.running and desk.flow.missing_contact and not desk.refused:
        desk.remark("thanks_name", name=_first_name(name))
    conversation.name, conversation.email, conversation.phone = name, email, phone
    if email and not await has_acted_in(desk.tx, conversation.id, conversation.contact_id):
        conversation.contact_id = await record_contact(desk.tx, contact, "lead", conversation.id)
    return None


def _correct(desk: Desk, call: UpdateLeadStatus) -> None:
    """Keeps the details apart from the chat's own until the yes. A mistyped one is asked for again."""
    usable = {
        "name": shortened(call.name or "", LONGEST_NAME),
        "email": call.email and well_formed_email(call.email),
        "phone": call.phone and usable_phone(call.phone, desk.business.profile.locale),
    }
    for part, value in usable.items():
        if given := getattr(call, part):
            desk.amend(contact=replace(desk.flow.state.amendment.contact, **{part: value or None}))
            desk.await_correction(part, awaited=not value)
            if not value and part != "name":
                desk.refuse(f"{part}_malformed", **{part: shortened(given, 60)})


def _first_name(name: str) -> str:
    first = name.rpartition(", ")[2].split()[0]
    return first.title() if first.islower() else first
