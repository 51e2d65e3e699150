"""Services, person and party. Changing any keeps the chosen time, which must then be held again."""

from collections.abc import Iterable

from msgspec.structs import replace

from deskbell.flows.calls import (
    ChangeServices,
    MentionService,
    RecordParty,
    SelectService,
    SelectStaff,
    ShowAllServices,
)
from deskbell.flows.desk import Desk
from deskbell.flows.shortlist import after_choice, after_shortlist
from deskbell.flows.state import addable
from deskbell.flows.tools.amending import change_seats
from deskbell.flows.tools.contact import LONGEST_NAME
from deskbell.infra.text import shortened
from deskbell.tools.registry import Call, NotAllowed, tool

MOST_ONE_BY_ONE = 6


def _check_known(desk: Desk, call: Call, keys: Iterable[str]) -> None:
    if not set(keys) <= desk.business.services.keys():
        raise NotAllowed(call)


@tool(SelectService, risk="minor")
async def select_service(desk: Desk, call: SelectService) -> None:
    _check_known(desk, call, call.services or [""])
    classes = any(desk.business.services[key].seats for key in call.services)
    if len(call.services) > 1 and (classes or not call.together):
        kept = desk.flow.state.services if desk.flow.state.adding else ()
        desk.flow = replace(desk.flow, state=after_shortlist(desk.flow.state, call))
        desk.change(services=kept, services_shown=call.services, held=())
    else:
        _set_services(desk, call.services, typed=call.together)


@tool(ShowAllServices, risk="minor")
async def show_all_services(desk: Desk, call: ShowAllServices) -> None:
    desk.change(services_shown=())


@tool(ChangeServices, risk="minor")
async def change_services(desk: Desk, call: ChangeServices) -> None:
    _check_known(desk, call, (*call.add, *call.remove))
    if call.add or call.remove:
        _set_services(desk, (*(key for key in desk.flow.state.services if key not in call.remove), *call.add))
    elif addable(desk.flow):
        desk.change(adding=True)
    else:
        raise NotAllowed(call)


def _set_services(desk: Desk, keys: Iterable[str], *, typed: bool = False) -> None:
    fitting: tuple[str, ...] = ()
    for key in dict.fromkeys(keys):
        if key in addable(desk.flow.but(services=fitting)):
            fitting += (key,)
        elif service := desk.business.services.get(key):
            desk.refuse("cannot_add", service=service.name)
    desk.flow = replace(desk.flow, state=after_choice(desk.flow.state, fitting, typed=typed))
    desk.change(services_shown=(), adding=False)
    if fitting != desk.flow.state.services:
        desk.change(services=fitting, held=())
        _check_staff(desk)
        _check_party(desk)


@tool(MentionService, risk="minor")
async def mention_service(desk: Desk, call: MentionService) -> None:
    _check_known(desk, call, [call.service])
    desk.change(mentioned=call.service if desk.flow.services else None)


@tool(RecordParty, risk="minor")
async def record_party(desk: Desk, call: RecordParty) -> None:
    party, seats = call.party, desk.flow.seats
    if party.size is not None and party.size < 1:
        raise NotAllowed(call)
    if desk.flow.is_amending:
        await change_seats(desk, call)
        return
    if party.for_others is not None:
        names = tuple(shortened(name, LONGEST_NAME) for name in party.names[:MOST_ONE_BY_ONE])
        later = (
            desk.flow.state.attendees[1:]
            if len(names) == 1 and names[0] not in desk.flow.state.attendees
            else ()
        )
        # Of "me and my two kids, Cian and Aoife" the visitor comes first, and needs no naming.
        state = desk.flow.state
        comes_too = bool(names) and not state.for_others and state.people > len(names) and not party.size
        attendees = ("", *names) if comes_too else names + later
        desk.change(for_others=party.for_others and not comes_too, attendees=attendees)
    desk.change(people=party.size or max(desk.flow.state.people, len(party.names)))
    _check_party(desk)
    if desk.flow.seats != seats:
        desk.change(held=())
    if (party.size or len(party.names) > 1) and desk.flow.services and desk.flow.next_attendees:
        desk.remark("one_at_a_time")


def _check_party(desk: Desk) -> None:
    flow = desk.flow
    most = next((service.seats or MOST_ONE_BY_ONE for service in flow.services), None)
    if most and flow.state.people > most:
        desk.offer_person = True
        desk.refuse("party_too_large", service=flow.service_names, most=most)
        desk.change(people=1, held=())


@tool(SelectStaff, risk="minor")
async def select_staff(desk: Desk, call: SelectStaff) -> None:
    staff_for = dict(call.staff_for)
    _check_known(desk, call, staff_for)
    named = {call.staff, *call.not_staff, *staff_for.values()}
    if not named <= {None, *(calendar.key for calendar in desk.business.calendars)}:
        raise NotAllowed(call)
    not_staff = tuple(sorted({*desk.flow.state.not_staff, *call.not_staff})) if call.not_staff else ()
    desk.change(staff=call.staff, not_staff=not_staff, any_staff=not call.staff and not not_staff)
    desk.change(staff_for={key: staff for key, staff in staff_for.items() if _can_do(desk, key, staff)})
    _check_staff(desk)


def _can_do(desk: Desk, key: str, staff: str) -> bool:
    """If not, a remark says who can."""
    service = desk.business.services[key]
    able = desk.business.calendars_for(service)
    if not (can := any(each.key == staff for each in able)):
        _refuse_staff(desk, staff, service.name, [str(each.name) for each in able])
    return can


def _refuse_staff(desk: Desk, staff: str, service: str, others: list[str]) -> None:
    wanted = next((each.name for each in desk.business.calendars if each.key == staff), "")
    desk.refuse("staff_cannot", staff=wanted, service=service, others=desk.words.listed(others[:5], "or"))


def _check_staff(desk: Desk) -> None:
    flow = desk.flow
    if not flow.services:
        return
    able = {calendar.key: str(calendar.name) for calendar in flow.able}
    if flow.state.staff and flow.state.staff not in able:
        _refuse_staff(desk, flow.state.staff, flow.service_names, [*able.values()])
        desk.change(staff=None)
    elif able.keys() <= set(flow.state.not_staff):
        desk.refuse(
            "nobody_else", staff=desk.words.listed([*able.values()][:5], "or"), service=flow.service_names
        )
        desk.change(not_staff=())
