"""The staff's assistant: it reads, drafts and, once approved, changes tickets, bookings and knowledge."""
