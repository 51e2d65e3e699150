"""Remembering the words that led to a shortlist, for as long as they explain the service chosen."""

from collections.abc import Sequence

from msgspec.structs import replace

from deskbell.flows.calls import SelectService
from deskbell.flows.state import FlowState
from deskbell.infra.text import one_line

MAX_WORDING = 200


def after_shortlist(state: FlowState, call: SelectService) -> FlowState:
    """Keeps the words behind a new shortlist. Call before it replaces the one on screen."""
    only_narrows = not call.wording and set(call.services) <= set(state.services_shown)
    if state.adding or only_narrows:
        return state
    wording = one_line(call.wording)
    # Cut short, it would no longer be what anyone types.
    return replace(state, wording=wording if len(wording) <= MAX_WORDING else "", wording_for=None)


def after_choice(state: FlowState, services: Sequence[str], *, typed: bool = False) -> FlowState:
    """Ties the words to the first service chosen after them, and forgets them once it leaves the visit."""
    if not state.wording or state.wording_for in services:
        return state
    # Typing a service that is not on the shortlist is a new request, not an answer.
    asks_anew = typed and bool(state.services_shown) and not set(services) <= set(state.services_shown)
    if state.wording_for or asks_anew or len(services) != 1:
        return replace(state, wording="", wording_for=None)
    return replace(state, wording_for=services[0])
