"""The context in which a turn is planned, and the part of it that `understand` is given."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from cachetools import LRUCache, cached

from deskbell.chat.state import CALLBACK, LINK_EMAIL, LINK_OR_PERSON, ChatState
from deskbell.conversations.queries import list_recent_messages
from deskbell.database.transaction import Transaction
from deskbell.flows.descriptions import displayed_start
from deskbell.flows.questions import MENTION, NOTE
from deskbell.flows.state import Flow
from deskbell.flows.template import FlowStep
from deskbell.helpdesk.products import knowledge_scope
from deskbell.helpdesk.schemas import CaseStage
from deskbell.knowledge.schemas import ANY_SCOPE, KnowledgeScope
from deskbell.llm.client import LLM
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.service import MAX_CACHED_BUSINESSES
from deskbell.tenants.services_and_staff import Service
from deskbell.understanding.context import Candidate, CustomStep, ReaderContext, SafetyAdvice
from deskbell.understanding.llm_reader import RecentTurns
from deskbell.understanding.reader import UnderstoodMessage, understand
from deskbell.understanding.reading import Expecting

_EXPECTING_BY_STEP: dict[str, Expecting] = {
    "service": "service", "staff": "staff", "contact": "contact", "slots": "slots", "confirm": "summary",
    "choice": "choice", "text": "text", "address": "address", "photo": "photo", "consent": "offer",
    "booking": "booked",
}  # fmt: skip
_EXPECTING_BY_STAGE: dict[CaseStage, Expecting] = {
    "fix": "fix", "instruct": "fix", "verify": "fix", "approval": "fix", "consent": "offer",
    "exhausted": "fix", "contact": "contact", "product": "choice", "review": "review",
}  # fmt: skip
_CONTACT_FIELDS: tuple[Literal["name", "email", "phone"], ...] = ("name", "email", "phone")
_EXPECTING_BY_PROMPT: dict[str, Expecting] = {LINK_EMAIL: "contact", MENTION: "summary", NOTE: "text"}

_Candidates = tuple[Candidate, ...]


@dataclass(frozen=True, kw_only=True)
class PlanningContext:
    runtime: Runtime
    chat: ChatState
    now: datetime
    llm: LLM | None = None
    client: str | None = None
    web: bool = False
    """The visitor has switched from the business's knowledge to the web."""
    page: KnowledgeScope = ANY_SCOPE
    """What the page that the visitor is on is about."""
    show_draft: Callable[[str], None] | None = None

    @property
    def business(self) -> Business:
        return self.chat.flow.business

    @property
    def today(self) -> date:
        return self.business.today(self.now)

    def scope_for(self, question: str) -> KnowledgeScope:
        case = self.chat.case
        return knowledge_scope(self.chat.helpdesk, self.page, case.product if case else None, question)

    async def history(self) -> RecentTurns:
        """The last few turns, for the LLM."""
        async with self.transaction() as tx:
            turns = self.runtime.settings.history_turns
            messages = await list_recent_messages(tx, self.chat.conversation, turns)
        return [("user" if each.role == "visitor" else "assistant", each.text) for each in messages]

    def transaction(self) -> AbstractAsyncContextManager[Transaction]:
        return self.runtime.database.transaction(self.business.id)


@cached(
    LRUCache(MAX_CACHED_BUSINESSES),
    key=lambda business, starters: (business, tuple(each.key for each in starters)),
)
def _candidates(business: Business, starters: Sequence[Service]) -> tuple[_Candidates, _Candidates]:
    services = [*business.services.values()]
    people = [calendar.person for calendar in business.calendars if calendar.person]
    return (
        tuple(_service_candidate(each, services, starters) for each in services),
        tuple(Candidate(str(person.key), (person.name, *person.aliases)) for person in people),
    )


def _service_names(service: Service) -> set[str]:
    return {name.casefold() for name in (service.name, *service.aliases)}


def _service_candidate(
    service: Service, all_services: Sequence[Service], starters: Sequence[Service]
) -> Candidate:
    """A service for the reader, with the words of its namesake in the template, less other services'."""
    twins = [each for each in starters if _service_names(each) & _service_names(service)]
    rivals = [each for each in all_services if each is not service] if twins else []
    others = {name for each in rivals for name in _service_names(each)}
    taken = {word for name in others for word in name.split()}
    stock = [name for each in twins for name in each.aliases if taken.isdisjoint(name.casefold().split())]
    needs = [need for each in twins if others.isdisjoint(_service_names(each)) for need in each.asked_as]
    return Candidate(
        str(service.key),
        tuple(dict.fromkeys((service.name, *service.aliases, *stock))),
        tuple(dict.fromkeys((*service.asked_as, *needs))),
        service.description or "",
    )


def _expecting(chat: ChatState) -> Expecting:
    flow, asked, step, case = chat.flow, chat.memory.asked, chat.asked_step, chat.case
    if case and (chat.case_is_asking or (case.stage == "approval" and not flow.running)):
        if case.stage == "ask" and case.step:
            return "choice" if case.step.options else "text"
        return _EXPECTING_BY_STAGE.get(case.stage, "problem")
    if asked in _EXPECTING_BY_PROMPT:
        return _EXPECTING_BY_PROMPT[asked]
    if asked == CALLBACK and not (step and step.kind == "choice"):
        return "contact"
    if step and not (step.kind == "contact" and flow.state.email_meant):
        is_cancelling = step.kind == "confirm" and flow.state.change == "cancel"
        return "cancelling" if is_cancelling else _EXPECTING_BY_STEP[step.kind]
    if chat.closed_case and not flow.running:
        return "open"
    if asked and (flow.running or asked == LINK_OR_PERSON):
        return "offer"
    return "booked" if flow.bookings else "open"


def _step_options(step: FlowStep) -> tuple[Candidate, ...]:
    return tuple(
        Candidate(str(o.key), (o.label, *o.aliases), o.asked_as, grave=o.escalate) for o in step.options
    )


def _asked_options(chat: ChatState) -> tuple[Candidate, ...]:
    """The options of the question on screen: a step's, or a case's chips with a runbook's aliases."""
    if not (case := chat.case) or not chat.case_is_asking:
        return _step_options(step) if (step := chat.asked_step) else ()
    own = case.step.options if case.step and case.stage == "ask" else ()
    aliases = {f"case:{index}": option.aliases for index, option in enumerate(own)}
    chips = (each for each in chat.case_chips if case.stage != "product" or each.id != "skip")
    return tuple(Candidate(each.id, (each.label, *aliases.get(each.id, ()))) for each in chips)


def _closing_time(flow: Flow, now: datetime) -> int | None:
    """When the business closes today. None for a visitor in another zone, whose day may reach further."""
    business = flow.business
    today = flow.business.today(now)
    if flow.zone != business.zone:
        return None
    people = [calendar.person for calendar in flow.calendars if calendar.person]
    own = [period for each in people if each.hours for period in each.hours.days[today.weekday()]]
    return max((closes for _, closes in (*business.hours_on(today), *own)), default=0)


def build_reader_context(chat: ChatState, now: datetime) -> ReaderContext:
    flow, state, asked = chat.flow, chat.flow.state, chat.asked_step
    expecting = _expecting(chat)
    services, staff = _candidates(flow.business, flow.template.starter.services)
    is_booking = flow.running and not chat.case_is_asking
    proposed = state.start if is_booking and not (asked and asked.kind == "consent") else None
    booking = flow.booking or (flow.bookings[0] if len(flow.bookings) == 1 else None)
    last = chat.memory.questions[-1] if chat.memory.questions else None
    missing = ["email"] if chat.memory.asked == LINK_EMAIL else flow.missing_contact
    alternatives = chat.last_services if len(chat.last_services) > 1 else ()
    return ReaderContext(
        now=now.astimezone(flow.zone).replace(tzinfo=None),
        zone=flow.zone,
        business_zone=flow.business.zone,
        visitor_zone=flow.visitor_zone if flow.visitor_timezone or not flow.is_remote else None,
        closes=_closing_time(flow, now),
        locale=str(flow.business.profile.locale),
        expecting=expecting,
        awaits=next((p for p in _CONTACT_FIELDS if p in missing), "name") if expecting == "contact" else None,
        name=state.contact.name,
        proposed=flow.local_time(proposed).replace(tzinfo=None) if proposed else None,
        chosen_services=state.services if is_booking else (),
        chosen_staff=tuple(dict.fromkeys(str(each.key) for each in flow.held_calendars)) if proposed else (),
        offered=tuple(each.replace(tzinfo=None) for each in flow.offered_times),
        booked=displayed_start(flow, booking).replace(tzinfo=None) if booking else None,
        services=services,
        shortlist=state.services_shown if is_booking else alternatives,
        staff=staff,
        options=_asked_options(chat),
        steps=tuple(
            CustomStep(step.name, step.label, _step_options(step), step.like)
            for step in flow.template.steps
            if step.label and step is not asked
        ),
        safety=tuple(SafetyAdvice(each.phrases, each.advice) for each in flow.template.safety),
        last_question=last.question if last else "",
        just_answered=chat.memory.just_answered,
        last_topics=last.topics if last else (),
        last_services=chat.last_services,
        asks_which_booking=bool(asked and asked.kind == "booking"),
        helpdesk=chat.conversation.mode != "ask",
    )


async def understand_message(context: PlanningContext, text: str) -> UnderstoodMessage:
    llm = None if context.chat.conversation.staffed_by else context.llm
    return await understand(text, build_reader_context(context.chat, context.now), llm, context.history)
