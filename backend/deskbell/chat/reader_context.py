"""What the reader is told about a chat, so that it can make sense of the next message."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from cachetools import LRUCache, cached

from deskbell.chat.memory import CALLBACK, LINK_EMAIL, LINK_OR_PERSON, Chat
from deskbell.chat.thinking import Thinking
from deskbell.flows.describing import start_of
from deskbell.flows.questions import MENTION, NOTE
from deskbell.flows.state import Flow
from deskbell.flows.template import Step
from deskbell.helpdesk.case import Case, Stage
from deskbell.tenants.business import MOST_CACHED, Business
from deskbell.tenants.profile import Service
from deskbell.understanding.context import Advice, Candidate, Context, OwnStep
from deskbell.understanding.labels import Expecting
from deskbell.understanding.reader import Understood, understand

_AT_STEP: dict[str, Expecting] = {
    "service": "service", "staff": "staff", "contact": "contact", "slots": "slots", "confirm": "summary",
    "choice": "choice", "text": "text", "address": "address", "photo": "photo", "consent": "offer",
    "booking": "booked",
}  # fmt: skip
_AT_STAGE: dict[Stage, Expecting] = {
    "fix": "fix", "instruct": "fix", "verify": "fix", "approval": "fix", "consent": "offer",
    "contact": "contact", "product": "choice", "review": "review",
}  # fmt: skip
_CONTACT: tuple[Literal["name", "email", "phone"], ...] = ("name", "email", "phone")
_AT_PROMPT: dict[str, Expecting] = {LINK_EMAIL: "contact", MENTION: "summary", NOTE: "text"}

_Candidates = tuple[Candidate, ...]


@cached(
    LRUCache(MOST_CACHED), key=lambda business, starters: (business, tuple(each.key for each in starters))
)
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
        tuple(dict.fromkeys((*service.asked_as, *needs))),
        service.description or "",
    )


def _expecting(chat: Chat) -> Expecting:
    flow, asked, step, case = chat.flow, chat.memory.asked, chat.asked_step, chat.case
    if case and (chat.case_is_asking or (case.stage == "approval" and not flow.running)):
        if case.stage == "ask" and case.step:
            return "choice" if case.step.options else "text"
        return _AT_STAGE.get(case.stage, "problem")
    if asked in _AT_PROMPT:
        return _AT_PROMPT[asked]
    if asked == CALLBACK and not (step and step.kind == "choice"):
        return "contact"
    if step and not (step.kind == "contact" and flow.state.email_meant):
        return (
            "cancelling" if step.kind == "confirm" and flow.state.change == "cancel" else _AT_STEP[step.kind]
        )
    if chat.closed_case and not flow.running:
        return "open"
    return (
        "offer"
        if asked and (flow.running or asked == LINK_OR_PERSON)
        else "booked"
        if flow.bookings
        else "open"
    )


def _options(step: Step) -> tuple[Candidate, ...]:
    return tuple(
        Candidate(str(o.key), (o.label, *o.aliases), o.asked_as, grave=o.escalate) for o in step.options
    )


def _case_options(chat: Chat, case: Case) -> tuple[Candidate, ...]:
    """Its chips, with any aliases that a runbook gives them. Of a choice, only the things to choose from."""
    own = case.step.options if case.step and case.stage == "ask" else ()
    aliases = {f"case:{index}": option.aliases for index, option in enumerate(own)}
    chips = (each for each in chat.case_chips if case.stage != "product" or each.id != "skip")
    return tuple(Candidate(each.id, (each.label, *aliases.get(each.id, ()))) for each in chips)


def _closing_time(flow: Flow, now: datetime) -> int | None:
    """None for a visitor in another zone, whose day may reach into the business's next."""
    business, today = flow.business, flow.business.today(now)
    if flow.zone != business.zone:
        return None
    people = [calendar.person for calendar in flow.calendars if calendar.person]
    own = [period for each in people if each.hours for period in each.hours.days[today.weekday()]]
    return max((closes for _, closes in (*business.hours_on(today), *own)), default=0)


def context_for(chat: Chat, now: datetime) -> Context:
    flow, state, asked, expecting = chat.flow, chat.flow.state, chat.asked_step, _expecting(chat)
    services, staff = _candidates(flow.business, flow.template.starter.services)
    is_booking = flow.running and not chat.case_is_asking
    proposed = state.start if is_booking and not (asked and asked.kind == "consent") else None
    booking = flow.booking or (flow.bookings[0] if len(flow.bookings) == 1 else None)
    last = chat.memory.questions[-1] if chat.memory.questions else None
    missing = ["email"] if chat.memory.asked == LINK_EMAIL else flow.missing_contact
    return Context(
        now=now.astimezone(flow.zone).replace(tzinfo=None),
        zone=flow.zone,
        business_zone=flow.business.zone,
        visitor_zone=flow.visitor_zone if flow.visitor_timezone or not flow.is_remote else None,
        closes=_closing_time(flow, now),
        locale=str(flow.business.profile.locale),
        expecting=expecting,
        awaits=next((p for p in _CONTACT if p in missing), "name") if expecting == "contact" else None,
        name=state.contact.name,
        proposed=flow.local(proposed).replace(tzinfo=None) if proposed else None,
        chosen_services=state.services if is_booking else (),
        chosen_staff=tuple(dict.fromkeys(str(each.key) for each in flow.held_with)) if proposed else (),
        offered=tuple(flow.local(minute).replace(tzinfo=None) for minute in state.offered),
        booked=start_of(flow, booking).replace(tzinfo=None) if booking else None,
        services=services,
        shortlist=state.services_shown if is_booking else chat.last_services * (len(chat.last_services) > 1),
        staff=staff,
        options=_case_options(chat, chat.case)
        if chat.case and chat.case_is_asking
        else _options(asked)
        if asked
        else (),
        steps=tuple(
            OwnStep(step.name, step.label, _options(step), step.like)
            for step in flow.template.steps
            if step.label and step is not asked
        ),
        safety=tuple(Advice(each.phrases, each.advice) for each in flow.template.safety),
        last_question=last.question if last else "",
        just_answered=chat.memory.just_answered,
        last_topics=last.topics if last else (),
        last_services=chat.last_services,
        asks_which_booking=bool(asked and asked.kind == "booking"),
        helpdesk=chat.conversation.mode != "ask",
    )


async def understand_in(thinking: Thinking, text: str) -> Understood:
    model = None if thinking.chat.conversation.staffed_by else thinking.model
    return await understand(text, context_for(thinking.chat, thinking.now), model, thinking.history)
