"""Emails to the owner about a calendar that overlaps bookings or has stopped syncing."""

from deskbell.bookings.schemas import Booking
from deskbell.calendars.tables import CalendarLink
from deskbell.infra.settings import Settings
from deskbell.mail.schemas import Email
from deskbell.tenants.business import Business, dashboard_url

MAX_LISTED_BOOKINGS = 20


def _calendars_button(settings: Settings, business: Business) -> tuple[str, str]:
    return "Open your calendars", dashboard_url(settings, business, "calendars")


def build_collision_email(
    settings: Settings, business: Business, calendar: str, bookings: list[Booking]
) -> Email:
    some = f"{len(bookings)} bookings" if len(bookings) > 1 else "a booking"
    return Email(
        kind="calendar_collision",
        sender_name=business.profile.name,
        to=business.profile.owner_email,
        subject=f"{calendar} overlaps {some}",
        heading="Two things at once",
        opening=f"{calendar} is busy at the time of {some}.",
        rows=tuple(
            (business.labels.short_moment(each.start), f"{each.name}, {each.visit}")
            for each in bookings[:MAX_LISTED_BOOKINGS]
        ),
        button=_calendars_button(settings, business),
        closing="Nothing has been cancelled, and no customer has been told. Move the booking or the event.",
    )


def build_failure_email(settings: Settings, business: Business, link: CalendarLink, calendar: str) -> Email:
    read = link.fetched_at and business.labels.short_moment(link.fetched_at.astimezone(business.zone))
    return Email(
        kind="calendar_problem",
        sender_name=business.profile.name,
        to=business.profile.owner_email,
        subject=f"{calendar} is not updating",
        heading="A calendar needs your attention",
        opening=f"{calendar} is not updating. {link.problem}",
        rows=(("Last read", read or "Never"),),
        button=_calendars_button(settings, business),
        closing="The busy times that we last read stay blocked, but customers may be able to book over "
        "newer events. We keep trying, and won’t email again about this.",
    )
