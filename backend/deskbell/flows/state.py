"""What a booking flow has collected, and what that means for its business."""

from collections.abc import Sequence
from datetime import date, datetime, tzinfo
from typing import Literal
from uuid import UUID
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from deskbell.availability.spans import from_minute
from deskbell.availability.visits import MAX_SERVICES, Visit, VisitPart
from deskbell.availability.working_hours import staff_hours
from deskbell.bookings.schemas import Booking
from deskbell.contacts.schemas import ContactDetails
from deskbell.conversations.schemas import CardRow
from deskbell.conversations.wording import Wording
from deskbell.flows.template import DONE, FlowStep, FlowTemplate
from deskbell.tenants.business import Business, Calendar
from deskbell.tenants.labels import Labels, Language
from deskbell.tenants.services_and_staff import MAX_VISIT_MINUTES, Service
from deskbell.understanding.context import When

SKIPPED = ""

Admission = Literal["book", "request", "hand_over"]
"""What the booking limits make of a new booking. One that is handed to a person keeps no time."""
ChangeKind = Literal["move", "cancel", "amend"]
_STEPS_BY_CHANGE: dict[ChangeKind, tuple[FlowStep, ...]] = {
    "move": (FlowStep(kind="booking"), FlowStep(kind="slots"), FlowStep(kind="confirm")),
    "cancel": (FlowStep(kind="booking"), FlowStep(kind="confirm")),
    "amend": (
        FlowStep(kind="booking"),
        FlowStep(kind="contact"),
        FlowStep(kind="address"),
        FlowStep(kind="confirm"),
    ),
}


def photo_ids(answer: str) -> list[str]:
    """Splits the answer to a photo step into the ids of its photos."""
    return answer.split()


class HeldService(Struct, frozen=True):
    """Who does one service of the visit at the chosen time."""

    calendar_id: UUID
    minutes: int


class Amendment(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Corrections to a booking that await the yes. Its seats are the flow's `people`."""

    contact: ContactDetails = ContactDetails()
    """Only the parts that were given anew."""
    address: str | None = None
    asking: tuple[str, ...] = ()
    """The details that the visitor has called wrong and not yet given."""
    booked_by: str | None = None
    """On a booking for someone else, the visitor's name. A new name replaces this and not the attendee's."""


class FlowState(Struct, frozen=True, kw_only=True, omit_defaults=True):
    step: str | None = None
    """None outside a flow."""
    change: ChangeKind | None = None
    """What this flow does to `booking_id`. None for a new booking."""
    booking_id: UUID | None = None
    amendment: Amendment = Amendment()
    services: tuple[str, ...] = ()
    """Those of the visit, in order."""
    services_shown: tuple[str, ...] = ()
    """Candidate services for the visitor to choose from, when their words fit more than one."""
    wording: str = ""
    """The visitor's words that led to a shortlist. On booking they are proposed to the owner."""
    wording_for: str | None = None
    """The service that they then chose."""
    adding: bool = False
    mentioned: str | None = None
    """A service that came up in passing. The visitor is being asked whether they want it."""
    staff: str | None = None
    staff_for: dict[str, str] = {}
    """By service, in place of `staff`. It means nothing without `staff`."""
    not_staff: tuple[str, ...] = ()
    any_staff: bool = False
    people: int = 1
    for_others: bool = False
    attendees: tuple[str, ...] = ()
    """This booking is for the first. The others are offered theirs afterwards."""
    answers: dict[str, str] = {}
    note: str = ""
    """For whoever does the job: "the key is under the mat"."""
    noting: bool = False
    """The visitor is being asked for a note."""
    unplaced_address: str | None = None
    """One that was not found in the service area. A postcode may yet follow."""
    contact: ContactDetails = ContactDetails()
    email_meant: str | None = None
    """A likelier spelling, awaiting a yes or no."""
    wish: When = When()
    offered: tuple[int, ...] = ()
    start: int | None = None
    """The one time chosen, as a minute."""
    held: tuple[HeldService, ...] = ()
    """Empty until `start` has been found free for the present services, staff and seats."""
    holding_since: datetime | None = None
    admission: Admission = "book"
    """As it stood when `start` was held, so that the summary can say so."""
    summary_shown: str | None = None
    rows_shown: tuple[CardRow, ...] = ()
    reconsidering: bool = False
    finished: bool = False
    has_booked: bool = False
    """In this flow or an earlier one of the chat."""
    own_contact: UUID | None = None
    """The contact that this chat made and booked with, which is the only one that it may correct."""
    requests: tuple[UUID, ...] = ()
    """The bookings that the visitor last heard were awaiting approval."""
    paying: UUID | None = None
    """The booking that the visitor last heard was awaiting its deposit."""
    told: dict[UUID, datetime] = {}
    """When the visitor last heard that each of this chat's bookings starts."""
    waiting: tuple[UUID, ...] = ()
    """The places on the waitlist that this chat has taken."""
    takes_deposits: bool = False
    """Looked up again in every turn."""


class Flow(Struct, frozen=True):
    """A state, with the template and the business that give it meaning."""

    template: FlowTemplate
    business: Business
    state: FlowState
    visitor_timezone: str | None = None
    bookings: tuple[Booking, ...] = ()
    """Those made in this chat that are still to come, as they stand now."""
    language: Language = "en"

    @property
    def labels(self) -> Labels:
        return self.business.labels_in(self.language)

    @property
    def words(self) -> Wording:
        return Wording(self.business.profile.name, self.template.wording, self.language)

    def with_state(self, **changes: object) -> "Flow":
        return replace(self, state=replace(self.state, **changes))

    @property
    def running(self) -> bool:
        return self.state.step not in (None, DONE)

    @property
    def steps(self) -> tuple[FlowStep, ...]:
        return _STEPS_BY_CHANGE[self.state.change] if self.state.change else self.template.steps

    @property
    def order(self) -> list[str]:
        return [*(step.name for step in self.steps), DONE]

    @property
    def booking(self) -> Booking | None:
        """The booking that is being moved, cancelled or corrected."""
        return next((each for each in self.bookings if each.id == self.state.booking_id), None)

    @property
    def is_amending(self) -> bool:
        return self.running and self.state.change == "amend"

    @property
    def address_step(self) -> FlowStep | None:
        """The template's address step, if it applies to the booking that is being changed."""
        step = self.template.first_step("address") if self.booking else None
        return step if step and (not step.services or set(step.services) & set(self.state.services)) else None

    @property
    def services(self) -> list[Service]:
        """The chosen services. Empty if the business has withdrawn any of them."""
        known, keys = self.business.services, self.state.services
        return [known[key] for key in keys] if all(key in known for key in keys) else []

    @property
    def service_names(self) -> str:
        return " + ".join(service.name for service in self.services)

    @property
    def is_class(self) -> bool:
        return any(service.seats for service in self.services)

    @property
    def is_remote(self) -> bool:
        return bool(self.services) and all(service.remote for service in self.services)

    @property
    def seats(self) -> int:
        return self.state.people if self.is_class else 1

    @property
    def arrival_window(self) -> int | None:
        return next((service.arrival_window for service in self.services), None)

    @property
    def needs_approval(self) -> bool:
        return any(service.approval for service in self.services)

    @property
    def eligible_calendars(self) -> list[Calendar]:
        """Everyone who does any of the services."""
        able = {each for service in self.services for each in self.business.calendars_for(service)}
        return [each for each in self.business.calendars if each in able or not able]

    @property
    def has_staff_choice(self) -> bool:
        return any(len(self.business.calendars_for(service)) > 1 for service in self.services)

    def requested_staff(self, service: Service) -> str | None:
        return self.state.staff and self.state.staff_for.get(service.key, self.state.staff)

    def calendars_for(self, service: Service) -> list[Calendar]:
        """The staff whom the visitor would see for a service. A named person does those that they can."""
        able = self.business.calendars_for(service)
        named = [each for each in able if each.key and each.key == self.requested_staff(service)]
        return named or [each for each in able if each.key not in self.state.not_staff] or able

    @property
    def calendars(self) -> list[Calendar]:
        wanted = {each for service in self.services for each in self.calendars_for(service)}
        return [each for each in self.eligible_calendars if each in wanted or not wanted]

    @property
    def visit(self) -> Visit:
        return Visit(
            [VisitPart(service, self.calendars_for(service)) for service in self.services], self.seats
        )

    @property
    def held_calendars(self) -> list[Calendar]:
        """Who is held for each service. Empty if any of them will no longer do."""
        held = []
        for service, part in zip(self.services, self.state.held, strict=False):
            # A class can have a substitute, and a booking that moves keeps its people.
            anyone = self.state.change or (service.seats and not (self.state.staff or self.state.not_staff))
            allowed = self.business.calendars if anyone else self.calendars_for(service)
            held += [each for each in allowed if each.id == part.calendar_id]
        return held if len(held) == len(self.services) else []

    @property
    def attendee(self) -> str | None:
        return next(iter(self.state.attendees), None) or None

    @property
    def next_attendees(self) -> tuple[str, ...]:
        """Those of the party who need a booking of their own. A name not yet given is empty."""
        state = self.state
        unnamed = 0 if self.is_class else state.people - max(len(state.attendees), 1)
        return () if self.seats > 1 else (*state.attendees[1:], *[""] * unnamed)

    @property
    def visitor_zone(self) -> tzinfo:
        return ZoneInfo(self.visitor_timezone) if self.visitor_timezone else self.business.zone

    @property
    def zone(self) -> tzinfo:
        """The time zone in which times are shown and read."""
        return self.visitor_zone if self.is_remote else self.business.zone

    def is_closed_on(self, day: date, calendars: Sequence[Calendar] = ()) -> bool:
        """Whether these staff, or all, are off that day. False for a class or another zone's visitor."""
        business = self.business
        may_be_a_class = any(each.seats for each in self.services or business.services.values())
        if may_be_a_class or self.zone != business.zone or business.starter_hours:
            return False
        return not any(
            hours.days[day.weekday()] and business.override_on(day) != ()
            if (hours := staff_hours(each))
            else business.hours_on(day)
            for each in calendars or business.calendars
        )

    def local_time(self, minute: int) -> datetime:
        return from_minute(minute, self.zone)

    @property
    def offered_times(self) -> list[datetime]:
        return [self.local_time(minute) for minute in self.state.offered]

    def zones_differ(self, minute: int) -> bool:
        visitor_offset = from_minute(minute, self.visitor_zone).utcoffset()
        return visitor_offset != from_minute(minute, self.business.zone).utcoffset()

    @property
    def missing_contact(self) -> list[str]:
        if self.is_amending:
            return [part for part in ("name", "email", "phone") if part in self.state.amendment.asking]
        step = self.template.first_step("contact")
        needed = ["name", "email", "phone"] if step and step.phone == "required" else ["name", "email"]
        return [part for part in needed if not getattr(self.state.contact, part)]


def addable_services(flow: Flow) -> list[str]:
    """The services that could join the visit. A class is booked by itself, and a visit is in one place."""
    if not (chosen := flow.services):
        return list(flow.business.services)
    if flow.is_class or len(chosen) >= MAX_SERVICES:
        return []
    room = MAX_VISIT_MINUTES - sum(each.max_minutes for each in chosen)
    return [
        key
        for key, each in flow.business.services.items()
        if each not in chosen
        and not each.seats
        and each.remote == chosen[0].remote
        and each.max_minutes <= room
    ]
