"""Syncs staff's external calendars: busy time comes in, and bookings go out."""
