"""What settings and the states of a schedule are called in front of an owner."""

from collections.abc import Iterable
from datetime import time, timedelta

from deskbell.scheduling.booking import Booking
from deskbell.scheduling.collisions import Reason
from deskbell.scheduling.tables import Wish
from deskbell.scheduling.waitlist_mail import wished_times
from deskbell.tenants.business import Business
from deskbell.tenants.days_off import TimeOff
from deskbell.tenants.hours import DAY, WEEKDAYS
from deskbell.tenants.labels import Labels
from deskbell.tenants.profile import Person, Resource, Service

DAYS = {day: day.title() for day in WEEKDAYS}

SETTINGS = {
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

CLASHES: dict[Reason, str] = {
    "staff_left": "With someone you’ve archived",
    "time_off": "During time off",
    "hours": "Outside working hours",
    "outside_calendar": "Busy in their own calendar",
    "resource_removed": "Its room or equipment isn’t available",
    "timetable": "The timetable has changed",
    "over_capacity": "The class has fewer seats than are booked",
    "not_placed": "Not on offer: its teacher or room is taken",
}


def clock_value(minutes: int) -> str:
    """For a time field, in which closing at midnight is 00:00."""
    return "{:02}:{:02}".format(*divmod(minutes % DAY, 60))


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"


def reminders(current: tuple[int, ...]) -> dict[int, str]:
    """By hours before the visit. A file may have set one that the form does not usually offer."""
    hours = sorted({1, 2, 24, 48, 168, *current})
    return {
        each: f"{count} {unit}{'s' * (count > 1)} before"
        for each in hours
        for count, unit in [(each, "hour") if each % 24 else (each // 24, "day")]
    }


def stretch(off: TimeOff, labels: Labels) -> str:
    if off.start.time() == off.end.time() == time():
        days = off.start.date(), off.end.date() - timedelta(days=1)
        return " – ".join(dict.fromkeys(map(labels.full_date, days)))
    end = labels.time(off.end) if off.end.date() == off.start.date() else labels.short_moment(off.end)
    return f"{labels.full_date(off.start)}, {labels.time(off.start)} – {end}"


def how_booked(service: Service, labels: Labels) -> str:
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


def other_settings(service: Service, business: Business, resources: Iterable[Resource]) -> str:
    """All that bears on its bookings, for a form that has fields only for its name, length and price."""
    labels, pause = business.labels, service.processing
    needs = [each.name for each in resources if each.key in service.needs]
    people = [str(each.name) for each in business.calendars if each.key in service.staff]
    facts = [
        how_booked(service, labels),
        needs and f"Needs: {', '.join(needs)}",
        people and f"Only with {', '.join(people)}",
        service.by_staff and SETTINGS["by_staff"],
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


def names(items: Iterable[Person | Resource | Service]) -> dict[str, str]:
    """By key, to choose from."""
    return {str(each.key): each.name for each in items}


def wished_periods(business: Business, wish: Wish) -> str:
    return wished_times(wish, business.labels, business.zone)


def shares(booking: Booking) -> dict[str, str]:
    """What each of its people does, by their key."""
    names = {line.staff: line.staff_name for line in booking.lines if line.staff}
    return {
        key: f"{' + '.join(line.service_name for line in booking.lines if line.staff == key)} with {name}"
        for key, name in names.items()
    }


def people(business: Business) -> dict[str, str]:
    return names(each.person for each in business.calendars if each.person)
