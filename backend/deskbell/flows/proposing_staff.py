"""Proposes calls for whom the visitor would like to see."""

from collections.abc import Iterator

from deskbell.flows import calls, wishes
from deskbell.flows.proposing_services import only_asks, pick
from deskbell.flows.state import Flow
from deskbell.flows.template import Step
from deskbell.tenants.profile import Service
from deskbell.tools.registry import Call
from deskbell.understanding.reading import Reading


def staff_calls(flow: Flow, asked: Step | None, reading: Reading) -> Iterator[Call]:
    already = flow.running and flow.held_with and all(each.key == reading.staff for each in flow.held_with)
    answers = reading.staff and asked and asked.kind == "staff"  # "Ana. Is there parking?"
    if (only_asks(reading) and not answers) or (already and reading.staff and not reading.staff_for):
        return
    if reading.cheapest:
        # With no service yet there is nothing to compare, and the staff step will show the prices.
        yield from _cheapest(flow, reading)
    elif pairs := _for_one_service(flow, reading):
        yield calls.SelectStaff(reading.staff, staff_for=pairs)
    elif (
        reading.staff or reading.not_staff or (reading.any_staff and not (flow.running and flow.state.start))
    ):
        yield calls.SelectStaff(reading.staff, reading.not_staff, reading.staff_for if reading.staff else ())
    elif asked and asked.kind == "staff":
        moved_on = reading.when or reading.name or reading.email or reading.skip or reading.intent == "no"
        if picked := pick(flow.able, reading.ordinal):
            yield calls.SelectStaff(picked.key)
        elif moved_on:
            yield calls.SelectStaff()
    elif reading.when and wishes.names_a_time(reading.when) and not _has_a_preference(flow):
        # Whoever names the hour cares more about that than about whom they see, and the summary will say who.
        yield calls.SelectStaff()


def _cheapest(flow: Flow, reading: Reading) -> Iterator[Call]:
    if len(reading.services) > 1 and not reading.all_services:
        return
    visit = flow.but(services=reading.services or (flow.state.services if flow.running else ()))
    best = {str(each.key): _charging_least(flow, each, reading.not_staff) for each in visit.services}
    if len(best) > 1 and all(best.values()):
        pairs = tuple((service, people[0]) for service, people in best.items())
        yield calls.SelectStaff(pairs[0][1], staff_for=pairs)
    elif best:
        cheap = {key for people in best.values() for key in people}
        yield calls.SelectStaff(
            None, tuple(each.key for each in visit.able if each.key and each.key not in cheap)
        )


def _charging_least(flow: Flow, service: Service, ruled_out: tuple[str, ...]) -> list[str]:
    able = (each.key for each in flow.business.calendars_for(service))
    prices = {key: service.by(key).price for key in able if key and key not in ruled_out}
    least = min((price for price in prices.values() if price is not None), default=None)
    return [key for key, price in prices.items() if price == least]


def _for_one_service(flow: Flow, reading: Reading) -> tuple[tuple[str, str], ...]:
    """ "Noor for the colour" leaves the cut with whoever has it."""
    chosen = flow.state.services if flow.running and flow.held_with else ()
    if not reading.staff or reading.staff_for or not set() < set(reading.services) < set(chosen):
        return ()
    held = zip(chosen, flow.held_with, strict=True)
    return tuple((key, reading.staff if key in reading.services else str(each.key)) for key, each in held)


def _has_a_preference(flow: Flow) -> bool:
    state = flow.state
    decided = state.staff or state.not_staff or state.any_staff or state.start
    return not flow.template.first("staff") or (flow.running and bool(decided))
