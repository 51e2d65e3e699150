"""Businesses of several trades, and what their customers do with their mail."""

import re

from bs4 import BeautifulSoup

from tests.support.shop import checked

TUESDAY = "2027-03-09"
ANA_AND_BEN = [{"key": "ana", "name": "Ana"}, {"key": "ben", "name": "Ben"}]
YOGA = {"key": "yoga", "name": "Yoga", "minutes": 60, "price": "12.00", "seats": 3, "needs": ["room"]}
STUDIO = {
    "staff": ANA_AND_BEN,
    "resources": [{"key": "room", "name": "Room"}],
    "services": [
        YOGA
        | {"timetable": [{"when": "tue,thu 10:00", "staff": "ana"}, {"when": "tue 19:00", "staff": "ana"}]},
        {"key": "cut", "name": "Massage", "minutes": 60},
        {"key": "hire", "name": "Room hire", "minutes": 60, "needs": ["room"]},
    ],
}


def at(clock, day=TUESDAY):
    return f"{day}T{clock}:00+01:00"


def clocks(slots):
    return [slot[11:16] for slot in slots]


async def booked(shop, clock, service="cut", **more):
    return checked(await shop.book(at(clock), service, **more))


async def act(shop, booking, action, **body):
    return await shop.admin("POST", f"bookings/{booking['id']}/{action}", body or None)


async def mail(shop, kind=None, to=None):
    """Oldest first."""
    emails = reversed(await shop.items("emails"))
    return [each for each in emails if kind in (None, each["kind"]) and to in (None, each["to"])]


def link_in(email):
    return re.search(r"http\S+/my/\S+", email["text"])[0]


async def opened(http, link, **form):
    """The page at the link, after sending it a form if one is given."""
    response = await http.request("POST" if form else "GET", link, data=form, follow_redirects=True)
    assert response.status_code in (200, 422), response.text
    return BeautifulSoup(response.text, "html.parser")


def times_on(page):
    """The first day's, by label."""
    return {label.text: label.input["value"] for label in page.select("details[open] .times label")}


async def wait(shop, name, service="yoga", first="10:00", last="10:00", **more):
    wish = {"service": service, "earliest": at(first), "latest": at(last)}
    return checked(
        await shop.admin("POST", "waitlist", wish | {"name": name, "email": f"{name}@example.com"} | more)
    )


async def offered_to(shop):
    return [each["to"][0] for each in await mail(shop, "offer")]
