"""Deleting personal data: erasure on request, the retention period, and closing an account."""
