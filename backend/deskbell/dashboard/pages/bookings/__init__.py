"""Bookings: the calendar, lists, single bookings, classes and the waitlist."""

from litestar import Router

from deskbell.dashboard.pages.bookings import calendar, details, lists

_bookings_router = Router(
    "/bookings",
    route_handlers=[
        *lists.HANDLERS,
        *details.NEW_BOOKING_HANDLERS,
        *details.HANDLERS,
        details.router,
        lists.router,
    ],
)

router = Router("/", route_handlers=[calendar.router, _bookings_router])
