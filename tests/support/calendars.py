"""iCalendar text, and a shop's calendars as its owner's API shows them."""

from datetime import date, datetime, timedelta
from uuid import uuid4
from zoneinfo import ZoneInfo

from deskbell.calendars.published_feeds import publish_feed
from deskbell.calendars.schemas import SyncFindings
from deskbell.calendars.tables import CalendarLink
from deskbell.infra.crypto import encrypt
from tests.support.shop import checked

BERLIN = ZoneInfo("Europe/Berlin")
DAY = date.today() + timedelta(days=10)
TEAM = [{"key": "ana", "name": "Ana"}, {"key": "ben", "name": "Ben"}]


def at(clock):
    return datetime.fromisoformat(f"{DAY}T{clock}").replace(tzinfo=BERLIN)


def event(*lines, uid=None):
    return "\r\n".join(
        ("BEGIN:VEVENT", f"UID:{uid or uuid4()}", "DTSTAMP:20200101T000000Z", *lines, "END:VEVENT")
    )


def meeting(start, end, *lines, uid=None):
    """On DAY, by Berlin's clocks."""
    start, end = (f"{at(each).astimezone(ZoneInfo('UTC')):%Y%m%dT%H%M%SZ}" for each in (start, end))
    return event(f"DTSTART:{start}", f"DTEND:{end}", *lines, uid=uid)


def calendar(*parts):
    return "\r\n".join(
        ("BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:test", *parts, "END:VCALENDAR", "")
    ).encode()


async def person(shop, staff="ana"):
    return next(each for each in await shop.items("calendars") if each["staff"] == staff)


async def link_of(shop, staff="ana"):
    (link,) = (await person(shop, staff))["connected"]
    return link


async def connect(shop, kind, staff="ana", **fields):
    return await shop.admin("POST", f"calendars/{(await person(shop, staff))['id']}/{kind}", fields)


async def refresh(shop, run_jobs, staff="ana"):
    checked(await shop.admin("POST", f"calendars/connected/{(await link_of(shop, staff))['id']}/refresh"))
    await run_jobs()
    return await link_of(shop, staff)


async def disconnect(shop, link):
    assert (await shop.admin("DELETE", f"calendars/connected/{link['id']}")).status_code == 204


async def blocked(shop, staff="ana"):
    """The half hours of DAY that are not on offer."""
    offered = {start[11:16] for start in await shop.slots(str(DAY), **({"staff": staff} if staff else {}))}
    return [
        clock
        for hour in range(9, 17)
        for half in ("00", "30")
        if (clock := f"{hour:02}:{half}") not in offered
    ]


async def book(shop, clock, staff="ana", **more):
    return checked(await shop.book(at(clock).isoformat(), staff=staff, **more))["id"]


async def move(shop, booking_id, clock, **more):
    checked(await shop.admin("POST", f"bookings/{booking_id}/move", {"start": at(clock).isoformat()} | more))


async def cancel(shop, booking_id):
    checked(await shop.admin("POST", f"bookings/{booking_id}/cancel", {}))


async def mails(shop, kind):
    return [each for each in await shop.items("emails") if each["kind"] == kind]


async def failing_link(shop, text):
    """Fills the Calendars page. Its address is the test's own server."""
    business, settings = await shop.business(), shop.runtime.settings
    link = CalendarLink(
        tenant_id=shop.id,
        calendar_id=business.calendars[0].id,
        identity="",
        wanted=False,
        kind="feed",
        name=text,
        problem=text,
        owner_told=True,
        access=encrypt(settings, f'{{"address": "{settings.public_url}/none.ics"}}'),
        findings=SyncFindings((DAY,), 2),
    )
    async with shop.transaction() as tx:
        await tx.save(link)
        await publish_feed(tx, settings, business, link.calendar_id)
    return link
