"""Collects visitors' own words for the services that they booked, and proposes them to the owner."""

from collections.abc import Sequence
from uuid import UUID, uuid5

from msgspec.structs import replace

from deskbell.database.transaction import Transaction
from deskbell.flows.calls import SelectService
from deskbell.flows.queries import insert_proposal, list_proposed_wordings
from deskbell.flows.schemas import ProposedWording
from deskbell.flows.state import Flow, FlowState
from deskbell.infra.text import one_line
from deskbell.tenants.business import Business
from deskbell.understanding.vocabulary import normalized_words

MAX_WORDING_LENGTH = 200
MAX_PROPOSALS = 500


def remember_wording(state: FlowState, call: SelectService) -> FlowState:
    """Keeps the words behind a new shortlist. Call before it replaces the one on screen."""
    only_narrows = not call.wording and set(call.services) <= set(state.services_shown)
    if state.adding or only_narrows:
        return state
    wording = one_line(call.wording)
    # Cut short, it would no longer be what anyone types.
    return replace(state, wording=wording if len(wording) <= MAX_WORDING_LENGTH else "", wording_for=None)


def link_wording_to_service(state: FlowState, services: Sequence[str], *, typed: bool = False) -> FlowState:
    """Ties the words to the first service chosen after them, and forgets them once it leaves the visit."""
    if not state.wording or state.wording_for in services:
        return state
    # Typing a service that is not on the shortlist is a new request, not an answer.
    asks_anew = typed and bool(state.services_shown) and not set(services) <= set(state.services_shown)
    if state.wording_for or asks_anew or len(services) != 1:
        return replace(state, wording="", wording_for=None)
    return replace(state, wording_for=services[0])


def normalize_wording(wording: str) -> str:
    """Drops capitals, accents and punctuation, which do not make it another wording."""
    return " ".join(normalized_words(wording))


def _known_wordings(business: Business) -> set[str]:
    """The wordings of every service, since one that two services share would choose neither."""
    return {
        normalize_wording(wording)
        for service in business.services.values()
        for wording in (service.name, *service.aliases, *service.asked_as)
    }


async def propose_wording(tx: Transaction, flow: Flow, conversation_id: UUID) -> None:
    """Stores the words behind the service just booked, if any. In a full list, the oldest makes way."""
    text, service = flow.state.wording, flow.state.wording_for
    if not service or service not in flow.state.services:
        return
    if not (words := normalize_wording(text)) or words in _known_wordings(flow.business):
        return
    service_id = flow.business.service_ids[service]
    await insert_proposal(tx, conversation_id, service_id, uuid5(service_id, words), text, keep=MAX_PROPOSALS)


async def list_proposals(tx: Transaction, business: Business) -> list[ProposedWording]:
    """The proposals to review, less those of archived services and wordings that are known by now."""
    if not (proposals := await list_proposed_wordings(tx)):
        return []
    active = {business.service_ids[key] for key in business.services}
    known = _known_wordings(business)
    return [
        each for each in proposals if each.service_id in active and normalize_wording(each.text) not in known
    ]
