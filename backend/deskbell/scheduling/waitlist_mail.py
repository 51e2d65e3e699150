"""The jobs that tell someone on the waitlist about their place: joined, an offer withdrawn, or closed."""

from datetime import tzinfo
from functools import partial
from uuid import UUID
from zoneinfo import ZoneInfo

from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.infra.settings import Settings
from deskbell.mail.letter import Letter
from deskbell.mail.outbox import post
from deskbell.scheduling.describing import labels_of, words_for
from deskbell.scheduling.freeing import OFFER_WITHDRAWN, PLACE_CLOSED, WAITLIST_JOINED
from deskbell.scheduling.links import link_to
from deskbell.scheduling.occupying import lock_calendars
from deskbell.scheduling.setting_aside import was_mailed
from deskbell.scheduling.tables import WaitlistRow, WaitStatus, Wish
from deskbell.scheduling.waitlist import find_entries
from deskbell.tenants.business import Business, find_business
from deskbell.tenants.labels import Labels

MAX_PERIODS_SHOWN = 6


def wished_times(wish: Wish, labels: Labels, zone: tzinfo) -> str:
    shown = []
    for period in wish.periods[:MAX_PERIODS_SHOWN] or [(wish.earliest, wish.latest)]:
        first, last = (each.astimezone(zone) for each in period)
        if (f"{first:%H:%M}", f"{last:%H:%M}") == ("00:00", "23:59"):
            ends = [labels.short_day(first), labels.short_day(last)]
        elif first.date() == last.date() and first != last:
            ends = [labels.short_moment(first), labels.time(last)]
        else:
            ends = [labels.short_moment(first), labels.short_moment(last)]
        shown.append(" – ".join(dict.fromkeys(ends)))
    return "; ".join(shown) + " …" * (len(wish.periods) > MAX_PERIODS_SHOWN)


def place_rows(business: Business, entry: WaitlistRow) -> list[tuple[str, str]]:
    """What its customer is waiting for, in their language. A service that has been archived is left out."""
    wish, customer = entry.wish, entry.customer
    words, labels = words_for(business, customer.language), labels_of(business, customer.language)
    services = [business.services[key] for key, _ in wish.services if key in business.services]
    named = {staff for _, staff in wish.services}
    is_remote = all(each.remote for each in services)
    zone = ZoneInfo(customer.timezone) if is_remote and customer.timezone else business.zone
    rows = [
        ("row_service", " + ".join(each.name for each in services)),
        ("row_staff", ", ".join(each.name for each in business.calendars if each.name and each.key in named)),
        ("mail_row_seats", str(wish.seats) if wish.seats > 1 else ""),
        ("row_time", f"{wished_times(wish, labels, zone)}, {labels.zone(wish.earliest.astimezone(zone))}"),
    ]
    return [(words(label), value) for label, value in rows if value]


def _letter(settings: Settings, business: Business, entry: WaitlistRow, kind: str) -> Letter:
    profile, attendee = business.profile, entry.customer.attendee
    assert attendee.email
    words = words_for(business, entry.customer.language)
    link = link_to(settings, business, "offer", entry.id, attendee.email)
    is_open, service = entry.status == "waiting", business.services.get(entry.wish.services[0][0])
    is_cancelled_class = not is_open and service and service.seats and not entry.wish.services[0][1]
    news = "waitlist_called_off" if is_cancelled_class else kind
    heading = words(f"mail_{news}_heading")
    return Letter(
        kind=kind,
        about=entry.id,
        language=words.language,
        sender_name=profile.name,
        to=attendee.email,
        reply_to=profile.owner_email,
        subject=f"{profile.name}: {heading}",
        heading=heading,
        opening=words(f"mail_{news}_opening", name=attendee.name),
        rows=tuple(place_rows(business, entry)),
        button=(words("mail_button_leave"), link) if is_open else None,
        signed_links=(link,) if is_open else (),
        closing=words("mail_reply_or_call", phone=profile.phone) if profile.phone else words("mail_reply"),
    )


async def _tell(kind: str, status: WaitStatus, runtime: Runtime, tenant_id: UUID, entry_id: UUID) -> None:
    """Once, and only while the place still has the status that the news is about."""
    business = await find_business(runtime.database, tenant_id)
    async with runtime.database.transaction(tenant_id) as tx:
        await lock_calendars(tx)
        for entry in await find_entries(tx, [entry_id]):
            if entry.status == status and not await was_mailed(tx, entry.id, kind):
                await post(tx, runtime.settings, _letter(runtime.settings, business, entry, kind))


WAITLIST_MAIL = (
    Job(WAITLIST_JOINED.name, partial(_tell, "waitlist_joined", "waiting")),
    Job(OFFER_WITHDRAWN.name, partial(_tell, "offer_withdrawn", "waiting")),
    Job(PLACE_CLOSED.name, partial(_tell, "waitlist_closed", "lapsed")),
)
