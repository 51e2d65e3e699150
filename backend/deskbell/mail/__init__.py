"""Outgoing email: stored in the transaction of its cause, and sent by a job."""
