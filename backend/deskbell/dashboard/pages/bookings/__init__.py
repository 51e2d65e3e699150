"""Bookings: the calendar, lists, single bookings, classes and the waitlist."""

from litestar import Router

from deskbell.dashboard.pages.bookings import calendar, details, lists

router = Router("/", route_handlers=[calendar.router, lists.router, details.router])
