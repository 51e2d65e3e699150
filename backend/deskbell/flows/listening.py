"""What the reader is told about a flow, so that it can make sense of the next message."""

from datetime import datetime
from functools import lru_cache

from deskbell.flows.describing import start_of
from deskbell.flows.state import Flow
from deskbell.flows.template import Step
from deskbell.tenants.business import MOST_CACHED, Business
from deskbell.understanding.reading import Candidate, Context, Expecting


@lru_cache(MOST_CACHED)
def _candidates(business: Business) -> tuple[tuple[Candidate, ...], tuple[Candidate, ...]]:
    people = [calendar.person for calendar in business.calendars if calendar.person]
    return (
        tuple(Candidate(str(s.key), (s.name, *s.aliases), s.asked_as) for s in business.services.values()),
        tuple(Candidate(str(person.key), (person.name, *person.aliases)) for person in people),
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
    services, staff = _candidates(flow.business)
    state, options = flow.state, asked.options if asked else ()
    proposed = state.start if flow.running and not (asked and asked.kind == "consent") else None
    booking = flow.booking or (flow.bookings[0] if len(flow.bookings) == 1 else None)
    return Context(
        now=now.astimezone(flow.zone).replace(tzinfo=None),
        zone=flow.zone,
        business_zone=flow.business.zone,
        visitor_zone=flow.visitor_zone,
        closes=_closing_time(flow, now),
        locale=str(flow.business.profile.locale),
        expecting=_expecting(flow, asked) if asked else None,
        proposed=flow.local(proposed).replace(tzinfo=None) if proposed else None,
        proposed_service=state.services[0] if proposed and len(state.services) == 1 else None,
        proposed_staff=flow.held_with[0].key if proposed and flow.held_with else None,
        offered=tuple(flow.local(minute).replace(tzinfo=None) for minute in state.offered),
        booked=start_of(flow, booking).replace(tzinfo=None) if booking else None,
        services=services,
        has_classes=any(service.seats for service in flow.business.services.values()),
        staff=staff,
        options=tuple(Candidate(str(o.key), (o.label, *o.aliases), o.asked_as, o.escalate) for o in options),
    )
