"""The Today page: the day's bookings, and whatever is waiting for a person."""
