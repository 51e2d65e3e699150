"""What the reader is told about a flow, so that it can make sense of the next message."""

from collections.abc import Sequence
from datetime import datetime

from cachetools import LRUCache, cached

from deskbell.flows.describing import start_of
from deskbell.flows.state import Flow
from deskbell.flows.template import Step
from deskbell.tenants.business import MOST_CACHED, Business
from deskbell.tenants.profile import Service
from deskbell.understanding.reading import Candidate, Context, Expecting

_Candidates = tuple[Candidate, ...]


@cached(LRUCache(MOST_CACHED), key=lambda business, _: business)
def _candidates(business: Business, starters: Sequence[Service]) -> tuple[_Candidates, _Candidates]:
    services = [*business.services.values()]
    people = [calendar.person for calendar in business.calendars if calendar.person]
    return (
        tuple(_with_stock_words(each, services, starters) for each in services),
        tuple(Candidate(str(person.key), (person.name, *person.aliases)) for person in people),
    )


def _names(service: Service) -> set[str]:
    return {name.casefold() for name in (service.name, *service.aliases)}


def _with_stock_words(
    service: Service, all_services: Sequence[Service], starters: Sequence[Service]
) -> Candidate:
    """An owner who types "Haircut" gets the template's words for one, less any that another service uses."""
    twins = [each for each in starters if _names(each) & _names(service)]
    others = (
        {name for each in all_services if each is not service for name in _names(each)} if twins else set()
    )
    taken = {word for name in others for word in name.split()}
    stock = [name for each in twins for name in each.aliases if taken.isdisjoint(name.casefold().split())]
    needs = [need for each in twins if others.isdisjoint(_names(each)) for need in each.asked_as]
    return Candidate(
        str(service.key),
        tuple(dict.fromkeys((service.name, *service.aliases, *stock))),
        tuple(dict.fromkeys((*service.asked_as, *needs, *filter(None, [service.description])))),
    )


def _expecting(flow: Flow, step: Step) -> Expecting | None:
    match step.kind:
        case "service" | "staff" | "choice" | "text" | "address" | "photo":
            return step.kind
        case "contact" if not flow.state.email_meant:
            parts: dict[str, Expecting] = {"name": "name", "email": "email", "phone": "phone"}
            return parts.get(next(iter(flow.missing_contact), "name"))
        case "slots":
            return "when"
        case "booking":
            return "choice"
        case "confirm":
            return "when" if flow.state.reconsidering else "confirmation"
        case "consent":
            return "confirmation"
    return None


def _closing_time(flow: Flow, now: datetime) -> int | None:
    """None for a visitor in another zone, whose day may reach into the business's next."""
    business, today = flow.business, flow.business.today(now)
    if flow.zone != business.zone:
        return None
    people = [calendar.person for calendar in flow.calendars if calendar.person]
    own = [period for each in people if each.hours for period in each.hours.days[today.weekday()]]
    return max((closes for _, closes in (*business.hours_on(today), *own)), default=0)


def context_for(flow: Flow, asked: Step | None, now: datetime) -> Context:
    """`asked` is the step whose question was the last thing said."""
    services, staff = _candidates(flow.business, flow.template.starter.services)
    state, options = flow.state, asked.options if asked else ()
    proposed = state.start if flow.running and not (asked and asked.kind == "consent") else None
    booking = flow.booking or (flow.bookings[0] if len(flow.bookings) == 1 else None)
    return Context(
        now=now.astimezone(flow.zone).replace(tzinfo=None),
        zone=flow.zone,
        business_zone=flow.business.zone,
        visitor_zone=flow.visitor_zone if flow.visitor_timezone or not flow.is_remote else None,
        closes=_closing_time(flow, now),
        locale=str(flow.business.profile.locale),
        expecting=_expecting(flow, asked) if asked else None,
        proposed=flow.local(proposed).replace(tzinfo=None) if proposed else None,
        proposed_service=state.services[0] if proposed and len(state.services) == 1 else None,
        proposed_staff=flow.held_with[0].key if proposed and flow.held_with else None,
        offered=tuple(flow.local(minute).replace(tzinfo=None) for minute in state.offered),
        booked=start_of(flow, booking).replace(tzinfo=None) if booking else None,
        services=services,
        has_classes=flow.has_classes,
        staff=staff,
        options=tuple(Candidate(str(o.key), (o.label, *o.aliases), o.asked_as, o.escalate) for o in options),
    )


def service_named_in(text: str, flow: Flow) -> str | None:
    """By its own name, in full, and no other beside it."""
    said = text.casefold()
    named = [key for key, each in flow.business.services.items() if each.name.casefold() in said]
    return named[0] if len(named) == 1 else None
