"""Computes free times from working hours and busy times. Pure: no database and no clock."""
