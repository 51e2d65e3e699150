"""Display names for statuses and settings, and formatters. Templates read these by name."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from deskbell.accounts.schemas import TeamMember
from deskbell.bookings.collisions import CollisionReason
from deskbell.bookings.schemas import Booking, WaitlistPreferences
from deskbell.bookings.waitlist_emails import format_preferred_times
from deskbell.tenants.business import Business
from deskbell.tenants.hours import MINUTES_PER_DAY, WEEKDAYS, TimeOff
from deskbell.tenants.labels import Labels
from deskbell.tenants.services_and_staff import Resource, Service, StaffMember

ESCALATION_REASONS = {
    "asked": "Asked for a person",
    "frustrated": "Seems frustrated",
    "not_understood": "The assistant didn’t understand",
    "needs_a_person": "Needs a person to decide",
    "past_cap": "Wants to book, past the chat’s limits",
    "urgent": "Has an emergency",
    "safety": "May be in danger",
    "critical": "Has a critical problem",
    "unsafe": "Couldn’t be done safely",
    "tool_failed": "A tool failed",
    "cannot_do": "Needs judgement",
    "defect": "Looks like a defect",
    "runbook_exhausted": "The runbook ran out",
    "no_knowledge": "Not in your knowledge",
    "low_confidence": "The assistant was unsure",
    "unidentified": "Cause not found",
}
PRIORITIES = {"normal": "Normal priority", "high": "High priority", "urgent": "Urgent"}

STEPS = {
    "service": "choosing a service",
    "staff": "choosing a person",
    "contact": "giving their details",
    "slots": "choosing a time",
    "confirm": "checking the summary",
    "done": "finished",
}
READ_BY = {
    "chip": "The visitor tapped a button",
    "local": "The assistant read what the visitor typed",
    "model": "An AI model helped to read what the visitor typed",
}
ACTIONS = {
    "start_booking": "Started a booking",
    "drop_booking": "Stopped the booking",
    "select_service": "Noted the service",
    "change_services": "Changed the services",
    "mention_service": "Noted a service that they mentioned",
    "record_party": "Noted how many are coming",
    "select_staff": "Noted whom they want to see",
    "record_answer": "Noted their answer",
    "update_lead_status": "Noted their contact details",
    "note_wish": "Noted when would suit them",
    "check_availability": "Looked for free times",
    "select_slot": "Tried to hold the time they chose",
    "revise": "Went to change a detail",
    "revise_answer": "Went to change an answer",
    "create_booking": "Took their yes to the summary",
    "join_waitlist": "Put them on the waitlist",
    "start_change": "Went to change their booking",
    "move_booking": "Moved their booking",
    "cancel_booking": "Cancelled their booking",
    "send_links": "Offered links to their bookings by email",
    "escalate_to_human": "Called in your team",
}
INTENTS = {
    "reply": "a reply to its question",
    "question": "a question",
    "summarize": "a request for a summary",
    "create ticket": "a request for a ticket",
    "get help": "a request for help with a problem",
    "cancel": "a wish to stop",
}

# With the tone of its badge or bar.
CONTACT_STATUSES = {
    "lead": ("Lead", "accent"),
    "contacted": ("Contacted", "warn"),
    "lost": ("Lost", ""),
    "customer": ("Customer", "good"),
}
CASE_ENDINGS = {
    "resolved_by_agent": ("Solved by the assistant", "good"),
    "linked": ("Linked to a known problem", "main"),
    "filed": ("Filed as a ticket", "main"),
    "escalated": ("Handed to a person", "warn"),
    "aborted": ("Cancelled", "plain"),
}
CONTACT_STATUS_CHOICES = {
    "lead": "Lead: hasn’t booked yet",
    "contacted": "Contacted: you’ve been in touch",
    "lost": "Lost: isn’t going to book",
    "customer": "Customer",
}

BOOKING_STATUSES = {
    "held": "Not confirmed yet",
    "awaiting_approval": "Needs approval",
    "awaiting_payment": "Awaiting payment",
    "confirmed": "Confirmed",
    "cancelled": "Cancelled",
    "completed": "Completed",
    "no_show": "Didn’t come",
}
EMAIL_STATUSES = {
    "queued": "Sending",
    "sent": "Sent",
    "kept": "Not sent",
    "dropped": "Not sent",
    "failed": "Failed",
    "bounced": "Came back",
    "complained": "Reported as spam",
}

ENTRY_FIELDS = {
    "title": "Question or title",
    "body": "Answer",
    "questions": "Other ways of asking",
    "status": "Status",
    "audience": "Who it’s for",
    "error_code": "Error code",
    "symptoms": "What the customer notices",
    "cause": "Why it happens",
    "remedy": "How to fix it",
    "verification": "How to tell that it’s fixed",
    "escalate_when": "When to call in your team",
    "customer_remedy": "What to tell the customer",
    "kind": "Type",
    "validation": "Checked for accuracy",
    "effective_on": "Don’t use before",
    "reviewed_on": "Last reviewed",
    "product": "Product",
    "feature": "Feature",
    "category": "Category",
    "owner": "Who looks after it",
    "source": "Where it came from",
}
ENTRY_KINDS = {
    "faq": "Question and answer",
    "overview": "Overview",
    "feature": "Feature",
    "troubleshooting": "Troubleshooting",
    "known_issue": "Known problem",
    "error_code": "Error code",
    "runbook": "Step-by-step guide",
    "resolution_procedure": "How we fix it",
    "operations": "How we work",
    "component": "Part of a product",
    "dependency": "Something we rely on",
    "decision": "Decision",
    "glossary": "Definition",
}
ENTRY_STATUSES = {
    "published": "Published: in use",
    "draft": "Draft: not in use yet",
    "unpublished": "Unpublished: no longer in use",
}
AUDIENCES = {"visitor": "Visitors", "internal": "Team only: never shown to visitors"}
VALIDATIONS = {"unvalidated": "Not yet", "validated": "Yes: prefer it to similar entries"}
_ENTRY_CHOICES = {
    "kind": ENTRY_KINDS,
    "status": ENTRY_STATUSES,
    "audience": AUDIENCES,
    "validation": VALIDATIONS,
}

IMPORT_STATES = {"waiting": "Waiting to start", "reading": "Reading", "embedding": "Learning what it says"}

# A verdict, its badge's tone, and the reason for it.
OUTCOMES = {
    "fact": ("Answered", "good", "This comes from your business’s own details, such as hours and prices."),
    "answer": ("Answered", "good", "It was sure enough that one of your entries answers this."),
    "suggest": (
        "Not sure",
        "warn",
        "It would offer the closest entries to choose from. If one of them is right, add this question to "
        "its “Other ways of asking”.",
    ),
    "unknown": ("No answer", "bad", "No entry that is published for visitors came close enough."),
}

TICKET_STATUSES = {"open": "Open", "in_progress": "In progress", "resolved": "Resolved", "closed": "Closed"}
STATUS_TONES = {"open": "accent", "in_progress": "accent", "resolved": "good", "closed": ""}
TICKET_PRIORITIES = {"P1": "P1 Urgent", "P2": "P2 High", "P3": "P3 Normal", "P4": "P4 Low"}
ORIGINS = {"visitor": "Filed by a visitor", "hand_off": "Handed off", "staff": "Written by your team"}
RELATIONS = {
    "related": "Related to",
    "duplicate": "Duplicate of",
    "duplicated_by": "Duplicated by",
    "blocks": "Blocks",
    "blocked_by": "Blocked by",
}
FIXES = {
    "verified": "Verified by your product",
    "said_so": "The visitor said so",
    "staff": "Checked by your team",
}
CASE_WAITS = {
    "visitor": "the visitor",
    "tool": "a tool",
    "approval": "your approval",
    "evidence": "evidence that the fix worked",
}

RISKS = {
    "low": ("Low risk", ""),
    "minor": ("Keeps what the visitor gives", ""),
    "medium": ("Medium risk", "warn"),
    "high": ("High risk", "bad"),
}
RISK_CHOICES = {
    "low": "Low: it only reads",
    "medium": "Medium: the visitor must agree",
    "high": "High: your team must approve too",
}
PERMISSIONS = {
    "chat": "Any chat",
    "helpdesk": "Agent mode",
    "account": "Signed-in customers",
    "filing": "Only after File it",
}
RUN_STATUSES = {
    "awaiting_approval": ("Needs approval", "warn"),
    "queued": ("Waiting to run", ""),
    "running": ("Running", "accent"),
    "done": ("Done", "good"),
    "failed": ("Failed", "bad"),
    "refused": ("Not allowed", "bad"),
    "rejected": ("Rejected", "warn"),
    "cancelled": ("Called off", ""),
}
STEP_KINDS = {
    "ask": "Ask a question",
    "instruct": "Give instructions",
    "tool": "Call a tool",
    "verify": "Verify the fix",
    "escalate": "Hand over to your team",
}

DAYS = {day: day.title() for day in WEEKDAYS}

SETTING_LABELS = {
    "name": "Name",
    "address": "Address",
    "phone": "Phone",
    "timezone": "Time zone",
    "locale": "Write dates and prices as in",
    "currency": "Currency",
    "service_area": "Where you go",
    "step_minutes": "Minutes between start times",
    "notice_hours": "Hours of notice you need",
    "horizon_days": "Days ahead that people can book",
    "cutoff_hours": "No changes within (hours)",
    "reminder_hours": "Reminders",
    "hold_minutes": "Minutes to finish booking",
    "offer_minutes": "Minutes to accept a waitlist offer",
    "max_per_day": "Most bookings a day",
    "max_per_week": "Most bookings a week",
    "urgent": "Urgent (hours)",
    "high": "High priority (hours)",
    "normal": "Normal (hours)",
    "hours": "Hours",
    "overrides": "Special dates",
    "holidays": "Public holidays",
    "time_off": "Time off",
    "services": "Services",
    "staff": "Who does it",
    "resources": "Rooms and equipment",
    "count": "How many you have",
    "minutes": "Minutes",
    "price": "Price",
    "deposit": "Deposit",
    "pay_minutes": "Minutes to pay a deposit",
    "refund_hours": "Deposits refunded until (hours before)",
    "description": "Description",
    "aliases": "Other names",
    "asked_as": "How customers ask for it",
    "buffer_before": "Minutes to set up",
    "buffer_after": "Minutes to clean up",
    "travel_minutes": "Minutes to get there",
    "arrival_window": "Arrival window (minutes)",
    "processing": "Waiting time",
    "by_staff": "Different for some people",
    "needs": "What it needs",
    "recall_days": "Invite them back after (days)",
    "meeting_url": "Meeting link",
    "seats": "Seats",
    "timetable": "Timetable",
}

COLLISION_REASONS: dict[CollisionReason, str] = {
    "staff_left": "With someone you’ve archived",
    "time_off": "During time off",
    "hours": "Outside working hours",
    "outside_calendar": "Busy in their own calendar",
    "resource_removed": "Its room or equipment isn’t available",
    "timetable": "The timetable has changed",
    "over_capacity": "The class has fewer seats than are booked",
    "not_placed": "Not on offer: its teacher or room is taken",
}

_NEAR_DAYS = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}


def refresh_choices(current: int | None = None) -> dict[int, str]:
    """By days between readings. A command may have set one that the form does not usually offer."""
    usual = {0: "Never", 1: "Every day", 7: "Every week", 30: "Every month"}
    return usual if not current or current in usual else usual | {current: f"Every {current} days"}


def percent(share: float) -> str:
    return f"{share:.0%}"


def dollars(amount: Decimal) -> str:
    return "under US$0.01" if 0 < amount * 100 < 1 else f"US${amount:,.2f}"


def entry_value(field: str, value: object) -> str:
    text = "\n".join(value) if isinstance(value, tuple) else str(value or "")
    return _ENTRY_CHOICES.get(field, {}).get(text, text) or "(empty)"


def describe_action(call: str) -> str:
    """`call` is as a trace records it: a tool's name, followed by a remark if it was refused."""
    tool, refused, _ = call.partition(" (refused)")
    said = ACTIONS.get(tool, tool.replace("_", " ").capitalize())
    return f"Not possible at that point: {said.lower()}" if refused else said


def describe_intent(routed: str) -> str:
    """`routed` is as a trace records it: an intent, then in brackets a rule or a classifier's verdict."""
    intent, _, why = routed.partition(" (")
    said = INTENTS.get(intent, intent)
    return f"{said} ({why.replace('%,', '% sure:', 1)}" if "%," in why else said


class Team:
    """Shows the team's members by name. Records hold their email addresses."""

    def __init__(self, members: list[TeamMember]) -> None:
        self._names = {each.email: each.name for each in members}
        self._uses = Counter(self._names.values())

    @property
    def emails(self) -> list[str]:
        return sorted(self._names, key=lambda email: self.name(email).casefold())

    def name(self, person: str) -> str:
        """Namesakes get their address too. Whoever has no name, or is no member, stays as recorded."""
        if not (name := self._names.get(person)):
            return person
        return name if self._uses[name] == 1 else f"{name} ({person})"


def initials(name: str) -> str:
    return "".join(word[0] for word in name.split() if word[0].isalnum())[:2].upper()


def format_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def format_lines(pairs: Mapping[str, object]) -> str:
    return "\n".join(f"{name}: {value}" for name, value in pairs.items())


def format_conditions(pairs: Mapping[str, str]) -> str:
    return " and ".join(f"{name} is {value}" for name, value in pairs.items())


def clock_value(minutes: int) -> str:
    """For a time field, in which closing at midnight is 00:00."""
    return "{:02}:{:02}".format(*divmod(minutes % MINUTES_PER_DAY, 60))


def format_number(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"


def reminder_choices(current: tuple[int, ...]) -> dict[int, str]:
    """By hours before the visit. A file may have set one that the form does not usually offer."""
    hours = sorted({1, 2, 24, 48, 168, *current})
    return {
        each: f"{count} {unit}{'s' * (count > 1)} before"
        for each in hours
        for count, unit in [(each, "hour") if each % 24 else (each // 24, "day")]
    }


def format_time_off(off: TimeOff, labels: Labels) -> str:
    if off.start.time() == off.end.time() == time():
        days = off.start.date(), off.end.date() - timedelta(days=1)
        return " – ".join(dict.fromkeys(map(labels.full_date, days)))
    end = labels.time(off.end) if off.end.date() == off.start.date() else labels.short_moment(off.end)
    return f"{labels.full_date(off.start)}, {labels.time(off.start)} – {end}"


def describe_booking_rules(service: Service, labels: Labels) -> str:
    """What changes the times on offer or the outcome, besides the service's length."""
    sessions = [
        f"{', '.join(labels.weekday(day) for day in when.weekdays)} {labels.minute_of_day(when.minutes)}"
        for when in (entry.when for entry in service.timetable)
    ]
    facts = [
        service.seats and f"A class of {service.seats}: {'; '.join(sessions) or 'no times yet'}",
        service.approval and "You approve each booking",
        service.arrival_window and f"Arrival window of {labels.duration(service.arrival_window)}",
        service.remote and "Online or by phone",
    ]
    return " · ".join(each for each in facts if each)


def describe_other_settings(service: Service, business: Business, resources: Iterable[Resource]) -> str:
    """All that bears on its bookings, for a form that has fields only for its name, length and price."""
    labels, pause = business.labels, service.processing
    needs = [each.name for each in resources if each.key in service.needs]
    people = [str(each.name) for each in business.calendars if each.key in service.staff]
    facts = [
        describe_booking_rules(service, labels),
        needs and f"Needs: {', '.join(needs)}",
        people and f"Only with {', '.join(people)}",
        service.by_staff and SETTING_LABELS["by_staff"],
        service.travel_minutes and f"{labels.duration(service.travel_minutes)} to get there",
        service.buffer_before and f"{labels.duration(service.buffer_before)} to set up",
        service.buffer_after and f"{labels.duration(service.buffer_after)} to clean up",
        service.max_per_day and f"At most {service.max_per_day} a day",
        service.max_per_week and f"At most {service.max_per_week} a week",
        service.meeting_url,
        pause and f"{labels.duration(pause.minutes)} of waiting time, unless you change its name or length",
        service.recall_days and f"Invited back after {service.recall_days} days, unless you change its name",
    ]
    return " · ".join(each for each in facts if each)


def names_by_key(items: Iterable[StaffMember | Resource | Service]) -> dict[str, str]:
    """By key, to choose from."""
    return {str(each.key): each.name for each in items}


def format_waitlist_times(business: Business, wish: WaitlistPreferences) -> str:
    return format_preferred_times(wish, business.labels, business.zone)


def services_by_staff(booking: Booking) -> dict[str, str]:
    """What each of its people does, by their key."""
    names = {line.staff: line.staff_name for line in booking.lines if line.staff}
    return {
        key: f"{' + '.join(line.service_name for line in booking.lines if line.staff == key)} with {name}"
        for key, name in names.items()
    }


def staff_choices(business: Business) -> dict[str, str]:
    return names_by_key(each.person for each in business.calendars if each.person)


class TimeFormatter:
    def __init__(self, business: Business, now: datetime) -> None:
        self._labels = business.labels
        self._zone = business.zone
        self.now = now.astimezone(business.zone)
        self.today = self.now.date()
        self.zone = self._labels.zone(self.now)

    def date_of(self, moment: datetime) -> date:
        return moment.astimezone(self._zone).date()

    def near(self, day: date) -> str | None:
        return _NEAR_DAYS.get((day - self.today).days)

    def day(self, day: date) -> str:
        return self._labels.day(day) if day.year == self.today.year else self._labels.full_date(day)

    def columns(self, starts: Iterable[date], grain: str) -> list[str]:
        """For a chart by day, week or month."""
        return [f"{day:%b %Y}" if grain == "month" else self._labels.day_and_month(day) for day in starts]

    def clock(self, moment: datetime) -> str:
        return self._labels.time(moment.astimezone(self._zone))

    def brief(self, moment: datetime) -> str:
        """For lists: the time if it is today, else the day."""
        day = self.date_of(moment)
        if day == self.today:
            return self.clock(moment)
        year = f" {day.year}" * (day.year != self.today.year)
        return self.near(day) or self._labels.day_and_month(day) + year

    def full(self, moment: datetime) -> str:
        day = self.date_of(moment)
        return f"{self.near(day) or self.day(day)} at {self.clock(moment)}"
