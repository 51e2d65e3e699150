"""Proposes calls for the services that a message names."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from deskbell.flows import calls
from deskbell.flows.state import Flow, addable
from deskbell.flows.template import OWN_KINDS, Step
from deskbell.tools.registry import Call
from deskbell.understanding.reading import Reading

T = TypeVar("T")

_ABOUT_THE_PREMISES = {"hours", "address", "phone", "service_area"}


def pick(items: Sequence[T], ordinal: int | None) -> T | None:
    return items[ordinal] if ordinal is not None and -len(items) <= ordinal < len(items) else None


def only_asks(reading: Reading) -> bool:
    """ "Is Ana in on Fridays?" names a person without choosing her."""
    elsewhere = reading.topics and set(reading.topics) <= _ABOUT_THE_PREMISES
    return bool(reading.question) and reading.intent != "book" and not elsewhere


def removes_a_part(flow: Flow, reading: Reading) -> bool:
    """ "Cancel the colour" leaves the cut."""
    chosen = set(flow.state.services)
    return set() < chosen & set(reading.not_services) < chosen


def service_calls(flow: Flow, asked: Step | None, reading: Reading) -> Iterator[Call]:
    state, choosing = flow.state, bool(asked and asked.kind == "service")
    asks = reading.service_use == "asked_about" and reading.intent != "book"
    named = () if asks else reading.services
    # Describing the trouble at a later step must not swap the service for one that it happens to resemble.
    if asked and asked.kind in OWN_KINDS and (reading.option or reading.address):
        return
    if flow.running and flow.services and not choosing:
        yield from _changed_services(flow, reading, named)
        return
    shown = state.services_shown if choosing else ()
    if shown and not named and reading.service_use == "added" and not state.adding:  # "Both."
        yield calls.SelectService(shown, together=True)
        return
    if (
        (choosing or not flow.running)
        and reading.cheapest
        and not reading.any_staff
        and (not named or reading.guessed)
    ):
        named = _costing_least(flow, shown or tuple(flow.business.services))
    if named and not reading.all_services:
        named = tuple(key for key in named if key in shown) or named
    elif choosing and not named:
        on_screen = shown or (addable(flow) if state.adding else [*flow.business.services])
        named = tuple(filter(None, [pick(on_screen, reading.ordinal)]))
    if named and flow.running and state.adding and (len(named) == 1 or reading.all_services):
        yield calls.ChangeServices(add=named)
    elif named:
        yield calls.SelectService(named, together=reading.all_services)


def _costing_least(flow: Flow, keys: Sequence[str]) -> tuple[str, ...]:
    services = (each for key, each in flow.business.services.items() if key in keys)
    prices = {str(each.key): each.price for each in services if each.price is not None}
    least = min(prices.values(), default=None)
    return tuple(key for key, price in prices.items() if price == least)


def _changed_services(flow: Flow, reading: Reading, named: tuple[str, ...]) -> Iterator[Call]:
    chosen, use = flow.state.services, reading.service_use
    if flow.state.mentioned and not named and use in ("added", "replacing"):
        named = (flow.state.mentioned,)  # "Both", "instead".
    new = tuple(key for key in named if key not in chosen)
    is_clear = len(named) == 1 or reading.all_services
    if removes_a_part(flow, reading) and (is_clear or not new):
        yield calls.ChangeServices(add=new, remove=reading.not_services)
    elif not named and set(chosen) <= set(reading.not_services) and "service" not in reading.wrong:
        yield calls.Revise("service")
    elif not new or (not is_clear and len(new) < len(named)):
        only_these = use == "replacing" or reading.intent == "no"  # "Just the cut", "no, a colour".
        if named and is_clear and only_these and named != chosen:
            yield calls.SelectService(named, together=True)
    elif use == "mentioned" and not reading.not_services:
        yield calls.MentionService(new[0])
    elif use == "added" and is_clear:
        yield calls.ChangeServices(add=new)
    else:
        if use == "added":
            yield calls.ChangeServices()
        yield calls.SelectService(named, together=reading.all_services)
