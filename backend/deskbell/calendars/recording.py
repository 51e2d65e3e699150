"""Stores what a sync found, and tells the owner of each piece of bad news once."""

from datetime import datetime

from deskbell.calendars.comparing import free_days
from deskbell.calendars.links import connected_links, everyone
from deskbell.calendars.reading import Reading
from deskbell.calendars.tables import Findings, Link
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Refusal, Unavailable
from deskbell.infra.settings import Settings
from deskbell.mail.letter import Letter
from deskbell.mail.outbox import post
from deskbell.scheduling.booking import Booking
from deskbell.scheduling.collisions import list_collisions
from deskbell.scheduling.outside import replace_busy
from deskbell.scheduling.setting_aside import offer_freed_time
from deskbell.tenants.business import Business

MOST_LISTED = 20
ATTEMPTS = 3
"""A fault that may pass is news only when it has happened this often in a row."""


async def record_reading(
    tx: Transaction,
    settings: Settings,
    business: Business,
    link: Link,
    reading: Reading,
    busy: list[tuple[datetime, datetime]],
) -> None:
    now = clock.now()
    if await replace_busy(tx, link.calendar_id, link.id, busy):
        await offer_freed_time(tx, now)
    colliding = (
        [each for each in await colliding_bookings(tx, business, now) if _hits(each, link, busy)]
        if busy
        else []
    )
    told = {key for each in await connected_links(tx) for key in each.findings.collisions}
    if news := [each for each in colliding if each.id not in told]:
        await post(tx, settings, _collision_letter(settings, business, await _described(tx, link), news))
    link.fetched_at = now
    link.findings = Findings(
        free_days(reading, now), reading.unreadable, tuple(each.id for each in colliding)
    )
    await tx.save(link)


async def colliding_bookings(tx: Transaction, business: Business, now: datetime) -> list[Booking]:
    return [each.booking for each in await list_collisions(tx, business, now) if each.booking]


def _hits(booking: Booking, link: Link, busy: list[tuple[datetime, datetime]]) -> bool:
    lines = (line for line in booking.lines if line.calendar_id == link.calendar_id)
    return any(start < line.end and line.start < end for line in lines for start, end in busy)


async def record_outcome(
    tx: Transaction, settings: Settings, business: Business, link: Link, fault: Refusal | None
) -> None:
    if not fault:
        link.problem, link.failures, link.owner_told = None, 0, False
        return
    link.problem, link.failures = str(fault), link.failures + 1
    lasts = link.failures >= ATTEMPTS or not isinstance(fault, Unavailable)
    if lasts and not (link.owner_told or link.leaving):
        link.owner_told = True
        await post(tx, settings, _failure_letter(settings, business, link, await _described(tx, link)))


async def _described(tx: Transaction, link: Link) -> str:
    name = (await everyone(tx))[link.calendar_id].name
    return f"{f'{name}’s' if name else 'Your'} calendar “{link.name}”"


def _button(settings: Settings, business: Business) -> tuple[str, str]:
    return "Open your calendars", f"{settings.public_url}/dashboard/{business.slug}/calendars"


def _collision_letter(
    settings: Settings, business: Business, calendar: str, bookings: list[Booking]
) -> Letter:
    some = f"{len(bookings)} bookings" if len(bookings) > 1 else "a booking"
    return Letter(
        kind="calendar_collision",
        sender_name=business.profile.name,
        to=business.profile.owner_email,
        subject=f"{calendar} overlaps {some}",
        heading="Two things at once",
        opening=f"{calendar} is busy at the time of {some}.",
        rows=tuple(
            (business.labels.short_moment(each.start), f"{each.name}, {each.visit}")
            for each in bookings[:MOST_LISTED]
        ),
        button=_button(settings, business),
        closing="Nothing has been cancelled, and no customer has been told. Move the booking or the event.",
    )


def _failure_letter(settings: Settings, business: Business, link: Link, calendar: str) -> Letter:
    read = link.fetched_at and business.labels.short_moment(link.fetched_at.astimezone(business.zone))
    return Letter(
        kind="calendar_problem",
        sender_name=business.profile.name,
        to=business.profile.owner_email,
        subject=f"{calendar} is not updating",
        heading="A calendar needs your attention",
        opening=f"{calendar} is not updating. {link.problem}",
        rows=(("Last read", read or "Never"),),
        button=_button(settings, business),
        closing="The busy times that we last read stay blocked, but customers may be able to book over "
        "newer events. We keep trying, and won’t email again about this.",
    )
