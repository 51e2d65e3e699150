"""Tools that choose services, staff and party. A chosen time is kept, and must then be held again."""

from collections.abc import Iterable

from msgspec.structs import replace

from deskbell.flows import calls
from deskbell.flows.context import TurnContext
from deskbell.flows.state import addable_services
from deskbell.flows.tools.amendments import change_seats
from deskbell.flows.tools.contact import MAX_NAME_LENGTH
from deskbell.flows.wording_proposals import link_wording_to_service, remember_wording
from deskbell.infra.text import truncate
from deskbell.tools.registry import ToolCall, ToolNotAllowed, tool

MAX_PARTY_SIZE = 6


def _check_services_exist(context: TurnContext, call: ToolCall, keys: Iterable[str]) -> None:
    if not set(keys) <= context.business.services.keys():
        raise ToolNotAllowed(call)


@tool(calls.SelectService, risk="minor")
async def select_service(context: TurnContext, call: calls.SelectService) -> None:
    _check_services_exist(context, call, call.services or [""])
    classes = any(context.business.services[key].seats for key in call.services)
    if len(call.services) > 1 and (classes or not call.together):
        kept = context.state.services if context.state.adding else ()
        context.flow = replace(context.flow, state=remember_wording(context.state, call))
        context.update_state(services=kept, services_shown=call.services, held=())
    else:
        _set_services(context, call.services, typed=call.together)


@tool(calls.ShowAllServices, risk="minor")
async def show_all_services(context: TurnContext, call: calls.ShowAllServices) -> None:
    context.update_state(services_shown=())


@tool(calls.ChangeServices, risk="minor")
async def change_services(context: TurnContext, call: calls.ChangeServices) -> None:
    _check_services_exist(context, call, (*call.add, *call.remove))
    if call.add or call.remove:
        kept = [key for key in context.state.services if key not in call.remove]
        _set_services(context, [*kept, *call.add])
    elif addable_services(context.flow):
        context.update_state(adding=True)
    else:
        raise ToolNotAllowed(call)


def _set_services(context: TurnContext, keys: Iterable[str], *, typed: bool = False) -> None:
    fitting: tuple[str, ...] = ()
    for key in dict.fromkeys(keys):
        if key in addable_services(context.flow.with_state(services=fitting)):
            fitting += (key,)
        elif service := context.business.services.get(key):
            context.refuse("cannot_add", service=service.name)
    context.flow = replace(context.flow, state=link_wording_to_service(context.state, fitting, typed=typed))
    context.update_state(services_shown=(), adding=False)
    if fitting != context.state.services:
        context.update_state(services=fitting, held=())
        _check_staff(context)
        _check_party(context)


@tool(calls.MentionService, risk="minor")
async def mention_service(context: TurnContext, call: calls.MentionService) -> None:
    _check_services_exist(context, call, [call.service])
    context.update_state(mentioned=call.service if context.flow.services else None)


@tool(calls.RecordParty, risk="minor")
async def record_party(context: TurnContext, call: calls.RecordParty) -> None:
    party, seats = call.party, context.flow.seats
    if party.size is not None and party.size < 1:
        raise ToolNotAllowed(call)
    if context.flow.is_amending:
        await change_seats(context, call)
        return
    if party.for_others is not None:
        names = tuple(truncate(name, MAX_NAME_LENGTH) for name in party.names[:MAX_PARTY_SIZE])
        state = context.state
        later = state.attendees[1:] if len(names) == 1 and names[0] not in state.attendees else ()
        # Of "me and my two kids, Cian and Aoife" the visitor comes first, and needs no naming.
        comes_too = bool(names) and not state.for_others and state.people > len(names) and not party.size
        attendees = ("", *names) if comes_too else names + later
        context.update_state(for_others=party.for_others and not comes_too, attendees=attendees)
    context.update_state(people=party.size or max(context.state.people, len(party.names)))
    _check_party(context)
    if context.flow.seats != seats:
        context.update_state(held=())
    if (party.size or len(party.names) > 1) and context.flow.services and context.flow.next_attendees:
        context.remark("one_at_a_time")


def _check_party(context: TurnContext) -> None:
    flow = context.flow
    most = next((service.seats or MAX_PARTY_SIZE for service in flow.services), None)
    if most and flow.state.people > most:
        context.refuse("party_too_large", offer_person=True, service=flow.service_names, most=most)
        context.update_state(people=1, held=())


@tool(calls.SelectStaff, risk="minor")
async def select_staff(context: TurnContext, call: calls.SelectStaff) -> None:
    staff_for = dict(call.staff_for)
    _check_services_exist(context, call, staff_for)
    named = {call.staff, *call.not_staff, *staff_for.values()}
    if not named <= {None, *(calendar.key for calendar in context.business.calendars)}:
        raise ToolNotAllowed(call)
    not_staff = tuple(sorted({*context.state.not_staff, *call.not_staff})) if call.not_staff else ()
    context.update_state(staff=call.staff, not_staff=not_staff, any_staff=not call.staff and not not_staff)
    possible = {key: staff for key, staff in staff_for.items() if _offers_service(context, key, staff)}
    context.update_state(staff_for=possible)
    _check_staff(context)


def _offers_service(context: TurnContext, key: str, staff: str) -> bool:
    """Whether this person does the service. If not, a remark says who does."""
    service = context.business.services[key]
    able = context.business.calendars_for(service)
    if not (can := any(each.key == staff for each in able)):
        _refuse_staff(context, staff, service.name, [str(each.name) for each in able])
    return can


def _refuse_staff(context: TurnContext, staff: str, service: str, others: list[str]) -> None:
    wanted = next((each.name for each in context.business.calendars if each.key == staff), "")
    alternatives = context.words.format_list(others[:5], "or")
    context.refuse("staff_cannot", staff=wanted, service=service, others=alternatives)


def _check_staff(context: TurnContext) -> None:
    flow = context.flow
    if not flow.services:
        return
    able = {calendar.key: str(calendar.name) for calendar in flow.eligible_calendars}
    if flow.state.staff and flow.state.staff not in able:
        _refuse_staff(context, flow.state.staff, flow.service_names, [*able.values()])
        context.update_state(staff=None)
    elif able.keys() <= set(flow.state.not_staff):
        names = context.words.format_list([*able.values()][:5], "or")
        context.refuse("nobody_else", staff=names, service=flow.service_names)
        context.update_state(not_staff=())
