"""The staff's assistant in the dashboard: it reads, drafts and, once approved, changes tickets, bookings
and knowledge.
"""
