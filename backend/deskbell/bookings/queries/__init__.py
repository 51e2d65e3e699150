"""SQL for bookings, one file per concept."""
