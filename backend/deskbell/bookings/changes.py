"""Moved to schemas.py and availability.py."""

from deskbell.bookings.availability import max_seats as max_seats
from deskbell.bookings.schemas import booking_address as booking_address
from deskbell.bookings.schemas import booking_details as booking_details
from deskbell.bookings.schemas import find_answer as find_answer
from deskbell.bookings.schemas import replace_answer as replace_answer
