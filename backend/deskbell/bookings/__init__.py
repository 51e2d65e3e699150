"""Bookings, classes and the waitlist. Every change to a booking goes through service.py."""
