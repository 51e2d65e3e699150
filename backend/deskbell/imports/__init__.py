"""Importing contacts, services and bookings from a spreadsheet."""
