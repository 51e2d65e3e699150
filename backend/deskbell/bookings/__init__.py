"""Bookings, classes and the waitlist. Every surface books, moves and cancels through service.py."""
